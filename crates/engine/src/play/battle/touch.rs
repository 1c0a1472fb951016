//! Whether two enemy forces can come to blows. It goes by their troops alone, which are all that shows of an enemy.

use crate::model::{Edge, Place, Relation, Troop, Troops, UnitId, Vocabulary};
use crate::play::profile::Profile;
use crate::state::{Lens, World};

/// The troops of some units together.
pub(crate) fn all_troops(world: &World, units: impl IntoIterator<Item = UnitId>) -> Troops {
    units.into_iter().flat_map(|unit| world.unit(unit).troops.iter()).collect()
}

/// Whether a troop with no special traits could stay on a place's terrain.
pub(crate) fn is_at_home(lens: Lens<'_>, troops: &Troops, place: Place) -> bool {
    let (rules, kind) = (lens.rules(), lens.board().kind(place));
    troops.iter().any(|(troop, _)| {
        let (tags, moves) = Profile::composition(rules, &Troops::from_iter([(troop, 1)]));
        let tariff = lens.world().tariff_at(tags | rules.vocabulary.usual_tags(), moves);
        let toll = tariff.toll(kind, Edge::default(), Relation::Own);
        toll.cost.is_ok() && toll.no_stop.is_none()
    })
}

/// Whether any of some troops passes a test against any of some others.
pub(crate) fn any_pair(lens: Lens<'_>, ours: &Troops, theirs: &Troops, test: impl Fn(&Troop, &Troop) -> bool) -> bool {
    let vocabulary = &lens.rules().vocabulary;
    ours.iter().any(|(own, _)| theirs.iter().any(|(other, _)| test(vocabulary.troop(own), vocabulary.troop(other))))
}

/// Whether two forces in or beside each other's place are in touch: one of them can hit the other. Unless a troop's
/// `hits` says so, it cannot hit another element across a border that neither could cross, such as a shore.
pub(crate) fn are_in_touch(lens: Lens<'_>, (ours, here): (&Troops, Place), (theirs, there): (&Troops, Place)) -> bool {
    let either = |test: fn(&Troop, &Troop) -> bool| any_pair(lens, ours, theirs, |a, b| test(a, b) || test(b, a));
    either(|own, other| own.can_hit(other) && (own.hits.is_some() || own.element == other.element))
        || either(Troop::can_hit) && (here == there || is_at_home(lens, ours, there) || is_at_home(lens, theirs, here))
}

/// Whether a game's troops are so much alike that any two forces [are in touch](are_in_touch).
pub(crate) fn all_touch(vocabulary: &Vocabulary) -> bool {
    vocabulary.troops.iter().all(|troop| troop.hits.is_none() && troop.element == vocabulary.troops[0].element)
}
