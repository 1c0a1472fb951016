//! Retreats: before a battle by choice, and after one by force.

use std::collections::BTreeMap;

use super::{Sides, has_entered, occupied};
use crate::dice::Purpose;
use crate::event::Means;
use crate::movement::{Mover, Profile};
use crate::order::Action;
use crate::question::Question;
use crate::rules::mechanics::Retreat;
use crate::stage::Stage;
use crate::transport::{burden, capacity, weight};
use crate::verdict::Ruling;
use crate::world::Troops;
use crate::{Command, Fact, FactionId, Id, Lens, Place, Points, Reason, Refusal, RuleId, UnitId, World};

const STAND: &str = "stand";
/// In thousandths: a retreat always has some chance of getting away whole.
const SUREST_HARRYING: u64 = 900;

/// Where a unit may retreat to: friendly land, or any open sea, with no enemy in it. The place that
/// it came from is first.
pub(crate) fn refuges(lens: Lens<'_>, unit: UnitId) -> Vec<Place> {
    let (world, mover) = (lens.world(), Mover::new(lens.world(), unit, None));
    let is_sea = |place| {
        lens.rules().mechanics.pitched.as_ref().is_some_and(|rules| lens.board().terrain(place).meets(rules.sea))
    };
    let is_safe = |place: &Place| {
        (is_sea(*place) || lens.tenure(mover.faction, *place).is_friendly()) && !lens.sees_enemy(mover.faction, *place)
    };
    let open = lens.board().links(world.unit(unit).at).into_iter().filter(|link| mover.step(lens, *link).is_ok());
    let mut refuges: Vec<_> = open.map(|link| link.to).filter(is_safe).collect();
    refuges.sort_by_key(|place| world.traces.origins.get(&unit) != Some(place));
    refuges
}

impl Stage {
    pub(super) fn withdraw(&mut self, unit: UnitId, to: Place, rule: &RuleId, cause: Reason) {
        let from = self.world.unit(unit).at;
        self.record(Fact::Moved { unit, from, path: vec![to], cost: Points::ZERO, means: Means::Retreat }, rule, cause);
    }

    /// Puts a unit that has just landed back aboard, if a carrier is still there with room.
    pub(super) fn re_embark(&mut self, unit: UnitId, rule: &RuleId, cause: Reason) -> bool {
        let (world, own) = (&self.world, self.world.unit(unit));
        let (Some(origin), Some(carriage)) = (world.traces.origins.get(&unit), &world.rules().mechanics.carriage)
        else {
            return false;
        };
        let has_room = |ship: &UnitId| {
            world.unit(*ship).faction == own.faction
                && Profile::of(world, *ship).is(&carriage.carriers)
                && Profile::of(world, unit).is(&carriage.passengers)
                && capacity(world, *ship) >= burden(world, *ship) + weight(world, unit)
        };
        let carrier = world.by_id(world.standing(*origin)).into_iter().find(has_room);
        carrier.map(|carrier| self.record(Fact::Boarded { unit, carrier }, rule, cause)).is_some()
    }

    /// Takes so many troops from some units, from each in turn until the toll is paid.
    pub(super) fn take_toll(&mut self, units: &[UnitId], mut toll: u64, rule: &RuleId, cause: Reason) {
        for &unit in units {
            let lost = self.world.unit(unit).troops.first(toll);
            toll -= lost.size();
            self.lose(unit, lost, rule, cause);
        }
    }

    /// Sends a unit to the refuge that is wanted, or else to the first. With none it is destroyed.
    pub(super) fn fall_back(&mut self, unit: UnitId, refuges: &[Place], wanted: Option<Place>, cause: Reason) {
        let mechanics = &self.world.rules().mechanics;
        let rule = mechanics.retreat.as_ref().map_or(RuleId::ORDERS, |rules| rules.refuge_rule.clone());
        if self.world.unit(unit).is_gone() {
            return;
        }
        match wanted.filter(|place| refuges.contains(place)).or(refuges.first().copied()) {
            Some(to) => self.withdraw(unit, to, &rule, cause),
            None => self.lose(unit, self.world.unit(unit).troops.clone(), &rule, Reason::NoRetreat),
        }
    }
}

/// Everyone decides on the same world, and only then does anyone move.
pub(crate) fn retreats(stage: &mut Stage, commands: &[Command]) {
    let world = stage.world.clone();
    let Some(rules) = &world.rules().mechanics.retreat else {
        return commands
            .iter()
            .for_each(|command| stage.rule_on(command, Err(Refusal::not_in_ruleset("`retreat` order"))));
    };
    let mut ordered = BTreeMap::new();
    for command in commands {
        let ruling = order(stage, command, rules).map(|(unit, to, ruling)| {
            ordered.insert(unit, to);
            ruling
        });
        stage.rule_on(command, ruling);
    }
    if stage.dice().is_none() {
        return;
    }

    let mut leaving = Vec::new();
    for place in occupied(&world).into_iter().filter(|place| Sides::at(&world, *place).is_some()) {
        let mut threats = BTreeMap::new();
        for unit in world.by_id(world.standing(place)) {
            let faction = world.unit(unit).faction;
            let Some(against) = threats.entry(faction).or_insert_with(|| threat(&world, faction, place)) else {
                continue;
            };
            let refuges = refuges(Lens::truth(&world), unit);
            let choice = ordered.get(&unit).copied().or_else(|| ask(stage, &world, unit, against, &refuges).map(Some));
            leaving.extend(choice.map(|wanted| (unit, refuges, wanted)));
        }
    }
    // A faction's forces leave a place as one body, so dividing them draws no more pursuit.
    let party = |unit: UnitId| (world.unit(unit).at, world.unit(unit).faction);
    leaving.sort_by_key(|(unit, ..)| party(*unit));
    for body in leaving.chunk_by(|(a, ..), (b, ..)| party(*a) == party(*b)) {
        harry(stage, &world, rules, &body.iter().map(|(unit, ..)| *unit).collect::<Vec<_>>());
        for (unit, refuges, wanted) in body {
            stage.fall_back(*unit, refuges, *wanted, Reason::Withdrew);
        }
    }
}

/// The troops that a faction faces at a place, if it may retreat from them. An invader has made its choice,
/// unless the other side came at the same time.
fn threat(world: &World, faction: FactionId, place: Place) -> Option<Troops> {
    let enemies = || Lens::truth(world).enemies_at(faction, place);
    let troops = || enemies().flat_map(|enemy| world.unit(enemy).troops.iter()).collect();
    enemies().any(|enemy| has_entered(world, enemy)).then(troops)
}

/// Lets the enemy's cavalry loose on forces that retreat together. `world` is as it was before anyone left.
fn harry(stage: &mut Stage, world: &World, rules: &Retreat, body: &[UnitId]) {
    let cavalry = |unit: UnitId| {
        world.unit(unit).troops.total(&world.rules().vocabulary, |troop| troop.class.meets(rules.cavalry).into())
    };
    let first = world.unit(body[0]);
    let theirs: u64 = Lens::truth(world).enemies_at(first.faction, first.at).map(cavalry).sum();
    let margin = theirs.saturating_sub(body.iter().copied().map(cavalry).sum());
    let chance = margin.saturating_mul(u64::from(rules.harry) * 10).min(SUREST_HARRYING) as u32;
    if margin > 0 && stage.test(Purpose::Harry, body[0], 0, chance) == Some(true) {
        stage.take_toll(body, margin.div_ceil(2), &rules.harry_rule, Reason::Harried);
    }
}

fn order(stage: &Stage, command: &Command, rules: &Retreat) -> Result<(UnitId, Option<Place>, Ruling), Refusal> {
    let (unit, Action::Retreat { to }) = stage.subject(command)? else {
        return Err(Refusal::not_in_ruleset("such order for retreating"));
    };
    let (own, known) = (stage.world.unit(unit), Lens::of(&stage.world, stage.world.unit(unit).faction));
    let (to, refuges) = (to.as_ref().map(|to| known.find_place(to)).transpose()?, refuges(known, unit));
    let mut ruling = Ruling::done(format!("{} retreats if an enemy meets it this turn.", own.id));
    if known.rules().mechanics.movement.fleets.as_ref().is_some_and(|fleets| Profile::of(&stage.world, unit).is(fleets))
    {
        ruling
            .warnings
            .push(format!("Battles at sea come before retreats, so a fleet cannot avoid one ({}).", rules.rule));
    } else if refuges.is_empty() {
        ruling.warnings.push(format!("It has nowhere to go, and would be destroyed ({}).", rules.refuge_rule));
    } else if let Some(closed) = to.filter(|to| !refuges.contains(to)) {
        ruling.warnings.push(format!(
            "{} is no refuge for it, so it would go elsewhere ({}).",
            known.board().name(closed),
            rules.refuge_rule
        ));
    }
    Ok((unit, to, ruling))
}

/// Where the player retreats to, if anywhere. A force with nowhere to go is not asked.
fn ask(stage: &mut Stage, world: &World, unit: UnitId, against: &Troops, refuges: &[Place]) -> Option<Place> {
    let (own, board, vocabulary) = (world.unit(unit), world.board(), &world.rules().vocabulary);
    let first = *refuges.first()?;
    let choices: Vec<String> =
        [STAND.into()].into_iter().chain(refuges.iter().map(|place| board.name(*place).into())).collect();
    let question = Question {
        id: stage.question_id("retreat", own.id.as_str()),
        faction: Some(world.faction(own.faction).id.clone()),
        text: format!(
            "{} ({}) faces {} at {}. Does it stand, or retreat?",
            own.id,
            own.troops.show(vocabulary),
            against.show(vocabulary),
            board.name(own.at)
        ),
        choices: choices.clone(),
        sheet: None,
        objection: None,
    };
    let read = |answer: &str| match answer.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        [STAND] => Ok(None),
        ["retreat"] => Ok(Some(first)),
        ["retreat", place] | [place]
            if let Some(place) = refuges.iter().find(|refuge| Id::new(&board.name(**refuge)) == Id::new(place)) =>
        {
            Ok(Some(*place))
        }
        _ => Err(format!("Answer one of: {}.", choices.join(", "))),
    };
    stage.ask(question, read).flatten()
}
