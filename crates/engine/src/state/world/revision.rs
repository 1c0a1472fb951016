//! Replacing a world's ruleset. What the world counts by position is found again by word.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Reinforcement, World};
use crate::model::{
    Board, Called, Detail, Id, PaceId, Place, Points, Revision, Standing, TagKind, Tags, Title, Troops, Unit, UnitId,
    Value, ValueId, Values, Vocabulary, Words,
};

impl Revision {
    /// Each word that the world uses and the new ruleset lacks, as its kind, itself, and one of its users.
    pub fn missing_words<'w>(&self, world: &'w World) -> BTreeMap<(&'static str, &'w str), Detail> {
        let (old, new, board) = (&world.rules().vocabulary, &self.0.vocabulary, world.board());
        let mut missing = BTreeMap::new();
        let mut note = |kind, word, user: &dyn Fn() -> Detail| _ = missing.entry((kind, word)).or_insert_with(user);

        let (derived, now_derived) = (old.derived(), new.derived());
        let is_lost = |word: &&str| new.word(word).is_none_or(|word| word.meets(now_derived));
        let lost: Vec<Vec<_>> = board
            .palette()
            .iter()
            .map(|words| old.terrain_words(words.without(derived)).filter(is_lost).collect())
            .collect();
        for place in board.places() {
            lost[board.kind(place)]
                .iter()
                .for_each(|word| note("terrain", *word, &|| Detail::Place(board.name(place))));
        }
        for (place, value) in world.sparse.stocks.keys() {
            let word = &old.place_values[value.index()].word;
            if position(&new.place_values, word).is_none() {
                note("place value", word, &|| Detail::Place(board.name(*place)));
            }
        }
        for faction in world.factions().map(|faction| world.faction(faction)) {
            let user = || Detail::Faction(faction.id.clone(), Default::default());
            let traits = old.tag_words(faction.traits).filter(|word| new.tag(TagKind::FactionTrait, word).is_none());
            traits.for_each(|word| note("faction trait", word, &user));
            lost_values(&old.faction_values, &new.faction_values, &faction.values)
                .for_each(|word| note("faction value", word, &user));
        }
        let due = world.sparse.due.values().map(|due| (None, &due.unit));
        for (id, unit) in world.units().map(|(id, unit)| (Some(id), unit)).chain(due) {
            let user = || Detail::Unit(Title { id: unit.id.clone(), called: Called::Nothing });
            let troops = unit.troops.iter().map(|(troop, _)| old.troop(troop).word.as_str());
            troops.filter(|word| new.find_troop(word).is_none()).for_each(|word| note("troop", word, &user));
            let traits = old.tag_words(unit.traits).filter(|word| new.tag(TagKind::UnitTrait, word).is_none());
            traits.for_each(|word| note("unit trait", word, &user));
            lost_values(&old.unit_values, &new.unit_values, &unit.values)
                .for_each(|word| note("unit value", word, &user));
            let standing = match id.and_then(|id| world.sparse.standing.get(&id)) {
                Some(Standing::Move { pace, .. }) => *pace,
                _ => None,
            };
            let paces = unit.pace.into_iter().chain(standing).map(|pace| old.paces[pace.index()].word.as_str());
            paces.filter(|word| new.find_pace(word).is_none()).for_each(|word| note("pace", word, &user));
        }
        missing
    }
}

fn position(declared: &[Value], word: &str) -> Option<usize> {
    declared.iter().position(|value| value.word == word)
}

/// A value that is at its default is not in use.
fn lost_values<'v>(old: &'v [Value], new: &[Value], figures: &[i32]) -> impl Iterator<Item = &'v str> {
    let used = old.iter().zip(figures).filter(|(value, figure)| value.default != **figure);
    used.map(|(value, _)| value.word.as_str()).filter(|word| position(new, word).is_none())
}

/// From one ruleset's positions to another's. A word that the new one lacks is dropped.
struct Translation<'r> {
    old: &'r Vocabulary,
    new: &'r Vocabulary,
    scales: [u64; 2],
}

impl Translation<'_> {
    fn terrain(&self, words: Words) -> Words {
        self.old.terrain_words(words).filter_map(|word| self.new.word(word)).collect()
    }

    /// A group of which the holder has no trait gives its default, as in a scenario.
    fn traits(&self, kind: TagKind, traits: Tags) -> Tags {
        let kept: Tags = self.old.tag_words(traits).filter_map(|word| self.new.tag(kind, word)).collect();
        let lacking = self.new.trait_groups.iter().filter(|group| !kept.meets(group.tags));
        kept | lacking.map(|group| group.default).collect::<Tags>() & self.new.tags_of(kind)
    }

    fn values(old: &[Value], new: &[Value], figures: &[i32]) -> Values {
        new.iter().map(|value| position(old, &value.word).map_or(value.default, |at| figures[at])).collect()
    }

    fn pace(&self, pace: Option<PaceId>) -> Option<PaceId> {
        self.new.find_pace(&self.old.paces[pace?.index()].word)
    }

    /// Rounded up, so that no unit gains by a coarser scale.
    fn spent(&self, spent: Points) -> Points {
        let [old, new] = self.scales;
        let scaled = (u64::from(spent.0) * new).div_ceil(old).try_into();
        if spent == Points::ALL { spent } else { scaled.map_or(Points::ALL, Points) }
    }

    fn unit(&self, unit: &Unit) -> Unit {
        let line = |(troop, count)| Some((self.new.find_troop(&self.old.troop(troop).word)?, count));
        Unit {
            troops: unit.troops.iter().filter_map(line).collect::<Troops>(),
            traits: self.traits(TagKind::UnitTrait, unit.traits),
            values: Self::values(&self.old.unit_values, &self.new.unit_values, &unit.values),
            spent: self.spent(unit.spent),
            pace: self.pace(unit.pace),
            ..unit.clone()
        }
    }

    fn board(&self, old: &Board) -> Board {
        let derived = self.old.derived();
        let written: Vec<_> = old.palette().iter().map(|words| self.terrain(words.without(derived))).collect();
        let places = (0..old.slots() as u32).map(Place);
        let terrain: Vec<_> = places.map(|place| old.contains(place).then(|| written[old.kind(place)])).collect();
        let mut board = Board::new(self.new, old.shape().clone(), &terrain);
        old.edges().for_each(|(a, b, edge)| board.lay(a, b, edge));
        board
    }

    /// Nothing, if the new rules have no way to say what is remembered.
    fn memory(&self, words: Words) -> Option<Words> {
        let mut written = self.old.terrain_words(words.without(self.old.derived()));
        written.all(|word| self.new.word(word).is_some()).then(|| self.terrain(words))
    }
}

impl World {
    pub(super) fn revise(&mut self, Revision(rules): &Revision) {
        let former = self.setting.rules.clone();
        let (old, new) = (&former.vocabulary, &rules.vocabulary);
        let translation = Translation { old, new, scales: [former.scale.into(), rules.scale.into()] };

        let mut board = translation.board(self.board());
        for id in self.factions() {
            let faction = Arc::make_mut(&mut self.factions[id.index()]);
            faction.traits = translation.traits(TagKind::FactionTrait, faction.traits);
            faction.values = Translation::values(&old.faction_values, &new.faction_values, &faction.values);

            let remembered = &mut self.knowledge_mut(id).old_ground.terrain;
            let memories = remembered.iter().filter_map(|(place, words)| Some((*place, translation.memory(*words)?)));
            *remembered = memories.filter(|(place, words)| board.terrain(*place) != *words).collect();
            remembered.values().for_each(|words| _ = board.admit(*words));
        }
        self.units = self.units.iter().map(|unit| translation.unit(unit)).collect();

        let due = |(id, due): (&Id, &Reinforcement)| {
            (id.clone(), Reinforcement { unit: translation.unit(&due.unit), ..due.clone() })
        };
        self.sparse.due = self.sparse.due.iter().map(due).collect();
        let stock = |(&(place, value), figure): (&(Place, ValueId), &i32)| {
            let value = position(&new.place_values, &old.place_values[value.index()].word)?;
            Some(((place, ValueId(value as u8)), *figure))
        };
        self.sparse.stocks = self.sparse.stocks.iter().filter_map(stock).collect();
        let order = |order: Standing| match order {
            Standing::Move { to, pace } => Standing::Move { to, pace: translation.pace(pace) },
            Standing::Pursue { .. } => order,
        };
        self.sparse.standing = self.sparse.standing.iter().map(|(unit, standing)| (*unit, order(*standing))).collect();

        let setting = Arc::make_mut(&mut self.setting);
        (setting.rules, setting.board, setting.tariffs) = (rules.clone(), board, Arc::default());
        self.indexes.by_traits.clear();
        (0..self.next_slot().0).for_each(|slot| self.index_traits(UnitId(slot)));
        self.rebuild_remembered_boards();
    }
}
