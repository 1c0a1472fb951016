//! Carriers that keep their passengers from turn to turn: boarding, and landing, against an enemy if need be.

mod assault;
mod berths;

pub(super) use self::berths::Berths;
use super::changes::carried;
use super::groups::Groups;
use super::pitched::Pitched;
use super::prelude::*;

pub const LOAD: &Verb = &Verb::new("load", Phase::Load)
    .takes(&[("passenger", Slot::Partner("the unit to load"))])
    .feature("loading")
    .usage("CARRIER load UNIT", "take it aboard");
pub const UNLOAD: &Verb = &Verb::new("unload", Phase::Unload)
    .takes(&[("passenger", Slot::Partner("the unit to unload")), ("to", Slot::OptionalDestination)])
    .feature("loading")
    .usage("CARRIER unload UNIT [PLACE]", "with no place, where the carrier is");

pub struct Carriage {
    pub rule: RuleId,
    pub landing_rule: RuleId,
    pub carriers: When,
    pub passengers: When,
    /// What boarding costs the passenger.
    pub cost: Points,
    /// A passenger's strength, in percent, when it storms a shore. With none it lands among enemies.
    pub assault: Option<u32>,
    /// What becomes of the defenders that it beats.
    beaten: Beaten,
    /// How far from the carrier a passenger may board or land: 0 or 1.
    pub range: u32,
    /// The places where the carrier must be to load or unload.
    pub quays: When,
    /// Whether both are left with the lower share of their points. If not, landing takes them all.
    pub shares: bool,
    /// Who may land, unled, on ground that is not the faction's own, and the clause that says so.
    pub beachhead: Option<(When, RuleId)>,
    /// The most troops that a faction lands in one place in a turn, and the clause that says so.
    pub limit: Option<(u32, RuleId)>,
}

causes! {
    enum Why<'a> {
        NotACarrier { carrier: UnitId } = "{carrier} cannot take units aboard.",
        NoQuay { carrier: UnitId } = "{carrier} cannot load or unload where it is.",
        NotAPassenger { unit: UnitId } = "{unit} cannot be taken aboard.",
        TooFarToBoard { unit: UnitId, carrier: UnitId } = "{unit} is too far from {carrier} to board.",
        NoPoints { unit: UnitId, cost: Points } = "{unit} needs {cost} left to board.",
        NoRoomForGroup { leader: &'a Ref } = "There is no room for the whole group of {leader}.",
        Boards { unit: UnitId, carrier: UnitId } = "{unit} boards {carrier}.",
        NotAboard { unit: UnitId, carrier: UnitId } = "{unit} is not aboard {carrier}.",
        TooFarToLand { at: Place, carrier: UnitId } = "{at} is too far from {carrier}.",
        CannotBoard { unit: UnitId } = "{unit} cannot board",
        CannotLand { unit: UnitId, at: Place } = "{unit} cannot land at {at}",
        StaysAboard { unit: UnitId } = "{unit} stays aboard",
        AlreadyStorming { passenger: &'a Ref } = "{passenger} is already storming a shore.",
        UnexploredShore { passenger: &'a Ref } = "{passenger} will try an unexplored shore.",
        Lands { unit: UnitId, at: Place } = "{unit} lands at {at}.",
        PartLands { unit: UnitId, at: Place } = "{unit} lands at {at}. The rest stay aboard.",
        WillStorm { unit: UnitId, at: Place } = "{unit} will storm {at}.",



    }
}

impl Mechanic for Carriage {
    const KEY: &str = "carriage";
    const TITLE: &str = "Carrying troops";
    const RULEBOOK: &[(&str, &str)] = &[
        ("cost", "points to board: {}"),
        ("assault", "strength in an opposed landing: {}%"),
        ("range", "farthest from the carrier that a unit boards or lands: {}"),
        ("quays", "a carrier loads and unloads where {}"),
        ("shares", "both are left with the lower share of their movement"),
        ("beachhead", "a unit lands unled on foreign ground if {}"),
        ("beachhead-rule", "clause on that: {}"),
        ("limit", "troops that a faction lands in one place in a turn: {} at most"),
        ("limit-rule", "clause on the limit: {}"),
    ];
    const NEEDS: &[Need] = &[Need::Phase(Phase::Load), Need::Phase(Phase::Unload)];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(LOAD, Self::load), (UNLOAD, Self::unload)];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Assault, Self::storm), (Phase::Landing, Self::land)];
    const KEY_NEEDS: &[(&str, Need)] = &[
        ("", CARRIES),
        ("assault", Need::That(|rules| rules.settles_all(&[BattleKind::Assault]), RESOLVER)),
        ("beaten", Need::Key("assault")),
        ("beaten", Need::That(|rules| rules.leaves_beaten(&[BattleKind::Assault], &[Side::Defenders]), SURVIVORS)),
        ("limit-rule", Need::Key("limit")),
        ("beachhead-rule", Need::Key("beachhead")),
    ];
    const READS: &[&str] = &["troops.carries", "troops.weight"];
    const HOOKS: &[Hook<Self>] = hooks![Carrier, BattleRule, StartsBattles];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            landing_rule: params.rule("landing-rule"),
            carriers: params.who("carriers"),
            passengers: params.who("passengers"),
            cost: params.points("cost"),
            assault: params.maybe_number("assault", 0, 100),
            beaten: Beaten::read(params, false, Beaten::Retreat),
            range: params.maybe_number("range", 0, 1).unwrap_or(1),
            quays: params.when("quays"),
            shares: params.flag("shares"),
            beachhead: params.maybe_who("beachhead").map(|who| (who, params.rule("beachhead-rule"))),
            limit: params.maybe_number("limit", 1, 1_000_000).map(|limit| (limit, params.rule("limit-rule"))),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.features.started.extend(self.assault.map(|_| BattleKind::Assault));
    }

    fn reads_of(&self, rules: &Ruleset, key: &str, troop: TroopId) -> bool {
        may_include(rules, if key == "troops.weight" { &self.passengers } else { &self.carriers }, troop)
    }

    fn offer(&self, menu: &mut Menu<'_>, carrier: UnitId) {
        for Lift { kind, passenger, places } in self.lifts(menu.lens, carrier) {
            let passenger = menu.id(passenger);
            match kind {
                LiftKind::Load => menu.offer(LOAD.with("passenger", passenger)),
                _ => menu.try_at(places, |to| UNLOAD.with("passenger", passenger.clone()).with("to", to)),
            };
        }
    }
}

impl Carrier for Carriage {
    fn lifts(&self, lens: Lens<'_>, carrier: UnitId) -> Vec<Lift> {
        let (world, ship) = (lens.world(), lens.world().unit(carrier));
        let around = || lens.board().neighbours(ship.at).chain([ship.at]);
        let nearby = around().flat_map(|place| lens.standing(place)).filter(|(_, unit)| unit.faction == ship.faction);
        let able = world
            .by_id(nearby.map(|(id, _)| id))
            .into_iter()
            .filter(|unit| self.may_board(lens, carrier, *unit).is_ok());
        let mut lifts: Vec<_> = able.filter_map(|unit| Lift::to(LiftKind::Load, unit, [ship.at])).collect();
        for unit in world.by_id(world.cargo(carrier)) {
            let shores = around().filter_map(|at| Some((at, self.may_land(lens, carrier, unit, at).ok()?)));
            let (defended, clear): (Vec<_>, Vec<_>) = shores.partition(|(_, shore)| matches!(shore, Shore::Defended));
            for (kind, shores) in [(LiftKind::Unload, clear), (LiftKind::Assault, defended)] {
                lifts.extend(Lift::to(kind, unit, shores.into_iter().map(|(at, _)| at)));
            }
        }
        lifts
    }
}

/// What awaits a passenger ashore.
enum Shore {
    Clear(Destination),
    Defended,
}

/// Boarding.
impl Carriage {
    fn can_carry(&self, lens: Lens<'_>, carrier: UnitId) -> Result<(), Refusal> {
        if !Profile::of(lens.world(), carrier).is(&self.carriers) {
            return lens.refuse(Reason::NotACarrier, &self.rule, Why::NotACarrier { carrier });
        }
        Ok(())
    }

    fn is_in_range(&self, lens: Lens<'_>, carrier: UnitId, shore: Place) -> bool {
        let at = lens.world().unit(carrier).at;
        at == shore || self.range > 0 && lens.board().link(at, shore).is_some()
    }

    fn at_quay(&self, lens: Lens<'_>, carrier: UnitId) -> Result<(), Refusal> {
        if !self.quays.holds(&situation(lens, carrier, lens.world().unit(carrier).at)) {
            return lens.refuse(Reason::BadDestination, &self.rule, Why::NoQuay { carrier });
        }
        Ok(())
    }

    fn may_board(&self, lens: Lens<'_>, carrier: UnitId, unit: UnitId) -> Result<(), Refusal> {
        self.can_carry(lens, carrier)?;
        lens.ashore(unit)?;
        let (world, profile) = (lens.world(), Profile::of(lens.world(), unit));
        if unit == carrier || !profile.is(&self.passengers) || world.cargo(unit).next().is_some() {
            return lens.refuse(Reason::NotAPassenger, &self.rule, Why::NotAPassenger { unit });
        }
        if !self.is_in_range(lens, carrier, world.unit(unit).at) {
            return lens.refuse(Reason::NotAdjacent, &self.rule, Why::TooFarToBoard { unit, carrier });
        }
        self.at_quay(lens, carrier)?;
        // A wall takes all of a unit's points, and leaves it what needs none.
        if let Some((reason, rule)) = world.halt(unit).filter(|(reason, _)| *reason != Reason::Blockaded) {
            return Err(Obstacle { reason, rule }.explain(lens, Why::CannotBoard { unit }));
        }
        if profile.left < self.cost {
            return lens.refuse(Reason::OutOfPoints, &self.rule, Why::NoPoints { unit, cost: self.cost });
        }
        has_room(lens, carrier, unit, &self.rule)
    }

    fn load(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (carrier, leader, rule) = (stage.subject(command)?, command.order.reference("passenger"), &self.rule);
        let (known, world) = (stage.known(carrier), &stage.world);
        let unit = stage.at_rest(known.own_unit(leader)?)?;
        self.may_board(known, carrier, unit)?;
        let party = world.party(unit);
        if party.iter().map(|unit| weight(world, *unit)).fold(0, u64::saturating_add) > room(world, carrier) {
            return known.refuse(Reason::OverCapacity, rule, Why::NoRoomForGroup { leader });
        }
        for unit in party {
            if self.cost > Points::ZERO {
                stage.record(
                    Fact::Spent { unit, spent: stage.world.unit(unit).spent + self.cost },
                    rule,
                    Reason::Ordered,
                );
            }
            if self.shares {
                share_points(stage, [unit, carrier], rule);
            }
            stage.record(Fact::Boarded { unit, carrier }, rule, Reason::Ordered);
        }
        Ok(stage.done(Why::Boards { unit, carrier }))
    }
}

/// Landing.
impl Carriage {
    fn may_land(&self, lens: Lens<'_>, carrier: UnitId, unit: UnitId, at: Place) -> Result<Shore, Refusal> {
        self.can_carry(lens, carrier)?;
        let (world, faction) = (lens.world(), lens.world().unit(unit).faction);
        if world.unit(unit).carrier != Some(carrier) {
            return lens.refuse(Reason::NotAboard, &self.landing_rule, Why::NotAboard { unit, carrier });
        }
        if !self.is_in_range(lens, carrier, at) {
            return lens.refuse(Reason::NotAdjacent, &self.landing_rule, Why::TooFarToLand { at, carrier });
        }
        self.at_quay(lens, carrier)?;
        let (mover, owner) = (carried(world, Mover::new(world, unit, None)), lens.tenure(faction, at));
        let shore = if let Some((able, rule)) = &self.beachhead
            && owner != Relation::Own
            && !Profile::of(world, unit).by_type(world, unit, able).all(|able| able)
            && !world.rules().get::<Groups>().is_some_and(|groups| groups.leads_ashore(world, unit, at))
        {
            Err(Obstacle { reason: Reason::NoBeachhead, rule })
        } else if lens.sees_battle(at) {
            Err(BATTLEFIELD)
        } else if self.assault.is_some() && lens.sees_enemy(faction, at) {
            match world.attacked_by(unit) {
                Some(_) => Err(Obstacle { reason: Reason::AlreadyAttacked, rule: &self.landing_rule }),
                None => mover.over_ground(lens, Link::onto(at), owner).map(|_| Shore::Defended),
            }
        } else {
            mover.alight(lens, at).map(|step| Shore::Clear(step.into()))
        };
        shore.map_err(|obstacle| obstacle.explain(lens, Why::CannotLand { unit, at }))
    }

    /// The part of a passenger that may still land at a place this turn, split off if it is not the whole.
    fn within_limit(&self, stage: &mut Stage, unit: UnitId, at: Place) -> Result<UnitId, Refusal> {
        let (world, whole, Some((limit, rule))) = (&stage.world, stage.world.unit(unit), &self.limit) else {
            return Ok(unit);
        };
        if world.relation(whole.faction, world.owner(at)).is_friendly() {
            return Ok(unit);
        }
        let room = limit.saturating_sub(world.landed_at(whole.faction, at));
        if whole.troops.size() <= room.into() {
            return Ok(unit);
        }
        let troops = Some(whole.troops.first(room.into())).filter(|troops| !troops.is_empty());
        let part = troops.and_then(|troops| stage.detach(unit, troops, "landed", rule, Reason::LandingLimit));
        part.ok_or_else(|| {
            Obstacle { reason: Reason::LandingLimit, rule }.explain(stage.lens(), Why::StaysAboard { unit })
        })
    }

    /// Lands a passenger, or begins its assault, in which case the `landing` phase gives the verdict.
    fn unload(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (passenger, rule, world) = (command.order.reference("passenger"), &self.landing_rule, &stage.world);
        if let Some(ruling) =
            world.rules().get::<Pitched>().and_then(|at_sea| at_sea.thwarted_landing(world, command, passenger))
        {
            return Ok(ruling);
        }
        let carrier = stage.subject(command)?;
        let known = stage.known(carrier);
        self.can_carry(known, carrier)?;
        let whole = known.own_unit(passenger)?;
        let at = command.order.maybe_reference("to").map_or(Ok(world.unit(carrier).at), |to| known.find_place(to))?;
        if world.this_turn.assaults.contains_key(&whole) {
            return known.refuse(Reason::NotAboard, rule, Why::AlreadyStorming { passenger });
        }
        if let Some(refusal) =
            self.may_land(known, carrier, whole, at).err().filter(|why| why.reason != Reason::Unexplored)
        {
            return Err(refusal);
        }
        let landing = self.may_land(stage.lens(), carrier, whole, at);
        let (shore, unit) = match landing.and_then(|shore| Ok((shore, self.within_limit(stage, whole, at)?))) {
            Ok(landing) => landing,
            Err(why) if why.reason == Reason::Unexplored => {
                return Ok(stage.lens().accepted(Why::UnexploredShore { passenger }));
            }
            Err(surprise) => return Ok(Ruling::partial(surprise)),
        };
        let party = stage.world.party(unit);
        for &unit in &party {
            if self.shares { share_points(stage, [unit, carrier], rule) } else { stage.exhaust(unit, rule) }
        }
        let Shore::Clear(destination) = shore else {
            if stage.dice().is_some() {
                stage.record(Fact::AssaultBegan { unit, at, order: command.origin.ordinal }, rule, Reason::Ordered);
                stage.then = Some(Phase::Assault);
            }
            return Ok(stage.lens().accepted(Why::WillStorm { unit, at }));
        };
        party.into_iter().for_each(|unit| destination.set_down(stage, unit, Means::Landing, rule, Reason::Ordered));
        let mut ruling = stage.done(Why::Lands { unit, at });
        stage.tally(unit, Tally::Landed, stage.world.unit(unit).troops.size().try_into().unwrap_or(u32::MAX), rule);
        if let Some((_, rule)) = self.limit.as_ref().filter(|_| unit != whole) {
            ruling = Ruling::partial(stage.lens().refusal(Reason::LandingLimit, rule, Why::PartLands { unit, at }));
        }
        Ok(ruling.ending_at(stage.world.board().name(at)))
    }
}

/// Leaves both with the lower of their shares of their points.
fn share_points(stage: &mut Stage, units: [UnitId; 2], rule: &RuleId) {
    let [a, b] = units.map(|unit| Profile::of(&stage.world, unit).share());
    units.into_iter().for_each(|unit| stage.leave_share(unit, a.least(b), rule));
}
