//! What comes each turn of owning a place, or of standing in it.

use std::collections::BTreeSet;

use super::benefit::{Benefit, Recipient};
use super::prelude::*;

pub struct Boon {
    rule: RuleId,
    at: When,
    /// How many such places a faction needs.
    places: usize,
    benefit: Benefit,
}

impl Mechanic for Boon {
    const KEY: &str = "boon";
    const PRESENCE: Presence = Presence::Repeated;
    const RULEBOOK: &[(&str, &str)] = &[
        ("at", "it is given as each turn ends, where {}"),
        ("places", "the faction must own {} such places"),
        ("faction-value", "each such place adds to its owner's `{}`"),
        ("faction-trait", "the owner gains the trait `{}`, and keeps it"),
        ("place-value", "each such place that has an owner gains `{}`"),
        ("value", "it adds to the `{}` of a unit there"),
        ("trait", "a unit there gains the trait `{}`, and keeps it"),
        ("amount", "it adds {}"),
        ("most", "up to {}"),
    ];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Close, Self::give)];

    fn read(params: &Params<'_>) -> Self {
        let benefit = Benefit::read(params);
        let (at, has_unit) = (params.when("at"), matches!(benefit, Benefit::Value(_) | Benefit::Trait(_)));
        if let Some(field) = params.get("at").filter(|_| !has_unit && at.asks_of(params.vocabulary.unit_tags())) {
            field.note_defect("A boon for a faction or a place can ask nothing of a unit.");
        }
        let places = (!has_unit).then(|| params.maybe_number("places", 1u32, 1_000_000)).flatten().unwrap_or(1);
        Self { rule: params.rule("rule"), at, places: places as usize, benefit }
    }
}

impl Boon {
    /// Who gains one of a unit's values by it, and where, if that is what it gives.
    pub fn raises(&self, value: ValueId) -> Option<&When> {
        matches!(&self.benefit, Benefit::Value(gain) if gain.value == value).then_some(&self.at)
    }

    fn give(&self, stage: &mut Stage, _: &[Command]) {
        let (world, whole) = (stage.world.clone(), |faction| Recipient { faction, place: None, unit: None });
        let recipients: Vec<_> = match self.benefit {
            Benefit::FactionValue(_) | Benefit::FactionTrait(_) => {
                self.owners(&world).into_iter().map(|(faction, places)| (whole(faction), places)).collect()
            }
            Benefit::PlaceValue(_) => {
                let owners: BTreeSet<_> = self.owners(&world).into_iter().map(|(faction, _)| faction).collect();
                let places = self.holdings(&world).filter(|(_, owner)| owners.contains(owner));
                places.map(|(place, owner)| (Recipient { place: Some(place), ..whole(owner) }, 1)).collect()
            }
            Benefit::Value(_) | Benefit::Trait(_) => {
                let units = self.visitors(&world).into_iter();
                units.map(|unit| (Recipient { unit: Some(unit), ..whole(world.unit(unit).faction) }, 1)).collect()
            }
        };
        for fact in recipients.into_iter().filter_map(|(to, times)| self.benefit.fact(&world, to, times)) {
            stage.record(fact, &self.rule, Reason::Boon);
        }
    }

    /// The places of this kind that have an owner, and who that is.
    fn holdings(&self, world: &World) -> impl Iterator<Item = (Place, FactionId)> {
        let owned = world.board().places().filter_map(|place| Some((place, world.owner(place)?)));
        owned.filter(|&(place, faction)| {
            let (terrain, owner) = (world.board().terrain(place), Relation::Own);
            self.at.holds(&Situation { terrain, owner, ..Situation::of(world.circumstances(faction)) })
        })
    }

    /// The factions that own enough such places, and how many.
    fn owners(&self, world: &World) -> Vec<(FactionId, usize)> {
        let mut counts = vec![0; world.factions().len()];
        self.holdings(world).for_each(|(_, faction)| counts[faction.index()] += 1);
        world.factions().zip(counts).filter(|(_, places)| *places >= self.places).collect()
    }

    fn visitors(&self, world: &World) -> Vec<UnitId> {
        // The ground is asked about first, since a unit's profile takes work.
        let may_suit = |place| self.at.admits_terrain(world.board().terrain(place));
        let near = world.units().filter(|(_, unit)| unit.carrier.is_none() && may_suit(unit.at));
        let there = near.filter(|(id, unit)| self.at.holds(&situation(Lens::truth(world), *id, unit.at)));
        world.by_id(there.map(|(id, _)| id))
    }
}
