//! What enemies do to a step without barring its place: zones of control, walls and garrisons.

use super::step::Halt;
use super::{Mover, Obstacle, Profile};
use crate::board::Link;
use crate::rules::mechanics::Zones;
use crate::rules::{Relation, Situation};
use crate::{Lens, Place, Reason, Unit};

impl Mover {
    pub(super) fn clears_zones<'w>(&self, lens: Lens<'w>, link: Link) -> Result<(), Obstacle<'w>> {
        let Some(zones) = &lens.rules().mechanics.zones else { return Ok(()) };
        let barred = |across_rivers| {
            [link.from, link.to].iter().all(|place| self.is_in_zone(lens, zones, *place, across_rivers))
        };
        if zones.ignored_by.as_ref().is_some_and(|who| self.profile.is(who)) || !barred(link.edge.river) {
            return Ok(());
        }
        Err(Obstacle {
            reason: Reason::ZoneOfControl,
            rule: if barred(false) { &zones.rule } else { &zones.river_rule },
        })
    }

    fn is_in_zone(&self, lens: Lens<'_>, zones: &Zones, place: Place, across_rivers: bool) -> bool {
        let is_water = |place| lens.board().terrain(place).meets(zones.water);
        // Only the troops of an enemy show, so only they say whether it exerts a zone.
        let exerts = |unit| {
            zones
                .exerted_by
                .holds(&Situation::of(Profile::composition(lens.rules(), &lens.world().unit(unit).troops).0))
        };
        lens.board().links(place).iter().any(|link| {
            (across_rivers || !link.edge.river)
                && lens.enemies_at(self.faction, link.to).any(exerts)
                && is_water(link.to) == is_water(place)
        })
    }

    /// What stops the unit as it enters a place.
    pub(super) fn blockade<'w>(&self, lens: Lens<'w>, at: Place) -> Option<Halt<'w>> {
        let rules =
            lens.rules().mechanics.blockade.as_ref().filter(|rules| self.profile.is(&rules.stops) && lens.knows(at))?;
        let world = lens.world();
        let strength = |unit: &Unit| u128::from(unit.troops.total(&lens.rules().vocabulary, |troop| troop.attack));
        let enemies = lens.enemies_at(self.faction, at).map(|unit| world.unit(unit));
        let garrison: u128 = enemies.filter(|unit| lens.traits(unit).meets(rules.garrison)).map(strength).sum();
        let walled = lens.board().terrain(at).meets(rules.walls) && lens.tenure(self.faction, at) == Relation::Enemy;
        if !walled && garrison < rules.strength.into() {
            return None;
        }
        let own: u128 = world.members(self.unit).chain([self.unit]).map(|unit| strength(world.unit(unit))).sum();
        Some(Halt {
            by: Obstacle { reason: Reason::Blockaded, rule: &rules.rule },
            corners: garrison > 0 && 2 * garrison >= own,
        })
    }

    /// A cornered unit goes back the way that it came, for as long as what cornered it is there.
    pub(super) fn leaves_corner<'w>(&self, lens: Lens<'w>, link: Link) -> Result<(), Obstacle<'w>> {
        let world = lens.world();
        if link.from != world.unit(self.unit).at
            || world.ties().exits.get(&self.unit).is_none_or(|exit| *exit == link.to)
        {
            return Ok(());
        }
        let stranded = self
            .over_ground(lens, Link::onto(link.from), lens.tenure(self.faction, link.from))
            .ok()
            .and_then(|step| step.halts);
        let pinned = lens
            .rules()
            .mechanics
            .blockade
            .as_ref()
            .filter(|_| self.blockade(lens, link.from).is_some_and(|halt| halt.corners));
        let rule = stranded.map(|halt| halt.by.rule).or(pinned.map(|rules| &rules.pin_rule));
        rule.map_or(Ok(()), |rule| Err(Obstacle { reason: Reason::Pinned, rule }))
    }
}
