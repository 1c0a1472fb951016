//! Zones of control: the places beside an enemy. Rules can ask about them, and by default no step leads from one to
//! another.

use super::prelude::*;

pub struct Zones {
    pub rule: RuleId,
    /// Cited when a step is barred only because it crosses a river.
    pub river_rule: RuleId,
    pub exerted_by: When,
    pub ignored_by: Option<When>,
    /// No zone reaches across its shore.
    pub water: Words,
    across_rivers: bool,
    /// Whether a step from one place in a zone to another is barred.
    bars: bool,
}

impl Mechanic for Zones {
    const KEY: &str = "zones";
    const TITLE: &str = "Zones of control";
    const RULEBOOK: &[(&str, &str)] = &[
        ("river-rule", "clause on rivers: {}"),
        ("exerted-by", "a unit holds a zone if {}"),
        ("ignored-by", "a unit ignores zones if {}"),
        ("water", "no zone crosses the shore of: {}"),
        ("across-rivers", "a zone reaches across a river"),
        ("bars no", "a unit can step from one place in a zone to another"),
        ("bars", "no step leads from one place in a zone to another"),
    ];
    const KEY_NEEDS: &[(&str, Need)] = &[
        (
            "",
            Need::That(
                |rules| {
                    let is_asked = |rule: &Rule| rule.when.asks(|condition| matches!(condition, Condition::Zone(_)));
                    rules.get::<Self>().is_some_and(|own| own.bars) || rules.rules.iter().any(is_asked)
                },
                "`bars`, or a rule with the condition `zone`",
            ),
        ),
        (
            "river-rule",
            Need::That(
                |rules| rules.get::<Self>().is_some_and(|own| own.bars && !own.across_rivers),
                "zones that bar steps, and stop at rivers",
            ),
        ),
        (
            "exerted-by",
            Need::That(
                |rules| {
                    let hidden = [TagKind::FactionTrait, TagKind::Pace].map(|kind| rules.vocabulary.tags_of(kind));
                    rules.get::<Self>().is_some_and(|own| !own.exerted_by.asks_of(hidden[0] | hidden[1]))
                },
                "conditions on what shows of an enemy, which its faction's traits and its pace do not",
            ),
        ),
    ];
    const HOOKS: &[Hook<Self>] = hooks![StepRule];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            river_rule: params.rule_or("river-rule", "rule"),
            exerted_by: params.who("exerted-by"),
            ignored_by: params.maybe_who("ignored-by"),
            water: params.maybe_terrain("water"),
            across_rivers: params.flag("across-rivers"),
            bars: params.get("bars").and_then(Field::flag).unwrap_or(true),
        }
    }

    /// A zone shows, so the traits on which it depends must too.
    fn provide(&self, rules: &mut Ruleset) {
        let traits = rules.vocabulary.tags_of(TagKind::UnitTrait).indexes().map(Tags::only);
        rules.features.shown_traits |= traits.filter(|tag| self.exerted_by.asks_of(*tag)).collect();
    }
}

impl StepRule for Zones {
    fn prepare(&self, _: &World, mover: &mut Mover) {
        mover.scope.neighbours = true;
    }

    fn binds(&self, lens: Lens<'_>, mover: &Mover, from: Place) -> bool {
        self.applies_to(mover) && self.covers(lens, mover, from, true)
    }

    fn is_in_zone(&self, lens: Lens<'_>, mover: &Mover, place: Place) -> bool {
        self.applies_to(mover) && self.covers(lens, mover, place, false)
    }

    fn leave(&self, lens: Lens<'_>, mover: &Mover, link: Link) -> Result<(), Obstacle<'_>> {
        // A search asks mostly about steps from a place that is covered, so the other end decides sooner.
        let barred =
            |across_rivers| [link.to, link.from].iter().all(|place| self.covers(lens, mover, *place, across_rivers));
        if !(self.bars && self.applies_to(mover) && barred(link.edge.river)) {
            return Ok(());
        }
        Err(Obstacle { reason: Reason::ZoneOfControl, rule: if barred(false) { &self.rule } else { &self.river_rule } })
    }
}

impl Zones {
    /// The known places within `radius` that lie in a zone which binds a unit.
    pub fn around(&self, lens: Lens<'_>, mover: &Mover, radius: u32) -> Vec<Place> {
        let near = lens.board().disc(lens.world().unit(mover.unit).at, radius).into_iter().map(|(place, _)| place);
        near.filter(|place| lens.knows(*place) && self.is_in_zone(lens, mover, *place)).collect()
    }

    fn applies_to(&self, mover: &Mover) -> bool {
        !self.ignored_by.as_ref().is_some_and(|who| mover.profile.is(who))
    }

    fn covers(&self, lens: Lens<'_>, mover: &Mover, place: Place, across_rivers: bool) -> bool {
        let is_water = |place| lens.board().terrain(place).meets(self.water);
        let tags = |unit: UnitId| {
            let unit = lens.world().unit(unit);
            Profile::composition(lens.rules(), &unit.troops).0 | unit.traits | lens.world().seasons()
        };
        lens.board().around(place).iter().any(|&post| {
            lens.sees_enemy(mover.faction, post)
                && (across_rivers || self.across_rivers || !lens.board().edge(place, post).river)
                && is_water(post) == is_water(place)
                && lens.enemies_at(mover.faction, post).any(|unit| self.exerted_by.holds(&Situation::of(tags(unit))))
        })
    }
}
