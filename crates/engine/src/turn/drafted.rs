//! The orders that could be added to a draft. In a sealed turn each is judged in the world that its phase will find.

use super::check::{expect, rehearse};
use super::choices::{choices, payer};
use super::job::{Job, Resolution};
use crate::model::{Command, FactionId, Id, Order, Origin, Outcome, Phase, Ref, Ruling, Slot, UnitId, Verb, Verdict};
use crate::play::{Choice, Menu, PlayMode, Price, standing};
use crate::state::{Lens, World};

/// The phases in which a carrier takes up a passenger, or sets one down.
const LIFTING: [Phase; 3] = [Phase::Load, Phase::Unload, Phase::Airlift];

/// A faction's orders so far.
pub struct Drafted<'w> {
    world: &'w World,
    faction: FactionId,
    /// Their ordinals count from 0.
    commands: Vec<Command>,
    after: World,
}

impl<'w> Drafted<'w> {
    /// The orders of other factions are passed over.
    pub fn new(world: &'w World, faction: FactionId, mut commands: Vec<Command>) -> Self {
        commands.retain(|command| command.faction.as_ref() == Some(&world.faction(faction).id));
        (0..).zip(&mut commands).for_each(|(ordinal, command)| command.origin.ordinal = ordinal);
        let after = rehearse(world.clone(), faction, commands.clone()).world;
        Self { world, faction, commands, after }
    }

    /// The world that the faction expects after them all.
    pub fn after(&self) -> Lens<'_> {
        Lens::of(&self.after, self.faction)
    }

    /// Whether the turn's income has come by then, as it does for the builds of a sealed turn.
    pub fn has_income(&self) -> bool {
        !self.is_live() && self.commands.iter().any(|command| command.order.verb.phase == Phase::Build)
    }

    /// Those of a unit, or with none those of the faction.
    pub fn choices(&self, unit: Option<&Id>) -> Vec<Choice> {
        self.in_phases(unit, |_| true, &|_| true)
    }

    /// The orders by which carriers could load, land or fly a unit.
    pub fn lifts(&self, passenger: &Id) -> Vec<Choice> {
        let mut carriers: Vec<_> = [self.world, &self.after].into_iter().flat_map(|one| near(one, passenger)).collect();
        carriers.sort();
        carriers.dedup();
        let named = Ref::Id(passenger.clone());
        let names_it = |order: &Order| {
            let has_passenger = order.verb.slots.iter().any(|(slot, _)| *slot == "passenger");
            has_passenger && LIFTING.contains(&order.verb.phase) && order.maybe_reference("passenger") == Some(&named)
        };
        let of_carrier = |carrier| self.in_phases(Some(carrier), |phase| LIFTING.contains(&phase), &names_it);
        carriers.into_iter().flat_map(of_carrier).collect()
    }

    fn is_live(&self) -> bool {
        self.world.rules().turn.mode.is_live()
    }

    fn in_phases(
        &self,
        unit: Option<&Id>,
        is_asked: impl Fn(Phase) -> bool,
        wanted: &dyn Fn(&Order) -> bool,
    ) -> Vec<Choice> {
        let now = find(&self.after, unit);
        let stays_put = || now.flatten().is_none_or(|unit| !self.world.sparse().standing.contains_key(&unit));
        if self.is_live() || self.commands.is_empty() && stays_put() {
            return now.map(|unit| choices(&self.after, self.faction, unit, wanted)).unwrap_or_default();
        }
        let verbs = self.world.rules().verbs();
        let mut firsts: Vec<&'static Verb> = Vec::new();
        for verb in verbs.iter().copied().filter(|verb| is_asked(verb.phase)) {
            if firsts.iter().all(|first| first.phase != verb.phase) {
                firsts.push(verb);
            }
        }
        firsts.into_iter().flat_map(|verb| self.in_phase(unit, verb, wanted)).collect()
    }

    /// The choices of the phase that a verb belongs to.
    ///
    /// The draft is played once, up to that phase and into it. Only a choice's *rivals* are played again with each check:
    /// the unit's own orders in the phase, and the builds, which must come with the income that they share.
    fn in_phase(&self, unit: Option<&Id>, verb: &'static Verb, wanted: &dyn Fn(&Order) -> bool) -> Vec<Choice> {
        let (rules, phase, named) = (&self.world.rules().turn, verb.phase, unit.cloned().map(Ref::Id));
        let marker = self.next(Order { unit: named, ..verb.order() });
        let (place, is_march) = (marker.origin.ordinal, phase == Phase::March);
        let is_rival = |one: &Command| match &one.order.unit {
            _ if one.origin.ordinal == place || is_march || phase == Phase::Build => true,
            Some(by) => self.id_of(by).is_some_and(|by| Some(by) == unit),
            None => unit.is_none(),
        };
        let mut job = Job::turn_end(rules, self.commands.iter().cloned().chain([marker]).collect());
        let mut rivals = job.cut_at(place, is_rival);
        // All units march at once, and a new march replaces the unit's own.
        rivals.retain(|rival| rival.origin.ordinal != place && !is_march);
        if !is_march {
            job = job.with_standing(rules, &standing::commands(self.world, self.world.units_of(self.faction)));
        }
        let before = job.orders_only().run(self.world.clone(), PlayMode::Preview(self.faction)).world;

        let without = expect(&before, self.faction, &rivals, &[]);
        let Some(unit) = find(&without.world, unit) else { return Vec::new() };
        let check = |order: Order| {
            let payer = payer(unit, &order);
            let (ruling, world) = self.added(&before, &rivals, &without, order)?;
            Some((ruling, Price::between(&without.world, &world, self.faction, payer)))
        };
        let check = |order: Order| (order.verb.phase == phase && wanted(&order)).then(|| check(order)).flatten();
        let (lens, has_income) = (Lens::of(&without.world, self.faction), phase == Phase::Build && !rivals.is_empty());
        let mut choices =
            Menu { lens, faction: self.faction, unit, has_income, check: &check, choices: Vec::new() }.filled();
        choices.retain(|choice| is_march || !self.is_spoilt_by(&choice.example));
        choices
    }

    /// Whether an order would undo one that comes in a later phase, and is about any of the same units.
    fn is_spoilt_by(&self, order: &Order) -> bool {
        let units = |order: &Order| {
            let named = order.unit.iter().chain(order.references(Slot::is_unit));
            Vec::from_iter(named.filter_map(|unit| self.id_of(unit)))
        };
        let own = units(order);
        let is_related = |one: &&Command| units(&one.order).iter().any(|unit| own.contains(unit));
        let related = Vec::from_iter(self.commands.iter().filter(is_related).cloned());
        !related.is_empty()
            && self
                .added(self.world, &related, &expect(self.world, self.faction, &related, &[]), order.clone())
                .is_none()
    }

    /// What comes of an order after some others, unless more of those are refused than `without` it.
    fn added(&self, world: &World, others: &[Command], without: &Resolution, order: Order) -> Option<(Ruling, World)> {
        let refusals =
            |verdicts: &[Verdict]| verdicts.iter().filter(|one| one.ruling.outcome == Outcome::Refused).count();
        let mut with = expect(world, self.faction, &[others, &[self.next(order)]].concat(), &[]);
        let ruling = with.verdicts.pop()?.ruling;
        (refusals(&with.verdicts) <= refusals(&without.verdicts)).then_some((ruling, with.world))
    }

    /// An order as the draft's next.
    fn next(&self, order: Order) -> Command {
        let origin = Origin { ordinal: self.commands.len() as u32, ..Origin::default() };
        Command { faction: Some(self.world.faction(self.faction).id.clone()), order, origin }
    }

    fn id_of(&self, unit: &Ref) -> Option<&Id> {
        self.after().ever_unit(unit).map(|unit| &self.after.unit(unit).id)
    }
}

/// The unit if one is named, or nothing at all if it is not in this world.
fn find(world: &World, unit: Option<&Id>) -> Option<Option<UnitId>> {
    let Some(id) = unit else { return Some(None) };
    world.find_unit(id).filter(|unit| !world.unit(*unit).is_gone()).map(Some)
}

/// The faction's other units in a unit's place, and beside it.
fn near<'w>(world: &'w World, id: &Id) -> Vec<&'w Id> {
    let Some(unit) = find(world, Some(id)).flatten().map(|unit| world.unit(unit)) else { return Vec::new() };
    let others = world.board().neighbours(unit.at).chain([unit.at]).flat_map(|place| world.standing(place));
    let can_carry = |troop| world.rules().vocabulary.troop(troop).carries > 0;
    let others = others.map(|other| world.unit(other)).filter(|other| other.faction == unit.faction && other.id != *id);
    others.filter(|other| other.troops.iter().any(|(troop, _)| can_carry(troop))).map(|other| &other.id).collect()
}
