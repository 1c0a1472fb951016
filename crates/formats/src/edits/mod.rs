//! The game master's edits, and revisions of the ruleset. `docs/edits.md` is their reference.
//!
//! Each line is carried out as it is read, on a world of its own that is given back only if no line has a defect.

mod factions;
mod figure;
mod line;
mod places;
mod remarks;
mod revision;
mod territories;
mod touched;
mod units;

use std::collections::BTreeMap;

use daymarch_engine::turn::Editor;
use daymarch_engine::{Dice, Event, Id, Refusal, World};

use self::line::Line;
pub use self::revision::{replay_revision, revise};
use self::touched::Touched;
use crate::limits::DEFECTS;
use crate::message::{self, LineKind, Message, Status};
use crate::wording::Worded;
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
    make(world, source, dice, Mode::Submitted)
}

/// Makes the edits of a file that a campaign has accepted, whatever would be refused in a new one.
pub fn replay(world: World, source: &Source, dice: Dice) -> Result<Edited, Defects> {
    make(world, source, dice, Mode::Stored)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Submitted,
    Stored,
}

fn make(world: World, source: &Source, dice: Dice, mode: Mode) -> Result<Edited, Defects> {
    let message = Message::open(source, classify, |_| false)?;
    let mut batch = Batch::new(world.clone(), dice, mode);
    let (mut summary, mut faults) = (Vec::new(), Vec::new());
    for message::Line { number, text, status, .. } in message.lines() {
        batch.line = number;
        let made = match (status, mode) {
            (Status::Quoted | Status::Skipped(_), _) => continue,
            // A file is accepted only if all its edits are made, wherever they stand.
            (_, Mode::Stored) if classify(&text) == LineKind::Statement => batch.edit(&text),
            (_, Mode::Stored) | (Status::Boilerplate, _) => continue,
            (Status::Own, _) if is_advertisement(&text) => continue,
            (Status::Own, _) => batch.edit(&text),
            (Status::Aside(_), _) if classify(&text) != LineKind::Statement => continue,
            (Status::Aside(why) | Status::Doubted(why), _) => Err(LineError(why)),
        };
        match made {
            Ok(sentence) => summary.extend(sentence),
            Err(LineError(fault)) => faults.push((number, fault)),
        }
        if faults.len() > DEFECTS {
            break;
        }
    }
    let (unsound, warnings) = batch.touched.inspect(&world, batch.editor.world());
    faults.extend(unsound);
    faults.sort();
    faults.dedup();
    if summary.is_empty() && faults.is_empty() {
        faults.push((0, "The file has no edits.".into()));
    }
    summary.extend(warnings);
    conclude(batch.editor, summary, source, faults)
}

/// What a phone puts under a mail.
fn is_advertisement(text: &str) -> bool {
    ["Sent from ", "Sent with ", "Get Outlook for "].iter().any(|start| text.starts_with(start))
}

fn classify(text: &str) -> LineKind {
    let Ok(mut line) = Line::of(text, Mode::Stored) else { return LineKind::Unreadable };
    if line.is_over() {
        LineKind::Blank
    } else {
        line.key("edit", &EDITS).map_or(LineKind::Unreadable, |_| LineKind::Statement)
    }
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
struct LineError(String);

impl From<String> for LineError {
    fn from(sentence: String) -> Self {
        Self(sentence)
    }
}

impl From<Refusal> for LineError {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.cause.words())
    }
}

/// The edits of one file, as far as they have got.
struct Batch {
    editor: Editor,
    mode: Mode,
    line: u32,
    touched: Touched,
    /// The units whose `add` has a defect, with its line.
    failed_adds: BTreeMap<Id, u32>,
}

impl Batch {
    fn new(world: World, dice: Dice, mode: Mode) -> Self {
        let editor = Editor::new(world, dice);
        Self { editor, mode, line: 0, touched: Touched::default(), failed_adds: BTreeMap::new() }
    }

    fn world(&self) -> &World {
        self.editor.world()
    }

    /// Carries a line out, and says what it did. A blank one does nothing.
    fn edit(&mut self, text: &str) -> Result<Option<String>, LineError> {
        let line = &mut Line::of(text, self.mode)?;
        if line.is_over() {
            return Ok(None);
        }
        let sentence = match line.key("edit", &EDITS)? {
            "add" => match line.key("thing to add", &["unit", "faction", "road", "river", "border"])? {
                "border" => self.adjoin(line, true)?,
                "unit" => self.add_unit(line)?,
                "faction" => self.add_faction(line)?,
                way => self.lay(line, way, true)?,
            },
            "remove" => match line.key("thing to remove", &["unit", "faction", "road", "river", "border"])? {
                "border" => self.adjoin(line, false)?,
                "faction" => self.remove_faction(line)?,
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
