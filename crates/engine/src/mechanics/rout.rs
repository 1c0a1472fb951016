//! The losers of a battle flee for some turns, and lose troops as they go.

use super::prelude::*;

pub struct Rout {
    pub rule: RuleId,
    /// The trait of a routing unit, which marches before all others.
    pub tag: Tags,
    /// The value that counts its remaining turns.
    pub turns: ValueId,
    /// The losses, in percent, that add a turn.
    pub heavy: u32,
    /// The morale below which a turn is added.
    pub low_morale: i32,
    pub morale_loss: i32,
    /// The part, in percent, that deserts each turn.
    pub desertion: u32,
    /// The chance, in percent, that it starts a battle.
    pub attacks: u32,
    /// How many times as strong as an enemy a routing force must be, to fall on it for sure.
    preys_at: Option<u32>,
}

const MORALE: Need = Need::That(|rules| rules.features.morale.is_some(), "a resolver that names the value `morale`");

impl Mechanic for Rout {
    const KEY: &str = "rout";
    const RULEBOOK: &[(&str, &str)] = &[
        ("trait", "a routing unit has the trait `{}`"),
        ("turns", "its turns of rout are the value `{}`"),
        ("heavy", "losses of {}% add a turn"),
        ("low-morale", "morale under {} adds a turn"),
        ("attacks", "chance that it starts a fight: {}%"),
        ("preys-at", "it always falls on an enemy if it is {} times as strong"),
    ];
    const NEEDS: &[Need] = &[Need::Phase(Phase::Upkeep)];
    const KEY_NEEDS: &[(&str, Need)] = &[
        ("", BATTLES),
        ("", Need::That(|rules| rules.leaves_beaten(&BattleKind::STARTED, &Side::BOTH), SURVIVORS)),
        ("low-morale", MORALE),
        ("morale-loss", MORALE),
        ("preys-at", Need::Mechanic("encounters")),
        ("attacks", Need::That(|rules| rules.has("attack") || rules.has("encounters"), "`[attack]` or `[encounters]`")),
    ];
    const HOOKS: &[Hook<Self>] = hooks![MarchRule, BattleRule, Upkeep];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            tag: params.tags("trait", TagKind::UnitTrait),
            turns: params.value("turns"),
            heavy: params.percent("heavy"),
            low_morale: params.maybe_number("low-morale", 0, 1000).unwrap_or(0),
            morale_loss: params.maybe_number("morale-loss", 0, 1000).unwrap_or(0),
            desertion: params.percent("desertion"),
            attacks: params.maybe_number("attacks", 0, 100).unwrap_or(0),
            preys_at: params.maybe_number("preys-at", 1, 1000),
        }
    }
}

impl MarchRule for Rout {
    fn starts_early(&self, profile: &Profile) -> bool {
        profile.tags.meets(self.tag)
    }
}

impl Upkeep for Rout {
    fn upkeep(&self, stage: &mut Stage, unit: UnitId) {
        // A rout that began in this turn's battles is served from the next turn on.
        if !stage.world.unit(unit).traits.meets(self.tag) || stage.world.this_turn.beaten.contains(&unit) {
            return;
        }
        stage.desert(unit, self.desertion, &self.rule, Reason::Routing);
        stage.add_value(unit, self.turns, -1, &self.rule, Reason::Routing);
        if stage.world.unit(unit).value(self.turns) <= 0 {
            stage.set_traits(unit, stage.world.unit(unit).traits.without(self.tag), &self.rule, Reason::Rallied);
        }
    }
}

impl BattleRule for Rout {
    fn after_battle(&self, stage: &mut Stage, battle: &Battle) {
        // To break off is to leave in good order.
        battle.losers().iter().filter(|_| !battle.account.broke_off).for_each(|fighter| self.begin(stage, fighter));
    }
}

impl Rout {
    /// Puts a beaten unit to flight, for longer after heavy losses or with low morale.
    fn begin(&self, stage: &mut Stage, Fighter { unit, troops, lost, .. }: &Fighter) {
        if stage.world.unit(*unit).is_gone() {
            return;
        }
        let mut turns = 1 + i32::from(lost.size() * 100 >= troops.size() * u64::from(self.heavy));
        if let Some((morale, _)) = stage.world.rules().features.morale {
            stage.add_value(*unit, morale, -self.morale_loss, &self.rule, Reason::Defeat);
            turns += i32::from(stage.world.unit(*unit).value(morale) < self.low_morale);
        }
        let was_routing = self.has_all(&stage.world, &[*unit]);
        if was_routing && is_trapped(&stage.world, *unit) {
            return stage.destroy(*unit, &self.rule, Reason::NoRetreat);
        }
        // Both battle and desertion may spare a last troop, which could else be beaten for ever.
        if was_routing && troops.size() == 1 {
            return stage.destroy(*unit, &self.rule, Reason::Defeat);
        }
        stage.set_traits(*unit, stage.world.unit(*unit).traits | self.tag, &self.rule, Reason::Defeat);
        stage.set_value(*unit, self.turns, turns, &self.rule, Reason::Defeat);
    }

    pub(super) fn is_tempted(&self, ours: u128, theirs: u128) -> bool {
        self.preys_at.is_some_and(|times| ours >= theirs.saturating_mul(times.into()))
    }

    /// Whether all of some units are routing.
    pub(super) fn has_all(&self, world: &World, units: &[UnitId]) -> bool {
        units.iter().all(|unit| world.unit(*unit).traits.meets(self.tag))
    }

    /// Whether some units are routing, and fail to rally for an attack.
    pub(super) fn holds_back(&self, stage: &mut Stage, units: &[UnitId]) -> bool {
        self.has_all(&stage.world, units) && stage.test(Purpose::Rally, units[0], 0, self.attacks * 10) == Some(false)
    }
}

/// Whether a unit could not take one step with a whole turn's points.
fn is_trapped(world: &World, unit: UnitId) -> bool {
    let (lens, mover) = (Lens::truth(world), Mover::unhalted(world, unit));
    let mut steps = world.board().links(world.unit(unit).at).into_iter().filter_map(|link| mover.step(lens, link).ok());
    world.unit(unit).carrier.is_none()
        && !steps.any(|step| mover.affords(lens, mover.profile.allowance, Points::ZERO, &step))
}
