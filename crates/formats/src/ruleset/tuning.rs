//! Reading one mechanic's table, whose keys are whatever its reader asks for.

use std::cell::RefCell;

use daymarch_engine::rules::{PaceId, TagKind, Tags, Value, ValueId, When, Words};
use daymarch_engine::{Points, RuleId};

use super::{Names, Vocab, rules};
use crate::document::{Node, Table};

/// One mechanic's table. The keys that it may have are those that its reader asks for.
pub(super) struct Tuning<'d, 'r> {
    node: Option<Node<'d>>,
    entries: Vec<Node<'d>>,
    pub names: Names<'r>,
    asked: RefCell<Vec<&'static str>>,
}

impl<'d, 'r> Tuning<'d, 'r> {
    pub fn new(file: Table<'d>, key: &'static str, names: Names<'r>) -> Self {
        Self { node: file.get(key), entries: file.entries(key), names, asked: RefCell::default() }
    }

    pub fn read<T>(self, read: impl FnOnce(&Self) -> T) -> Option<T> {
        let node = self.node.filter(Node::is_table)?;
        let mechanic = read(&self);
        node.table(&self.asked.borrow()).map(|_| mechanic)
    }

    pub fn get(&self, key: &'static str) -> Option<Node<'d>> {
        self.asked.borrow_mut().push(key);
        self.entries.iter().find(|entry| entry.key == key).copied()
    }

    pub fn need(&self, key: &'static str) -> Option<Node<'d>> {
        self.get(key)
            .or_else(|| self.node.and_then(|node| node.fail(format!("`{key}` is missing from `{}`.", node.key))))
    }

    pub fn items(&self, key: &'static str) -> impl Iterator<Item = Node<'d>> {
        self.need(key).into_iter().flat_map(|list| list.items())
    }

    pub fn flag(&self, key: &'static str) -> bool {
        self.get(key).and_then(|node| node.flag()).unwrap_or(false)
    }

    pub fn number<N: TryFrom<i128> + PartialOrd + Copy + std::fmt::Display>(
        &self,
        key: &'static str,
        min: N,
        max: N,
    ) -> N {
        self.need(key).and_then(|node| node.number(min..=max)).unwrap_or(min)
    }

    pub fn percent(&self, key: &'static str) -> u32 {
        self.number(key, 0, 100)
    }

    pub fn chances(&self, key: &'static str) -> Vec<i32> {
        let Some(node) = self.need(key) else { return Vec::new() };
        if !(1..=17).contains(&node.items().len()) {
            node.defect(format!("`{key}` must have from 1 to 17 figures."));
        }
        node.items().iter().filter_map(|chance| chance.number(0..=200)).collect()
    }

    pub fn points(&self, key: &'static str) -> Points {
        self.need(key).and_then(|node| self.names.points(node)).unwrap_or_default()
    }

    pub fn rule(&self, key: &'static str) -> RuleId {
        self.need(key).and_then(|node| self.names.clause(node)).unwrap_or_default()
    }

    pub fn terrain(&self, key: &'static str) -> Words {
        self.need(key).map(|node| self.names.vocabulary.terrain_set(node)).unwrap_or_default()
    }

    pub fn tags(&self, key: &'static str, kind: TagKind) -> Tags {
        self.need(key).map(|node| self.names.vocabulary.tag_set(node, kind)).unwrap_or_default()
    }

    pub fn pace(&self, key: &'static str) -> PaceId {
        let vocabulary = self.names.vocabulary;
        let pace = self.need(key).and_then(|node| {
            let word = node.text()?;
            vocabulary.tag_named(node, TagKind::Pace, word).and(vocabulary.find_pace(word))
        });
        pace.unwrap_or(PaceId(0))
    }

    pub fn maybe_value(&self, key: &'static str) -> Option<ValueId> {
        self.get(key).and_then(|node| Names::value(&self.names.vocabulary.unit_values, node, node.text()?))
    }

    pub fn value(&self, key: &'static str) -> ValueId {
        self.need(key).and(self.maybe_value(key)).unwrap_or(ValueId(0))
    }

    /// Conditions that pick units.
    pub fn maybe_who(&self, key: &'static str) -> Option<When> {
        let node = self.get(key)?;
        let who = rules::when(node, self.names);
        if !who.is_about_unit() {
            node.defect(format!("`{key}` picks units, so its conditions cannot ask about the ground."));
        }
        Some(who)
    }

    pub fn who(&self, key: &'static str) -> When {
        self.need(key).and(self.maybe_who(key)).unwrap_or_default()
    }

    /// A table that is one of a list, or stands within a mechanic's.
    pub fn within(node: Node<'d>, names: Names<'r>) -> Self {
        Self { node: Some(node), entries: node.entries(), names, asked: RefCell::default() }
    }

    /// Conditions about a unit and the ground.
    pub fn when(&self, key: &'static str) -> When {
        self.get(key).map(|list| rules::when(list, self.names)).unwrap_or_default()
    }

    /// Several lists of conditions, of which any one is enough.
    pub fn any(&self, key: &'static str) -> Vec<When> {
        self.items(key).map(|list| rules::when(list, self.names)).collect()
    }

    pub fn maybe<N: TryFrom<i128> + PartialOrd + Copy + std::fmt::Display>(
        &self,
        key: &'static str,
        min: N,
        max: N,
    ) -> Option<N> {
        self.get(key).and_then(|node| node.number(min..=max))
    }

    pub fn value_of(&self, key: &'static str, declared: &[Value]) -> ValueId {
        self.need(key).and_then(|node| Names::value(declared, node, node.text()?)).unwrap_or(ValueId(0))
    }
}
