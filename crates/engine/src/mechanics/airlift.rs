//! Airlift and airdrop: the passenger arrives at once, and the carrier stays.

use super::prelude::*;

pub const AIRLIFT: &Verb = &Verb::new("airlift", Phase::Airlift)
    .takes(&[("passenger", Slot::Partner("the unit to fly")), ("to", Slot::Destination)])
    .feature("airlift")
    .usage("CARRIER airlift UNIT PLACE", "fly it there");
pub const AIRDROP: &Verb = &Verb::new("airdrop", Phase::Airlift)
    .takes(&[("passenger", Slot::Partner("the unit to drop")), ("to", Slot::Destination)])
    .feature("airlift")
    .usage("CARRIER airdrop UNIT PLACE", "drop it there");

pub struct Airlift {
    pub rule: RuleId,
    pub carriers: When,
    pub passengers: When,
    /// What the passenger must have left.
    pub needs: Points,
    pub landing_rule: RuleId,
    pub lands: When,
    pub drop_rule: RuleId,
    pub droppable: Vec<TroopId>,
}

causes! {
    enum Why {
        NotACarrier { carrier: UnitId } = "{carrier} cannot fly other units.",
        NotAPassenger { unit: UnitId } = "{unit} cannot be flown.",
        Apart { unit: UnitId, carrier: UnitId } = "{unit} is not in the same place as {carrier}.",
        NoPoints { unit: UnitId, needs: Points } = "{unit} needs {needs} left to be flown.",
        AlreadyThere { unit: UnitId, to: Place } = "{unit} is already at {to}.",
        TooFar { to: Place, left: Points, carrier: UnitId } =
            "{to} is beyond the {left} points that {carrier} has left.",
        NotDroppable { unit: UnitId } = "{unit} has troops that cannot be airdropped.",
        NotSeen { to: Place } = "{to} is not in sight.",
        NoAirfield { to: Place } = "An airlift cannot land at {to}.",
        CannotSetDown { unit: UnitId, to: Place } = "{unit} cannot be set down at {to}",
        Flown { unit: UnitId, to: Place } = "{unit} is flown to {to}.",
        Dropped { unit: UnitId, to: Place } = "{unit} is dropped on {to}.",
    }
}

impl Mechanic for Airlift {
    const KEY: &str = "airlift";
    const RULEBOOK: &[(&str, &str)] = &[
        ("needs", "points that the passenger needs: {}"),
        ("lands", "an airlift can end where {}"),
        ("drop-rule", "clause on airdrops: {}"),
        ("droppable", "troops that can be dropped: {}"),
    ];
    const NEEDS: &[Need] = &[Need::Phase(Phase::Airlift)];
    const KEY_NEEDS: &[(&str, Need)] = &[("", CARRIES)];
    const READS: &[&str] = &["troops.carries", "troops.weight"];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(AIRLIFT, Self::fly), (AIRDROP, Self::fly)];
    const HOOKS: &[Hook<Self>] = hooks![Carrier];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            carriers: params.who("carriers"),
            passengers: params.who("passengers"),
            needs: params.points("needs"),
            landing_rule: params.rule("landing-rule"),
            lands: params.need("lands").map(Field::when).unwrap_or_default(),
            drop_rule: params.rule("drop-rule"),
            droppable: params.list("droppable", |troop| troop.troop(troop.text()?)),
        }
    }

    fn advertises(&self, _: &Ruleset, verb: &Verb) -> bool {
        verb != AIRDROP || !self.droppable.is_empty()
    }

    fn reads_of(&self, rules: &Ruleset, key: &str, troop: TroopId) -> bool {
        may_include(rules, if key == "troops.weight" { &self.passengers } else { &self.carriers }, troop)
    }

    fn offer(&self, menu: &mut Menu<'_>, carrier: UnitId) {
        for Lift { kind, passenger, places } in self.lifts(menu.lens, carrier) {
            let (verb, passenger) = (if kind == LiftKind::Airdrop { AIRDROP } else { AIRLIFT }, menu.id(passenger));
            menu.offer_at(places, |to| verb.with("passenger", passenger.clone()).with("to", to));
        }
    }
}

impl Carrier for Airlift {
    fn lifts(&self, lens: Lens<'_>, carrier: UnitId) -> Vec<Lift> {
        let (world, wing, mut lifts) = (lens.world(), lens.world().unit(carrier), Vec::new());
        for unit in world.by_id(world.standing(wing.at).filter(|unit| world.unit(*unit).faction == wing.faction)) {
            let Ok(sortie) = self.sortie(lens, carrier, unit) else { continue };
            for (kind, dropping) in [(LiftKind::Airlift, false), (LiftKind::Airdrop, true)] {
                let places = sortie.range.places().filter(|to| self.destination(lens, &sortie, *to, dropping).is_ok());
                lifts.extend(Lift::to(kind, unit, places));
            }
        }
        lifts
    }
}

/// A carrier with a passenger that it may fly.
struct Sortie {
    carrier: Mover,
    passenger: Mover,
    /// Every place that the carrier's points reach.
    range: Search,
}

impl Airlift {
    fn sortie(&self, lens: Lens<'_>, carrier: UnitId, unit: UnitId) -> Result<Sortie, Refusal> {
        let (world, profile, rule) = (lens.world(), Profile::of(lens.world(), unit), &self.rule);
        lens.ashore(unit)?;
        if !Profile::of(world, carrier).is(&self.carriers) || capacity(world, carrier) == 0 {
            return lens.refuse(Reason::NotACarrier, rule, Why::NotACarrier { carrier });
        }
        if unit == carrier || !profile.is(&self.passengers) {
            return lens.refuse(Reason::NotAPassenger, rule, Why::NotAPassenger { unit });
        }
        if world.unit(carrier).at != world.unit(unit).at {
            return lens.refuse(Reason::NotAdjacent, rule, Why::Apart { unit, carrier });
        }
        if profile.left < self.needs {
            return lens.refuse(Reason::OutOfPoints, rule, Why::NoPoints { unit, needs: self.needs });
        }
        has_room(lens, carrier, unit, rule)?;
        let (carrier, passenger) = (Mover::new(world, carrier, None), Mover::new(world, unit, None));
        Ok(Sortie { range: Search::new(lens, &carrier, Bounds::this_move(&carrier)), carrier, passenger })
    }

    fn arrival_rule(&self, dropping: bool) -> &RuleId {
        if dropping { &self.drop_rule } else { &self.landing_rule }
    }

    fn destination(&self, lens: Lens<'_>, sortie: &Sortie, to: Place, dropping: bool) -> Result<Destination, Refusal> {
        let (Sortie { carrier, passenger, range }, unit, rule) =
            (sortie, sortie.passenger.unit, self.arrival_rule(dropping));
        let own = lens.world().unit(unit);
        if to == own.at {
            return lens.refuse(Reason::BadDestination, rule, Why::AlreadyThere { unit, to });
        }
        if range.cost(to).is_none() {
            let why = Why::TooFar { to, left: carrier.profile.left, carrier: carrier.unit };
            return lens.refuse(Reason::OutOfRange, &self.rule, why);
        }
        let (terrain, owner) = (lens.board().terrain(to), lens.tenure(own.faction, to));
        if dropping && !own.troops.iter().all(|(troop, _)| self.droppable.contains(&troop)) {
            return lens.refuse(Reason::NotAPassenger, rule, Why::NotDroppable { unit });
        }
        if dropping && !lens.sees(to) {
            return lens.refuse(Reason::NotSeen, rule, Why::NotSeen { to });
        }
        if !(dropping
            || lens.knows(to)
                && self.lands.holds(&Situation { terrain, owner, ..Situation::of(passenger.profile.tags) }))
        {
            return lens.refuse(Reason::BadDestination, rule, Why::NoAirfield { to });
        }
        passenger
            .alight(lens, to)
            .map(Destination::from)
            .map_err(|why| why.explain(lens, Why::CannotSetDown { unit, to }))
    }

    fn fly(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (by, order, dropping) = (stage.subject(command)?, &command.order, command.order.verb == AIRDROP);
        let known = stage.known(by);
        let (unit, to) = (known.own_unit(order.reference("passenger"))?, known.find_place(order.reference("to"))?);
        known.unlocked(unit)?;
        let sortie = self.sortie(known, by, unit)?;
        self.destination(known, &sortie, to, dropping)?;
        let destination = match self.destination(stage.lens(), &sortie, to, dropping) {
            Ok(destination) => destination,
            Err(surprise) => return Ok(Ruling::partial(surprise)),
        };
        let (means, outcome) = match dropping {
            true => (Means::Airdrop { by }, Why::Dropped { unit, to }),
            false => (Means::Airlift { by }, Why::Flown { unit, to }),
        };
        destination.set_down(stage, unit, means, self.arrival_rule(dropping), Reason::Ordered);
        stage.exhaust(unit, &self.rule);
        stage.exhaust(by, &self.rule);
        Ok(stage.done(outcome).ending_at(stage.world.board().name(to)))
    }
}
