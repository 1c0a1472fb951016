//! How much input is taken. Each is checked before room is made for it, and admits a campaign of a million units.
//!
//! Figures are bounded where they are read, so that the engine's products fit their types. Sums that play can
//! make grow stop at the largest that their type holds, or at the `max` that the ruleset declares.

use daymarch_engine::model::{Notes, Troops};
use daymarch_engine::{Board, Id};

// Files

/// Of a file or of standard input.
pub const FILE_BYTES: u64 = 512 << 20;
/// Of a file that another names, such as a tileset.
pub const NAMED_FILE_BYTES: u64 = 64 << 20;
/// How deep TOML's tables and lists, or XML's elements, may lie.
pub const NESTING: usize = 64;
/// The same for JSON, as its parser has it.
pub const JSON_NESTING: usize = 127;
/// Parsing any TOML file may take this much memory, and a large one so many times its size.
pub const PARSING_BYTES: usize = 256 << 20;
pub const PARSING_RATIO: usize = 100;
/// How many defects of a file are listed, and how many warnings.
pub const DEFECTS: usize = 1000;

// Worlds

/// The cells of a grid, holes included.
pub const CELLS: usize = 1 << 24;
pub const TERRITORIES: usize = 1 << 22;
/// Different combinations of terrain words on one map.
pub const TERRAINS: usize = Board::MAX_TERRAINS;
/// The places that all the `owns` of a scenario list, or one line of edits, repeats included.
pub const LISTED_PLACES: usize = 2 * CELLS;
pub const FACTIONS: usize = u16::MAX as usize;
/// In a scenario, or after an edit.
pub const UNITS: usize = 1 << 22;
/// Of one type in one unit.
pub const TROOPS: u32 = Troops::MAX;
pub const ID_CHARS: usize = Id::MAX_CHARS;
pub const NAME_CHARS: usize = 200;
/// Of a note on a unit or a place, and of its secret note.
pub const NOTE_CHARS: usize = Notes::MAX_CHARS;
/// Those of all a map's outlines together, since every view has them.
pub const OUTLINE_CORNERS: usize = 250_000;
/// A map's picture is part of every HTML report, and a browser needs four bytes for each of its pixels.
pub const PICTURE_BYTES: usize = 8 << 20;
pub const PICTURE_PIXELS: usize = 40_000_000;
pub const PICTURE_SIDE: usize = 16_000;
/// All of a scenario's briefings together, since a game master's status carries them.
pub const BRIEFING_BYTES: usize = 256 << 10;
/// Those that the conditions of victory name.
pub const KEY_PLACES: usize = 1000;
/// A troop's figures, a territory's value and its coordinates.
pub const FIGURE: u32 = 1_000_000;

// Rulesets

/// With all that it extends.
pub const RULESET_BYTES: usize = 1 << 20;
/// The rulesets in a chain of `extends`.
pub const LINEAGE: usize = 16;
/// The engine numbers rules in 16 bits, and weighs each against every other.
pub const RULES: usize = 4096;
/// Values of one kind, paces, or troop types.
pub const DECLARATIONS: usize = 255;
/// Each kind of link doubles the size of a tariff.
pub const LINK_KINDS: usize = 4;

// Orders, answers and edits

/// In one file, without blank lines and comments.
pub const LINES: usize = 1 << 21;
/// Those of one submission that get a verdict each.
pub const UNREADABLE_LINES: usize = 10_000;
/// Those of one submission that are listed as passed over.
pub const PASSED_OVER_LINES: usize = 500;
/// The lines of a saved mail that could be a header, or begin a part.
pub const MAIL_HEADERS: usize = 50_000;
/// The parts of a saved mail, or of a mailbox, that hold other parts.
pub const MAIL_MULTIPARTS: usize = 256;
pub const LINE_BYTES: usize = 64 << 10;
pub const PETITION_BYTES: usize = 4 << 10;
/// This bounds a path too.
pub const LINE_WORDS: usize = 4096;

// Other programs' maps

pub const XML_ENTITIES: usize = 1000;
/// What the references to entities could come to, were each to the longest.
pub const XML_ENTITY_BYTES: usize = 64 << 20;
/// The cells of all a Tiled map's layers, which bounds what a small file can unpack to.
pub const TILED_CELLS: usize = 4 * CELLS;
pub const TILESETS: usize = 1000;
/// Different tiles on one map.
pub const TILES: usize = 1 << 14;
/// Those that get a faction.
pub const WESNOTH_STARTS: usize = 1000;
/// Each player has a stance toward every other, so many more would fill the file.
pub const TRIPLEA_PLAYERS: usize = 256;
/// The items of all variables together, and likewise what all `foreach` bind, and the options that they set.
pub const TRIPLEA_ITEMS: usize = 1_000_000;
/// What variables may make a text grow to.
pub const TRIPLEA_TEXT_BYTES: usize = 4096;

// Spreadsheets

/// What a workbook may unpack to, and the text of its cells.
pub const WORKBOOK_BYTES: u64 = 128 << 20;
/// Of one workbook, or of one table in a text file. Empty cells to the left of a filled one count.
pub const SHEET_CELLS: usize = 1 << 20;
/// How far down a sheet its headings may stand, empty rows aside.
pub const TITLE_ROWS: usize = 50;
/// In one call of the API.
pub const SHEET_FILES: usize = 64;
