//! The resources that a game's players start with.

use std::collections::BTreeMap;

use daymarch_engine::mechanics::building::Building;

use super::kept;
use super::omissions::{Omissions, Omitted};
use crate::Defects;
use crate::draft::{Power, Setup};
use crate::import::naming::words_of;
use crate::import::xml::Element;

/// TripleA's money, under its present name and its old one.
const MONEY: [&str; 2] = ["pus", "ipcs"];

/// Money goes to the treasury, and any other resource to the faction's value of the same name. If the map gives a
/// value to anyone, those to whom it gives none start with the ruleset's default.
pub(super) fn pay(
    game: Element<'_>,
    setup: &Setup,
    powers: &mut [Power],
    omissions: &mut Omissions,
) -> Result<(), Defects> {
    let declared = &setup.rules.vocabulary.faction_values;
    let treasury = setup.rules.get::<Building>().map(|building| building.treasury.index());
    let mut given = BTreeMap::<_, BTreeMap<_, i64>>::new();
    for entry in game.within("resourceGiven") {
        let (player, resource) = (kept(entry.need("player")?), entry.need("resource")?);
        let (quantity, word) = (entry.number::<i32>("quantity")?, words_of(resource).join("-"));
        let money = treasury.filter(|_| MONEY.iter().any(|money| money.eq_ignore_ascii_case(resource)));
        match money.or_else(|| declared.iter().position(|value| value.word == word)) {
            Some(value) => {
                *given.entry((value, resource)).or_default().entry(player).or_default() += i64::from(quantity)
            }
            None => omissions.add(Omitted::Resource, resource, quantity.unsigned_abs().into()),
        }
    }
    for ((value, resource), players) in given {
        for power in powers.iter_mut() {
            let Some(player) = &power.name else { continue };
            power.values.remove(&value);
            if let Some(&wanted) = players.get(player) {
                let figure = wanted.clamp(declared[value].min.into(), declared[value].max.into());
                omissions.add(Omitted::OverLimit, resource, (wanted - figure).try_into().unwrap_or(0));
                power.values.insert(value, figure as i32);
            }
        }
    }
    Ok(())
}
