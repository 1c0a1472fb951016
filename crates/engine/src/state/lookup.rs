//! Looking up what an order names. A refusal is the same for what is hidden as for what is not there.

use super::explain::{Nearest, causes};
use super::lens::Lens;
use crate::model::{
    FactionId, Id, PaceId, Place, Reason, Ref, Refusal, RuleId, Shape, TroopId, Troops, UnitId, Verb, best_named,
    name_key, nearest,
};

causes! {
    enum Why<'a> {
        NoFaction { id: &'a str, hint: Nearest } = "There is no faction `{id}`.{hint}",
        Removed { faction: FactionId } = "{faction} has been removed from the campaign.",
        NoUnit { unit: &'a Ref } = "There is no unit {unit}.",
        NoOwnUnit { faction: FactionId, unit: &'a Ref } = "Faction {faction} has no unit {unit}.",
        NotYet { unit: &'a Ref, turn: u32 } = "{unit} is a reinforcement, and arrives in turn {turn} at the earliest.",
        SeveralUnits { name: &'a Ref } = "Several units are named {name}: use an id.",
        SeveralPlaces { name: &'a Ref } = "Several places are named {name}: use an id.",
        Locked { unit: UnitId, at: Place } = "{unit} is locked in the battle at {at} until its result is entered.",
        Aboard { unit: UnitId, carrier: UnitId } = "{unit} is aboard {carrier}, and must be unloaded first.",
        NoTroop { word: &'a str, hint: Nearest } = "This game has no troop `{word}`.{hint}",
        NoPace { word: &'a str, hint: Nearest } = "This game has no pace `{word}`.{hint}",
        OtherPaces { word: &'a str, paces: Vec<String> } = "This game has no pace `{word}`. It has {paces}.",
        NoVerb { verb: &'a str } = "This game has no `{verb}` order.",
        NoFeature { feature: &'a str } = "This game has no {feature}.",
    }
}

impl Lens<'_> {
    fn unknown(self, reason: Reason, why: Why<'_>) -> Refusal {
        self.refusal(reason, &RuleId::ORDERS, why)
    }

    /// The refusal of an order whose mechanic the game does not have.
    pub(crate) fn lacks(self, verb: &Verb) -> Refusal {
        verb.feature.map_or_else(
            || self.lacks_phase_of(verb),
            |feature| self.unknown(Reason::NotInRuleset, Why::NoFeature { feature }),
        )
    }

    /// The refusal of an order for which the game's turn has no phase.
    pub(crate) fn lacks_phase_of(self, verb: &Verb) -> Refusal {
        self.unknown(Reason::NotInRuleset, Why::NoVerb { verb: verb.name })
    }

    pub fn find_faction(&self, id: &Id) -> Result<FactionId, Refusal> {
        let (world, text) = (self.world(), id.as_str());
        world.find_faction(id).ok_or_else(|| {
            let hint = nearest(text, world.factions().map(|faction| world.faction(faction).id.as_str()));
            self.unknown(Reason::UnknownFaction, Why::NoFaction { id: text, hint })
        })
    }

    /// A faction that still takes part in the campaign.
    pub fn find_party(&self, id: &Id) -> Result<FactionId, Refusal> {
        let faction = self.find_faction(id)?;
        match self.world.faction(faction).is_removed {
            true => Err(self.unknown(Reason::UnknownFaction, Why::Removed { faction })),
            false => Ok(faction),
        }
    }

    /// The pace that an order names, or the normal one.
    pub fn find_pace(&self, word: Option<&str>) -> Result<Option<PaceId>, Refusal> {
        let vocabulary = &self.rules().vocabulary;
        let Some(word) = word else { return Ok(vocabulary.normal_pace()) };
        vocabulary.find_pace(word).map(Some).ok_or_else(|| {
            let paces: Vec<_> = vocabulary.paces.iter().map(|pace| pace.word.clone()).collect();
            let why = match nearest(word, &paces) {
                None if !paces.is_empty() => Why::OtherPaces { word, paces },
                hint => Why::NoPace { word, hint },
            };
            self.unknown(Reason::UnknownWord, why)
        })
    }

    pub(crate) fn find_troop(&self, word: &str) -> Result<TroopId, Refusal> {
        let vocabulary = &self.rules().vocabulary;
        vocabulary.find_troop(word).ok_or_else(|| {
            let hint = nearest(word, vocabulary.troops.iter().map(|troop| &troop.word));
            self.unknown(Reason::UnknownWord, Why::NoTroop { word, hint })
        })
    }

    pub(crate) fn find_troops(&self, wanted: &[(String, u32)]) -> Result<Troops, Refusal> {
        wanted.iter().map(|(word, count)| Ok((self.find_troop(word)?, *count))).collect()
    }

    fn named(&self, name: &str) -> Vec<UnitId> {
        let is_own = |id: &UnitId| self.faction.is_none_or(|faction| faction == self.world.unit(*id).faction);
        let alike = self.world.named(name).iter().copied().filter(is_own).collect();
        best_named(name, alike, |unit| self.world.unit(unit).name.as_deref().unwrap_or_default())
    }

    /// `06` stands for unit 6, unless the faction can know of a unit 06.
    fn numbered(&self, id: &Id) -> Option<UnitId> {
        let exact = self.with_id(id);
        let Some(unpadded) = id.unpadded() else { return exact };
        let is_known = |unit: &UnitId| self.is_privy_to(self.world.unit(*unit).faction) || self.sees_unit(*unit);
        exact.filter(is_known).or_else(|| self.with_id(&unpadded)).or(exact)
    }

    /// The unit that is [shown](Self::id) with this id, or that the faction had by it earlier in the turn. The game
    /// master may use an alias too.
    fn with_id(&self, id: &Id) -> Option<UnitId> {
        let (world, is_truth) = (self.world, self.faction.is_none());
        let present = world.find_unit(id).or_else(|| world.find_alias(id));
        present.filter(|unit| is_truth || self.id(*unit) == id).or_else(|| {
            let (owner, unit) = *world.this_turn.former_ids.get(id)?;
            (is_truth || self.faction == Some(owner)).then_some(unit)
        })
    }

    /// The unit that has or had this id, whoever's it is, or the faction's one unit of this name.
    /// A name that no unit has may be an id, since a spreadsheet quotes those too.
    pub(crate) fn ever_unit(&self, unit: &Ref) -> Option<UnitId> {
        match unit {
            Ref::Id(id) => self.numbered(id),
            Ref::Name(name) => match self.named(name)[..] {
                [] => self.numbered(&Id::new(name)),
                [only] => Some(only),
                _ => None,
            },
        }
    }

    /// One of the faction's own units; for the game master, any unit.
    pub fn own_unit(&self, unit: &Ref) -> Result<UnitId, Refusal> {
        let found = self.ever_unit(unit).filter(|id| {
            let unit = self.world.unit(*id);
            !unit.is_gone() && self.faction.is_none_or(|faction| faction == unit.faction)
        });
        found.ok_or_else(|| match (unit, self.faction) {
            (Ref::Name(name), _) if self.named(name).len() > 1 => {
                self.unknown(Reason::AmbiguousName, Why::SeveralUnits { name: unit })
            }
            (Ref::Id(id), _)
                if let Some(due) = self.world.sparse().due.get(id)
                    && self.faction.is_none_or(|own| own == due.unit.faction) =>
            {
                self.unknown(Reason::UnknownUnit, Why::NotYet { unit, turn: due.turn.max(self.world.turn() + 1) })
            }
            (_, Some(faction)) => self.unknown(Reason::UnknownUnit, Why::NoOwnUnit { faction, unit }),
            (_, None) => self.unknown(Reason::UnknownUnit, Why::NoUnit { unit }),
        })
    }

    /// Refuses cargo, which takes no orders.
    pub fn ashore(&self, unit: UnitId) -> Result<(), Refusal> {
        let Some(carrier) = self.world.unit(unit).carrier else { return Ok(()) };
        self.refuse(Reason::Aboard, &RuleId::CARGO, Why::Aboard { unit, carrier })
    }

    /// Refuses a unit that a waiting battle holds.
    pub fn unlocked(&self, unit: UnitId) -> Result<(), Refusal> {
        let Some(battle) = self.world.waiting_at(self.world.unit(unit).at).filter(|_| self.world.is_locked(unit))
        else {
            return Ok(());
        };
        self.refuse(Reason::InBattle, &RuleId::WAITING, Why::Locked { unit, at: battle.engagement.at })
    }

    pub fn find_place(&self, place: &Ref) -> Result<Place, Refusal> {
        let board = self.board();
        let text = match place {
            Ref::Id(id) => id.as_str(),
            Ref::Name(name) => name,
        };
        let mut named = Vec::new();
        if let (Ref::Name(name), Shape::Territories(all)) = (place, board.shape()) {
            let key = name_key(name);
            let alike = board.places().filter(|place| name_key(&all[place.index()].name) == key).collect();
            named = best_named(name, alike, |place| &all[place.index()].name);
        }
        match named[..] {
            [only] => Ok(only),
            [] => board.find(text).ok_or_else(|| Refusal::general(Reason::UnknownPlace, board.no_such_place(text))),
            _ => Err(self.unknown(Reason::AmbiguousName, Why::SeveralPlaces { name: place })),
        }
    }
}
