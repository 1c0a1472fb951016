//! Case files: a scenario, orders, and what must come of them. `docs/cases.md` is their reference.

mod expect;
mod observe;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use daymarch_engine::model::{Cause, Question};
use daymarch_engine::turn::enter_result;
use daymarch_engine::{Dice, Id, Job, RuleId, World};

use self::expect::{Expectation, Query};
use self::observe::Moment;
use crate::document::{self, Node, Table};
use crate::orders::{Author, Intake};
use crate::ruleset::Names;
use crate::scenario::{self, Library};
use crate::wording::Worded;
use crate::{Defect, Defects, Scenario, Source, games};

pub struct Case {
    file: String,
    /// The clauses that it is a test of.
    pub clauses: Vec<RuleId>,
    scenario: Scenario,
    start: Vec<Expectation>,
    turns: Vec<Turn>,
    chance: Option<Chance>,
}

struct Turn {
    orders: Source,
    replies: Vec<Reply>,
    expectations: Vec<Expectation>,
}

/// The answer to one of a turn's questions.
struct Reply {
    line: u32,
    question: String,
    text: String,
}

/// How often the expectations must all hold, over many seeds.
struct Chance {
    line: u32,
    seeds: u64,
    percent: RangeInclusive<u64>,
}

impl Case {
    pub fn open(path: &Path) -> Result<Self, Defects> {
        Self::read(&Source::read(path)?, &|name| games::find_ruleset(name, path.parent().unwrap_or(path)))
    }

    pub fn read(source: &Source, library: Library<'_>) -> Result<Self, Defects> {
        // Here `turn` lists the turns that are played, from turn 1.
        let keys = [scenario::KEYS, &["clauses", "says", "expect", "chance"]].concat();
        document::read(source, |root| Self::from_table(root.table(&keys)?, source, library)).map(|(case, _)| case)
    }

    fn from_table(file: Table<'_>, source: &Source, library: Library<'_>) -> Option<Self> {
        file.need("says").and_then(|says| says.text());
        let (cited, scenario) = (file.each("clauses"), Scenario::from_table(file, 1, source, library)?);
        let world = scenario.clone().begin(scenario.dice(None));
        let names = Names {
            vocabulary: &world.rules().vocabulary,
            clauses: &world.rules().clauses,
            scale: world.rules().scale,
        };
        let expectations =
            |table: Table<'_>| table.get("expect").map(|node| expect::read(node, &world, names)).unwrap_or_default();
        let turns = file.each("turn").into_iter().filter_map(|node| node.table(&["orders", "answers", "expect"]));
        let turns: Vec<_> = turns
            .map(|turn| Turn {
                orders: Source::new(&source.name, turn.text("orders")),
                replies: turn.entries("answers").into_iter().filter_map(Reply::read).collect(),
                expectations: expectations(turn),
            })
            .collect();
        let start = expectations(file);
        if start.is_empty() && turns.iter().all(|turn| turn.expectations.is_empty()) {
            file.node.defect("The case expects nothing: add `[expect]` or `[turn.expect]`.");
        }
        Some(Self {
            file: source.name.clone(),
            clauses: cited.into_iter().filter_map(|id| names.clause(id)).collect(),
            chance: file.get("chance").and_then(Chance::read),
            scenario,
            start,
            turns,
        })
    }

    pub fn ruleset_id(&self) -> &str {
        &self.scenario.rules().id
    }

    /// Plays the case, and gives every expectation that was not met.
    pub fn run(&self) -> Result<(), Defects> {
        let failures = match &self.chance {
            None => self.play(self.scenario.dice(None)),
            Some(Chance { line, seeds, percent }) => {
                let held = (0..*seeds).filter(|seed| self.play(Dice::from_seed(*seed)).is_empty()).count() as u64;
                let (least, most) = (percent.start(), percent.end());
                let message = format!("The expectations held for {held} of {seeds} seeds, not {least}% to {most}%.");
                let met = (least * seeds..=most * seeds).contains(&(held * 100));
                Vec::from_iter((!met).then(|| Defect { file: self.file.clone(), line: *line, message }))
            }
        };
        if failures.is_empty() { Ok(()) } else { Err(Defects(failures)) }
    }

    fn play(&self, dice: Dice) -> Vec<Defect> {
        let mut moment = Moment::at_start(self.scenario.clone().begin(dice));
        let mut failures = self.unmet(&self.start, &moment);
        for turn in &self.turns {
            moment = turn.play(moment.world, dice, &mut failures);
            failures.extend(self.unmet(&turn.expectations, &moment));
        }
        failures
    }

    fn unmet(&self, expectations: &[Expectation], moment: &Moment) -> Vec<Defect> {
        let unmet = |expectation: &Expectation| {
            Some(Defect {
                file: self.file.clone(),
                line: expectation.line,
                message: moment.contradiction(expectation)?,
            })
        };
        expectations.iter().filter_map(unmet).collect()
    }
}

impl Turn {
    /// Adds to `failures` each answer that was not called for, or that was objected to unexpectedly.
    fn play(&self, mut before: World, dice: Dice, failures: &mut Vec<Defect>) -> Moment {
        let (results, replies): (Vec<_>, Vec<_>) =
            self.replies.iter().partition(|reply| before.find_waiting(&reply.question).is_some());
        let mut earlier = Vec::new();
        for Reply { line, question, text } in results {
            match enter_result(before.clone(), question, text, dice) {
                Ok(entered) => {
                    before = entered.world;
                    earlier.extend(entered.events);
                }
                Err(why) => failures.push(Defect {
                    file: self.orders.name.clone(),
                    line: *line,
                    message: refusal(question, &why),
                }),
            }
        }

        let mut intake = Intake::new(None, before.turn(), Author::Anyone);
        intake.add_text(&self.orders);
        let job = Job::whole_turn(&before.rules().turn, intake.commands.clone());
        let mut given: BTreeMap<_, _> =
            replies.iter().map(|reply| (reply.question.clone(), reply.text.clone())).collect();
        let play = |given| job.clone().play_answered(before.clone(), dice, given);
        let mut objected = Vec::new();
        let mut resolution = loop {
            match play(given.clone()) {
                Ok(resolution) => break resolution,
                Err(question) => {
                    given.remove(&question.id);
                    objected.push(*question);
                }
            }
        };

        let expects_questions = self.expectations.iter().any(|expected| matches!(expected.query, Query::Questions));
        for Reply { line, question: id, .. } in replies {
            let mut fail = |message| failures.push(Defect { file: self.orders.name.clone(), line: *line, message });
            if let Some(question) = objected.iter().find(|question| question.id == *id) {
                resolution.questions.retain(|open| open.id != *id);
                resolution.questions.push(question.clone());
                if let Some(objection) = question.objection.as_ref().filter(|_| !expects_questions) {
                    fail(refusal(id, objection));
                }
                continue;
            }
            // Only a question that is left open is reported, and no question takes a blank for its answer.
            let mut blanked = given.clone();
            blanked.insert(id.clone(), String::new());
            match play(blanked) {
                Err(question) => resolution.questions.push(Question { objection: None, ..*question }),
                Ok(_) => fail(format!("The question `{id}` was not asked.")),
            }
        }
        resolution.questions.sort_by_cached_key(|question| Id::new(&question.id));
        Moment::after(before, intake.commands, intake.refused, resolution).preceded_by(earlier)
    }
}

fn refusal(question: &str, objection: &Cause) -> String {
    format!("The answer to `{question}` will not do. {}", objection.words())
}

impl Reply {
    fn read(node: Node<'_>) -> Option<Self> {
        Some(Self { line: node.line(), question: node.key.to_owned(), text: node.label()?.to_owned() })
    }
}

impl Chance {
    fn read(node: Node<'_>) -> Option<Self> {
        let chance = node.table(&["seeds", "percent"])?;
        let seeds = chance.need("seeds").and_then(|seeds| seeds.number(1..=100_000));
        let [least, most] = chance.need("percent")?.list()[..] else {
            return node.fail("`percent` must be [least, most].");
        };
        let least = least.number(0..=100)?;
        Some(Self { line: node.line(), seeds: seeds?, percent: least..=most.number(least..=100)? })
    }
}

/// The case files at a path: the file itself, or the TOML files below a folder that are neither
/// rulesets nor plain scenarios.
pub fn find(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut entries = std::fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    entries.sort();
    let mut cases = Vec::new();
    for entry in entries {
        if entry.is_dir() && !entry.is_symlink() {
            cases.extend(find(&entry)?);
        } else if entry.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
            && may_be_case(&entry)
        {
            cases.push(entry);
        }
    }
    Ok(cases)
}

/// A file that cannot be read counts, so that a broken case fails instead of being passed over.
fn may_be_case(path: &Path) -> bool {
    let has_case_keys = |root: Node<'_>| {
        let has = |keys: &[&str]| root.entries().iter().any(|entry| keys.contains(&entry.key));
        // A scenario's `turn` is a number.
        let lists_turns = root.entries().iter().any(|entry| entry.key == "turn" && entry.raw().get_ref().is_array());
        Some(has(&["says", "clauses", "expect"]) || lists_turns && has(&["map"]))
    };
    Source::read(path).and_then(|source| document::read(&source, has_case_keys)).map_or(true, |(is, _)| is)
}
