//! The kinds of table, their columns, and the headings that each column is known by.

use std::collections::BTreeMap;

use daymarch_engine::model::{TagKind, Tags, TroopId, Value, Vocabulary, Words, name_key};

use crate::english::singular;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Forces,
    /// Territories, or the places of a grid.
    Places,
    Factions,
    Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    Id,
    /// It may only count the rows.
    Number,
    Name,
    /// Headed by what a row is, such as `Territory`. The other columns tell whether it has names or ids.
    Title,
    /// That of a unit, or the owner of a place.
    Faction,
    Note,
    SecretNote,
    /// Who plays, and how to reach them.
    Player,
    X,
    Y,

    Terrain,
    Value,
    Borders,
    Rivers,
    Roads,
    Position,

    Colour,
    Wars,
    Alliances,
    DeclaredWars,
    OfferedAlliances,
    Shares,
    Owns,
    Briefing,
    Traits,

    Location,
    Aboard,
    Arrives,
    Troops,
    Type,
    Count,

    Setting,

    /// The rest are headed by the ruleset's words.
    Troop(TroopId),
    /// A value, by its position among those of its kind.
    Figure(usize),
    Trait(Tags),
    Ground(Words),
}

use Column::*;

/// A column's headings. The first is the one that is written, and an earlier one is preferred to a later.
type Synonyms = (Column, &'static str);

const NAMES: &[Synonyms] = &[(Id, "Id|Code|Key|Abbreviation"), (Number, "No|Nr|Num|Number"), (Name, "Name|Full name")];
const PLAYERS: Synonyms = (Player, "Player|Player name|Played by|Email|Email address|Mail|Contact|Phone|Discord");
const LOCATED: &[Synonyms] = &[
    (Faction, "Faction|Owner|Power|Side|Nation|Owned by|Held by|Controlled by|Controller|Nationality|Realm|Country"),
    (X, "X|Column|Col|Pos X|Map X"),
    (Y, "Y|Row|Pos Y|Map Y"),
    (Note, "Owner's note|Note for owner|Notes for owner|Note to owner|Note for player|Notes for player"),
    (SecretNote, "Secret note|Note|Comment|Remark|Secret|GM note|Umpire note|Umpire's note|Private note"),
];
const PLACES: &[Synonyms] = &[
    (Title, "Territory|Territory name|Province|Place|Hex|Area|Zone|Region"),
    (Terrain, "Terrain|Terrain type|Type|Kind"),
    (Value, "Value|Income|Production|Revenue|Worth|Points"),
    (Borders, "Borders|Neighbours|Neighbors|Adjacent|Adjacent to|Adjacencies|Connections|Connects to|Links|Next to"),
    (Rivers, "River crossings|Rivers|Rivers to|River to|Across river"),
    (Roads, "Roads to|Road to|Roads"),
    (Position, "Position|Coordinates|XY"),
];
const FACTIONS: &[Synonyms] = &[
    (Title, "Faction|Faction name|Power|Side|Nation|Realm|Kingdom|Empire|Country|Team"),
    (Colour, "Colour|Color"),
    (Wars, "At war with|At war|War with|Wars|Enemies|Hostile to"),
    (Alliances, "Allied with|Allied to|Allied|Allies|Alliances"),
    (DeclaredWars, "Has declared war on"),
    (OfferedAlliances, "Offers alliance to"),
    (Shares, "Shares sight with|Shares"),
    (Owns, "Owns|Holds|Holdings"),
    (Briefing, "Briefing"),
    (Traits, "Traits|Race"),
];
const FORCES: &[Synonyms] = &[
    (Id, "Unit id|Unit no|Army no|Unit number|Army number"),
    (Name, "Unit name|Army name"),
    (Title, "Unit|Force|Army|Corps|Formation"),
    (Location, "Location|At|Place|Territory|Province|Hex|Where|Position|Square|Area|Zone|Region"),
    (Aboard, "Aboard|On board|Carried by|Embarked on"),
    (Arrives, "Arrives|Arrival|Arrives in turn|Arrival turn"),
    (Troops, "Troops|Composition"),
    (Type, "Type|Troop type|Unit type|Kind"),
    (Count, "Count|Quantity|Qty|Strength|Size"),
    (Traits, "Traits"),
];
const SETTINGS: &[Synonyms] = &[(Setting, "Setting"), (Value, "Value")];
/// What people call a faction's value, if the ruleset has one of this name.
const TREASURY: (&str, &str) = ("treasury", "Money|Gold|Cash|Funds|Balance");
/// A heading of so many letters may be the start of a word, as `Inf` is.
const ABBREVIATION: usize = 3;

impl Kind {
    pub const ALL: [Self; 4] = [Self::Forces, Self::Places, Self::Factions, Self::Settings];

    fn synonyms(self) -> Vec<Synonyms> {
        match self {
            Self::Forces => [NAMES, FORCES, LOCATED, &[PLAYERS]].concat(),
            Self::Places => [NAMES, PLACES, LOCATED, &[PLAYERS]].concat(),
            Self::Factions => [NAMES, FACTIONS, &[PLAYERS]].concat(),
            Self::Settings => SETTINGS.into(),
        }
    }

    pub fn values(self, vocabulary: &Vocabulary) -> &[Value] {
        match self {
            Self::Forces => &vocabulary.unit_values,
            Self::Places => &vocabulary.place_values,
            Self::Factions => &vocabulary.faction_values,
            Self::Settings => &[],
        }
    }

    pub fn traits(self, vocabulary: &Vocabulary) -> Tags {
        match self {
            Self::Forces => vocabulary.tags_of(TagKind::UnitTrait),
            Self::Factions => vocabulary.tags_of(TagKind::FactionTrait),
            Self::Places | Self::Settings => Tags::NONE,
        }
    }

    /// The columns that the ruleset heads, each with the kind of word that it is.
    fn declared(self, vocabulary: &Vocabulary) -> Vec<(Column, &'static str, &str)> {
        let troops = (0..).zip(&vocabulary.troops).filter(|_| self == Self::Forces);
        let troops = troops.map(|(at, troop)| (Troop(TroopId(at)), "Troop", &*troop.word));
        let values = self.values(vocabulary).iter().enumerate().map(|(at, value)| (Figure(at), "Value", &*value.word));
        let traits = self.traits(vocabulary).indexes();
        let traits = traits.map(|at| (Trait(Tags::only(at)), "Trait", &*vocabulary.tags[at].word));
        let terrain = vocabulary.terrain.iter().enumerate().map(|(at, terrain)| (Words::only(at), &*terrain.word));
        let terrain = terrain.filter(|(word, _)| self == Self::Places && !word.meets(vocabulary.derived()));
        troops.chain(values).chain(traits).chain(terrain.map(|(word, text)| (Ground(word), "Terrain", text))).collect()
    }
}

impl Column {
    /// Whether a table may have several, whose cells add up.
    pub fn may_repeat(self) -> bool {
        let is_list = matches!(self, Borders | Rivers | Roads | Wars | Alliances | Shares | Owns | Traits | Troops);
        is_list || matches!(self, Note | SecretNote | Player)
    }
}

/// The headings of one kind of table, under one ruleset.
pub(crate) struct Headings {
    /// Each is a column and a heading for it, the best first.
    all: Vec<(Column, String)>,
    /// Into `all`.
    by_key: BTreeMap<String, usize>,
}

impl Headings {
    pub fn new(kind: Kind, vocabulary: &Vocabulary) -> Self {
        let (synonyms, declared) = (kind.synonyms(), kind.declared(vocabulary));
        let spelt = |(column, headings): Synonyms| headings.split('|').map(move |heading| (column, heading.to_owned()));
        let treasury = declared.iter().filter(|(.., word)| kind == Kind::Factions && *word == TREASURY.0);

        // A ruleset's word gives way to the headings that are written, and then needs its kind in front.
        let mut all = Vec::from_iter(synonyms.iter().flat_map(|synonyms| spelt(*synonyms).take(1)));
        all.extend(declared.iter().map(|(column, _, word)| (*column, capitalised(word))));
        all.extend(declared.iter().map(|(column, kind, word)| (*column, format!("{kind} {word}"))));
        all.extend(synonyms.iter().flat_map(|synonyms| spelt(*synonyms).skip(1)));
        all.extend(treasury.flat_map(|(column, ..)| spelt((*column, TREASURY.1))));

        let mut by_key = BTreeMap::new();
        let keys = || all.iter().map(|(_, heading)| key(heading)).enumerate();
        for (at, key) in keys().chain(keys().map(|(at, key)| (at, singular(&key)))) {
            by_key.entry(key).or_insert(at);
        }
        Self { all, by_key }
    }

    /// The column that a heading stands for, and its rank among all headings.
    pub fn find(&self, heading: &str) -> Option<(Column, usize)> {
        // What is in brackets explains: `Value (per turn)`.
        let written = match heading.split('(').next().unwrap_or_default().trim() {
            "#" | "№" => "no".into(),
            heading => key(heading),
        };
        let known = |key: &str| self.by_key.get(key).or_else(|| self.by_key.get(&singular(key))).copied();
        let numbered = || known(written.trim_end_matches(char::is_numeric)).filter(|at| self.all[*at].0.may_repeat());
        known(&written).or_else(numbered).or_else(|| self.abbreviated(&written)).map(|at| (self.all[at].0, at))
    }

    fn abbreviated(&self, start: &str) -> Option<usize> {
        let longer = self.by_key.range(start.to_owned()..).take_while(|(key, _)| key.starts_with(start));
        let mut longer = longer.map(|(_, at)| *at).take_while(|_| start.len() >= ABBREVIATION);
        let first = longer.next().filter(|at| matches!(self.all[*at].0, Troop(_) | Ground(_)))?;
        longer.all(|at| self.all[at].0 == self.all[first].0).then_some(first)
    }

    /// What to write above a column, so that it is found again.
    pub fn of(&self, column: Column) -> &str {
        let is_found = |heading: &str| self.find(heading).is_some_and(|(found, _)| found == column);
        self.spellings().find(|heading| is_found(heading)).unwrap_or_default()
    }

    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|(_, heading)| heading.as_str())
    }
}

/// A name or a heading as it is compared: without case, accents, spaces or punctuation, unless those part two numbers.
pub(crate) fn key(text: &str) -> String {
    let mut key = String::new();
    for word in name_key(text).split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric()) {
        if key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            key.push(' ');
        }
        key += word;
    }
    key
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// The rows of a table of settings.
pub(crate) mod setting {
    pub const RULESET: &str = "Ruleset";
    pub const TURN: &str = "Turn";
    pub const FOG: &str = "Fog";
    pub const KNOWN: &str = "Known geography";
    pub const PICTURE: &str = "Picture";
    pub const PICTURE_FOR_ALL: &str = "Picture for all";
    pub const BRIEFING: &str = "Briefing";
    pub const VICTORY: &str = "Victory";
    pub const LAYOUT: &str = "Layout";
    pub const WRAP: &str = "Wrap";
    pub const EXACT: &str = "Exact terrain";

    pub const ALL: [&str; 11] =
        [RULESET, TURN, FOG, KNOWN, PICTURE, PICTURE_FOR_ALL, BRIEFING, VICTORY, LAYOUT, WRAP, EXACT];
}
