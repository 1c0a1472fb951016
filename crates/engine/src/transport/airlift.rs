//! Airlift and airdrop: the passenger arrives at once, and the carrier stays.

use super::{Berth, capacity, has_room};
use crate::board::Edge;
use crate::event::Means;
use crate::movement::{Bounds, Mover, Profile, Survey};
use crate::order::Action;
use crate::rules::Situation;
use crate::rules::mechanics::Airlift;
use crate::stage::Stage;
use crate::verdict::Ruling;
use crate::{Command, Lens, Place, Reason, Refusal, RuleId, UnitId};

/// A carrier with a passenger that it may fly.
pub(super) struct Flight<'w> {
    rules: &'w Airlift,
    carrier: Mover,
    passenger: Mover,
    range: Survey,
}

impl<'w> Flight<'w> {
    pub fn new(lens: Lens<'w>, carrier: UnitId, passenger: UnitId) -> Result<Self, Refusal> {
        let rules = lens.rules().mechanics.airlift.as_ref().ok_or_else(|| Refusal::not_in_ruleset("airlift"))?;
        let world = lens.world();
        let (wing, unit, profile) = (world.unit(carrier), world.unit(passenger), Profile::of(world, passenger));
        let refuse = |reason, message| Err(Refusal::new(reason, &rules.rule, message));
        lens.ashore(passenger)?;
        if !Profile::of(world, carrier).is(&rules.carriers) || capacity(world, carrier) == 0 {
            return refuse(Reason::NotACarrier, format!("{} cannot fly other units.", wing.id));
        }
        if passenger == carrier || !profile.is(&rules.passengers) {
            return refuse(Reason::NotAPassenger, format!("{} cannot be flown.", unit.id));
        }
        if wing.at != unit.at {
            return refuse(Reason::NotAdjacent, format!("{} is not in the same place as {}.", unit.id, wing.id));
        }
        if profile.left < rules.needs {
            let needs = lens.rules().show(rules.needs);
            return refuse(Reason::OutOfPoints, format!("{} needs {needs} left to be flown.", unit.id));
        }
        has_room(world, carrier, passenger, &rules.rule)?;
        let (carrier, passenger) = (Mover::new(world, carrier, None), Mover::new(world, passenger, None));
        Ok(Self { rules, range: Survey::new(lens, &carrier, Bounds::this_move(&carrier)), carrier, passenger })
    }

    pub fn rule(&self, dropping: bool) -> &'w RuleId {
        if dropping { &self.rules.drop_rule } else { &self.rules.landing_rule }
    }

    /// Every place that the carrier's points reach.
    pub fn range(&self) -> impl Iterator<Item = Place> {
        self.range.places().skip(1)
    }

    pub fn berth(&self, lens: Lens<'_>, to: Place, dropping: bool) -> Result<Berth, Refusal> {
        let (unit, name) = (lens.world().unit(self.passenger.unit), lens.board().name(to));
        let refuse = |reason, message| Err(Refusal::new(reason, self.rule(dropping), message));
        if to == unit.at {
            return refuse(Reason::BadDestination, format!("{} is already at {name}.", unit.id));
        }
        if self.range.cost(to).is_none() {
            let (wing, left) = (&lens.world().unit(self.carrier.unit).id, lens.rules().show(self.carrier.profile.left));
            let message = format!("{name} is beyond the {left} points that {wing} has left.");
            return Err(Refusal::new(Reason::OutOfRange, &self.rules.rule, message));
        }
        if dropping {
            if !unit.troops.iter().all(|(troop, _)| self.rules.droppable.contains(&troop)) {
                return refuse(Reason::NotAPassenger, format!("{} has troops that cannot be airdropped.", unit.id));
            }
            if !lens.sees(to) {
                return refuse(Reason::NotSeen, format!("{name} is not in sight."));
            }
        } else {
            let (tags, owner) = (self.passenger.profile.tags, lens.tenure(unit.faction, to));
            let airfield =
                Situation { tags, terrain: lens.board().terrain(to), edge: Edge::default(), links: 0, owner };
            if !lens.knows(to) || !self.rules.lands.holds(&airfield) {
                return refuse(Reason::BadDestination, format!("An airlift cannot land at {name}."));
            }
        }
        let step = self.passenger.alight(lens, to);
        step.map(Berth::from).map_err(|why| why.explain(format_args!("{} cannot be set down at {name}", unit.id)))
    }
}

pub(crate) fn fly(stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
    let (carrier, action) = stage.subject(command)?;
    let (passenger, to, dropping) = match action {
        Action::Airlift { passenger, to } => (passenger, to, false),
        Action::Airdrop { passenger, to } => (passenger, to, true),
        _ => return Err(Refusal::not_in_ruleset("such order for flying")),
    };
    let known = Lens::of(&stage.world, stage.world.unit(carrier).faction);
    let (unit, to) = (known.own_unit(passenger)?, known.find_place(to)?);
    let flight = Flight::new(known, carrier, unit)?;
    flight.berth(known, to, dropping)?;
    let (general, rule) = (flight.rules.rule.clone(), flight.rule(dropping).clone());
    let berth = match flight.berth(stage.lens(), to, dropping) {
        Ok(berth) => berth,
        Err(surprise) => return Ok(Ruling::partial(surprise)),
    };

    let means = if dropping { Means::Airdrop { by: carrier } } else { Means::Airlift { by: carrier } };
    berth.set_down(stage, unit, means, &rule, Reason::Ordered);
    stage.exhaust(unit, &general);
    stage.exhaust(carrier, &general);
    let (id, name) = (&stage.world.unit(unit).id, stage.world.board().name(to));
    Ok(Ruling::done(format!("{id} is {} {name}.", if dropping { "dropped on" } else { "flown to" })).ending_at(name))
}
