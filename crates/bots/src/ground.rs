//! What a known place is worth, and how it is taken.

use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::conquest::Conquest;
use daymarch_engine::mechanics::defeat::Defeat;
use daymarch_engine::mechanics::holding::Holding;
use daymarch_engine::mechanics::neutrals::Neutrals;
use daymarch_engine::mechanics::occupation::Occupation;
use daymarch_engine::model::{Edge, Words};
use daymarch_engine::{Lens, Place, Ruleset};

use crate::kind::{Kind, Role};

/// What it pays its owner in a turn.
pub fn revenue(lens: Lens<'_>, place: Place) -> u64 {
    lens.rules().get::<Building>().map_or(0, |building| building.revenue(lens.board(), place))
}

/// The terrain whose loss can lose a war, or much land with it.
pub fn bases(rules: &Ruleset) -> Words {
    rules.get::<Defeat>().map_or(Words::NONE, |defeat| defeat.bases)
        | rules.get::<Occupation>().map_or(Words::NONE, |occupation| occupation.cities)
}

pub fn settlements(rules: &Ruleset) -> Words {
    rules.get::<Conquest>().map_or(Words::NONE, |conquest| conquest.settlements)
}

pub fn is_settlement(lens: Lens<'_>, place: Place) -> bool {
    lens.board().terrain(place).meets(settlements(lens.rules()))
}

/// Whether such troops take a place by entering it, by staying there, or by staying beside it.
pub fn can_take(lens: Lens<'_>, kind: &Kind, place: Place) -> bool {
    let by_standing = || {
        let (rules, situation) = (lens.rules(), kind.situation(lens, place));
        rules.get::<Holding>().is_some_and(|holding| situation.terrain.meets(holding.land))
            || rules.get::<Occupation>().is_some_and(|occupation| occupation.takes.holds(&situation))
    };
    kind.role == Role::Army
        && match is_settlement(lens, place) {
            true => kind.can_touch(lens, place),
            false => {
                kind.can_stay(lens, place)
                    && (kind.toll(lens, place, Edge::default()).captures.is_some() || by_standing())
            }
        }
}

/// The attack that it takes to win a place with no enemy in it. Neutrals that are out of sight are taken to be all there.
pub fn resistance(lens: Lens<'_>, place: Place) -> u64 {
    let neutrals = lens.rules().get::<Neutrals>().filter(|_| lens.owner(place).is_none()).map_or(0, |neutrals| {
        let seen = lens.sees(place).then(|| lens.world().stock(place, neutrals.value).unsigned_abs().into());
        let count = seen.unwrap_or_else(|| revenue(lens, place));
        (count + count.min(1)) * u64::from(lens.rules().vocabulary.troop(neutrals.troop).defence)
    });
    neutrals.max(lens.rules().get::<Occupation>().map_or(0, |occupation| occupation.strength))
}
