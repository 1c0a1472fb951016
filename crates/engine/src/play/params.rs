//! Reading a mechanic's table of a ruleset file.

use std::cell::RefCell;

use crate::model::{PaceId, Points, RuleId, TagKind, Tags, TroopId, Value, ValueId, Vocabulary, When, Words};

/// A value in a ruleset file, as `daymarch-formats` provides it. A method that finds something else than it was asked
/// for notes a defect at the value's line, and gives nothing.
pub trait Field {
    fn key(&self) -> &str;
    fn text(&self) -> Option<&str>;
    fn flag(&self) -> Option<bool>;
    fn integer(&self, min: i64, max: i64) -> Option<i64>;
    /// The position of its text among some words.
    fn position(&self, words: &[&str]) -> Option<usize>;
    fn points(&self) -> Option<Points>;
    fn clause(&self) -> Option<RuleId>;
    /// Conditions about a unit and the ground.
    fn when(&self) -> When;
    /// Conditions about a unit alone.
    fn who(&self) -> When;
    /// The items of a list. One value stands for a list of itself.
    fn items(&self) -> Vec<Box<dyn Field + '_>>;
    fn entries(&self) -> Option<Vec<Box<dyn Field + '_>>>;

    // These look up a word that is its text or its key.
    fn terrain(&self, word: &str) -> Option<Words>;
    fn tag(&self, kind: TagKind, word: &str) -> Option<Tags>;
    fn troop(&self, word: &str) -> Option<TroopId>;
    fn value(&self, declared: &[Value], word: &str) -> Option<ValueId>;

    /// Notes each key of a table that is not among these.
    fn allow_only(&self, keys: &[&str]);
    fn note_missing(&self, key: &str);
    fn note_defect(&self, message: &str);
}

impl dyn Field + '_ {
    pub fn number<N: Number>(&self, min: N, max: N) -> Option<N> {
        self.integer(min.try_into().ok()?, max.try_into().ok()?)?.try_into().ok()
    }

    pub fn choice<T: Copy>(&self, words: &[(&str, T)]) -> Option<T> {
        Some(words[self.position(&words.iter().map(|(word, _)| *word).collect::<Vec<_>>())?].1)
    }

    pub fn list<T>(&self, read: impl Fn(&dyn Field) -> Option<T>) -> Vec<T> {
        self.items().iter().filter_map(|item| read(&**item)).collect()
    }

    /// A table of figures, whose keys are words of the game's.
    pub fn figures<K, N: Number>(&self, key: impl Fn(&dyn Field, &str) -> Option<K>, min: N, max: N) -> Vec<(K, N)> {
        self.entries()
            .iter()
            .flatten()
            .filter_map(|entry| key(&**entry, entry.key()).zip(entry.number(min, max)))
            .collect()
    }

    pub fn tags(&self, kind: TagKind) -> Tags {
        self.list(|item| item.tag(kind, item.text()?)).into_iter().collect()
    }
}

pub trait Number: Copy + TryInto<i64> + TryFrom<i64> {}

impl<N: Copy + TryInto<i64> + TryFrom<i64>> Number for N {}

/// One mechanic's table. The keys that it may have are those that its reader asks for.
///
/// A key is required unless its method says otherwise. After a defect a method gives some default, so that reading goes
/// on and all defects are reported together.
pub struct Params<'f> {
    table: Option<&'f dyn Field>,
    entries: Vec<Box<dyn Field + 'f>>,
    asked: RefCell<Vec<&'static str>>,
    pub vocabulary: &'f Vocabulary,
}

impl<'f> Params<'f> {
    /// Reads a table, and notes the keys that `read` has not asked for. With no table, every key is absent.
    pub fn read<T>(
        table: Option<&'f dyn Field>,
        vocabulary: &'f Vocabulary,
        read: impl FnOnce(&Self) -> T,
    ) -> Option<T> {
        let entries = table.map_or(Some(Vec::new()), Field::entries)?;
        let params = Self { table, entries, asked: RefCell::default(), vocabulary };
        let read = read(&params);
        table.inspect(|table| table.allow_only(&params.asked.borrow()));
        Some(read)
    }

    /// Optional.
    pub fn get(&self, key: &'static str) -> Option<&dyn Field> {
        let mut asked = self.asked.borrow_mut();
        if !asked.contains(&key) {
            asked.push(key);
        }
        self.entries.iter().find(|entry| entry.key() == key).map(|entry| &**entry as &dyn Field)
    }

    pub fn need(&self, key: &'static str) -> Option<&dyn Field> {
        let field = self.get(key);
        self.table.filter(|_| field.is_none()).inspect(|table| table.note_missing(key));
        field
    }

    pub fn has(&self, key: &'static str) -> bool {
        self.get(key).is_some()
    }

    /// Optional.
    pub fn flag(&self, key: &'static str) -> bool {
        self.get(key).and_then(Field::flag).unwrap_or(false)
    }

    pub fn maybe_number<N: Number>(&self, key: &'static str, min: N, max: N) -> Option<N> {
        self.get(key)?.number(min, max)
    }

    pub fn number<N: Number>(&self, key: &'static str, min: N, max: N) -> N {
        self.need(key).and_then(|field| field.number(min, max)).unwrap_or(min)
    }

    pub fn percent(&self, key: &'static str) -> u32 {
        self.number(key, 0, 100)
    }

    pub fn points(&self, key: &'static str) -> Points {
        self.need(key).and_then(Field::points).unwrap_or_default()
    }

    /// A clause of the rulebook, to cite.
    pub fn rule(&self, key: &'static str) -> RuleId {
        self.need(key).and_then(Field::clause).unwrap_or_default()
    }

    /// An optional clause, which defaults to that of another key.
    pub fn rule_or(&self, key: &'static str, other: &'static str) -> RuleId {
        self.rule(if self.has(key) { key } else { other })
    }

    pub fn list<T>(&self, key: &'static str, read: impl Fn(&dyn Field) -> Option<T>) -> Vec<T> {
        self.need(key).map(|list| list.list(read)).unwrap_or_default()
    }

    pub fn terrain(&self, key: &'static str) -> Words {
        self.list(key, |item| item.terrain(item.text()?)).into_iter().collect()
    }

    pub fn maybe_terrain(&self, key: &'static str) -> Words {
        if self.has(key) { self.terrain(key) } else { Words::NONE }
    }

    pub fn tags(&self, key: &'static str, kind: TagKind) -> Tags {
        self.need(key).map(|field| field.tags(kind)).unwrap_or_default()
    }

    pub fn pace(&self, key: &'static str) -> PaceId {
        let word =
            self.need(key).and_then(|field| field.text().filter(|word| field.tag(TagKind::Pace, word).is_some()));
        word.and_then(|word| self.vocabulary.find_pace(word)).unwrap_or(PaceId(0))
    }

    /// One of a unit's values.
    pub fn maybe_value(&self, key: &'static str) -> Option<ValueId> {
        self.get(key).and_then(|field| field.value(&self.vocabulary.unit_values, field.text()?))
    }

    pub fn value(&self, key: &'static str) -> ValueId {
        self.value_among(key, &self.vocabulary.unit_values)
    }

    pub fn faction_value(&self, key: &'static str) -> ValueId {
        self.value_among(key, &self.vocabulary.faction_values)
    }

    pub fn place_value(&self, key: &'static str) -> ValueId {
        self.value_among(key, &self.vocabulary.place_values)
    }

    fn value_among(&self, key: &'static str, declared: &[Value]) -> ValueId {
        self.need(key).and_then(|field| field.value(declared, field.text()?)).unwrap_or(ValueId(0))
    }

    /// Conditions that pick units.
    pub fn maybe_who(&self, key: &'static str) -> Option<When> {
        self.get(key).map(Field::who)
    }

    pub fn who(&self, key: &'static str) -> When {
        self.need(key).map(Field::who).unwrap_or_default()
    }

    /// Optional conditions about a unit and the ground.
    pub fn when(&self, key: &'static str) -> When {
        self.get(key).map(Field::when).unwrap_or_default()
    }

    /// Several lists of conditions, of which any one is enough.
    pub fn any(&self, key: &'static str) -> Vec<When> {
        self.list(key, |list| Some(list.when()))
    }
}
