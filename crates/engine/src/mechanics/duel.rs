//! An attack that wounds one adjacent enemy, and is not answered. It takes the place of the `attack` mechanic's.

use super::attack::{ATTACK, Attack, offer_attacks};
use super::order_pool::pay_one_order;
use super::prelude::*;

pub struct Duel {
    pub rule: RuleId,
    pub health: ValueId,
    /// The damage between equals.
    pub damage: u32,
}

causes! {
    enum Why {
        CannotFight { unit: UnitId } = "{unit} has no troops that attack.",
        NotBeside { at: Place, unit: UnitId } = "{at} is not next to {unit}.",
        NoEnemy { at: Place } = "No enemy is seen at {at}.",
        WillAttack { unit: UnitId, at: Place } = "{unit} will attack {at}.",
        Wounds { unit: UnitId, damage: i32, target: UnitId } = "{unit} does {damage} damage to {target}.",
        Destroys { unit: UnitId, damage: i32, target: UnitId } =
            "{unit} does {damage} damage to {target}, and destroys it.",
    }
}

impl Mechanic for Duel {
    const KEY: &str = "duel";
    const TITLE: &str = "Attacks";
    const RULEBOOK: &[(&str, &str)] =
        &[("health", "wounds come off the value `{}`"), ("damage", "damage between equals: {}")];
    const NEEDS: &[Need] = &[Need::LiveTurns];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(ATTACK, Self::attack)];

    fn read(params: &Params<'_>) -> Self {
        Self { rule: params.rule("rule"), health: params.value("health"), damage: params.number("damage", 1, 1000) }
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        if menu.lens.rules().get::<Attack>().is_none() {
            offer_attacks(menu, unit, 1);
        }
    }
}

impl Duel {
    fn attack(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (unit, world, rule) = (stage.subject(command)?, stage.world.clone(), &self.rule);
        let (attacker, known) = (world.unit(unit), Lens::of(&world, world.unit(unit).faction));
        let at = known.find_place(command.order.reference("at"))?;
        let strength = |unit: UnitId, figure: fn(&Troop) -> u32| {
            u128::from(world.unit(unit).troops.total(&world.rules().vocabulary, figure))
        };
        if strength(unit, |troop| troop.attack) == 0 {
            return known.refuse(Reason::CannotFight, rule, Why::CannotFight { unit });
        }
        if world.board().link(attacker.at, at).is_none() {
            return known.refuse(Reason::OutOfRange, rule, Why::NotBeside { at, unit });
        }
        let Some(&target) = world.by_id(known.enemies_at(attacker.faction, at)).first() else {
            return known.refuse(Reason::NoTarget, rule, Why::NoEnemy { at });
        };
        pay_one_order(stage, unit)?;
        stage.exhaust(unit, rule);
        if stage.dice().is_none() {
            return Ok(known.accepted(Why::WillAttack { unit, at }));
        }
        let damage = u128::from(self.damage) * strength(unit, |troop| troop.attack)
            / strength(target, |troop| troop.defence).max(1);
        let (damage, defender) = (damage.clamp(1, 1_000_000) as i32, world.unit(target));
        let (lost, victor, outcome) = match damage >= defender.value(self.health) {
            true => (defender.troops.clone(), Victor::Attacker, Why::Destroys { unit, damage, target }),
            false => (Troops::default(), Victor::Neither, Why::Wounds { unit, damage, target }),
        };
        let fighter = |unit, lost| vec![Fighter { unit, troops: world.unit(unit).troops.clone(), lost }];
        let (attackers, defenders) = (fighter(unit, Troops::default()), fighter(target, lost.clone()));
        let battle = Battle { at, kind: BattleKind::Attack, attackers, defenders, rounds: Vec::new(), victor };
        stage.record(Fact::Fought(Box::new(battle)), rule, Reason::Battle);
        stage.add_value(target, self.health, -damage, rule, Reason::Battle);
        stage.lose(target, lost, rule, Reason::Battle);
        Ok(known.done(outcome))
    }
}
