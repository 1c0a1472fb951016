//! Battles that a player orders: attacks, strikes from afar, and assaults from the sea. Beaten defenders retreat, or
//! are destroyed.

use std::cmp::Reverse;

use super::carriage::Carriage;
use super::combat::{Combat, Engagement, Modifiers};
use super::prelude::*;

pub const ATTACK: &Verb = &Verb::new("attack", Phase::Attack)
    .takes(&[("at", Slot::Destination)])
    .feature("attack order")
    .usage("UNIT attack PLACE", "attack the enemies there");

pub struct Attack {
    pub rule: RuleId,
    /// Who attacks as far as it could move, and stays where it is.
    pub strikers: Option<When>,
    pub strike_rule: RuleId,
}

causes! {
    enum Why {
        CannotFight { unit: UnitId } = "{unit} has no troops that attack.",
        NoPoints { unit: UnitId } = "{unit} has no points left to attack with.",
        TooFar { at: Place, unit: UnitId } = "{at} is too far for {unit} to attack.",
        NoEnemy { at: Place } = "No enemy is seen at {at}.",
        Wins { unit: UnitId, at: Place } = "{unit} attacks {at}, and wins.",
        Loses { unit: UnitId, at: Place } = "{unit} attacks {at}, and is beaten off.",
        WillAttack { unit: UnitId, at: Place } = "{unit} will attack {at}.",
    }
}

impl Mechanic for Attack {
    const KEY: &str = "attack";
    const RULEBOOK: &[(&str, &str)] =
        &[("strikers", "a unit attacks as far as it could move if {}"), ("strike-rule", "clause on such strikes: {}")];
    const NEEDS: &[Need] = &[Need::Mechanic(Combat::KEY), Need::Phase(Phase::Attack)];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(ATTACK, Self::attack)];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Assault, Self::storm)];

    fn read(params: &Params<'_>) -> Self {
        let strikers = params.maybe_who("strikers");
        let strike_rule = params.rule(if strikers.is_some() { "strike-rule" } else { "rule" });
        Self { rule: params.rule("rule"), strikers, strike_rule }
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        let profile = Profile::of(menu.lens.world(), unit);
        let flown = profile.left.0.div_ceil(profile.tariff.cheapest.0.max(1)).min(FARTHEST);
        offer_attacks(menu, unit, if self.strikes(&profile) { flown } else { 1 });
    }
}

pub(super) fn offer_attacks(menu: &mut Menu<'_>, unit: UnitId, range: u32) {
    let (lens, faction) = (menu.lens, menu.faction);
    let held = menu.within(unit, range).filter(|place| lens.enemies_at(faction, *place).next().is_some());
    menu.try_at(held, |at| ATTACK.with("at", at));
}

impl Attack {
    fn strikes(&self, profile: &Profile) -> bool {
        self.strikers.as_ref().is_some_and(|who| profile.is(who))
    }

    /// The battle that an attack would start, as far as the lens shows, and the rule that allows it.
    fn engage(&self, lens: Lens<'_>, unit: UnitId, at: Place) -> Result<(Engagement, &RuleId), Refusal> {
        let (world, rules) = (lens.world(), lens.rules());
        let (attacker, mover, mut modifiers) = (world.unit(unit), Mover::new(world, unit, None), Modifiers::NONE);
        let (kind, rule) = match attacker.carrier {
            Some(_) => (BattleKind::Assault, &self.rule),
            None if self.strikes(&mover.profile) => (BattleKind::Strike, &self.strike_rule),
            None => (BattleKind::Attack, &self.rule),
        };
        if kind == BattleKind::Assault {
            modifiers.attack = rules.get::<Carriage>().and_then(|carriage| carriage.assault).unwrap_or(100);
        } else if rules.get::<Combat>().is_none_or(|combat| combat.strength(world, unit, |troop| troop.attack) == 0) {
            return lens.refuse(Reason::CannotFight, rule, Why::CannotFight { unit });
        } else if mover.profile.left == Points::ZERO {
            return lens.refuse(Reason::OutOfPoints, rule, Why::NoPoints { unit });
        }
        let in_range = match kind {
            BattleKind::Strike => Search::new(lens, &mover, Bounds::this_move(&mover)).cost(at).is_some(),
            _ => lens.board().distance(attacker.at, at) <= 1,
        };
        if !in_range {
            return lens.refuse(Reason::OutOfRange, rule, Why::TooFar { at, unit });
        }
        let defenders = world.by_id(lens.enemies_at(attacker.faction, at));
        if defenders.is_empty() {
            return lens.refuse(Reason::NoTarget, rule, Why::NoEnemy { at });
        }
        Ok((Engagement { at, kind, attackers: vec![unit], defenders, modifiers }, rule))
    }

    /// Fights the battle, and drives off beaten defenders. Says whether the attacker won.
    fn press(&self, stage: &mut Stage, engagement: &Engagement, rule: &RuleId) -> Option<bool> {
        let from = stage.world.unit(engagement.attackers[0]).at;
        let battle = stage.world.shared_rules().get::<Combat>()?.give_battle(stage, engagement, rule)?;
        if battle.victor == Victor::Attacker {
            engagement.defenders.iter().for_each(|unit| self.drive_off(stage, *unit, from));
        }
        Some(battle.victor == Victor::Attacker)
    }

    /// Moves a beaten unit to the best place beside it: its own ground, then away from the victor.
    fn drive_off(&self, stage: &mut Stage, unit: UnitId, victor_at: Place) {
        if stage.world.unit(unit).is_gone() {
            return;
        }
        let (lens, mover) = (stage.lens(), Mover::new(&stage.world, unit, None));
        let ways = lens.board().links(stage.world.unit(unit).at).into_iter().flat_map(|link| mover.step(lens, link));
        let best = ways.filter(|step| step.no_stop.is_none()).min_by_key(|step| {
            let abroad = lens.tenure(mover.faction, step.to) != Relation::Own;
            (abroad, Reverse(lens.board().distance(step.to, victor_at)), step.cost)
        });
        match best.map(Destination::from) {
            Some(destination) => destination.set_down(stage, unit, Means::Retreat, &self.rule, Reason::Defeat),
            None => stage.destroy(unit, &self.rule, Reason::NoRetreat),
        }
    }

    fn attack(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let unit = stage.subject(command)?;
        let at = stage.known(unit).find_place(command.order.reference("at"))?;
        self.engage(stage.known(unit), unit, at)?;
        let (engagement, rule) = self.engage(stage.lens(), unit, at)?;
        stage.exhaust(unit, rule);
        Ok(match self.press(stage, &engagement, rule) {
            Some(true) => stage.done(Why::Wins { unit, at }),
            Some(false) => stage.done(Why::Loses { unit, at }),
            None => stage.lens().accepted(Why::WillAttack { unit, at }),
        })
    }

    /// Fights the assaults that unloading began.
    fn storm(&self, stage: &mut Stage, _: &[Command]) {
        let (rules, assaults) = (stage.world.shared_rules(), stage.world.this_turn.assaults.clone());
        let Some(carriage) = rules.get::<Carriage>() else { return };
        for unit in stage.world.by_id(assaults.keys().copied()) {
            if !stage.world.unit(unit).is_gone()
                && let Ok((engagement, _)) = self.engage(stage.lens(), unit, assaults[&unit].0)
            {
                self.press(stage, &engagement, &carriage.landing_rule);
            }
        }
    }
}

/// How an attack is likely to go, from trials with dice that are not the campaign's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Odds {
    pub trials: u32,
    pub wins: u32,
    /// Troops lost, summed over all trials.
    pub attacker_losses: u64,
    pub defender_losses: u64,
}

/// The odds of an attack, or of an assault if the unit is cargo, against the enemies that are seen.
pub fn odds(lens: Lens<'_>, unit: UnitId, at: Place, trials: u32) -> Result<Odds, Refusal> {
    let (attack, rules) =
        lens.rules().get::<Attack>().zip(lens.rules().get::<Combat>()).ok_or_else(|| lens.lacks(ATTACK))?;
    let (engagement, _) = attack.engage(lens, unit, at)?;
    let world = as_they_look(lens, &engagement.defenders);
    let mut odds = Odds { trials, ..Odds::default() };
    for trial in 0..trials {
        // Keyed apart from every seed, so that no trial is the roll that the campaign will make.
        let dice = Dice::from_key(blake3::derive_key("daymarch odds v1", &trial.to_le_bytes()));
        let battle = engagement.fight(&world, rules, dice, 0);
        odds.wins += u32::from(battle.victor == Victor::Attacker);
        odds.attacker_losses += battle.attackers.iter().map(|fighter| fighter.lost.size()).sum::<u64>();
        odds.defender_losses += battle.defenders.iter().map(|fighter| fighter.lost.size()).sum::<u64>();
    }
    Ok(odds)
}

/// The world with the defaults in place of all that does not show of some units, such as their morale.
fn as_they_look(lens: Lens<'_>, units: &[UnitId]) -> World {
    let mut world = lens.world().clone();
    for &unit in units {
        let seen = lens.world().unit(unit);
        if lens.is_privy_to(seen.faction) {
            continue;
        }
        let plain = Unit::new(lens.rules(), seen.id.clone(), seen.faction, seen.at, seen.troops.clone());
        // A unit's losses are rolled by its id, which the means of known dice would give away.
        if world.has_alias(unit) {
            world.apply(&Fact::Renamed { unit, id: Id::default() });
        }
        world.apply(&Fact::FactionTraitsSet { faction: seen.faction, traits: Tags::NONE });
        world.apply(&Fact::TraitsSet { unit, traits: plain.traits | lens.traits(seen) });
        for (value, to) in (0..=u8::MAX).map(ValueId).zip(plain.values) {
            world.apply(&Fact::ValueSet { unit, value, to });
        }
    }
    world
}
