//! What a game has of spells.

use daymarch_engine::Ruleset;
use daymarch_engine::mechanics::boons::Boon;
use daymarch_engine::mechanics::flight::Flight;
use daymarch_engine::mechanics::spell::Spell;
use daymarch_engine::mechanics::teleport::Teleport;
use daymarch_engine::model::When;

pub fn spells(rules: &Ruleset) -> impl Iterator<Item = &Spell> {
    rules.get::<Flight>().map(|flight| &flight.spell).into_iter().chain(rules.get::<Teleport>().map(|own| &own.spell))
}

/// Who gains the power for spells, and where.
pub fn source_of_power(rules: &Ruleset) -> Option<&When> {
    spells(rules).find_map(|spell| rules.all::<Boon>().iter().find_map(|boon| boon.raises(spell.power)))
}
