//! What enemies do to a step without barring its place: zones of control, walls and garrisons.

use super::step::Halt;
use super::{Mover, Obstacle, Profile};
use crate::board::Link;
use crate::rules::mechanics::{Blockade, Zones};
use crate::rules::{Relation, Situation};
use crate::{Lens, Place, Reason, RuleId, Unit};

impl Mover {
    #[inline]
    pub(super) fn clears_zones<'w>(&self, lens: Lens<'w>, link: Link) -> Result<(), Obstacle<'w>> {
        let Some(zones) = self.binding_zones(lens) else { return Ok(()) };
        let barred = |across_rivers| {
            [link.from, link.to].iter().all(|place| self.is_in_zone(lens, zones, *place, across_rivers))
        };
        if !barred(link.edge.river) {
            return Ok(());
        }
        Err(Obstacle {
            reason: Reason::ZoneOfControl,
            rule: if barred(false) { &zones.rule } else { &zones.river_rule },
        })
    }

    /// Whether a zone of control may bar a step from a place.
    pub(super) fn is_bound(&self, lens: Lens<'_>, place: Place) -> bool {
        self.binding_zones(lens).is_some_and(|zones| self.is_in_zone(lens, zones, place, true))
    }

    fn binding_zones<'w>(&self, lens: Lens<'w>) -> Option<&'w Zones> {
        let zones = lens.rules().mechanics.zones.as_ref();
        zones.filter(|zones| !zones.ignored_by.as_ref().is_some_and(|who| self.profile.is(who)))
    }

    /// The known places within `radius` that lie in a zone of control which binds this unit.
    pub fn zones(&self, lens: Lens<'_>, radius: u32) -> Vec<Place> {
        let Some(zones) = self.binding_zones(lens) else { return Vec::new() };
        let near = lens.board().disc(lens.world().unit(self.unit).at, radius).into_iter().map(|(place, _)| place);
        near.filter(|place| lens.knows(*place) && self.is_in_zone(lens, zones, *place, false)).collect()
    }

    fn is_in_zone(&self, lens: Lens<'_>, zones: &Zones, place: Place, across_rivers: bool) -> bool {
        let is_water = |place| lens.board().terrain(place).meets(zones.water);
        // Only the troops of an enemy show, so only they say whether it exerts a zone.
        let exerts = |unit| {
            zones
                .exerted_by
                .holds(&Situation::of(Profile::composition(lens.rules(), &lens.world().unit(unit).troops).0))
        };
        lens.board().around(place).iter().any(|&post| {
            lens.sees_enemy(self.faction, post)
                && (across_rivers || !lens.board().edge(place, post).river)
                && is_water(post) == is_water(place)
                && lens.enemies_at(self.faction, post).any(exerts)
        })
    }

    /// What stops the unit as it enters a place.
    #[inline(always)]
    pub(super) fn blockade<'w>(&self, lens: Lens<'w>, at: Place) -> Option<Halt<'w>> {
        let rules = lens.rules().mechanics.blockade.as_ref()?;
        let may_be_held = lens.board().terrain(at).meets(rules.walls) || lens.sees_enemy(self.faction, at);
        // With no figure for it, even a garrison of nobody is strong enough.
        (may_be_held || rules.strength == 0).then(|| self.held_up(lens, rules, at)).flatten()
    }

    #[inline(never)]
    fn held_up<'w>(&self, lens: Lens<'w>, rules: &'w Blockade, at: Place) -> Option<Halt<'w>> {
        let world = lens.knows(at).then(|| lens.world())?;
        let strength =
            |unit: &Unit| u128::from(unit.troops.total(&lens.rules().vocabulary, |troop| troop.attack) / rules.per);
        let enemies = lens.enemies_at(self.faction, at).map(|unit| world.unit(unit));
        let garrison: u128 = enemies.filter(|unit| lens.traits(unit).meets(rules.garrison)).map(strength).sum();
        let walled = lens.board().terrain(at).meets(rules.walls) && lens.tenure(self.faction, at) == Relation::Enemy;
        let party = || world.members(self.unit).chain([self.unit]);
        if !walled && garrison < rules.strength.into()
            || !party().flat_map(|unit| self.profile.by_type(world, unit, &rules.stops)).any(|stopped| stopped)
        {
            return None;
        }
        let own: u128 = party().map(|unit| strength(world.unit(unit))).sum();
        Some(Halt {
            by: Obstacle { reason: Reason::Blockaded, rule: &rules.rule },
            corners: garrison > 0 && 2 * garrison >= own,
        })
    }

    /// The rule by which a unit that was cornered where it stands is so still.
    pub(crate) fn cornered_by<'w>(&self, lens: Lens<'w>) -> Option<&'w RuleId> {
        let at = lens.world().unit(self.unit).at;
        let ground = self.over_ground(lens, Link::onto(at), lens.tenure(self.faction, at));
        let blockade = lens.rules().mechanics.blockade.as_ref();
        let pinned = blockade.filter(|_| self.blockade(lens, at).is_some_and(|halt| halt.corners));
        ground.ok().and_then(|step| step.halts).map(|halt| halt.by.rule).or(pinned.map(|rules| &rules.pin_rule))
    }

    /// A cornered unit goes back the way that it came, for as long as what cornered it is there.
    #[inline]
    pub(super) fn leaves_corner<'w>(&self, lens: Lens<'w>, link: Link) -> Result<(), Obstacle<'w>> {
        let (world, exits) = (lens.world(), &lens.world().ties().exits);
        let came_otherwise = |unit| exits.get(&unit).is_some_and(|exit| *exit != link.to);
        if exits.is_empty()
            || link.from != world.unit(self.unit).at
            || !world.members(self.unit).chain([self.unit]).any(came_otherwise)
        {
            return Ok(());
        }
        self.cornered_by(lens).map_or(Ok(()), |rule| Err(Obstacle { reason: Reason::Pinned, rule }))
    }
}
