//! Which places each faction sees: those that it owns and those within its units' sight, with those of the allies that
//! share their sight with it.

use std::collections::BTreeSet;

use super::dense_set::DenseSet;
use super::sight_changes::{Outdated, sight_radius};
use super::stage::Stage;
use crate::model::{Discs, Effect, Fact, FactionId, Patch, Place, Reason, Rule, RuleId, UnitId};
use crate::state::{PlaceSet, World};

/// A hook for keeping reports of units up to date while live orders run.
pub(crate) trait Scouts: Send + Sync {
    fn follow(&self, stage: &mut Stage, changed: &BTreeSet<UnitId>);
}

/// How far some factions' units at a post see, if they have any there.
fn sight_from(world: &World, post: Place, eyes: &BTreeSet<FactionId>, longest: u32) -> Option<u32> {
    eyes.iter().find(|faction| world.factions_at(post).binary_search(faction).is_ok())?;
    let mut sights = world.standing(post).filter(|unit| eyes.contains(&world.unit(*unit).faction));
    // In a large stack the first to see as far as any can is enough.
    let farthest =
        sights.try_fold(0, |farthest, unit| Some(sight_radius(world, unit).max(farthest)).filter(|far| *far < longest));
    Some(farthest.unwrap_or(longest))
}

/// Brings sight up to date around what has changed, at a cost that does not grow with the world.
pub(crate) fn refresh_sight(stage: &mut Stage) {
    let mut sight_changes = std::mem::take(&mut stage.sight_changes);
    stage.sight_changes.units = sight_changes.units.as_ref().map(|_| BTreeSet::new());
    if stage.dice().is_none() {
        return;
    }
    if let Some(changed) = sight_changes.units.take().filter(|units| !units.is_empty()) {
        stage.world.shared_rules().all::<dyn Scouts>().iter().for_each(|scouts| scouts.follow(stage, &changed));
    }
    sight_changes.pass_on(&stage.world);
    let live = stage.world.rules().turn.mode.is_live();
    for (faction, Outdated { posts, holdings, glimpsed }) in sight_changes.factions {
        let (world, board) = (&stage.world, stage.world.board());
        let longest = world.rules().longest_sight();
        let changed = posts.iter().map(|post| (*post, longest)).chain(holdings.iter().map(|place| (*place, 0)));
        let doubtful = PlaceSet::within(board, changed.clone());
        let near = PlaceSet::within(board, changed.map(|(centre, radius)| (centre, radius + longest)));
        let eyes: BTreeSet<_> = world.sight_givers(faction).chain([faction]).collect();
        let watchers = near.iter().filter(|post| world.is_occupied(*post));
        let mut seen =
            PlaceSet::within(board, watchers.filter_map(|post| Some((post, sight_from(world, post, &eyes, longest)?))));
        let owned = doubtful.iter().filter(|place| world.owner(*place).is_some_and(|owner| eyes.contains(&owner)));
        owned.for_each(|place| seen.insert(place));

        let before = &world.knowledge(faction).visible;
        let patches = words_of(&doubtful, &glimpsed).map(|word| Patch {
            word,
            visible: before.word(word) & !doubtful.word(word) | seen.word(word) & doubtful.word(word),
            glimpsed: glimpsed.word(word),
        });
        // A sealed march dates even the ground that was in sight at the last report.
        let patches = patches.filter(|patch| !live || world.knowledge(faction).is_news(patch, world.turn())).collect();
        record(stage, faction, patches);
    }
}

/// Works out afresh what every faction sees.
pub(crate) fn look_everywhere(stage: &mut Stage) {
    look_from(stage, &stage.world.clone());
}

/// As a live turn ends, lets every faction see as far as it will in the next, if the season makes a difference.
pub(crate) fn look_ahead(stage: &mut Stage) {
    let (rules, turn) = (stage.world.rules(), stage.world.turn());
    let (now, next) = (rules.vocabulary.seasons_of(turn), rules.vocabulary.seasons_of(turn + 1));
    let turning = now.without(next) | next.without(now);
    let is_seasonal = |rule: &Rule| matches!(rule.effect, Effect::Sight(_)) && rule.when.asks_of(turning);
    if rules.turn.mode.is_live() && rules.rules.iter().any(is_seasonal) {
        let mut tomorrow = stage.world.clone();
        tomorrow.apply(&Fact::TurnEnded);
        look_from(stage, &tomorrow);
    }
}

/// `world` says where the units are, and how far they see.
fn look_from(stage: &mut Stage, world: &World) {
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
    let mut dense = DenseSet::new(world.board().slots());
    for (faction, seen) in world.factions().zip(&mut own) {
        let ashore = world.units_of(faction).filter(|unit| world.unit(*unit).carrier.is_none());
        let posts = ashore.map(|unit| (world.unit(unit).at, sight_radius(world, unit)));
        match world.board().grid() {
            Some(_) => posts.for_each(|(post, radius)| discs[radius as usize].runs(post, |run| dense.insert(run))),
            None => seen.add_all(&PlaceSet::within(world.board(), posts)),
        }
        dense.transfer_to(seen);
    }
    for faction in world.factions() {
        let (mut seen, knowledge) = (own[faction.index()].clone(), world.knowledge(faction));
        world.sight_givers(faction).for_each(|ally| seen.add_all(&own[ally.index()]));
        let patch = |word| Patch { word, visible: seen.word(word), glimpsed: seen.word(word) };
        let patches = words_of(&seen, &knowledge.visible).map(patch);
        let turn = stage.world.turn();
        record(stage, faction, patches.filter(|patch| knowledge.is_news(patch, turn)).collect());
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
