//! What each of a game's types of unit becomes in the ruleset.

use std::collections::BTreeMap;

use daymarch_engine::model::{TroopId, Words};

use super::attachments::{Attachments, UnitType};
use super::placements::Placed;
use crate::defect::excerpt;
use crate::draft::{Counterpart, Landscape, Setup, UnitTypes};
use crate::import::naming::words_of;
use crate::import::{Context, some_of};

/// Each line has names for one thing, with their words run together.
const SPELLINGS: &[&str] = &[
    "infantry inf infantryman army soldier",
    "armour armor tank panzer",
    "artillery art arty cannon",
    "cavalry horse horseman horsemen",
    "fighter ftr fighterplane",
    "bomber strategicbomber stratbomber",
    "transport transportship troopship",
    "submarine sub uboat",
    "carrier aircraftcarrier fleetcarrier",
    "warship fleet ship",
    "aagun antiair antiaircraft antiaircraftgun aaa flak",
];

pub(super) struct Counterparts<'x> {
    /// The types that are placed.
    pub types: BTreeMap<&'x str, Matched>,
    /// Whether some type becomes the game's factory.
    pub has_factories: bool,
}

pub(super) struct Matched {
    pub counterpart: Counterpart,
    /// How many are placed.
    pub count: u64,
    is_guessed: bool,
}

impl<'x> Counterparts<'x> {
    /// As the `table` says, or else the setup, or else by name.
    pub fn find(setup: &Setup, table: &UnitTypes, attached: &Attachments, placed: &[Placed<'x>]) -> Self {
        let mut types = BTreeMap::new();
        for Placed { unit_type, count, .. } in placed {
            let matched = types.entry(*unit_type).or_insert_with(|| {
                let stated =
                    [table, &setup.unit_types].iter().find_map(|types| types.get(&unit_type.to_lowercase())).copied();
                let guessed = || guess(setup, unit_type, attached.unit_types.get(*unit_type).copied());
                Matched { counterpart: stated.unwrap_or_else(guessed), count: 0, is_guessed: stated.is_none() }
            });
            matched.count += u64::from(*count);
        }
        let factory = Counterpart::Building(setup.own_words(Landscape::Factory));
        Self { has_factories: types.values().any(|matched| matched.counterpart == factory), types }
    }

    /// Tells of the guesses that changed a name.
    pub fn report(&self, context: &mut Context<'_>) {
        let guessed = self.types.iter().filter(|(_, matched)| matched.is_guessed);
        let spelled = guessed.map(|(name, matched)| (name, matched.spell(context.setup)));
        let renamed = spelled.filter(|(name, word)| !word.is_empty() && !name.eq_ignore_ascii_case(word));
        let renamed = some_of(renamed.map(|(name, word)| format!("`{}` as `{word}`", excerpt(name))));
        if !renamed.is_empty() {
            context.warn(format!("Types of unit that are taken under another name: {renamed}."));
        }
    }
}

impl Matched {
    /// As a table writes it.
    pub fn spell(&self, setup: &Setup) -> String {
        match self.counterpart {
            Counterpart::Troop(troop) => setup.rules.vocabulary.troop(troop).word.clone(),
            Counterpart::Building(words) => setup.spell(Some(words)),
            Counterpart::Nothing => String::new(),
        }
    }
}

fn guess(setup: &Setup, name: &str, declared: Option<UnitType>) -> Counterpart {
    let (vocabulary, said) = (&setup.rules.vocabulary, words_of(name));
    let (joined, declared) = (said.concat(), declared.unwrap_or_default());
    let troop =
        |spelling: &str| vocabulary.troops.iter().position(|troop| is_same(&troop.word.replace('-', ""), spelling));
    let spellings = SPELLINGS.iter().filter(|line| line.split(' ').any(|spelling| is_same(spelling, &joined)));
    if let Some(troop) = troop(&joined).or_else(|| spellings.flat_map(|line| line.split(' ')).find_map(troop)) {
        return Counterpart::Troop(TroopId(troop as u16));
    }

    let is_factory = declared.produces || said.iter().any(|word| word == "factory");
    let buildings = [
        is_factory.then(|| setup.own_words(Landscape::Factory)),
        vocabulary.word(&said.join("-")).filter(|word| !word.meets(setup.closed | vocabulary.derived())),
        joined
            .contains("fort")
            .then(|| setup.own_words(Landscape::Keep))
            .filter(|keep| *keep != setup.own_words(Landscape::Factory)),
    ];
    let is_built = |words: &Words| {
        !declared.moves && setup.upon(setup.words(Landscape::Open), *words) != setup.words(Landscape::Open)
    };
    buildings.into_iter().flatten().find(is_built).map_or(Counterpart::Nothing, Counterpart::Building)
}

/// Either may be a plural.
fn is_same(a: &str, b: &str) -> bool {
    a == b || a.strip_suffix('s') == Some(b) || b.strip_suffix('s') == Some(a)
}
