//! A trigger: battles that a player orders, with one unit or several, from beside the enemy or from afar.

mod advance;
mod raid;

use std::ops::RangeInclusive;

pub(super) use self::raid::{has_target, is_armed};
use super::aircraft::Aircraft;
use super::order_pool::{OrderPool, pay_one_order};
use super::prelude::*;
use super::rout::Rout;

pub const ATTACK: &Verb = &Verb::new("attack", Phase::Attack)
    .takes(&[
        ("at", Slot::Destination),
        ("with", Slot::Partners),
        ("break_off", Slot::NamedCount),
        ("land", Slot::NamedPlace),
    ])
    .feature("attack order")
    .usage("UNIT attack PLACE [with UNIT...]", "attack the enemies there");

pub const ADVANCE: &Verb = &Verb::new("advance", Phase::Attack)
    .rank(3)
    .feature("advancing by order")
    .usage("UNIT advance", "move into the place that its attack has cleared");

pub struct Attack {
    pub rule: RuleId,
    /// Who attacks from afar, and stays where it is.
    pub strikers: Option<When>,
    pub strike_rule: RuleId,
    /// The distances at which they attack, if not as far as they could move.
    strike_range: Option<RangeInclusive<u32>>,
    /// Whether the target of a strike cannot hit back.
    unanswered: bool,
    /// Whether an attack needs some points, and takes them all.
    pub needs_points: bool,
    /// The clause by which a faction's first attack ends all its movement for the turn.
    pub ends_moves: Option<RuleId>,
    pub once_a_place: bool,
    /// Whether a unit can attack only ground that it could enter.
    pub enters: bool,
    aftermath: Aftermath,
}

causes! {
    enum Why<'a> {
        Wins { unit: &'a Fighter, at: Place } = "{unit} attacks {at}, and wins.",
        Loses { unit: &'a Fighter, at: Place } = "{unit} attacks {at}, and is beaten off.",
        Draws { unit: &'a Fighter, at: Place } = "{unit} attacks {at}, and neither side wins.",
        BreaksOff { unit: &'a Fighter, at: Place } = "{unit} attacks {at}, and breaks off.",
        Wounds { unit: &'a Fighter, damage: u32, target: &'a Fighter, left: u32 } =
            "{unit} does {damage} damage to {target}, leaving {left}.",
        Destroys { unit: &'a Fighter, damage: u32, target: &'a Fighter } =
            "{unit} does {damage} damage to {target}, and destroys it.",
        Trades { unit: &'a Fighter, damage: u32, target: &'a Fighter, left: u32, taken: u32 } =
            "{unit} does {damage} damage to {target}, leaving {left}, and takes {taken}.",
        Falls { unit: &'a Fighter, damage: u32, target: &'a Fighter, fallen: &'a Fighter } =
            "{unit} does {damage} damage to {target}, whose answer destroys {fallen}.",
        WillAttack { unit: UnitId, at: Place } = "{unit} will attack {at}.",
        Waits { unit: UnitId, at: Place } = "{unit} attacks {at}, and the battle waits for the table.",
        FindsNobody { unit: UnitId, at: Place } = "{unit} finds no enemy at {at}.",
        Routing { unit: UnitId } = "{unit} is routing, and does not attack.",
    }
}

impl Mechanic for Attack {
    const KEY: &str = "attack";
    const RULEBOOK: &[(&str, &str)] = &[
        ("strikers", "a unit strikes from afar if {}"),
        ("range", "it strikes to a distance of {}, in place of as far as it could move"),
        ("least-range", "it cannot strike nearer than {}"),
        ("unanswered", "a strike lasts one round, and its target cannot hit back"),
        ("strike-rule", "clause on such strikes: {}"),
        ("needs-points no", "an attack needs no points, and takes none"),
        ("needs-points", "an attack needs some points, and takes them all"),
        ("ends-moves", "a faction's first attack ends all its movement for the turn"),
        ("once-a-place", "a faction attacks each place once in a turn"),
        ("enters", "a unit attacks only ground that it could enter"),
        ("moves-rule", "clause on the end of movement: {}"),
        ("no beaten", "beaten defenders that survive retreat a step, or are destroyed if they cannot"),
    ];
    const NEEDS: &[Need] = &[
        Need::That(|rules| rules.settles_all(&[BattleKind::Attack, BattleKind::Strike]), RESOLVER),
        Need::Phase(Phase::Attack),
    ];
    const KEY_NEEDS: &[(&str, Need)] = &[
        ("strike-rule", Need::Key("strikers")),
        ("range", Need::Key("strikers")),
        ("least-range", Need::Key("range")),
        ("unanswered", Need::That(|rules| rules.features.started.contains(&BattleKind::Strike), "`strikers`")),
        ("moves-rule", Need::Key("ends-moves")),
        ("beaten", BEATS),
        ("retreat-rule", BEATS),
        ("retreat-rule", retreats::<Self>()),
        ("advanced-by", advances::<Self>()),
        ("advance-rule", advances::<Self>()),
        ("ends-moves", MOVES_LATER),
        ("moves-rule", MOVES_LATER),
    ];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(ATTACK, Self::attack), (ADVANCE, Self::advance)];
    const HOOKS: &[Hook<Self>] = hooks![StartsBattles];

    fn read(params: &Params<'_>) -> Self {
        let strikers = params.maybe_who("strikers");
        let range = params.maybe_number("range", 1, FARTHEST);
        let least_range = params.maybe_number("least-range", 1, range.unwrap_or(FARTHEST)).unwrap_or(0);
        let advances = [("never", Advancing::Never), ("optional", Advancing::Optional), ("always", Advancing::Always)];
        Self {
            rule: params.rule("rule"),
            strike_rule: params.rule(if strikers.is_some() { "strike-rule" } else { "rule" }),
            strikers,
            strike_range: range.map(|range| least_range..=range),
            unanswered: params.flag("unanswered"),
            needs_points: params.get("needs-points").and_then(Field::flag).unwrap_or(true),
            ends_moves: params.flag("ends-moves").then(|| params.rule_or("moves-rule", "rule")),
            once_a_place: params.flag("once-a-place"),
            enters: params.flag("enters"),
            aftermath: Aftermath::read(params, Beaten::Retreat, &advances),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.features.started.push(BattleKind::Attack);
        if self.strikers.is_some() || rules.has(Aircraft::KEY) {
            rules.features.started.push(BattleKind::Strike);
        }
        rules.features.attacks_end_moves = self.ends_moves.clone();
    }

    fn advertises(&self, _: &Ruleset, verb: &Verb) -> bool {
        verb != ADVANCE || self.advances_by_order()
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        let (lens, faction, profile) = (menu.lens, menu.faction, Mover::unhalted(menu.lens.world(), unit).profile);
        let range = if self.strikes(lens.rules(), &profile) { self.farthest_strike(lens.rules(), &profile) } else { 1 };
        let held = menu.within(unit, range).filter(|place| lens.enemies_at(faction, *place).next().is_some());
        menu.try_at(held, |at| ATTACK.with("at", at));
        if lens.world().attacked_by(unit).is_some_and(|at| !lens.sees_enemy(faction, at)) {
            menu.offer(ADVANCE.order());
        }
    }
}

const BEATS: Need =
    Need::That(|rules| rules.leaves_beaten(&[BattleKind::Attack, BattleKind::Strike], &[Side::Defenders]), SURVIVORS);

const MOVES_LATER: Need = Need::That(|rules| rules.turn.marches_again(), "live turns, or a second phase `march`");

impl HasAftermath for Attack {
    fn aftermath(&self) -> &Aftermath {
        &self.aftermath
    }
}

impl StartsBattles for Attack {
    fn aftermath_of(&self, _: &Ruleset, kind: BattleKind) -> Option<Aftermath> {
        matches!(kind, BattleKind::Attack | BattleKind::Strike).then(|| self.aftermath.clone())
    }
}

impl Attack {
    /// With every key at its default.
    pub(super) fn plain(rule: &RuleId) -> Self {
        Self {
            rule: rule.clone(),
            strikers: None,
            strike_rule: rule.clone(),
            strike_range: None,
            unanswered: false,
            needs_points: true,
            ends_moves: None,
            once_a_place: false,
            enters: false,
            aftermath: Aftermath::new(Beaten::Retreat, rule),
        }
    }

    /// Whether a unit attacks from afar.
    pub fn strikes(&self, rules: &Ruleset, profile: &Profile) -> bool {
        self.strikers.iter().chain(rules.get::<Aircraft>().map(|aircraft| &aircraft.fliers)).any(|who| profile.is(who))
    }

    /// The distances at which a striker attacks, unless it has to find a way to its target.
    fn range(&self, rules: &Ruleset, profile: &Profile) -> Option<&RangeInclusive<u32>> {
        let flies = rules.get::<Aircraft>().is_some_and(|aircraft| profile.is(&aircraft.fliers));
        self.strike_range.as_ref().filter(|_| !flies)
    }

    /// No target of a striker's is farther off.
    pub fn farthest_strike(&self, rules: &Ruleset, profile: &Profile) -> u32 {
        let flown = || profile.left.0.div_ceil(profile.tariff.cheapest.0.max(1)).min(FARTHEST);
        self.range(rules, profile).map_or_else(flown, |range| *range.end())
    }

    /// Whether any kind of attack is fought in rounds, between which it could break off.
    pub fn can_break_off(rules: &Ruleset) -> bool {
        rules.settles_any(&[BattleKind::Attack, BattleKind::Strike], |terms| terms.has_rounds)
    }

    /// Whether a victor can move into the place that it has cleared, with no march.
    pub fn advances(&self) -> bool {
        self.aftermath.advance != Advancing::Never
    }

    pub fn advances_by_order(&self) -> bool {
        self.aftermath.advance == Advancing::Optional
    }

    fn attack(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (order, rules) = (&command.order, stage.world.shared_rules());
        // A passenger by itself storms a shore when it is unloaded.
        let unit = if order.references_in("with").is_empty() {
            stage.subject(command)?
        } else {
            stage.subject_or_cargo(command)?
        };
        let known = stage.known(unit);
        let (at, mut attackers) = (known.find_place(order.reference("at"))?, vec![unit]);
        for partner in order.references_in("with") {
            let partner = stage.at_rest(known.own_unit(partner)?)?;
            attackers.extend(Some(partner).filter(|partner| !attackers.contains(partner)));
        }
        let base = order.maybe_reference("land").map(|place| known.find_place(place)).transpose()?;
        let break_off = order.maybe_number("break_off").map(i64::cast_unsigned);
        // What a faction knows in a sealed turn is as old as its last report, so there it may attack on a guess.
        if rules.turn.mode.is_live() {
            self.raid(known, &attackers, at, break_off, base)?;
        }
        let raid::Raid { engagement, sorties } = self.raid(stage.lens(), &attackers, at, break_off, base)?;

        for &attacker in &attackers {
            pay_one_order(stage, attacker)?;
            stage.record(Fact::Attacked { unit: attacker, at }, &engagement.rule, Reason::Ordered);
            if self.needs_points && !sorties.iter().any(|(flier, _)| *flier == attacker) {
                stage.exhaust(attacker, &engagement.rule);
            }
        }
        if let Some(rout) = rules.get::<Rout>().filter(|rout| rout.holds_back(stage, &attackers)) {
            return Ok(Ruling::partial(stage.lens().refusal(Reason::Routing, &rout.rule, Why::Routing { unit })));
        }
        let is_vain = engagement.defenders.is_empty();
        let battle = if is_vain { None } else { fight(stage, &engagement, &self.aftermath) };
        let known = stage.known(unit);
        let mut ruling = match &battle {
            Some(battle) => known.done(outcome(battle, unit)),
            None if stage.world.is_locked(unit) => return Ok(known.done(Why::Waits { unit, at })),
            None if is_vain && stage.dice().is_some() => {
                Ruling::partial(known.refusal(Reason::NoTarget, &engagement.rule, Why::FindsNobody { unit, at }))
            }
            None => known.accepted(Why::WillAttack { unit, at }),
        };
        for (flier, way) in sorties {
            if let Some(aircraft) = rules.get::<Aircraft>().filter(|_| !stage.world.unit(flier).is_gone()) {
                ruling.warnings.extend(aircraft.fly_sortie(stage, flier, way, base));
            }
        }
        Ok(ruling)
    }

    /// In a game whose moves cost orders, an attack costs one in place of points.
    fn may_pay(&self, lens: Lens<'_>, attackers: &[UnitId]) -> Option<Result<(), Refusal>> {
        let pool = lens.rules().get::<OrderPool>()?;
        Some((0..).zip(attackers).try_for_each(|(unpaid, unit)| pool.has_an_order(lens, *unit, unpaid)))
    }
}

fn outcome(battle: &Battle, unit: UnitId) -> Why<'_> {
    let unit = battle.attackers.iter().find(|fighter| fighter.unit == unit).unwrap_or(&battle.attackers[0]);
    let (at, target) = (battle.at, &battle.defenders[0]);
    match (battle.defenders[0].wound, battle.victor) {
        (Some(Wound { damage, left: 0 }), _) => Why::Destroys { unit, damage, target },
        (Some(Wound { damage, left }), _) => match battle.attackers.iter().find_map(|own| Some((own, own.wound?))) {
            Some((fallen, Wound { left: 0, .. })) => Why::Falls { unit, damage, target, fallen },
            Some((_, wound)) => Why::Trades { unit, damage, target, left, taken: wound.damage },
            None => Why::Wounds { unit, damage, target, left },
        },
        (None, _) if battle.account.broke_off => Why::BreaksOff { unit, at },
        (None, Victor::Attacker) => Why::Wins { unit, at },
        (None, Victor::Defender) => Why::Loses { unit, at },
        (None, Victor::Neither) => Why::Draws { unit, at },
    }
}
