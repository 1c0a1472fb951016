//! The game master's edits, and revisions of the ruleset. `docs/edits.md` is their reference.
//!
//! Each line is carried out as it is read, on a world of its own that is given back only if no line has a defect.

mod aftermath;
mod factions;
mod figure;
mod ground;
mod line;
mod revision;
mod units;

use std::collections::BTreeMap;

use daymarch_engine::edit::Editor;
use daymarch_engine::{Dice, Event, Id, Refusal, World};

use self::aftermath::Touched;
use self::line::Line;
pub use self::revision::revise;
use crate::limits::DEFECTS;
use crate::message::{self, Message, Sense, Standing};
use crate::{Defect, Defects, Source};

/// The words that can begin an edit.
const EDITS: [&str; 5] = ["add", "remove", "unit", "place", "faction"];

/// What came of edits. Folding `events` into the world before gives `world`.
pub struct Edited {
    pub world: World,
    pub events: Vec<Event>,
    /// Each edit in a sentence, and then a warning for whatever is allowed but probably not meant.
    pub summary: Vec<String>,
}

/// Makes all the edits of a file, or none. The dice are the campaign's, for its scouts.
pub fn apply(world: World, source: &Source, dice: Dice) -> Result<Edited, Defects> {
    make(world, source, dice, Occasion::Submitted)
}

/// Makes the edits of a file that a campaign has accepted, whatever would be refused in a new one.
pub fn replay(world: World, source: &Source, dice: Dice) -> Result<Edited, Defects> {
    make(world, source, dice, Occasion::Stored)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    Submitted,
    Stored,
}

fn make(world: World, source: &Source, dice: Dice, occasion: Occasion) -> Result<Edited, Defects> {
    let message = Message::open(source, sense, |_| false)?;
    let mut desk = Desk::new(world.clone(), dice, occasion);
    let (mut summary, mut faults) = (Vec::new(), Vec::new());
    for message::Line { number, text, standing, .. } in message.lines() {
        desk.line = number;
        let made = match (standing, occasion) {
            (Standing::Quoted | Standing::Skipped(_), _) => continue,
            // A file is accepted only if all its edits are made, wherever they stand.
            (_, Occasion::Stored) if sense(&text) == Sense::Statement => desk.edit(&text),
            (_, Occasion::Stored) | (Standing::Mailers, _) => continue,
            (Standing::Own, _) if is_advertisement(&text) => continue,
            (Standing::Own, _) => desk.edit(&text),
            (Standing::Aside(_), _) if sense(&text) != Sense::Statement => continue,
            (Standing::Aside(why) | Standing::Doubted(why), _) => Err(Flaw(why)),
        };
        match made {
            Ok(sentence) => summary.extend(sentence),
            Err(Flaw(fault)) => faults.push((number, fault)),
        }
        if faults.len() > DEFECTS {
            break;
        }
    }
    let (unsound, warnings) = desk.touched.inspect(&world, desk.editor.world());
    faults.extend(unsound);
    faults.sort();
    faults.dedup();
    if summary.is_empty() && faults.is_empty() {
        faults.push((0, "The file has no edits.".into()));
    }
    summary.extend(warnings);
    conclude(desk.editor, summary, source, faults)
}

/// What a phone puts under a mail.
fn is_advertisement(text: &str) -> bool {
    ["Sent from ", "Sent with ", "Get Outlook for "].iter().any(|start| text.starts_with(start))
}

fn sense(text: &str) -> Sense {
    let Ok(mut line) = Line::of(text, Occasion::Stored) else { return Sense::Unreadable };
    if line.is_over() { Sense::Blank } else { line.key("edit", &EDITS).map_or(Sense::Unreadable, |_| Sense::Statement) }
}

fn conclude(
    editor: Editor,
    summary: Vec<String>,
    source: &Source,
    faults: Vec<(u32, String)>,
) -> Result<Edited, Defects> {
    if !faults.is_empty() {
        let defect = |(line, message)| Defect { file: source.name.clone(), line, message };
        return Err(Defects::abridged(faults.into_iter().map(defect).collect()));
    }
    let (world, events) = editor.finish();
    Ok(Edited { world, events, summary })
}

/// What is wrong with a line.
struct Flaw(String);

impl From<String> for Flaw {
    fn from(sentence: String) -> Self {
        Self(sentence)
    }
}

impl From<Refusal> for Flaw {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.message)
    }
}

/// The edits of one file, as far as they have got.
struct Desk {
    editor: Editor,
    occasion: Occasion,
    line: u32,
    touched: Touched,
    /// The units whose `add` has a defect, with its line.
    stillborn: BTreeMap<Id, u32>,
}

impl Desk {
    fn new(world: World, dice: Dice, occasion: Occasion) -> Self {
        let editor = Editor::new(world, dice);
        Self { editor, occasion, line: 0, touched: Touched::default(), stillborn: BTreeMap::new() }
    }

    fn world(&self) -> &World {
        self.editor.world()
    }

    /// Carries a line out, and says what it did. A blank one does nothing.
    fn edit(&mut self, text: &str) -> Result<Option<String>, Flaw> {
        let line = &mut Line::of(text, self.occasion)?;
        if line.is_over() {
            return Ok(None);
        }
        let sentence = match line.key("edit", &EDITS)? {
            "add" => match line.key("thing to add", &["unit", "faction", "road", "river"])? {
                "unit" => self.add_unit(line)?,
                "faction" => self.add_faction(line)?,
                way => self.lay(line, way, true)?,
            },
            "remove" => match line.key("thing to remove", &["unit", "road", "river"])? {
                "unit" => self.remove_unit(line)?,
                way => self.lay(line, way, false)?,
            },
            "unit" => self.change_unit(line)?,
            "place" => self.change_places(line)?,
            _ => self.change_faction(line)?,
        };
        line.end()?;
        Ok(Some(sentence))
    }
}

/// "a", "a and b", "a, b and c".
fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}
