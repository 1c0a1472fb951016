//! Case files: a scenario, orders, and what must come of them. `docs/cases.md` is their reference.

mod expect;
mod observe;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use daymarch_engine::{Dice, Job, RuleId, World};

use self::expect::Expectation;
use self::observe::Moment;
use crate::document::{self, Node, Table};
use crate::orders::{Author, Intake};
use crate::ruleset::Names;
use crate::scenario::{self, Library};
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
    expectations: Vec<Expectation>,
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
        let keys = [scenario::KEYS, &["clauses", "says", "expect", "turn", "chance"]].concat();
        document::read(source, |root| Self::from_table(root.table(&keys)?, source, library)).map(|(case, _)| case)
    }

    fn from_table(file: Table<'_>, source: &Source, library: Library<'_>) -> Option<Self> {
        file.need("says").and_then(|says| says.text());
        let (cited, scenario) = (file.each("clauses"), Scenario::from_table(file, library)?);
        let world = scenario.clone().begin(scenario.dice(None));
        let names = Names {
            vocabulary: &world.rules().vocabulary,
            clauses: &world.rules().clauses,
            scale: world.rules().scale,
        };
        let expectations =
            |table: Table<'_>| table.get("expect").map(|node| expect::read(node, &world, names)).unwrap_or_default();
        let turns = file.each("turn").into_iter().filter_map(|node| node.table(&["orders", "expect"]));
        let turns: Vec<_> = turns
            .map(|turn| Turn {
                orders: Source::new(&source.name, turn.text("orders")),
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
            moment = turn.play(moment.world, dice);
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
    fn play(&self, before: World, dice: Dice) -> Moment {
        let mut intake = Intake::new(None, before.turn(), Author::Anyone);
        intake.add_text(&self.orders);
        let resolution = Job::whole_turn(&before.rules().turn, intake.commands.clone()).play(before.clone(), dice);
        Moment::after(before, intake.commands, intake.refused, resolution)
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
        Some(has(&["says", "clauses", "expect"]) || has(&["turn"]) && has(&["map"]))
    };
    Source::read(path).and_then(|source| document::read(&source, has_case_keys)).map_or(true, |(is, _)| is)
}
