//! Ruleset files. `docs/rulesets.md` is their reference.

mod contradictions;
mod dead_keys;
pub(crate) mod flat;
pub(crate) mod lineage;
mod mechanics;
mod merge;
mod names;
mod pruning;
mod rules;

mod vocabulary;

use daymarch_engine::model::{BoardKind, Clause, Mode, TurnRules};
use daymarch_engine::{Phase, RuleId, Ruleset};

use crate::Defect;

pub(crate) use self::names::{Names, Vocab};
use crate::document::{self, Node, Table};
use crate::limits::RULES;
use crate::typography::straightened;
use crate::{Defects, Source};

const KEYS: &[&str] = &[
    "id", "name", "boards", "scale", "turn", "clause", "terrain", "shore", "traits", "values", "troops", "pace",
    "rule", "link", "season", "mixes",
];

/// The most phases in a turn.
const PHASES: usize = 64;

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
    read_with_omissions(source).map(|(rules, _)| rules)
}

/// The same, with a remark on each inherited thing that was left out because it would have no effect.
pub fn read_with_omissions(source: &Source) -> Result<(Ruleset, Vec<Defect>), Defects> {
    let lineage = lineage::trace(source)?;
    // Each ancestor must be sound by itself, so that a defect is laid to the file that brings it in.
    (1..lineage.len()).try_for_each(|count| read_last(&lineage[..count], as_written).map(drop))?;
    let (rules, omissions) = read_last(&lineage, with_every_key_alive)?;
    // A campaign stores the merged text, and must be able to read it again.
    lineage::check_size(&source.name, &rules.source)?;
    Ok((rules, omissions))
}

/// Reads a ruleset that a campaign has accepted, even if some of its keys have no effect.
pub fn read_stored(source: &Source) -> Result<Ruleset, Defects> {
    read_last(&lineage::trace(source)?, as_written).map(|(rules, _)| rules)
}

/// A way of reading the last of a lineage, from the files' values and its own source.
type Reading = fn(&[Node<'_>], &Source) -> Option<Ruleset>;

/// The last of a lineage, whose others have no defects.
fn read_last(lineage: &[Source], reading: Reading) -> Result<(Ruleset, Vec<Defect>), Defects> {
    document::read_together(lineage, |roots| reading(roots, lineage.last()?)).map_err(|mut defects| {
        let last = lineage.last().map_or("", |source| &source.name);
        for defect in defects.0.iter_mut().filter(|defect| defect.file != last) {
            defect.message += &format!(" This follows from the changes in {last}.");
        }
        defects
    })
}

fn as_written(roots: &[Node<'_>], source: &Source) -> Option<Ruleset> {
    if let [only] = roots {
        merge::check_alone(*only);
        return ruleset(*only, straightened(source).text.clone());
    }
    let merged = merge::merge(roots)?;
    ruleset(roots.last()?.holding(&merged), flat::write(&merged))
}

fn with_every_key_alive(roots: &[Node<'_>], source: &Source) -> Option<Ruleset> {
    let [only] = roots else { return heir(roots) };
    let rules = as_written(roots, source).filter(|_| !only.has_defects())?;
    dead_keys::find(only.table(&keys())?, &rules).into_iter().for_each(|dead| dead.node.defect(dead.why));
    Some(rules)
}

/// Merges a lineage. What the last file inherits and has no use for is left out, and so is a clause that only such
/// things cited. What the file says itself must have an effect.
fn heir(roots: &[Node<'_>]) -> Option<Ruleset> {
    let (last, ancestors) = roots.split_last()?;
    let (mut merged, was_cited) = (merge::merge(roots)?, pruning::citations(&merge::merge(ancestors)?));
    let is_inherited = |node: &Node<'_>| node.raw().span().start < last.raw().span().start;
    loop {
        let root = last.holding(&merged);
        let rules = ruleset(root, flat::write(&merged)).filter(|_| !root.has_defects())?;
        let (file, cited) = (root.table(&keys())?, pruning::citations(&merged));
        let (mut inherited, own): (Vec<_>, Vec<_>) =
            dead_keys::find(file, &rules).into_iter().partition(|dead| is_inherited(&dead.node));
        for (node, Clause { id, .. }) in file.each("clause").into_iter().zip(&rules.clauses) {
            let folded = id.as_str().to_lowercase();
            if is_inherited(&node) && was_cited.contains(&folded) && !cited.contains(&folded) {
                inherited.push(dead_keys::Dead { node, why: format!("Nothing cites the clause {id} any more.") });
            }
        }
        if inherited.is_empty() {
            own.into_iter().for_each(|dead| dead.node.defect(dead.why));
            return Some(rules);
        }
        inherited.iter().for_each(|dead| dead.node.warn(format!("Left out. {}", dead.why)));
        let spans: Vec<_> = inherited.iter().map(|dead| dead.node.raw().span()).collect();
        pruning::remove(&mut merged, &spans);
    }
}

fn keys() -> Vec<&'static str> {
    [KEYS, merge::KEYS].concat().into_iter().chain(mechanics::keys()).collect()
}

fn ruleset(root: Node<'_>, source: String) -> Option<Ruleset> {
    let file = root.table(&keys())?;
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
    let rules = written.into_iter().filter_map(|rule| rules::read(rule, names, file.get("zones").is_some())).collect();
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
    for clause in file.each("clause").iter().filter_map(|clause| clause.table(&["id", "says", "house", "about"])) {
        clause.text("about");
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
            Some(phase @ (Phase::Build | Phase::Sail | Phase::Retreat)) if phases.contains(&phase) => {
                node.defect(format!("The phase `{}` can come only once.", phase.word()));
            }
            Some(_) if phases.len() == PHASES => node.defect(format!("A turn may have {PHASES} phases at most.")),
            phase => phases.extend(phase),
        }
    }
    if phases.contains(&Phase::Sail) && phases.iter().filter(|phase| **phase == Phase::March).count() > 1 {
        turn.node.defect("A turn with the phase `sail` can have only one `march`. Drop `sail` and `movement.fleets`, and fleets march with the rest.");
    }
    Some(TurnRules { mode: turn.need("mode")?.choice(&Mode::WORDS)?, phases })
}
