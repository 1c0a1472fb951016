//! Leaving out of a merged ruleset what it inherits and no longer has a use for.

use std::collections::BTreeSet;
use std::ops::Range;

use toml::de::DeValue;

use crate::document::Raw;

/// Takes out the values that were written at these places, at any depth.
pub(super) fn remove(value: &mut Raw<'_>, spans: &[Range<usize>]) {
    // An array of tables has the span of its first.
    let is_kept = |item: &Raw<'_>| {
        !spans.contains(&item.span())
            || item
                .get_ref()
                .as_array()
                .is_some_and(|items| items.first().is_some_and(|first| first.span() == item.span()))
    };
    match value.get_mut() {
        DeValue::Array(items) => {
            *items = items.iter().filter(|item| is_kept(item)).cloned().collect();
            items.iter_mut().for_each(|item| remove(item, spans));
        }
        DeValue::Table(table) => {
            *table =
                table.iter().filter(|(_, item)| is_kept(item)).map(|(key, item)| (key.clone(), item.clone())).collect();
            table.iter_mut().for_each(|(_, item)| remove(item, spans));
        }
        _ => {}
    }
}

/// The ids of the clauses that a ruleset's rules, paces and mechanics cite.
pub(super) fn citations(root: &Raw<'_>) -> BTreeSet<String> {
    let parts = root.get_ref().as_table().into_iter().flatten();
    let parts = parts.filter(|(key, _)| !["id", "clause"].contains(&key.get_ref().as_ref()));
    let cites = |key: &str| ["id", "lifts", "rule"].contains(&key) || key.ends_with("-rule");
    parts.flat_map(|(_, part)| mentions(part, &cites)).collect()
}

/// Every text in a value that stands, at any depth, directly under a key which passes a test.
pub(super) fn mentions(value: &Raw<'_>, is_wanted: &dyn Fn(&str) -> bool) -> BTreeSet<String> {
    fn gather(under: bool, value: &Raw<'_>, is_wanted: &dyn Fn(&str) -> bool, found: &mut BTreeSet<String>) {
        match value.get_ref() {
            DeValue::String(text) if under => _ = found.insert(text.to_lowercase()),
            DeValue::Array(items) => items.iter().for_each(|item| gather(under, item, is_wanted, found)),
            DeValue::Table(table) => {
                table.iter().for_each(|(key, item)| gather(is_wanted(key.get_ref()), item, is_wanted, found))
            }
            _ => {}
        }
    }
    let mut found = BTreeSet::new();
    gather(false, value, is_wanted, &mut found);
    found
}
