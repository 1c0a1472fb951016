//! Which places each faction sees: those that it owns, and those within its units' sight.

use std::collections::{BTreeMap, BTreeSet};

use super::{Patch, PlaceSet};
use crate::movement::Profile;
use crate::rules::Effect;
use crate::stage::Stage;
use crate::{Fact, FactionId, Place, Reason, RuleId, UnitId, World};

/// Where sight may have changed since it was last brought up to date.
#[derive(Default)]
pub(crate) struct Stirrings(BTreeMap<FactionId, Stirred>);

#[derive(Default)]
struct Stirred {
    /// Places where a unit of the faction came, went or changed.
    posts: BTreeSet<Place>,
    /// Places that it gained or lost.
    holdings: BTreeSet<Place>,
    glimpsed: PlaceSet,
}

impl Stirrings {
    /// Takes note of a fact that is about to be applied.
    pub fn note(&mut self, world: &World, fact: &Fact) {
        if !world.has_fog() {
            return;
        }
        let live = world.rules().turn.mode.is_live();
        if live && let Fact::Captured { place, faction } = fact {
            for faction in world.owner(*place).into_iter().chain([*faction]) {
                self.0.entry(faction).or_default().holdings.insert(*place);
            }
        }
        match fact {
            Fact::Raised { faction, at, .. } if live => _ = self.0.entry(*faction).or_default().posts.insert(*at),
            Fact::Abandoned { place } if live => {
                world
                    .owner(*place)
                    .into_iter()
                    .for_each(|owner| _ = self.0.entry(owner).or_default().holdings.insert(*place));
            }
            _ => {}
        }
        let Some(id) = fact.subject() else { return };
        let unit = world.unit(id);
        if let Fact::Moved { path, .. } = fact {
            let stirred = self.0.entry(unit.faction).or_default();
            let radius = if live { sight(world, id) } else { 0 };
            for (place, _) in path.iter().flat_map(|step| world.board().disc(*step, radius)) {
                stirred.glimpsed.insert(place);
            }
            stirred.posts.extend(path.last().filter(|_| live));
        }
        if live && !matches!(fact, Fact::Spent { .. } | Fact::StandingSet { .. } | Fact::Noted { .. }) {
            self.0.entry(unit.faction).or_default().posts.insert(unit.at);
        }
    }
}

fn sight(world: &World, unit: UnitId) -> u32 {
    Profile::of(world, unit).tariff.sight
}

fn watched(world: &World, unit: UnitId) -> impl Iterator<Item = Place> {
    world.board().disc(world.unit(unit).at, sight(world, unit)).into_iter().map(|(place, _)| place)
}

/// Brings sight up to date around what has stirred, at a cost that does not grow with the world.
pub(crate) fn refresh(stage: &mut Stage) {
    let stirrings = std::mem::take(&mut stage.stirrings);
    if stage.dice().is_none() {
        return;
    }
    for (faction, Stirred { posts, holdings, glimpsed }) in stirrings.0 {
        let (world, board) = (&stage.world, stage.world.board());
        let longest = world.rules().longest_sight();
        let (mut doubtful, mut near) = (PlaceSet::default(), PlaceSet::default());
        let centres = posts.iter().map(|post| (*post, longest)).chain(holdings.iter().map(|place| (*place, 0)));
        for (centre, radius) in centres {
            for (place, distance) in board.disc(centre, radius + longest) {
                near.insert(place);
                if distance <= radius {
                    doubtful.insert(place);
                }
            }
        }
        let watchers = near.iter().flat_map(|place| world.standing(place));
        let watchers = watchers.filter(|unit| world.unit(*unit).faction == faction);
        let owned = doubtful.iter().filter(|place| world.owner(*place) == Some(faction));
        let mut seen = PlaceSet::default();
        watchers.flat_map(|unit| watched(world, unit)).chain(owned).for_each(|place| seen.insert(place));

        let before = &world.knowledge(faction).visible;
        let patches = words_of(&doubtful, &glimpsed).map(|word| Patch {
            word,
            visible: before.word(word) & !doubtful.word(word) | seen.word(word) & doubtful.word(word),
            glimpsed: glimpsed.word(word),
        });
        let patches = patches.collect();
        record(stage, faction, patches);
    }
}

/// Works out afresh what every faction sees.
pub(super) fn survey(stage: &mut Stage) {
    let world = stage.world.clone();
    if !world.has_fog() {
        return;
    }
    let mut owned: Vec<_> = world.factions().map(|_| PlaceSet::default()).collect();
    for place in world.board().places() {
        if let Some(owner) = world.owner(place) {
            owned[owner.index()].insert(place);
        }
    }
    for (faction, mut seen) in world.factions().zip(owned) {
        let watchers = world.units_of(faction).filter(|unit| world.unit(*unit).carrier.is_none());
        watchers.flat_map(|unit| watched(&world, unit)).for_each(|place| seen.insert(place));
        let words = words_of(&seen, &world.knowledge(faction).visible);
        record(
            stage,
            faction,
            words.map(|word| Patch { word, visible: seen.word(word), glimpsed: seen.word(word) }).collect(),
        );
    }
}

fn words_of(a: &PlaceSet, b: &PlaceSet) -> impl Iterator<Item = u32> + use<> {
    a.words().chain(b.words()).map(|(word, _)| word).collect::<BTreeSet<_>>().into_iter()
}

fn record(stage: &mut Stage, faction: FactionId, mut patches: Vec<Patch>) {
    patches.retain(|patch| stage.world.knowledge(faction).is_news(patch));
    if !patches.is_empty() {
        let rule = stage.world.rules().rules.iter().find(|rule| matches!(rule.effect, Effect::Sight(_)));
        let rule = rule.map_or(RuleId::ORDERS, |rule| rule.id.clone());
        stage.record(Fact::Looked { faction, patches }, &rule, Reason::Watch);
    }
}
