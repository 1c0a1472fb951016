//! Asking a ruleset where units can be, before there is a world to put them in.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use daymarch_engine::mechanics::formula::Formula;
use daymarch_engine::model::{Edge, Relation, Shortfall, Situation, TagKind, Tags, Tariff, Toll, When, Words};
use daymarch_engine::play::Profile;
use daymarch_engine::{Points, Ruleset};

use super::Recruit;
use crate::scenario::soundness;

/// An answer holds for every faction that the setup deals.
pub(crate) struct Mobility {
    rules: Arc<Ruleset>,
    /// The tags that a unit has from each kind of faction, at the normal pace.
    factions: Vec<Tags>,
    tariffs: RefCell<BTreeMap<(Tags, Points, Words), Tariff>>,
}

impl Mobility {
    pub(super) fn new(rules: &Arc<Ruleset>, faction_traits: &[Tags]) -> Self {
        let vocabulary = &rules.vocabulary;
        let pace = vocabulary.paces.first().map_or(Tags::NONE, |pace| pace.tag);
        let dealt = if faction_traits.is_empty() { &[Tags::NONE] } else { faction_traits };
        let factions =
            dealt.iter().map(|traits| soundness::traits(vocabulary, TagKind::FactionTrait, *traits).0 | pace);
        Self { rules: rules.clone(), factions: factions.collect(), tariffs: RefCell::default() }
    }

    /// The most that a step onto its own ground of this terrain costs a unit, if it can pay that and stay there.
    pub fn cost(&self, recruit: &Recruit, terrain: Words) -> Option<Points> {
        let must_pay = self.rules.movement.shortfall == Shortfall::Halt && self.rules.get::<Formula>().is_none();
        let mut dearest = Points::ZERO;
        for (toll, allowance) in self.tolls(recruit, terrain, Edge::default(), Relation::Own) {
            let cost = toll.cost.ok().filter(|_| toll.no_stop.is_none() && toll.strands.is_none())?;
            if must_pay && allowance > Points::ZERO && cost > allowance {
                return None;
            }
            dearest = dearest.max(cost);
        }
        Some(dearest)
    }

    pub fn stands(&self, recruit: &Recruit, terrain: Words) -> bool {
        self.cost(recruit, terrain).is_some()
    }

    /// Whether the terrain is open to it, if only to pass.
    pub fn enters(&self, recruit: &Recruit, terrain: Words, owner: Relation) -> bool {
        self.tolls(recruit, terrain, Edge::default(), owner).all(|(toll, _)| toll.cost.is_ok())
    }

    pub fn passes_by_road(&self, recruit: &Recruit, terrain: Words) -> bool {
        let road = Edge { road: true, ..Edge::default() };
        self.tolls(recruit, terrain, road, Relation::Nobody).all(|(toll, _)| toll.cost.is_ok())
    }

    /// Whether it takes such ground, or fares differently on its own.
    pub fn heeds_owner(&self, recruit: &Recruit, terrain: Words) -> bool {
        let on = |owner| self.tolls(recruit, terrain, Edge::default(), owner);
        on(Relation::Own).zip(on(Relation::Nobody)).any(|(own, free)| own != free || free.0.captures.is_some())
    }

    pub fn is(&self, recruit: &Recruit, who: &When) -> bool {
        self.profiles(recruit).all(|(tags, _)| who.holds(&Situation::of(tags)))
    }

    /// For each kind of faction, the unit's tags and the points of its slowest troop.
    fn profiles(&self, recruit: &Recruit) -> impl Iterator<Item = (Tags, Points)> + use<'_> {
        let (composition, moves) = Profile::composition(&self.rules, &recruit.troops);
        let (traits, _) = soundness::traits(&self.rules.vocabulary, TagKind::UnitTrait, recruit.traits);
        self.factions.iter().map(move |faction| (composition | traits | *faction, moves))
    }

    /// For each kind of faction, what the rules say of the step, and the points that the unit has.
    fn tolls(
        &self,
        recruit: &Recruit,
        terrain: Words,
        edge: Edge,
        owner: Relation,
    ) -> impl Iterator<Item = (Toll, Points)> + use<'_> {
        self.profiles(recruit).map(move |(tags, moves)| {
            let mut tariffs = self.tariffs.borrow_mut();
            let tariff = tariffs
                .entry((tags, moves, terrain))
                .or_insert_with(|| Tariff::compile(&self.rules, &[terrain], tags, moves));
            (*tariff.toll(0, edge, owner), tariff.allowance.unwrap_or(moves))
        })
    }
}
