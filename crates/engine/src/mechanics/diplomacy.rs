//! Stances toward other factions, and sharing sight with allies, which every game has.

use super::prelude::*;

const FACTION: Slot = Slot::Id("a faction's id");

pub const STANCE: &Verb = &Verb::new("stance", Phase::Muster)
    .takes(&[("toward", FACTION), ("stance", Slot::Stance)])
    .for_faction()
    .in_sequence()
    .usage("stance FACTION STANCE", "one of: war neutral allied");
pub const SHARE: &Verb = &Verb::new("share", Phase::Muster)
    .takes(&[("with", FACTION)])
    .for_faction()
    .in_sequence()
    .usage("share FACTION", "let an ally see what you see");
pub const UNSHARE: &Verb = &Verb { name: "unshare", ..*SHARE }.usage("unshare FACTION", "stop that");

pub struct Diplomacy;

causes! {
    enum Why<'a> {
        TowardItself = "A stance is toward another faction.",
        WithItself = "A faction cannot share its sight with itself.",
        Declared { toward: FactionId, stance: &'a str } = "The stance toward {toward} is {stance}.",
        Exposed = "This ends the faction's own protection.",
        Postponed { toward: FactionId, through: u32 } =
            "The stance toward {toward} is war, but that has no effect while it is protected, until turn {through} ends.",
        Shared { with: FactionId } = "Sight is shared with {with} whenever the two are allied.",
        NotShared { with: FactionId } = "Sight is not shared with {with}.",
    }
}

impl Mechanic for Diplomacy {
    const KEY: &str = "diplomacy";
    const PRESENCE: Presence = Presence::Implied;
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(STANCE, Self::declare), (SHARE, Self::share), (UNSHARE, Self::share)];

    fn read(_: &Params<'_>) -> Self {
        Self
    }

    /// These need no check.
    fn offer_faction(&self, menu: &mut Menu<'_>) {
        let (world, faction) = (menu.lens.world(), menu.faction);
        for other in world.factions().filter(|other| *other != faction && !world.faction(*other).is_removed) {
            let (id, now) = (world.faction(other).id.to_string(), world.faction(faction).stance(other));
            let stances = Stance::WORDS.into_iter().filter(|(_, stance)| *stance != now);
            menu.choices.extend(
                stances.map(|(_, stance)| Choice::of(STANCE.with("toward", id.clone()).with("stance", stance))),
            );
            let verb = if world.sparse().shares.contains(&(faction, other)) { UNSHARE } else { SHARE };
            menu.choices.push(Choice::of(verb.with("with", id)));
        }
    }
}

impl Diplomacy {
    fn declare(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (id, stance) = (command.order.word("toward"), command.order.stance("stance"));
        let (faction, toward) = parties(stage, command, id, Why::TowardItself)?;
        let is_exposed = stance == Stance::War && stage.world.is_protected(faction);
        stage.record(Fact::Declared { faction, toward, stance }, &RuleId::STANCES, Reason::Ordered);
        let ruling = match stage.world.faction(toward).protected_through.filter(|_| stance == Stance::War) {
            Some(through) => stage.done(Why::Postponed { toward, through }),
            None => stage.done(Why::Declared { toward, stance: stance.word() }),
        };
        Ok(Ruling { warnings: Vec::from_iter(is_exposed.then(|| Why::Exposed.explain(stage.lens()))), ..ruling })
    }

    fn share(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (id, shares) = (command.order.word("with"), command.order.verb == SHARE);
        let (faction, with) = parties(stage, command, id, Why::WithItself)?;
        if stage.world.sparse().shares.contains(&(faction, with)) != shares {
            stage.record(Fact::Shared { faction, with, shares }, &RuleId::STANCES, Reason::Ordered);
        }
        Ok(stage.done(if shares { Why::Shared { with } } else { Why::NotShared { with } }))
    }
}

/// The faction that gives an order, and the other one that it names.
fn parties(stage: &Stage, command: &Command, other: &str, if_same: Why<'_>) -> Result<(FactionId, FactionId), Refusal> {
    let (faction, other) = (stage.commander(command)?, stage.lens().find_party(&Id::new(other))?);
    if faction == other {
        stage.lens().refuse(Reason::UnknownFaction, &RuleId::STANCES, if_same)
    } else {
        Ok((faction, other))
    }
}
