//! A trigger: enemies in one place fight until one side has left. With it come a resolver, which is one die, and the
//! game master's table.

mod die;
pub(super) mod sides;
mod table;

use std::collections::BTreeSet;

use self::die::OneDie;
use self::sides::{Melee, Sides, is_landing, occupied};
use self::table::Table;
use super::occupancy::ENEMIES_MEET;
use super::prelude::*;

pub struct Pitched {
    pub rule: RuleId,
    pub table_rule: RuleId,
    /// The most troops, both sides together, for which the game master is not asked.
    table_above: Option<u64>,
    die: Option<Arc<OneDie>>,
    landing_rule: RuleId,
    /// A defender's strength against a landing, in percent.
    against_landing: u32,
    /// Where battles are naval, and nobody owns anything.
    sea: Words,
    beaten: Beaten,
}

/// A hook for what may keep enemies in one place from fighting.
pub(super) trait BeforeBattle: Send + Sync {
    /// Comes once a turn for each place that has units or values. Says whether no battle is fought there.
    fn postpones(&self, stage: &mut Stage, place: Place) -> bool;
}

/// The clause that says where a unit may withdraw to, if a mechanic has one to cite.
pub(super) struct RefugeClause(pub RuleId);

pub(super) fn refuge_clause(rules: &Ruleset) -> RuleId {
    rules.get().map_or(RuleId::ORDERS, |RefugeClause(rule)| rule.clone())
}

causes! {
    enum Why<'a> {
        DoesNotLand { passenger: &'a Ref } = "{passenger} does not land",
    }
}

const DIE: Need = Need::Key("losses");

/// Where no skirmish can start, its die and its table may still settle other battles.
const HAS_WORK: Need = Need::That(
    |rules| {
        let others = [BattleKind::Attack, BattleKind::Strike, BattleKind::Assault, BattleKind::Encounter];
        let has_table = rules.get::<Pitched>().is_some_and(|own| own.table_above.is_some());
        ENEMIES_MEET.is_met(rules)
            || rules.has("neutrals")
            || rules.settles_any(&others, |terms| has_table || terms.key == Pitched::KEY)
    },
    "enemies that can enter each other's place, which `[occupancy]` forbids, or other battles for its die or its table",
);

impl Mechanic for Pitched {
    const KEY: &str = "pitched";
    const TITLE: &str = "Battles in one place";
    const RULEBOOK: &[(&str, &str)] = &[
        ("table-rule", "clause on the table: {}"),
        ("table-above", "battles of more than {} troops are fought on the table"),
        ("losses", "one die settles a battle, and the loser loses {}%"),
        ("against-landing", "a defender's strength against a landing: {}%"),
        ("sea", "battles are naval on: {}"),
        ("no beaten", "the beaten withdraw to friendly ground, or are destroyed if they cannot"),
    ];
    const NEEDS: &[Need] = &[
        Need::Phase(Phase::Battle),
        Need::That(|rules| rules.settles_all(&[BattleKind::Skirmish]), "`losses` for its die, or another resolver"),
    ];
    const KEY_NEEDS: &[(&str, Need)] = &{
        let [(_, settles_any), settles, morale, fatigue] = resolver_needs::<OneDie>();
        [
            ("", HAS_WORK),
            ("beaten", ENEMIES_MEET),
            ("losses", settles_any),
            ("settles", DIE),
            ("morale", DIE),
            ("fatigue", DIE),
            settles,
            morale,
            fatigue,
            ("against-landing", Need::Mechanic("carriage")),
        ]
    };
    const PHASES: &[(Phase, Act<Self>)] = &[
        (Phase::NavalBattle, |pitched, stage, _| pitched.fight(stage, |is_sea| is_sea)),
        (Phase::Battle, |pitched, stage, _| {
            let has_own_phase = stage.world.rules().turn.phases.contains(&Phase::NavalBattle);
            pitched.fight(stage, |is_sea| !(is_sea && has_own_phase));
        }),
    ];
    const HOOKS: &[Hook<Self>] = hooks![BattleRule, StartsBattles];

    fn read(params: &Params<'_>) -> Self {
        let die = params.maybe_number("losses", 0, 100).map(|losses| OneDie {
            terms: Terms { made_for: Some(BattleKind::Skirmish), ..Terms::read(params, Self::KEY) },
            losses,
        });
        Self {
            rule: params.rule("rule"),
            table_rule: params.rule_or("table-rule", "rule"),
            table_above: params.maybe_number("table-above", 0, 1_000_000_000),
            die: die.map(Arc::new),
            landing_rule: params.rule_or("landing-rule", "rule"),
            against_landing: params.maybe_number("against-landing", 1, 1000).unwrap_or(100),
            sea: params.maybe_terrain("sea"),
            beaten: Beaten::read(params, false, Beaten::Withdraw),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        if ENEMIES_MEET.is_met(rules) {
            rules.features.battles = Trigger::SharedPlace { sea: self.sea };
        }
        let features = &mut rules.features;
        (features.sea, features.origins) = (self.sea, true);
        features.started.push(BattleKind::Skirmish);
        rules.hooks.add::<dyn Umpire>(Arc::new(Table { rule: self.table_rule.clone(), above: self.table_above }));
        rules.hooks.add::<dyn StepRule>(Arc::new(Battlefields));
        if let Some(die) = &self.die {
            die.terms.provide(rules);
            rules.hooks.add(die.clone());
            rules.hooks.add::<dyn Resolver>(die.clone());
        }
    }
}

impl BattleRule for Pitched {
    fn modify(&self, world: &World, engagement: &Engagement, _: Option<Dice>, [_, defenders]: &mut [Force<'_>; 2]) {
        if is_landing(world, engagement.attackers.iter().copied()) {
            let defenders = defenders.members.iter_mut();
            defenders.for_each(|member| member.modify(ModifierKind::Landing, &self.landing_rule, self.against_landing));
        }
    }
}

impl StartsBattles for Pitched {
    fn aftermath_of(&self, rules: &Ruleset, kind: BattleKind) -> Option<Aftermath> {
        (kind == BattleKind::Skirmish).then(|| self.aftermath(rules))
    }
}

impl Pitched {
    fn aftermath(&self, rules: &Ruleset) -> Aftermath {
        Aftermath::new(self.beaten, &refuge_clause(rules))
    }

    /// Fights the battles in the places that are due, which goes by whether they are at sea.
    fn fight(&self, stage: &mut Stage, is_due: impl Fn(bool) -> bool) {
        let (world, Some(_)) = (stage.world.clone(), stage.dice()) else { return };
        let aftermath = self.aftermath(world.rules());
        let stocked = world.sparse().stocks.keys().map(|(place, _)| *place);
        let places: BTreeSet<_> = occupied(&world).into_iter().chain(stocked).collect();
        for place in places.into_iter().filter(|place| is_due(world.board().terrain(*place).meets(self.sea))) {
            if world.is_battlefield(place)
                || world.rules().all::<dyn BeforeBattle>().iter().any(|hook| hook.postpones(stage, place))
            {
                continue;
            }
            // Each battle takes a unit out of the place. With three enemies there, the victor fights again.
            let mut next = Melee::at(&stage.world, place);
            while let Some(mut melee) = next
                && let Some(Sides { attackers, defenders }) = melee.sides(&stage.world)
            {
                let [ours, theirs] =
                    [&attackers, &defenders].map(|side| all_troops(&stage.world, side.iter().copied()));
                let engagement = Engagement::new(place, BattleKind::Skirmish, attackers, defenders, &self.rule);
                if !are_in_touch(stage.lens(), (&ours, place), (&theirs, place))
                    || fight(stage, &engagement, &aftermath).is_none()
                {
                    break;
                }
                next = melee.after(&stage.world, &engagement);
            }
        }
    }

    /// The ruling on an order to land a passenger, if a battle at sea has overtaken it.
    pub(super) fn thwarted_landing(&self, world: &World, command: &Command, passenger: &Ref) -> Option<Ruling> {
        let carrier = Lens::truth(world).ever_unit(command.order.unit.as_ref()?)?;
        let faction = world.unit(carrier).faction;
        if command.faction.as_ref().is_some_and(|id| world.find_faction(id) != Some(faction)) {
            return None;
        }
        let is_sunk = |id: UnitId| {
            let (unit, turn) = (world.unit(id), &world.this_turn);
            unit.faction == faction
                && unit.is_gone()
                && turn.battles.contains_key(&unit.at)
                && !turn.merged.contains_key(&id)
        };
        let (lens, driven_off) =
            (Lens::of(world, faction), Obstacle { reason: Reason::DrivenOff, rule: &self.landing_rule });
        (world.this_turn.beaten.contains(&carrier)
            || is_sunk(carrier)
            || lens.ever_unit(passenger).is_some_and(is_sunk))
        .then(|| Ruling::partial(driven_off.explain(lens, Why::DoesNotLand { passenger })))
    }
}
