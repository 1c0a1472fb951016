//! The rulebook's table of what a step costs. Its figures come from the engine's own tariffs.

use daymarch_engine::Ruleset;
use daymarch_engine::mechanics::towing::Towing;
use daymarch_engine::model::{Edge, Points, Relation, Tags, Tariff, Troop, Words};

use super::page::Page;

/// The columns of one table; more start another.
const COLUMNS: usize = 7;
/// The most combinations of required terrain that are listed in full.
const MOST_GROUNDS: usize = 100;

/// What some typical steps cost each kind of troop.
pub struct Costs<'r> {
    pub steps: Vec<Step>,
    pub kinds: Vec<Kind<'r>>,
}

pub struct Step {
    label: String,
    pub terrain: Words,
    pub edge: Edge,
    /// The row that it is a variant of. It is left out unless it differs from that.
    pub variant_of: Option<usize>,
}

/// Troops that pay the same for every step.
pub struct Kind<'r> {
    pub troops: Vec<&'r str>,
    /// The cost of each step, if it is open: first with the default traits, then with each trait that matters.
    pub columns: Vec<(String, Vec<Option<Cost>>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cost {
    pub points: Points,
    pub no_stop: bool,
}

impl<'r> Costs<'r> {
    pub fn of(rules: &'r Ruleset) -> Self {
        let (steps, mut kinds) = (steps(rules), Vec::<Kind<'_>>::new());
        for troop in &rules.vocabulary.troops {
            let columns = columns(rules, troop, &steps);
            match kinds.iter_mut().find(|kind| kind.columns == columns) {
                Some(kind) => kind.troops.push(&troop.word),
                None => kinds.push(Kind { troops: vec![&troop.word], columns }),
            }
        }
        Self { steps, kinds }
    }
}

pub(super) fn write(rules: &Ruleset, page: &mut Page) {
    let Costs { steps, kinds } = Costs::of(rules);
    let shown = |cost: &Option<Cost>| match cost {
        Some(Cost { points, no_stop: true }) => format!("({})", rules.show(*points)),
        Some(Cost { points, .. }) => rules.show(*points),
        None => "closed".to_owned(),
    };
    let mut columns = Vec::new();
    for kind in &kinds {
        for (variant, costs) in &kind.columns {
            let troop = if kinds.len() > 1 || variant.is_empty() { kind.troops[0] } else { "" };
            columns.push((format!("{variant} {troop}").trim().to_owned(), Vec::from_iter(costs.iter().map(shown))));
        }
    }

    page.heading(2, "What a step costs");
    page.paragraph(
        "Points for a unit of one kind of troop to enter a place of its own faction. A place with its cost in \
         brackets can be crossed, but no move ends there. The rules below say what else changes a cost.",
    );
    for columns in columns.chunks(COLUMNS) {
        let differs = |at: usize, other: usize| columns.iter().any(|(_, costs)| costs[at] != costs[other]);
        let shown = steps.iter().enumerate().filter(|(at, step)| step.variant_of.is_none_or(|of| differs(*at, of)));
        let rows = shown.map(|(at, step)| {
            [&step.label].into_iter().chain(columns.iter().map(|(_, costs)| &costs[at])).cloned().collect()
        });
        let head = ["Entering".to_owned()].into_iter().chain(columns.iter().map(|(label, _)| label.clone()));
        page.table(head.collect(), rows.collect());
    }
    let alike = kinds.iter().filter(|kind| kind.troops.len() > 1);
    page.bullets(alike.map(|kind| format!("As {}: {}.", kind.troops[0], kind.troops[1..].join(", "))));
}

/// Each ground that the required terrain makes, and then variants of them.
fn steps(rules: &Ruleset) -> Vec<Step> {
    let vocabulary = &rules.vocabulary;
    let required = vocabulary.terrain_groups.iter().filter(|group| group.required);
    let (mut grounds, mut listed) = (vec![Words::NONE], Words::NONE);
    for group in required {
        let room = grounds.len() * group.words.indexes().count() <= MOST_GROUNDS;
        let words: Vec<_> =
            group.words.indexes().map(Words::only).take(if room { Words::CAPACITY } else { 1 }).collect();
        grounds = grounds.iter().flat_map(|ground| words.iter().map(|word| *ground | *word)).collect();
        listed |= words.into_iter().collect();
    }
    let grounds = clothed(rules, grounds);
    let step = |terrain, how: &str, edge, variant_of| {
        let words = vocabulary.terrain_words(terrain).collect::<Vec<_>>().join(" ");
        Step {
            label: if words.is_empty() { format!("bare ground{how}") } else { words + how },
            terrain,
            edge,
            variant_of,
        }
    };
    let mut steps: Vec<_> = grounds.iter().map(|ground| step(*ground, "", Edge::default(), None)).collect();
    // Variants are shown on the ground that is open to most, and then cheapest.
    let Some((_, easiest)) = hardships(rules, &grounds).into_iter().zip(0..).min() else { return steps };
    for word in (0..vocabulary.terrain.len()).map(Words::only).filter(|word| !listed.meets(*word)) {
        let shore = vocabulary.shores.iter().find(|shore| shore.word == word);
        let on =
            shore.and_then(|shore| grounds.iter().position(|ground| ground.meets(shore.terrain))).unwrap_or(easiest);
        let rivals = vocabulary.terrain_groups.iter().map(|group| group.words).filter(|words| words.meets(word));
        steps.push(step(grounds[on].without(rivals.collect()) | word, "", Edge::default(), Some(on)));
    }
    steps.push(step(grounds[easiest], ", across a river", Edge { road: false, river: true }, Some(easiest)));
    let by_road = grounds.iter().enumerate();
    steps.extend(by_road.map(|(at, ground)| step(*ground, ", by road", Edge { road: true, river: false }, Some(at))));
    steps
}

/// For each terrain, how many troops cannot end a move there, and what the others pay in all.
fn hardships(rules: &Ruleset, palette: &[Words]) -> Vec<(usize, u64)> {
    let mut hardships = vec![(0, 0); palette.len()];
    for troop in &rules.vocabulary.troops {
        let tariff = Tariff::compile(rules, palette, usual(rules, troop), troop.moves);
        for (kind, (barred, paid)) in hardships.iter_mut().enumerate() {
            let toll = tariff.toll(kind, Edge::default(), Relation::Own);
            match toll.cost {
                Ok(cost) if toll.no_stop.is_none() => *paid += u64::from(cost.0),
                _ => *barred += 1,
            }
        }
    }
    hardships
}

/// Where bare ground is closed to most troops, as land with no vegetation may be, gives it the
/// optional word that opens most.
fn clothed(rules: &Ruleset, grounds: Vec<Words>) -> Vec<Words> {
    let with = |word| grounds.iter().map(|ground| *ground | word).collect::<Vec<_>>();
    let sum = |all: &[(usize, u64)]| all.iter().fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    let (bare, pairs) = (hardships(rules, &grounds), grounds.len() * rules.vocabulary.troops.len());
    let optional: Words =
        rules.vocabulary.terrain_groups.iter().filter(|group| !group.required).map(|group| group.words).collect();
    let tried = optional.indexes().map(Words::only).map(|word| (word, hardships(rules, &with(word))));
    match tried.min_by_key(|(_, all)| sum(all)).filter(|(_, all)| pairs - sum(all).0 > 2 * (pairs - sum(&bare).0)) {
        Some((word, all)) => {
            (0..grounds.len()).map(|at| if all[at].0 < bare[at].0 { grounds[at] | word } else { grounds[at] }).collect()
        }
        None => grounds,
    }
}

/// The profile of a unit of just this troop, with the default traits and pace.
fn usual(rules: &Ruleset, troop: &Troop) -> Tags {
    let vocabulary = &rules.vocabulary;
    let towed = rules.get::<Towing>().into_iter().filter(|towing| towing.vehicles.meets(troop.class));
    [troop.element, troop.class, vocabulary.usual_tags()].into_iter().chain(towed.map(|towing| towing.tag)).collect()
}

fn columns(rules: &Ruleset, troop: &Troop, steps: &[Step]) -> Vec<(String, Vec<Option<Cost>>)> {
    let (vocabulary, usual) = (&rules.vocabulary, usual(rules, troop));
    let (usual_costs, mut telling, mut columns) = (costs(rules, troop, usual, steps), Tags::NONE, Vec::new());
    let name = |tags| vocabulary.tag_words(tags).collect::<Vec<_>>().join(" ");
    for group in vocabulary.trait_groups.iter().filter(|group| group.exclusive) {
        for tag in group.tags.indexes().map(Tags::only) {
            let costs = costs(rules, troop, usual.without(group.tags) | tag, steps);
            // A trait that keeps a unit from moving at all needs no column.
            if costs != usual_costs && costs.iter().any(Option::is_some) {
                telling |= group.default;
                columns.push((name(tag), costs));
            }
        }
    }
    columns.insert(0, (name(telling), usual_costs));
    columns
}

fn costs(rules: &Ruleset, troop: &Troop, tags: Tags, steps: &[Step]) -> Vec<Option<Cost>> {
    let palette: Vec<_> = steps.iter().map(|step| step.terrain).collect();
    let tariff = Tariff::compile(rules, &palette, tags, troop.moves);
    let tolls = steps.iter().enumerate().map(|(kind, step)| tariff.toll(kind, step.edge, Relation::Own));
    tolls.map(|toll| Some(Cost { points: toll.cost.ok()?, no_stop: toll.no_stop.is_some() })).collect()
}
