//! Events in words. What happened is in the past tense, in which a name may be singular or plural.
//!
//! The lens is on the world before the event, and whatever is named is something that its faction may know of.

// A cause that has no words of its own is told by its meaning.
#![allow(clippy::wildcard_enum_match_arm)]

use std::collections::BTreeSet;

use daymarch_api::v1::event::Fold;
use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::defeat::{Defeat, is_out};
use daymarch_engine::mechanics::market::Market;
use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::model::{Edge, Means, Side, Stance, Tags, Title, Troops, Value, ValueId, Words};
use daymarch_engine::{Fact, FactionId, Id, Lens, Place, Reason, RuleId, UnitId};
use daymarch_formats::english::{self, counted, listed};
use daymarch_formats::wording::Worded;

use super::tags;

#[derive(Default)]
pub(super) struct Sentence {
    pub text: String,
    pub is_routine: bool,
    pub fold: Option<Fold>,
}

impl From<String> for Sentence {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

fn routine_if(is_routine: bool, text: String) -> Sentence {
    Sentence { text, is_routine, fold: None }
}

/// One that can be told together with its like.
fn folding(before: String, item: String, after: String) -> Sentence {
    Sentence { text: format!("{before}{item}{after}"), is_routine: false, fold: Some(Fold { before, item, after }) }
}

/// Words the events of one cause for one reader.
#[derive(Clone, Copy)]
pub(super) struct Reporter<'w> {
    pub lens: Lens<'w>,
    pub cause: Reason,
    pub rule: &'w RuleId,
}

impl<'w> Reporter<'w> {
    fn unit(self, unit: UnitId) -> String {
        self.lens.title(unit).words()
    }

    fn newcomer(self, id: &Id, troops: &Troops) -> String {
        Title::new(id, None, troops, &self.lens.rules().vocabulary).words()
    }

    fn faction(self, faction: FactionId) -> &'w str {
        self.lens.world().faction(faction).title()
    }

    fn place(self, place: Place) -> String {
        self.lens.board().title(place).into()
    }

    fn troops(self, troops: &Troops) -> String {
        english::troops(&super::troops(self.lens.world(), troops))
    }

    /// How a sentence ends. That something was ordered goes without saying.
    fn why(self) -> String {
        if self.cause == Reason::Ordered { ".".into() } else { [": ", self.cause.meaning(), "."].concat() }
    }

    fn bases(self) -> Words {
        self.lens.rules().get::<Defeat>().map_or(Words::NONE, |defeat| defeat.bases)
    }

    pub fn passing(self, unit: UnitId, places: &[Place]) -> String {
        let way: Vec<_> = places.iter().map(|place| self.place(*place)).collect();
        let faction = self.faction(self.lens.world().unit(unit).faction);
        format!("{} of {faction} moved within sight: {}.", self.unit(unit), way.join(" > "))
    }

    /// Nothing for a fact that makes no difference, or that is never told. A battle is worded from its record.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn tell(self, fact: &Fact) -> Option<Sentence> {
        let (world, why) = (self.lens.world(), self.why());
        let who = fact.subject().map(|unit| self.unit(unit)).unwrap_or_default();
        let text = match fact {
            Fact::Moved { from, path, means, .. } => {
                let verb = match means {
                    Means::March => "moved",
                    Means::Advance => "advanced",
                    Means::Flight => "flew",
                    Means::Retreat => "retreated",
                    Means::Landing => "landed",
                    Means::Airlift { .. } => "was flown",
                    Means::Teleport { .. } => "was sent",
                    Means::Airdrop { .. } => "was dropped",
                };
                let [from, to] = [from, path.last().unwrap_or(from)].map(|end| self.lens.board().title(*end));
                [&who, " ", verb, " from ", &from, " to ", &to, "."].concat()
            }
            Fact::Boarded { carrier, .. } => format!("{who} boarded {}.", self.unit(*carrier)),
            Fact::Captured { place, faction } => return Some(self.capture(*place, *faction)),
            Fact::Abandoned { place } => {
                let owner = world.owner(*place).map_or("Its owner", |owner| self.faction(owner));
                return Some(self.of_ground(format!("{owner} lost "), *place, why));
            }
            Fact::Lost { unit, troops } => return Some(self.loss(*unit, troops)),
            Fact::Split { id, troops, .. } => {
                format!("{} split from {who}, with {}.", self.newcomer(id, troops), self.troops(troops))
            }
            Fact::Merged { into, .. } => format!("{who} joined {}.", self.unit(*into)),
            Fact::ValueSet { unit, value, to } => return Some(self.unit_value(&who, *unit, *value, *to)),
            Fact::FactionValueSet { faction, value, to } => return Some(self.faction_value(*faction, *value, *to)),
            Fact::Paid { faction, to, value, amount } => self.payment([*faction, *to], *value, *amount),
            Fact::PlaceValueSet { place, value, to } => return Some(self.place_value(*place, *value, *to)),
            Fact::TraitsSet { unit, traits } => {
                format!("{who} {}", self.changes(world.unit(*unit).traits, *traits, "the place where it stood")?)
            }
            Fact::FactionTraitsSet { faction, traits } => {
                let changes = self.changes(world.faction(*faction).traits, *traits, "its places")?;
                format!("{} {changes}", self.faction(*faction))
            }
            Fact::Declared { faction, toward, stance } => {
                let deed = match stance {
                    Stance::War => "declared war on",
                    Stance::Allied => "took an allied stance toward",
                    Stance::Neutral => "took a neutral stance toward",
                };
                format!("{} {deed} {}.", self.faction(*faction), self.faction(*toward))
            }
            Fact::Shared { faction, with, shares } => {
                let verb = if *shares { "offered" } else { "no longer offered" };
                format!("{} {verb} to share sight with {}.", self.faction(*faction), self.faction(*with))
            }
            Fact::Grouped { leader: Some(leader), .. } => format!("{who} joined the group of {}.", self.unit(*leader)),
            Fact::Grouped { leader: None, .. } => format!("{who} left its group."),
            Fact::Cornered { exit, .. } => format!("{who} can leave only for {}{why}", self.place(*exit)),
            Fact::Reinforced { troops, .. } => format!("{who} gained {}{why}", self.troops(troops)),
            Fact::Raised { id, at, troops, .. } => {
                format!("{} was built at {}, with {}.", self.newcomer(id, troops), self.place(*at), self.troops(troops))
            }
            Fact::UnitAdded(unit) => {
                let who = Title::new(&unit.id, unit.name.as_ref(), &unit.troops, &world.rules().vocabulary).words();
                let (at, troops) = (self.place(unit.at), self.troops(&unit.troops));
                match self.cause == Reason::Reinforcement {
                    true => format!("{who} arrived at {at}, with {troops}."),
                    false => format!("{who} appeared at {at}, with {troops}{why}"),
                }
            }
            Fact::StandingSet { unit, .. } => {
                format!("{who} ended its `{}`{why}", world.sparse().standing.get(unit)?.order(self.lens))
            }
            Fact::Placed { at, carrier, .. } => {
                let aboard = carrier.map(|carrier| format!(" aboard {}", self.unit(carrier))).unwrap_or_default();
                format!("{who} was put{aboard} at {}{why}", self.place(*at))
            }
            Fact::Named { name: Some(name), .. } => format!("{who} was named \"{name}\"{why}"),
            Fact::Named { name: None, .. } => format!("{who} lost its name{why}"),
            Fact::Reassigned { unit, faction, id } => {
                // Each of the two is told only its own id for the unit.
                let id = id.as_ref().filter(|_| self.lens.is_privy_to(*faction));
                let (from, to) = (self.faction(world.unit(*unit).faction), self.faction(*faction));
                let id = id.map(|id| format!(", as {id}")).unwrap_or_default();
                match self.cause == Reason::Given {
                    true => format!("{from} gave {who} to {to}{id}, with {}.", self.troops(&world.unit(*unit).troops)),
                    false => format!("{who} passed from {from} to {to}{id}{why}"),
                }
            }
            Fact::Renamed { id, .. } => {
                format!("{who} has the new id {id}. Write that in its orders from the next turn on.")
            }
            Fact::TerrainSet { places, terrain } => self.terrain(places, *terrain),
            Fact::BorderSet { between, edge } => {
                let what = match edge {
                    Edge { road: true, river: true } => "a road and a river",
                    Edge { road: true, river: false } => "a road and no river",
                    Edge { road: false, river: true } => "a river and no road",
                    Edge { road: false, river: false } => "no road and no river",
                };
                format!("Between {} there is now {what}{why}", listed(between.map(|end| self.place(end))))
            }
            Fact::Adjoined { between, adjoin } => {
                let verb = if *adjoin { "now border" } else { "no longer border" };
                format!("{} {verb} on each other{why}", listed(between.map(|end| self.place(end))))
            }
            Fact::Valued { place, value } => format!("The value of {} is now {value}{why}", self.place(*place)),
            Fact::FactionNamed { faction, name } => {
                let name = if name.is_empty() { world.faction(*faction).id.as_str() } else { name };
                format!("The faction {} is now called {name}.", self.faction(*faction))
            }
            Fact::FactionRemoved { faction } => {
                format!("The faction {} has been removed from the campaign.", self.faction(*faction))
            }
            Fact::Protected { faction, through: Some(through) } => format!(
                "{} is protected until turn {through} ends, unless it declares war or takes another's land.",
                self.faction(*faction)
            ),
            Fact::Protected { faction, through: None } => {
                format!("The protection of {} has ended.", self.faction(*faction))
            }
            Fact::FactionAdded(faction) => format!("{} joined the campaign{why}", faction.title()),
            Fact::Revised(_) => "The game master has revised the rules.".into(),
            Fact::Noted { .. } if self.cause == Reason::CutOff => {
                return Some(folding("Supply did not reach ".into(), who, ".".into()));
            }
            Fact::Noted { .. } => format!("{who} reports that {}.", self.cause.meaning()),
            Fact::TurnEnded => format!("Turn {} is over.", world.turn()),
            Fact::PutOff(battle) => {
                let (engagement, at) = (&battle.engagement, self.place(battle.engagement.at));
                let [ours, theirs] = Side::BOTH.map(|side| self.faction(world.unit(engagement.side(side)[0]).faction));
                format!("{ours} attacked {theirs} at {at}. The battle waits for the table, and its units are locked.")
            }
            Fact::Resumed { at } => {
                let what = if self.cause == Reason::CalledOff { "was called off" } else { "was fought" };
                format!(
                    "The battle at {}, which had waited since turn {}, {what}.",
                    self.place(*at),
                    world.waiting_at(*at)?.turn
                )
            }
            Fact::Fought(_)
            | Fact::Settled { .. }
            | Fact::Tallied { .. }
            | Fact::Briefed { .. }
            | Fact::Spent { .. }
            | Fact::Paced { .. }
            | Fact::Met { .. }
            | Fact::Looked { .. }
            | Fact::UnitAnnotated { .. }
            | Fact::PlaceAnnotated { .. }
            | Fact::Positioned { .. }
            | Fact::Coloured { .. }
            | Fact::HeldBack { .. }
            | Fact::Scouted { .. }
            | Fact::AssaultBegan { .. }
            | Fact::AssaultEnded { .. }
            | Fact::Attacked { .. }
            | Fact::Halted { .. }
            | Fact::LossesChosen { .. }
            | Fact::Rescouted { .. } => return None,
        };
        Some(text.into())
    }

    /// The market, if the event is an order's and cites its clause.
    fn market(self) -> Option<&'w Market> {
        self.lens.rules().get::<Market>().filter(|market| self.cause == Reason::Ordered && market.rule == *self.rule)
    }

    fn is_bought(self, word: &str) -> bool {
        self.market().is_some_and(|market| market.sells(word))
    }

    /// Such as "changed from defend to attack.". `giver` is where a boon comes from.
    fn changes(self, before: Tags, after: Tags, giver: &str) -> Option<String> {
        let [gained, lost] = [after.without(before), before.without(after)].map(|some| tags(self.lens.rules(), some));
        let named =
            |words: &[String]| format!("the {} {}", english::plural("trait", words.len() as u64), listed(words));
        let end = if self.cause == Reason::Boon { format!(", thanks to {giver}.") } else { self.why() };
        Some(match (&gained[..], &lost[..]) {
            ([], []) => return None,
            ([ware], []) if self.is_bought(ware) => format!("bought {}.", named(&gained)),
            ([ware], _) if self.is_bought(ware) => format!("bought {}, in place of {}.", named(&gained), listed(&lost)),
            (_, []) => format!("gained {}{end}", named(&gained)),
            ([], _) => format!("lost {}{end}", named(&lost)),
            _ => format!("changed from {} to {}{end}", listed(&lost), listed(&gained)),
        })
    }

    /// What a payment was for, if its clause and its amount leave no doubt.
    fn purpose(self, value: ValueId, amount: i32) -> Option<&'w str> {
        let rules = self.lens.rules();
        let builds = rules.get::<Building>().filter(|own| own.treasury == value && own.rule == *self.rule);
        let marches = rules.get::<OrderPool>().filter(|pool| pool.charges(self.rule, value));
        let mut purposes: BTreeSet<_> = self.market().into_iter().flat_map(|own| own.wares_at(value, amount)).collect();
        purposes.extend(builds.map(|_| "a new unit").into_iter().chain(marches.map(|_| "a force march")));
        purposes.first().copied().filter(|_| purposes.len() == 1)
    }

    /// A base on a grid is called by its terrain, and has a sentence to itself, so that no list hides it.
    fn of_ground(self, before: String, place: Place, after: String) -> Sentence {
        let (lens, at) = (self.lens, self.place(place));
        let is_told = lens.knows(place) && lens.board().grid().is_some();
        let base = lens.rules().vocabulary.terrain_words(lens.board().terrain(place) & self.bases()).next();
        match base.filter(|_| is_told) {
            Some(base) => format!("{before}the {base} at {at}{after}").into(),
            None => folding(before, at, after),
        }
    }

    fn capture(self, place: Place, captor: FactionId) -> Sentence {
        let (lens, world) = (self.lens, self.lens.world());
        if let Some(giver) = world.owner(place).filter(|_| self.cause == Reason::Given) {
            let (giver, captor) = (self.faction(giver), self.faction(captor));
            return self.of_ground(format!("{giver} ceded "), place, format!(" to {captor}."));
        }
        if self.cause == Reason::Edited {
            return self.of_ground(format!("{} gained ", self.faction(captor)), place, self.why());
        }
        // The land around a city changes hands with it, and its captor may not have seen whose that was.
        let was_there =
            self.cause == Reason::Entered || world.standing(place).any(|unit| world.unit(unit).faction == captor);
        let loser = world.owner(place).filter(|loser| was_there || lens.sees(place) || lens.is_privy_to(*loser));
        let from = loser.map_or(".".into(), |loser| format!(" from {}.", self.faction(loser)));
        self.of_ground(format!("{} took ", self.faction(captor)), place, from)
    }

    fn loss(self, unit: UnitId, lost: &Troops) -> Sentence {
        let (who, had, vocabulary) =
            (self.unit(unit), &self.lens.world().unit(unit).troops, &self.lens.rules().vocabulary);
        let why = if self.cause == Reason::Battle { " in battle.".into() } else { self.why() };
        if had != lost {
            let share = |(troop, count)| english::share(count, had.count(troop), &vocabulary.troop(troop).word);
            format!("{who} lost {}{why}", listed(lost.iter().map(share))).into()
        } else if matches!(self.cause, Reason::NoBase | Reason::Surrendered) {
            folding(String::new(), who, format!(" surrendered{why}"))
        } else {
            let fate = if self.cause == Reason::Edited { "removed" } else { "destroyed" };
            format!("{who}, with {}, was {fate}{why}", self.troops(had)).into()
        }
    }

    /// Of what is counted each turn, only a fall in morale and a change in health are news.
    fn unit_value(self, who: &str, unit: UnitId, value: ValueId, to: i32) -> Sentence {
        let (rules, from) = (self.lens.rules(), self.lens.world().unit(unit).value(value));
        if rules.features.health == Some(value) && self.cause != Reason::Edited {
            let left = to.max(0).cast_unsigned();
            let (change, full) = (from.abs_diff(to), rules.full_health(left));
            return match to > from {
                true => format!("{who} healed by {change}, to {left} of {full}.").into(),
                false => routine_if(
                    self.cause == Reason::Battle,
                    format!("{who} took {change} damage, leaving {left} of {full}."),
                ),
            };
        }
        let is_blow = to < from && matches!(self.cause, Reason::Starving | Reason::Defeat | Reason::Battle);
        let (word, verb) = (&rules.vocabulary.unit_values[value.index()].word, if to < from { "fell" } else { "rose" });
        if to > from && self.is_bought(word) {
            return format!("{who} bought {} {word}, making {to}.", from.abs_diff(to)).into();
        }
        let text = format!("The {word} of {who} {verb} from {from} to {to}{}", self.why());
        routine_if(!is_blow && self.cause != Reason::Edited, text)
    }

    fn faction_value(self, faction: FactionId, value: ValueId, to: i32) -> Sentence {
        let (world, rules, who) = (self.lens.world(), self.lens.rules(), self.faction(faction));
        let (declared, from) =
            (&rules.vocabulary.faction_values[value.index()], world.faction(faction).values[value.index()]);
        let (word, change) = (&declared.word, u64::from(from.abs_diff(to)));
        let treasury = rules.get::<Building>().filter(|building| building.treasury == value);
        let is_paid = matches!(self.cause, Reason::Income | Reason::Upkeep);
        let text = match (self.cause, treasury) {
            (Reason::Ordered, _) if to < from => {
                let on =
                    self.purpose(value, from.saturating_sub(to)).map(|what| format!(" on {what}")).unwrap_or_default();
                match treasury {
                    Some(_) => format!("{who} spent {change}{on}, leaving {to} in the {word}."),
                    None => format!("{who} spent {change} {word}{on}, leaving {to}."),
                }
            }
            _ if self.is_bought(word) => format!("{who} bought {change} {word}, making {to}."),
            _ if is_paid && to == declared.max => format!("{who} filled the {word} to its limit of {to}."),
            (Reason::Income, _) => format!("{who} took in {change}, making {to} in the {word}."),
            (Reason::Upkeep, Some(building)) => {
                let upkeep = building.upkeep(world, faction);
                format!("{who} took in {} and paid {upkeep} in upkeep, leaving {to} in the {word}.", change + upkeep)
            }
            // It has nothing left to take a base with, or to surrender.
            (Reason::NoBase, _) if is_out(world, faction) => return routine_if(true, format!("{who} had no base.")),
            (Reason::NoBase, _) if to == 0 => format!("{who} surrendered, having no base left."),
            (Reason::NoBase, _) => {
                let bases = Vec::from_iter(rules.vocabulary.terrain_words(self.bases())).join(" or ");
                let turns = counted(to.unsigned_abs().into(), "turn");
                format!("No base is left to {who}, which must take a {bases} within {turns}, or surrender.")
            }
            (Reason::Based, _) => {
                return routine_if(from == 0, format!("{who} gained a base, and need not surrender."));
            }
            (Reason::Boon, _) => {
                return routine_if(treasury.is_none(), format!("{who} gained {change} {word}, making {to}."));
            }
            _ => format!("The {word} of {who} went from {from} to {to}{}", self.why()),
        };
        text.into()
    }

    /// Each of the two is told only what it has itself.
    fn payment(self, [giver, receiver]: [FactionId; 2], value: ValueId, amount: i32) -> String {
        let Value { word, max, .. } = &self.lens.rules().vocabulary.faction_values[value.index()];
        let had = |faction| self.lens.world().faction(faction).values[value.index()];
        let outcome = match self.lens.faction() {
            Some(own) if own == giver => format!(", leaving {} in the {word}", had(own) - amount),
            Some(own) if had(own).saturating_add(amount) > *max => {
                format!(", filling the {word} to its limit of {max}")
            }
            Some(own) => format!(", making {} in the {word}", had(own) + amount),
            None => format!(" from its {word}"),
        };
        format!("{} gave {} {amount}{outcome}.", self.faction(giver), self.faction(receiver))
    }

    fn place_value(self, place: Place, value: ValueId, to: i32) -> Sentence {
        let (at, word) = (self.place(place), &self.lens.rules().vocabulary.place_values[value.index()].word);
        let from = self.lens.world().stock(place, value);
        let text = match self.cause {
            Reason::Siege => format!("The siege of {at} has lasted {}.", counted(to.unsigned_abs().into(), "turn")),
            Reason::Rallied => format!("The siege of {at} is over."),
            Reason::Surrendered => format!("The fortress of {at} fell."),
            Reason::Neutrals => format!("The neutrals of {at} took up arms, {to} strong."),
            Reason::Battle => format!("The neutrals of {at} were beaten."),
            Reason::Disbanded => format!("The neutrals of {at} disbanded."),
            _ if to > from && self.is_bought(word) => {
                format!("A purchase added {} {word} at {at}, making {to}.", from.abs_diff(to))
            }
            cause => return routine_if(cause != Reason::Edited, format!("{at} now has {to} {word}{}", self.why())),
        };
        text.into()
    }

    fn terrain(self, places: &[Place], terrain: Words) -> String {
        let words = |terrain| Vec::from_iter(self.lens.rules().vocabulary.terrain_words(terrain)).join(" ");
        match places {
            [site] if self.cause == Reason::Ordered => {
                let work = terrain.without(self.lens.world().board().terrain(*site));
                format!("A {} was constructed at {}.", words(work), self.place(*site))
            }
            [only] => format!("{} is now {}{}", self.place(*only), words(terrain), self.why()),
            several => format!("{} places are now {}{}", several.len(), words(terrain), self.why()),
        }
    }
}
