//! Ruleset files. `docs/rulesets.md` is their reference.

mod flat;
mod lineage;
mod mechanics;
mod merge;
mod names;
mod rules;

mod vocabulary;

use daymarch_engine::model::{BoardKind, Clause, Mode, TurnRules};
use daymarch_engine::{Phase, RuleId, Ruleset};

pub(crate) use self::names::{Names, Vocab};
use crate::document::{self, Node, Table};
use crate::limits::RULES;
use crate::typography::straightened;
use crate::{Defects, Source};

const KEYS: &[&str] = &[
    "id", "name", "boards", "scale", "turn", "clause", "terrain", "shore", "traits", "values", "troops", "pace",
    "rule", "link",
];

/// Whether a file is meant as a ruleset, as opposed to a scenario.
pub fn is_ruleset(source: &Source) -> bool {
    let has = |root: Node<'_>, keys: &[&str]| root.entries().iter().any(|entry| keys.contains(&entry.key));
    let looks_it =
        |root: Node<'_>| Some((has(root, KEYS) || has(root, merge::KEYS)) && !has(root, &["ruleset", "map"]));
    document::read(source, looks_it).is_ok_and(|(is, _)| is)
}

/// Reads a ruleset and those that it extends. Only a source that was itself read from a path
/// can extend a file. The result's `source` stands alone.
pub fn read(source: &Source) -> Result<Ruleset, Defects> {
    let lineage = lineage::trace(source)?;
    // Each ancestor must be sound by itself, so that a defect is laid to the file that brings it in.
    (1..lineage.len()).try_for_each(|count| read_last(&lineage[..count]).map(drop))?;
    let rules = read_last(&lineage)?;
    // A campaign stores the merged text, and must be able to read it again.
    lineage::check_size(&source.name, &rules.source)?;
    Ok(rules)
}

/// The last of a lineage, whose others have no defects.
fn read_last(lineage: &[Source]) -> Result<Ruleset, Defects> {
    let read = document::read_together(lineage, |roots| match roots {
        [only] => {
            merge::check_alone(*only);
            ruleset(*only, straightened(&lineage[0]).text.clone())
        }
        _ => {
            let merged = merge::merge(roots)?;
            ruleset(roots.last()?.holding(&merged), flat::write(&merged))
        }
    });
    read.map(|(ruleset, _)| ruleset).map_err(|mut defects| {
        let last = lineage.last().map_or("", |source| &source.name);
        for defect in defects.0.iter_mut().filter(|defect| defect.file != last) {
            defect.message += &format!(" This follows from the changes in {last}.");
        }
        defects
    })
}

fn ruleset(root: Node<'_>, source: String) -> Option<Ruleset> {
    let file = root.table(&[KEYS, &Vec::from_iter(mechanics::keys()), merge::KEYS].concat())?;
    let id = file.need("id").and_then(|id| id.text()).unwrap_or_default().to_owned();
    let boards = file.need("boards").map(|boards| boards.items()).unwrap_or_default();
    let scale = file.get("scale").and_then(|scale| scale.number(1..=1000)).unwrap_or(1);
    let clauses = clauses(file);
    let vocabulary = vocabulary::read(file, &clauses, scale);
    let names = Names { vocabulary: &vocabulary, clauses: &clauses, scale };
    let written = file.each("rule");
    if let Some(surplus) = written.get(RULES) {
        surplus.defect(format!("A ruleset may have {RULES} rules at most."));
    }
    let rules = written.into_iter().filter_map(|rule| rules::read(rule, names)).collect();
    let links = file.each("link").into_iter().take(vocabulary.links.len()).map(|link| {
        let both = link.entries().into_iter().find(|entry| entry.key == "both");
        both.map(|both| rules::when(both, names)).unwrap_or_default()
    });
    let turn = turn(file);
    let mut ruleset = Ruleset {
        name: file.get("name").and_then(|name| name.text()).unwrap_or(&id).to_owned(),
        id,
        source,
        boards: boards.iter().filter_map(|board| board.choice(&BoardKind::WORDS)).collect(),
        scale,
        turn: turn.clone().unwrap_or(TurnRules { mode: Mode::Sealed, phases: Vec::new() }),
        clauses: clauses.clone(),
        vocabulary: vocabulary.clone(),
        rules,
        links: links.collect(),
        movement: Default::default(),
        features: Default::default(),
        hooks: Default::default(),
    };
    mechanics::install(file, names, &mut ruleset);
    turn?;
    mechanics::check_needs(file, &ruleset);
    Some(ruleset)
}

fn clauses(file: Table<'_>) -> Vec<Clause> {
    let mut clauses = Vec::<Clause>::new();
    for clause in file.each("clause").iter().filter_map(|clause| clause.table(&["id", "says", "house"])) {
        let says = clause.need("says").and_then(|says| says.text()).unwrap_or_default();
        let Some(id) = clause.need("id").and_then(|id| id.text()).map(RuleId::new) else { continue };
        if clauses.iter().any(|other| other.id == id) {
            clause.node.defect(format!("The clause {id} is declared twice."));
        }
        let (house, house_part) = match clause.get("house") {
            Some(part) if part.is_text() => (false, clause.text("house")),
            _ => (clause.flag("house"), ""),
        };
        clauses.push(Clause { id, house, says: says.to_owned(), house_part: house_part.to_owned() });
    }
    clauses
}

fn turn(file: Table<'_>) -> Option<TurnRules> {
    let turn = file.need("turn")?.table(&["mode", "phases"])?;
    let listed: Vec<_> = Phase::WORDS.into_iter().filter(|(_, phase)| phase.is_listed()).collect();
    let mut phases = Vec::new();
    for node in turn.each("phases") {
        match node.choice(&listed) {
            Some(phase) if phases.contains(&phase) => {
                node.defect(format!("The phase `{}` is listed twice.", phase.word()));
            }
            phase => phases.extend(phase),
        }
    }
    Some(TurnRules { mode: turn.need("mode")?.choice(&Mode::WORDS)?, phases })
}
