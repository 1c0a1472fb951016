//! Giving money, units and land to another faction, which every game allows.

use super::building::Building;
use super::defeat::is_out;
use super::occupancy::Occupancy;
use super::prelude::*;

const TO: (&str, Slot) = ("to", Slot::Id("the id of the faction that gets the gift"));

pub const GIVE: &Verb = &Verb::new("give", Phase::Gifts)
    .takes(&[
        TO,
        ("value", Slot::Word("what is given: `treasury=5`, `unit 12` or `place 3,4`")),
        ("amount", Slot::Amount),
    ])
    .for_faction()
    .usage("give FACTION treasury=AMOUNT", "pay another faction");
pub const GIVE_UNIT: &Verb = &Verb::new("give unit", Phase::Gifts)
    .takes(&[TO, ("unit", Slot::Absorbed("the unit that is given"))])
    .for_faction()
    .usage("give FACTION unit UNIT", "hand a unit over, with its cargo");
pub const GIVE_PLACE: &Verb = &Verb::new("give place", Phase::Gifts)
    .takes(&[TO, ("place", Slot::Destination)])
    .for_faction()
    .usage("give FACTION place PLACE", "cede one of your places");

const RULE: &RuleId = &RuleId::GIFTS;

pub struct Giving;

causes! {
    enum Why<'a> {
        ToItself = "A gift is for another faction.",
        Out { to: FactionId } = "{to} is out of the game, so nothing is given.",
        Protected { newcomer: FactionId } = "{newcomer} is under protection, and so neither makes gifts nor gets any.",
        NoMoney = "This game has no money to give.",
        NotMoney { word: &'a str, money: &'a str } = "`{word}` cannot be given. The money of this game is `{money}`.",
        NoAmount = "Give an amount from 1 up.",
        TooMuch { amount: i64, saved: i32 } = "That is {amount}, and the faction has {saved}.",
        Crowded { unit: UnitId, other: UnitId } = "{unit} could not stay in one place with {other}. Move one of them first.",
        NotOwned { place: Place } = "{place} is not the faction's own.",
        Invaded { place: Place } = "{place} has enemies in it, and can be ceded only to them.",
        Disputed { place: Place } = "A battle waits at {place}, which cannot change hands meanwhile.",
        Paid { to: FactionId, amount: i32, left: i32 } = "{to} gets {amount}, leaving {left}.",
        Handed { unit: UnitId, to: FactionId } = "{unit} passes to {to}.",
        Ceded { place: Place, to: FactionId } = "{place} passes to {to}.",
    }
}

impl Mechanic for Giving {
    const KEY: &str = "giving";
    const PRESENCE: Presence = Presence::Implied;
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(GIVE, Self::pay), (GIVE_UNIT, Self::hand), (GIVE_PLACE, Self::cede)];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Gifts, Self::look_around)];

    fn read(_: &Params<'_>) -> Self {
        Self
    }

    fn advertises(&self, rules: &Ruleset, verb: &Verb) -> bool {
        verb != GIVE || rules.get::<Building>().is_some()
    }
}

impl Giving {
    fn pay(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let ((faction, to), lens) = (parties(stage, command)?, stage.lens());
        let Some(value) = lens.rules().get::<Building>().map(|building| building.treasury) else {
            return lens.refuse(Reason::NotInRuleset, RULE, Why::NoMoney);
        };
        let (word, money) = (command.order.word("value"), &lens.rules().vocabulary.faction_values[value.index()].word);
        if !word.eq_ignore_ascii_case(money) {
            return lens.refuse(Reason::UnknownWord, RULE, Why::NotMoney { word, money });
        }
        let (wanted, saved) = (command.order.number("amount"), stage.world.faction(faction).values[value.index()]);
        let amount = match i32::try_from(wanted) {
            Ok(..=0) => return lens.refuse(Reason::Unreadable, RULE, Why::NoAmount),
            Ok(amount) if amount <= saved => amount,
            _ => return lens.refuse(Reason::CannotAfford, RULE, Why::TooMuch { amount: wanted, saved }),
        };
        let done = stage.done(Why::Paid { to, amount, left: saved - amount });
        Ok(deliver(stage, to, done, |stage| {
            stage.record(Fact::Paid { faction, to, value, amount }, RULE, Reason::Given)
        }))
    }

    fn hand(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (faction, to) = parties(stage, command)?;
        let known = Lens::of(&stage.world, faction);
        let unit = stage.at_rest(known.own_unit(command.order.reference("unit"))?)?;
        known.ashore(unit)?;
        if let Some(other) = in_the_way(known, unit, to) {
            return known.refuse(Reason::Occupied, RULE, Why::Crowded { unit, other });
        }
        let done = known.done(Why::Handed { unit, to });
        Ok(deliver(stage, to, done, |stage| {
            let followers = stage.world.sparse().leaders.iter().filter(|(_, leader)| **leader == unit);
            for member in stage.world.by_id(followers.map(|(follower, _)| *follower).chain([unit])) {
                stage.leave_group(member, RULE, Reason::Given);
            }
            stage.hand_over(unit, to, RULE, Reason::Given);
        }))
    }

    fn cede(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (faction, to) = parties(stage, command)?;
        let known = Lens::of(&stage.world, faction);
        let place = known.find_place(command.order.reference("place"))?;
        if known.owner(place) != Some(faction) {
            return known.refuse(Reason::NotOwned, RULE, Why::NotOwned { place });
        }
        if known.sees_battle(place) {
            return known.refuse(Reason::Battlefield, &RuleId::WAITING, Why::Disputed { place });
        }
        // Or a place about to fall could be saved by lending it to a neutral.
        if known.sees_enemy(faction, place) && !known.sees_any(place, |other| other == to) {
            return known.refuse(Reason::Occupied, RULE, Why::Invaded { place });
        }
        let done = known.done(Why::Ceded { place, to });
        Ok(deliver(stage, to, done, |stage| stage.record(Fact::Captured { place, faction: to }, RULE, Reason::Given)))
    }

    /// A sealed turn has had its scouting by now, so the new owners must look around by themselves.
    fn look_around(&self, stage: &mut Stage, _: &[Command]) {
        let (rules, is_paid) = (stage.world.shared_rules(), |event: &Event| matches!(event.fact, Fact::Paid { .. }));
        if rules.turn.mode.is_live() || stage.dice().is_none() || stage.events.iter().all(is_paid) {
            return;
        }
        let handed = stage.events.iter().filter(|event| matches!(event.fact, Fact::Reassigned { .. }));
        let handed = handed.filter_map(|event| event.fact.subject()).collect();
        look_everywhere(stage);
        rules.mechanics().for_each(|mechanic| mechanic.follow_edits(stage, &handed));
    }
}

/// Who gives, and to whom.
fn parties(stage: &Stage, command: &Command) -> Result<(FactionId, FactionId), Refusal> {
    let (faction, to) = (stage.commander(command)?, stage.lens().find_party(&Id::new(command.order.word("to")))?);
    // Or joining again and again would feed one faction, and a newcomer could shelter another's land.
    if let Some(newcomer) = [faction, to].into_iter().find(|party| stage.world.is_protected(*party)) {
        return stage.lens().refuse(Reason::Protected, RULE, Why::Protected { newcomer });
    }
    if faction == to { stage.lens().refuse(Reason::UnknownFaction, RULE, Why::ToItself) } else { Ok((faction, to)) }
}

/// Makes the gift, unless there is nobody left to take it. A preview does not ask: after the orders before it, that
/// could be a secret.
fn deliver(stage: &mut Stage, to: FactionId, done: Ruling, give: impl FnOnce(&mut Stage)) -> Ruling {
    if stage.dice().is_some() && is_out(&stage.world, to) {
        return Ruling::partial(stage.lens().refusal(Reason::UnknownFaction, RULE, Why::Out { to }));
    }
    give(stage);
    done
}

/// A unit that would close its place to the one that is given. What a third faction is to the new owner is not the
/// giver's to know, so any of its units counts.
fn in_the_way(known: Lens<'_>, unit: UnitId, to: FactionId) -> Option<UnitId> {
    let (world, closed_by) = (known.world(), &known.rules().get::<Occupancy>()?.closed_by);
    let (giver, at) = (world.unit(unit).faction, world.unit(unit).at);
    let closes = |faction| ![giver, to].contains(&faction) || closed_by.contains(&world.relation(to, Some(faction)));
    let others = known.standing(at).filter(|(id, other)| *id != unit && closes(other.faction));
    known.by_id(others.map(|(id, _)| id)).first().copied()
}
