//! Which places each faction sees: those that it or an informant owns, and those within their units' sight.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas::Canvas;
use super::{Patch, PlaceSet, scouting};
use crate::board::Discs;
use crate::movement::Profile;
use crate::rules::Effect;
use crate::stage::Stage;
use crate::{Fact, FactionId, Place, Reason, RuleId, UnitId, World};

/// Where sight may have changed since it was last brought up to date.
#[derive(Default)]
pub(crate) struct Stirrings(BTreeMap<FactionId, Stirred>);

#[derive(Clone, Default)]
struct Stirred {
    /// Places where a unit of the faction came, went or changed.
    posts: BTreeSet<Place>,
    /// Places that it gained or lost, or that an ally began or ceased to show it.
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
            Fact::Shared { faction, with, .. } if live => self.doubt_all(world, *faction, *with),
            Fact::Declared { faction, toward, .. } if live => {
                let offers = [(*faction, *toward), (*toward, *faction)];
                for (giver, receiver) in offers.into_iter().filter(|offer| world.ties().shares.contains(offer)) {
                    self.doubt_all(world, giver, receiver);
                }
            }
            _ => {}
        }
        let Some(id) = fact.subject() else { return };
        let unit = world.unit(id);
        if let Fact::Moved { path, .. } = fact {
            let stirred = self.0.entry(unit.faction).or_default();
            if live {
                let radius = sight(world, id);
                let near = path.iter().flat_map(|step| world.board().disc(*step, radius));
                near.for_each(|(place, _)| stirred.glimpsed.insert(place));
            } else {
                path.iter().for_each(|step| stirred.glimpsed.insert(*step));
            }
            stirred.posts.extend(path.last().filter(|_| live));
        }
        if live
            && !matches!(
                fact,
                Fact::Spent { .. } | Fact::StandingSet { .. } | Fact::Noted { .. } | Fact::Renamed { .. }
            )
        {
            self.0.entry(unit.faction).or_default().posts.insert(unit.at);
        }
    }

    fn doubt_all(&mut self, world: &World, giver: FactionId, receiver: FactionId) {
        self.0.entry(receiver).or_default().holdings.extend(world.knowledge(giver).visible.iter());
    }

    /// What stirs for a faction stirs for its confidants, though not for theirs.
    fn pass_on(&mut self, world: &World) {
        let passed = self.0.iter().flat_map(|(giver, news)| world.confidants(*giver).map(|ally| (ally, news.clone())));
        for (ally, news) in passed.collect::<Vec<_>>() {
            let stirred = self.0.entry(ally).or_default();
            stirred.posts.extend(news.posts);
            stirred.holdings.extend(news.holdings);
            stirred.glimpsed.add_all(&news.glimpsed);
        }
    }
}

fn sight(world: &World, unit: UnitId) -> u32 {
    Profile::of(world, unit).tariff.sight
}

/// The places that some factions' units at a post see.
fn watched(world: &World, post: Place, eyes: &BTreeSet<FactionId>, longest: u32) -> Vec<(Place, u32)> {
    if !world.factions_at(post).iter().any(|faction| eyes.contains(faction)) {
        return Vec::new();
    }
    let mut sights = world.standing(post).filter(|unit| eyes.contains(&world.unit(*unit).faction));
    // In a large stack the first to see as far as any can is enough.
    let farthest =
        sights.try_fold(0, |farthest, unit| Some(sight(world, unit).max(farthest)).filter(|far| *far < longest));
    world.board().disc(post, farthest.unwrap_or(longest))
}

/// Brings sight up to date around what has stirred, at a cost that does not grow with the world.
pub(crate) fn refresh(stage: &mut Stage) {
    let mut stirrings = std::mem::take(&mut stage.stirrings);
    if stage.dice().is_none() {
        return;
    }
    stirrings.pass_on(&stage.world);
    let live = stage.world.rules().turn.mode.is_live();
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
        let eyes: BTreeSet<_> = world.informants(faction).chain([faction]).collect();
        let watched = near.iter().flat_map(|post| watched(world, post, &eyes, longest)).map(|(place, _)| place);
        let owned = doubtful.iter().filter(|place| world.owner(*place).is_some_and(|owner| eyes.contains(&owner)));
        let mut seen = PlaceSet::default();
        watched.chain(owned).for_each(|place| seen.insert(place));

        let before = &world.knowledge(faction).visible;
        let patches = words_of(&doubtful, &glimpsed).map(|word| Patch {
            word,
            visible: before.word(word) & !doubtful.word(word) | seen.word(word) & doubtful.word(word),
            glimpsed: glimpsed.word(word),
        });
        // A sealed march dates even the ground that was in sight at the last report.
        let patches = patches.filter(|patch| !live || world.knowledge(faction).is_news(patch, world.turn())).collect();
        record(stage, faction, patches);
        if live {
            scouting::brief(stage, faction);
        }
    }
}

/// Works out afresh what every faction sees.
pub(super) fn survey(stage: &mut Stage) {
    let world = stage.world.clone();
    if !world.has_fog() {
        return;
    }
    let mut own: Vec<_> = world.factions().map(|_| PlaceSet::default()).collect();
    for place in world.board().places() {
        if let Some(owner) = world.owner(place) {
            own[owner.index()].insert(place);
        }
    }
    let discs: Vec<_> = (0..=world.rules().longest_sight()).map(|radius| Discs::new(world.board(), radius)).collect();
    let mut canvas = Canvas::new(world.board().slots());
    for (faction, seen) in world.factions().zip(&mut own) {
        for unit in world.units_of(faction).filter(|unit| world.unit(*unit).carrier.is_none()) {
            discs[sight(&world, unit) as usize].runs(world.unit(unit).at, |run| canvas.paint(run));
        }
        canvas.transfer_to(seen);
    }
    for faction in world.factions() {
        let (mut seen, knowledge) = (own[faction.index()].clone(), world.knowledge(faction));
        world.informants(faction).for_each(|ally| seen.add_all(&own[ally.index()]));
        let patch = |word| Patch { word, visible: seen.word(word), glimpsed: seen.word(word) };
        let patches = words_of(&seen, &knowledge.visible).map(patch);
        record(stage, faction, patches.filter(|patch| knowledge.is_news(patch, world.turn())).collect());
    }
}

fn words_of(a: &PlaceSet, b: &PlaceSet) -> impl Iterator<Item = u32> + use<> {
    let mut words: Vec<_> = a.words().chain(b.words()).map(|(word, _)| word).collect();
    words.sort();
    words.dedup();
    words.into_iter()
}

fn record(stage: &mut Stage, faction: FactionId, patches: Vec<Patch>) {
    if !patches.is_empty() {
        let rule = stage.world.rules().rules.iter().find(|rule| matches!(rule.effect, Effect::Sight(_)));
        let rule = rule.map_or(RuleId::ORDERS, |rule| rule.id.clone());
        stage.record(Fact::Looked { faction, patches }, &rule, Reason::Watch);
    }
}
