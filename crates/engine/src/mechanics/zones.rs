//! Zones of control: no step leads from one place beside an enemy to another. A zone reaches across neither a river
//! nor a shoreline.

use super::prelude::*;

pub struct Zones {
    pub rule: RuleId,
    /// Cited when a step is barred only because it crosses a river.
    pub river_rule: RuleId,
    pub exerted_by: When,
    pub ignored_by: Option<When>,
    pub water: Words,
}

impl Mechanic for Zones {
    const KEY: &str = "zones";
    const TITLE: &str = "Zones of control";
    const RULEBOOK: &[(&str, &str)] = &[
        ("river-rule", "clause on rivers: {}"),
        ("exerted-by", "a unit holds a zone if {}"),
        ("ignored-by", "a unit ignores zones if {}"),
        ("water", "no zone crosses the shore of: {}"),
    ];
    const HOOKS: &[Hook<Self>] = hooks![StepRule];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            river_rule: params.rule(if params.has("river-rule") { "river-rule" } else { "rule" }),
            exerted_by: params.who("exerted-by"),
            ignored_by: params.maybe_who("ignored-by"),
            water: params.terrain("water"),
        }
    }
}

impl StepRule for Zones {
    fn prepare(&self, _: &World, mover: &mut Mover) {
        mover.scope.neighbours = true;
    }

    fn binds(&self, lens: Lens<'_>, mover: &Mover, from: Place) -> bool {
        self.applies_to(mover) && self.covers(lens, mover, from, true)
    }

    fn leave(&self, lens: Lens<'_>, mover: &Mover, link: Link) -> Result<(), Obstacle<'_>> {
        // A search asks mostly about steps from a place that is covered, so the other end decides sooner.
        let barred =
            |across_rivers| [link.to, link.from].iter().all(|place| self.covers(lens, mover, *place, across_rivers));
        if !(self.applies_to(mover) && barred(link.edge.river)) {
            return Ok(());
        }
        Err(Obstacle { reason: Reason::ZoneOfControl, rule: if barred(false) { &self.rule } else { &self.river_rule } })
    }
}

impl Zones {
    /// The known places within `radius` that lie in a zone which binds a unit.
    pub fn around(&self, lens: Lens<'_>, mover: &Mover, radius: u32) -> Vec<Place> {
        let near = lens.board().disc(lens.world().unit(mover.unit).at, radius).into_iter().map(|(place, _)| place);
        near.filter(|place| self.applies_to(mover) && lens.knows(*place) && self.covers(lens, mover, *place, false))
            .collect()
    }

    fn applies_to(&self, mover: &Mover) -> bool {
        !self.ignored_by.as_ref().is_some_and(|who| mover.profile.is(who))
    }

    fn covers(&self, lens: Lens<'_>, mover: &Mover, place: Place, across_rivers: bool) -> bool {
        let is_water = |place| lens.board().terrain(place).meets(self.water);
        // Only the troops of an enemy show, so only they say whether it exerts a zone.
        let tags = |unit| Profile::composition(lens.rules(), &lens.world().unit(unit).troops).0;
        lens.board().around(place).iter().any(|&post| {
            lens.sees_enemy(mover.faction, post)
                && (across_rivers || !lens.board().edge(place, post).river)
                && is_water(post) == is_water(place)
                && lens.enemies_at(mover.faction, post).any(|unit| self.exerted_by.holds(&Situation::of(tags(unit))))
        })
    }
}
