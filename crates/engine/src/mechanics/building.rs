//! A faction's places pay into its treasury each turn, and it buys troops at their price, and pays to keep them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::aircraft::Aircraft;
use super::prelude::*;
use super::siege::Siege;

pub const BUILD: &Verb = &Verb::new("build", Phase::Build)
    .takes(&[("at", Slot::Place), ("troops", Slot::Troops)])
    .for_faction()
    .usage("build PLACE TROOP=COUNT...", "buy a new unit");

pub struct Building {
    pub rule: RuleId,
    pub treasury: ValueId,
    /// What a place pays for each of these words that it has. A territory pays its value as well.
    pub income: Vec<(Words, u32)>,
    /// Which of its own places a faction can build in.
    pub sites: When,
    /// The most troops in a new unit.
    pub most: u32,
    /// Whether a new unit has no points until the next turn.
    pub waits: bool,
    /// What troops cost each turn, in percent of their price.
    pub upkeep: u32,
}

/// Waters of this many places count as equally large.
const OPEN_WATER: usize = 200;

causes! {
    enum Why<'a> {
        NotOwned { site: Place } = "{site} is not the faction's own.",
        NotASite { site: Place } = "{site} is no place where units can be built.",
        Occupied { site: Place } = "{site} has enemies in it.",
        NoPrice { word: &'a str } = "`{word}` has no price, and cannot be built.",
        NoTroops = "A new unit needs one troop at least.",
        MixedElements = "Those troops move in ways that cannot be mixed in one unit.",
        TooLarge { size: u64, most: u32 } = "That is {size} troops, and a new unit has {most} at most.",
        TooDear { price: u64, treasury: i32 } = "That costs {price}, and the faction has {treasury}.",
        Unsuited { site: Place } = "Such a unit cannot be built at {site}",
        NoGround { site: Place } = "Such a unit could stay neither at {site} nor beside it.",
        NoRoomBeside { site: Place } = "Such a unit cannot be put beside {site}",
        NothingBuilt { at: Place } = "Nothing is built at {at}",
        Built { id: &'a str, at: Place, troops: &'a Troops, price: u64, left: i32 } =
            "{id} is built at {at}, with {troops}. That costs {price}, leaving {left}.",
    }
}

impl Mechanic for Building {
    const KEY: &str = "building";
    const RULEBOOK: &[(&str, &str)] = &[
        ("treasury", "income goes to the value `{}`"),
        ("income", "a place pays each turn, for each of these words that it has: {}"),
        ("sites", "units are built where {}"),
        ("most", "the most troops in a new unit: {}"),
        ("waits", "a new unit has no points until the next turn"),
        ("upkeep", "troops cost {}% of their price each turn, out of that turn's income"),
    ];
    const NEEDS: &[Need] = &[Need::Phase(Phase::Income), Need::Phase(Phase::Build)];
    const KEY_NEEDS: &[(&str, Need)] = &[
        (
            "sites",
            Need::That(
                |rules| rules.get::<Self>().is_some_and(|own| !own.sites.asks_of(rules.vocabulary.unit_tags())),
                NO_UNIT,
            ),
        ),
        ("sites", PRICES),
        ("most", PRICES),
        ("waits", PRICES),
        ("upkeep", PRICES),
    ];
    const READS: &[&str] = &["troops.price"];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(BUILD, Self::build)];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Income, Self::collect)];

    fn read(params: &Params<'_>) -> Self {
        let pays = |table: &dyn Field| table.figures(|entry, word| entry.terrain(word), 0, 1_000_000);
        Self {
            rule: params.rule("rule"),
            treasury: params.faction_value("treasury"),
            income: params.get("income").map(pays).unwrap_or_default(),
            sites: params.when("sites"),
            most: params.maybe_number("most", 1, Troops::MAX).unwrap_or(Troops::MAX),
            waits: params.flag("waits"),
            upkeep: params.maybe_number("upkeep", 1, 100).unwrap_or(0),
        }
    }

    /// One choice for each kind of troop that can be afforded, since those of a kind can stand in the same places.
    fn offer_faction(&self, menu: &mut Menu<'_>) {
        let (lens, faction) = (menu.lens, menu.faction);
        let funds = if menu.has_income { self.saved(lens, faction) } else { self.funds(lens, faction) };
        let sites = self.sites(lens, faction);
        let Some(&first) = sites.first() else { return };
        let mut kinds = BTreeMap::<_, Vec<(TroopId, &Troop)>>::new();
        for (id, troop) in (0..).map(TroopId).zip(&lens.rules().vocabulary.troops) {
            if (1..=funds).contains(&troop.price.into()) {
                kinds.entry((troop.element, troop.class)).or_default().push((id, troop));
            }
        }
        for troops in kinds.into_values() {
            let (id, troop) = troops[0];
            let (world, mover) = recruit(lens.world(), faction, first, Troops::from_iter([(id, 1)]));
            let has_room = |site: &Place| {
                let mut places = [*site].into_iter().chain(lens.board().neighbours(*site));
                places.any(|place| self.place_for(&world, &mover, *site, Some(place)).is_ok())
            };
            let places = sites.iter().copied().filter(has_room).collect();
            let limits = troops.iter().map(|(_, troop)| Limit {
                word: troop.word.clone(),
                least: 0,
                most: (funds / u64::from(troop.price)).min(self.most.into()) as i32,
            });
            if let Some(choice) =
                menu.offer_at(places, |at| BUILD.with("at", at).with("troops", vec![(troop.word.clone(), 1)]))
            {
                choice.limits = limits.collect();
            }
        }
    }
}

/// Income.
impl Building {
    /// What a place pays its owner each turn.
    pub fn revenue(&self, board: &Board, place: Place) -> u64 {
        let paying = self.income.iter().filter(|(word, _)| board.terrain(place).meets(*word));
        let value = board.territory(place).map(|territory| territory.value);
        paying.map(|(_, pays)| *pays).chain(value).map(u64::from).sum()
    }

    /// What a faction's places pay in all.
    pub fn income(&self, lens: Lens<'_>, faction: FactionId) -> u64 {
        let places = if lens.faction() == Some(faction) { lens.explored_places() } else { lens.known_places() };
        let own = places.filter(|place| lens.owner(*place) == Some(faction));
        own.map(|place| self.revenue(lens.board(), place)).sum()
    }

    /// The price of all a faction's troops.
    pub fn worth(&self, world: &World, faction: FactionId) -> u64 {
        let price = |unit| world.unit(unit).troops.total(&world.rules().vocabulary, |troop| troop.price);
        world.units_of(faction).map(price).fold(0, u64::saturating_add)
    }

    /// What a faction's troops cost each turn, rounding down. What its income cannot meet is not owed.
    pub fn upkeep(&self, world: &World, faction: FactionId) -> u64 {
        if self.upkeep == 0 { 0 } else { self.worth(world, faction).saturating_mul(self.upkeep.into()) / 100 }
    }

    /// What a faction can spend on building this turn: in a sealed game, that may include the turn's income.
    pub fn funds(&self, lens: Lens<'_>, faction: FactionId) -> u64 {
        let (turn, figure) = (&lens.rules().turn, |value: i32| u64::from(value.max(0).cast_unsigned()));
        let before_building = turn.phases.iter().take_while(|phase| **phase != Phase::Build && !turn.mode.is_live());
        let incomes = before_building.filter(|phase| **phase == Phase::Income).count() as u64;
        let most = figure(lens.rules().vocabulary.faction_values[self.treasury.index()].max);
        let net = || self.income(lens, faction).saturating_sub(self.upkeep(lens.world(), faction));
        (self.saved(lens, faction) + if incomes > 0 { incomes * net() } else { 0 }).min(most)
    }

    /// What is in its treasury.
    pub fn saved(&self, lens: Lens<'_>, faction: FactionId) -> u64 {
        lens.world().faction(faction).values[self.treasury.index()].max(0).cast_unsigned().into()
    }

    fn collect(&self, stage: &mut Stage, _: &[Command]) {
        let world = stage.world.clone();
        let lens = stage.mode.on(&world);
        let mut incomes: Vec<_> = world.factions().map(|_| 0u64).collect();
        for place in lens.known_places() {
            // A preview is of one faction's orders, so nobody else is paid.
            if let Some(owner) = lens.owner(place).filter(|owner| lens.faction().is_none_or(|own| own == *owner)) {
                incomes[owner.index()] += self.revenue(world.board(), place);
            }
        }
        let most = world.rules().vocabulary.faction_values[self.treasury.index()].max;
        for (faction, income) in world.factions().zip(incomes) {
            let before = world.faction(faction).values[self.treasury.index()];
            let upkeep = if income > 0 { self.upkeep(&world, faction) } else { 0 };
            let cause = if upkeep > 0 { Reason::Upkeep } else { Reason::Income };
            let to =
                before.saturating_add_unsigned(income.saturating_sub(upkeep).try_into().unwrap_or(u32::MAX)).min(most);
            if to > before {
                stage.record(Fact::FactionValueSet { faction, value: self.treasury, to }, &self.rule, cause);
            }
        }
    }
}

/// New units.
impl Building {
    /// The places where a faction can build now.
    pub fn sites(&self, lens: Lens<'_>, faction: FactionId) -> Vec<Place> {
        let own = lens.known_places().filter(|place| lens.owner(*place) == Some(faction));
        own.filter(|place| self.may_build_at(lens, faction, *place).is_ok()).collect()
    }

    fn may_build_at(&self, lens: Lens<'_>, faction: FactionId, site: Place) -> Result<(), Refusal> {
        if lens.owner(site) != Some(faction) {
            return lens.refuse(Reason::NotOwned, &self.rule, Why::NotOwned { site });
        }
        let (terrain, owner) = (lens.board().terrain(site), Relation::Own);
        if !self.sites.holds(&Situation { terrain, owner, ..Situation::of(lens.world().circumstances(faction)) }) {
            return lens.refuse(Reason::NotASite, &self.rule, Why::NotASite { site });
        }
        // A game of sieges lets a garrison recruit with the enemy at its gates.
        if lens.sees_enemy(faction, site) && lens.rules().get::<Siege>().is_none() {
            return lens.refuse(Reason::Occupied, &self.rule, Why::Occupied { site });
        }
        Ok(())
    }

    /// What would be left in the treasury after paying for one new unit.
    fn pay(&self, lens: Lens<'_>, faction: FactionId, troops: &Troops) -> Result<i32, Refusal> {
        let (vocabulary, unfit) = (&lens.rules().vocabulary, |why| lens.refuse(Reason::Unfit, &self.rule, why));
        let types = || troops.iter().map(|(troop, _)| vocabulary.troop(troop));
        if let Some(priceless) = types().find(|troop| troop.price == 0) {
            return unfit(Why::NoPrice { word: &priceless.word });
        }
        if troops.is_empty() {
            return unfit(Why::NoTroops);
        }
        if !troops.go_together(vocabulary) {
            return unfit(Why::MixedElements);
        }
        if troops.size() > self.most.into() {
            return unfit(Why::TooLarge { size: troops.size(), most: self.most });
        }
        let price = troops.total(vocabulary, |troop| troop.price);
        let treasury = lens.world().faction(faction).values[self.treasury.index()];
        match i32::try_from(price) {
            Ok(price) if price <= treasury => Ok(treasury - price),
            _ => lens.refuse(Reason::CannotAfford, &self.rule, Why::TooDear { price, treasury }),
        }
    }

    /// Where a [recruit] would stand: at the site itself, or for troops that cannot be on its ground, such as ships, in
    /// the place beside it that is `wanted`, or else on the largest water that is known to have room.
    fn place_for(&self, world: &World, mover: &Mover, site: Place, wanted: Option<Place>) -> Result<Place, Refusal> {
        let lens = Lens::of(world, mover.faction);
        let suits = |place: &Place| {
            let ground = mover.over_ground(lens, Link::onto(*place), lens.tenure(mover.faction, *place));
            let has_room = |aircraft: &Aircraft| aircraft.stranded(lens, mover.unit, *place).is_empty();
            ground.is_ok_and(|step| step.no_stop.is_none() && !step.strands())
                && world.rules().get().is_none_or(has_room)
        };
        let at_site = suits(&site);
        let mut places: Vec<_> =
            if at_site { vec![site] } else { lens.board().neighbours(site).filter(suits).collect() };
        places.retain(|place| wanted.is_none_or(|wanted| wanted == *place));
        // The unexplored may be water too.
        if places.len() > 1 {
            places.sort_by_cached_key(|place| Reverse(extent(lens, *place, |next| !lens.knows(*next) || suits(next))));
        }
        let found = places.into_iter().map(|place| mover.alight(lens, place).map(|_| place)).reduce(Result::or);
        let found = found.ok_or_else(|| lens.refusal(Reason::BadDestination, &self.rule, Why::NoGround { site }))?;
        found
            .map_err(|why| why.explain(lens, if at_site { Why::Unsuited { site } } else { Why::NoRoomBeside { site } }))
    }

    /// A site that can launch some troops into a place beside it.
    fn shipyard(&self, world: &World, faction: FactionId, water: Place, troops: &Troops) -> Option<Place> {
        let (known, troops) = (Lens::of(world, faction), Some(troops).filter(|troops| !troops.is_empty())?);
        let (world, mover) = recruit(world, faction, water, troops.clone());
        let mut sites = known.board().neighbours(water).filter(|site| self.may_build_at(known, faction, *site).is_ok());
        sites.find(|site| self.place_for(&world, &mover, *site, Some(water)).is_ok())
    }

    fn build(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (faction, order, rule) = (stage.commander(command)?, &command.order, &self.rule);
        let known = Lens::of(&stage.world, faction);
        let (named, troops) = (known.find_place(order.reference("at"))?, known.find_troops(order.troops("troops"))?);
        let site = match self.may_build_at(known, faction, named) {
            Ok(()) => named,
            Err(refusal) => self.shipyard(&stage.world, faction, named, &troops).ok_or(refusal)?,
        };
        let left = self.pay(known, faction, &troops)?;
        // What is refused is judged on the faction's own map; what happens, on the true one.
        let (world, mover) = recruit(&stage.world, faction, site, troops.clone());
        let (unit, at) =
            (mover.unit, self.place_for(&world, &mover, site, Some(named).filter(|named| *named != site))?);
        if let Err(obstacle) = mover.alight(stage.mode.on(&world), at) {
            return Ok(Ruling::partial(obstacle.explain(known, Why::NothingBuilt { at })));
        }
        let id = world.unit(unit).id.clone();
        stage.record(Fact::FactionValueSet { faction, value: self.treasury, to: left }, rule, Reason::Ordered);
        stage.record(Fact::Raised { id, faction, at, troops: troops.clone() }, rule, Reason::Ordered);
        if self.waits {
            stage.exhaust(unit, rule);
        }
        let price = troops.total(&world.rules().vocabulary, |troop| troop.price);
        // The verdict begins with the bare id, by which the orders on file follow a build that is renumbered.
        let id = world.unit(unit).id.as_str();
        Ok(stage.done(Why::Built { id, at, troops: &troops, price, left }).ending_at(world.board().name(at)))
    }
}

/// A unit that is not built yet, in a world of its own, so that the step function can say where it may stand.
fn recruit(world: &World, faction: FactionId, at: Place, troops: Troops) -> (World, Mover) {
    let id = world.next_id(faction, |id| world.is_taken(faction, id));
    let (unit, mut world) = (world.next_slot(), world.clone());
    world.apply(&Fact::Raised { id, faction, at, troops });
    let mover = Mover::new(&world, unit, None);
    (world, mover)
}

/// How many places that pass a test are joined to one, up to [`OPEN_WATER`]. The unexplored leads nowhere further.
fn extent(lens: Lens<'_>, start: Place, passes: impl Fn(&Place) -> bool) -> usize {
    let (mut seen, mut open) = (BTreeSet::from([start]), vec![start]);
    while let Some(place) = open.pop().filter(|_| seen.len() < OPEN_WATER) {
        let next = lens.board().neighbours(place).filter(|next| passes(next) && seen.insert(*next));
        open.extend(next.filter(|next| lens.knows(*next)));
    }
    seen.len().min(OPEN_WATER)
}
