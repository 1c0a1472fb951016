//! The `campaign` commands.

use std::path::PathBuf;

use clap::{ArgGroup, Subcommand, ValueEnum};
use daymarch_api::v1::Mode;
use jiff::{SignedDuration, Timestamp};

use super::settings::{Settings, length, moment};
use super::size;

#[derive(Subcommand)]
pub enum Campaign {
    /// Start a campaign, with a seat for each faction
    Create {
        #[arg(required_unless_present = "ruleset", conflicts_with = "ruleset")]
        scenario: Option<PathBuf>,
        /// In place of a scenario, generate a world of this built-in game, with the factions red and blue
        #[arg(long, value_name = "ID", requires = "size")]
        ruleset: Option<String>,
        /// The size of that world
        #[arg(long, value_name = "WxH", value_parser = size, requires = "ruleset")]
        size: Option<(u32, u32)>,
        /// Letters, digits and hyphens
        #[arg(long)]
        name: String,
        /// Have a bot play this faction; may be repeated
        #[arg(long = "bot", value_name = "FACTION", value_delimiter = ',')]
        bots: Vec<String>,
        /// In a live game, how the factions take their goes [default: as the ruleset says]
        #[arg(long)]
        goes: Option<Goes>,
        #[command(flatten)]
        settings: Settings,
    },
    /// List the campaigns
    List {
        /// List the archived ones too
        #[arg(long)]
        archived: bool,
    },
    /// Show the open turn, its deadline, and who is in, missing or in error
    Status { name: String },
    /// Print the rules that the campaign is played under now
    Rules { name: String },
    /// Change a campaign's settings
    Set {
        name: String,
        /// Put a setting, such as hold-above, back to its default; may be repeated
        #[arg(long, value_name = "SETTING", value_delimiter = ',')]
        reset: Vec<String>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Put a picture under the map, remove it, or save a copy
    #[command(group(ArgGroup::new("action").required(true)))]
    Picture {
        name: String,
        /// A PNG, JPEG or WebP file, which replaces any picture that the map has
        #[arg(group = "action")]
        file: Option<PathBuf>,
        /// Show it to the players even where fog hides the geography
        #[arg(long, conflicts_with_all = ["remove", "output"])]
        for_all: bool,
        /// Take the picture away
        #[arg(long, group = "action")]
        remove: bool,
        /// Write the picture that the map has to this file
        #[arg(short, long, group = "action", value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Stop the clock
    Pause { name: String },
    /// Go on after a pause, a hold, an import or archiving
    Resume { name: String },
    /// Move this deadline, and no later one
    #[command(group(ArgGroup::new("extension").required(true)))]
    Extend {
        name: String,
        /// By how much, such as 36h or "2 days"
        #[arg(group = "extension", value_parser = length)]
        by: Option<SignedDuration>,
        /// To this time, such as "2027-01-09 21:00" in your own zone, or 2027-01-09T20:00Z
        #[arg(long, group = "extension", value_name = "TIME", value_parser = moment)]
        until: Option<Timestamp>,
    },
    /// End the turn now, for every faction, and wait for it
    Resolve {
        name: String,
        /// Give every question of the turn its default: stand fast, and let the die decide
        #[arg(long)]
        defaults: bool,
        /// The turn to end, so that a repeat plays no second one
        #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
        turn: Option<u32>,
    },
    #[command(flatten)]
    Correction(Correction),
    #[command(flatten)]
    Admin(Admin),
}

#[derive(Subcommand)]
pub enum Correction {
    /// Show the turn that is under review
    Review { name: String },
    /// Publish the turn that is under review
    Publish { name: String },
    /// Drop a turn or a re-run that is under review or waiting for answers
    Discard { name: String },
    /// Play the last turn again with mended orders, and show the difference
    Rerun {
        name: String,
        /// Orders with `faction` lines, which replace those factions' own; - is standard input
        file: Option<PathBuf>,
        /// Replace only the orders of the units that the file names
        #[arg(long)]
        amend: bool,
        /// Ask every question afresh, as when a battle's result was entered wrongly
        #[arg(long)]
        ask_again: bool,
        /// Show the difference, and change nothing
        #[arg(long)]
        check: bool,
    },
    /// Edit the world: all of a file's edits, or none
    Edit {
        name: String,
        /// Edits, one a line; - is standard input
        file: PathBuf,
        /// Say what would change, and change nothing
        #[arg(long)]
        check: bool,
    },
    /// Replace the campaign's ruleset
    Revise {
        name: String,
        /// A built-in ruleset, or the path of a ruleset file
        #[arg(required_unless_present = "withdraw")]
        ruleset: Option<String>,
        /// Take back the ruleset that waits for --from-turn
        #[arg(long, conflicts_with = "ruleset", requires = "from_turn")]
        withdraw: bool,
        /// The first turn under it [default: the open one]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
        from_turn: Option<u32>,
    },
    /// Add a message to the report
    Message {
        name: String,
        /// The text, or - for standard input
        text: String,
        /// Of this faction; may be repeated [default: of every faction]
        #[arg(long, value_name = "FACTION", value_delimiter = ',')]
        to: Vec<String>,
    },
}

#[derive(Subcommand)]
pub enum Admin {
    /// List what has been done to the campaign, and by whom
    Audit { name: String },
    /// Replay every turn, and compare the hashes
    Verify { name: String },
    /// Write the whole campaign to a file, which holds its seed and its letters
    Export {
        name: String,
        /// The file, or - for standard output
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Write the position as a workbook or a scenario, from which a new campaign can start
    Write {
        name: String,
        /// A .xlsx or .toml file. The campaign's own ruleset and picture are put beside it
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Take in an exported campaign; it starts paused, with new tokens
    Import {
        file: PathBuf,
        /// [default: the name that it had]
        #[arg(long)]
        name: Option<String>,
    },
    /// Hand the campaign to other instances while it runs; `daymarch instances` lists their ids
    #[command(group(ArgGroup::new("destination").required(true).multiple(true)))]
    Move {
        name: String,
        /// The orchestrator that is to keep its seats and orders; the start of an id will do
        #[arg(long, group = "destination", value_name = "ID")]
        orchestrator: Option<String>,
        /// The map instance that is to keep its log
        #[arg(long, group = "destination", value_name = "ID")]
        map: Option<String>,
        /// The reporting instance that is to make its reports
        #[arg(long, group = "destination", value_name = "ID")]
        reporting: Option<String>,
    },
    /// End the campaign for good, and publish its seed
    End {
        name: String,
        /// May be repeated
        #[arg(long = "winner", value_name = "FACTION", value_delimiter = ',')]
        winners: Vec<String>,
        /// What the players are told
        #[arg(long, value_name = "TEXT")]
        because: Option<String>,
    },
    /// Freeze the campaign, and leave it out of the list
    Archive { name: String },
    /// Delete a campaign that has ended or is archived, for good
    Delete { name: String },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Goes {
    InSequence = Mode::InSequence as isize,
    Together = Mode::Together as isize,
}
