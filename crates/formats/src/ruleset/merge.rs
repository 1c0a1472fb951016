//! Laying a ruleset file over the one that it extends. This works on TOML, and knows no mechanic.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::document::{Node, Raw};

/// The keys that direct a merge, and are no part of its result.
pub(super) const KEYS: &[&str] = &["extends", "drop"];

/// The lists that grow. A file may write one table in place of any of them.
const LISTS: &[&str] = &["clause", "terrain", "shore", "traits", "pace", "season", "rule"];

/// Notes a `drop` in a file that extends nothing.
pub(super) fn check_alone(root: Node<'_>) {
    if let Some(drop) = root.entries().into_iter().find(|entry| entry.key == "drop") {
        drop.defect("`drop` goes with `extends`.");
    }
}

/// One file's worth of values from a lineage, the eldest first.
pub(super) fn merge<'d>(roots: &[Node<'d>]) -> Option<Raw<'d>> {
    let mut merged = DeTable::new();
    for root in roots {
        merged.remove("id");
        merged.remove("name");
        if let Some(drop) = root.entries().into_iter().find(|entry| entry.key == "drop") {
            leave_out(&mut merged, drop);
        }
        for (key, own) in root.raw().get_ref().as_table()? {
            let name = key.get_ref().as_ref();
            if KEYS.contains(&name) {
                continue;
            }
            let own = if LISTS.contains(&name) { listed(own) } else { own.clone() };
            match merged.get_mut(name) {
                Some(inherited) if is_entries(inherited) && is_entries(&own) => append(name, inherited, &own),
                Some(inherited) => overlay(inherited, &own),
                None => drop(merged.insert(key.clone(), own)),
            }
        }
    }
    Some(Spanned::new(roots.last()?.raw().span(), DeValue::Table(merged)))
}

fn items<'r, 'd>(value: &'r Raw<'d>) -> &'r [Raw<'d>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items)
}

fn listed<'d>(value: &Raw<'d>) -> Raw<'d> {
    Spanned::new(value.span(), DeValue::Array(items(value).iter().cloned().collect()))
}

/// Whether this is a list of tables, as `[[rule]]` makes.
fn is_entries(value: &Raw<'_>) -> bool {
    value.get_ref().is_array() && items(value).iter().all(|item| item.get_ref().is_table())
}

fn text<'r>(entry: &'r Raw<'_>, key: &str) -> Option<&'r str> {
    entry.get_ref().get(key)?.get_ref().as_str()
}

/// The words of a group of terrain or traits.
fn words<'r>(group: &'r Raw<'_>) -> Vec<&'r str> {
    let Some(words) = group.get_ref().get("words") else { return Vec::new() };
    match words.get_ref().as_table() {
        Some(table) => table.keys().map(|word| word.get_ref().as_ref()).collect(),
        None => items(words).iter().filter_map(|word| word.get_ref().as_str()).collect(),
    }
}

/// Tables merge key by key, and anything else is replaced. What was changed takes the heir's line.
fn overlay<'d>(inherited: &mut Raw<'d>, own: &Raw<'d>) {
    let (Some(table), Some(changes)) = (inherited.get_ref().as_table(), own.get_ref().as_table()) else {
        return inherited.clone_from(own);
    };
    let mut table = table.clone();
    for (key, value) in changes {
        match table.get_mut(key.get_ref().as_ref()) {
            Some(old) => overlay(old, value),
            None => drop(table.insert(key.clone(), value.clone())),
        }
    }
    *inherited = Spanned::new(own.span(), DeValue::Table(table));
}

/// Adds the heir's entries to a list, but for those that stand for an inherited one.
fn append<'d>(list: &str, inherited: &mut Raw<'d>, own: &Raw<'d>) {
    let mut entries = items(inherited).to_vec();
    // Each is changed once at most, so that what the heir declares twice is still a defect.
    let mut unchanged: Vec<_> = (0..entries.len()).collect();
    for entry in items(own) {
        let same = |key, old: &Raw<'_>| text(old, key).is_some_and(|name| text(entry, key) == Some(name));
        let is_it = |old: &Raw<'_>| match list {
            "rule" | "formula" => false,
            "clause" => same("id", old),
            _ => same("word", old) || text(old, "of") == text(entry, "of") && shares_a_word(old, entry),
        };
        match unchanged.iter().position(|at| is_it(&entries[*at])).map(|found| unchanged.remove(found)) {
            Some(at) if list == "clause" => entries[at] = entry.clone(),
            Some(at) => join(&mut entries[at], entry),
            // Of a game's formulas the first that fits counts, so the heir's go before the inherited ones.
            None if list == "formula" => {
                entries.insert(entries.len() - unchanged.len(), entry.clone());
            }
            None => entries.push(entry.clone()),
        }
    }
    *inherited = Spanned::new(own.span(), DeValue::Array(entries.into_iter().collect()));
}

fn shares_a_word(a: &Raw<'_>, b: &Raw<'_>) -> bool {
    let known = words(a);
    words(b).iter().any(|word| known.contains(word))
}

/// Merges two entries. A list of `words` grows, as a table of them does.
fn join<'d>(inherited: &mut Raw<'d>, own: &Raw<'d>) {
    let listed = |entry: &Raw<'d>| entry.get_ref().get("words").filter(|words| !words.get_ref().is_table()).cloned();
    let all = listed(inherited).zip(listed(own)).map(|(old, new)| {
        let known = words(inherited);
        let added =
            items(&new).iter().filter(|word| !word.get_ref().as_str().is_some_and(|word| known.contains(&word)));
        Spanned::new(new.span(), DeValue::Array(items(&old).iter().chain(added).cloned().collect()))
    });
    overlay(inherited, own);
    if let (Some(all), DeValue::Table(table)) = (all, inherited.get_mut())
        && let Some(words) = table.get_mut("words")
    {
        *words = all;
    }
}

fn leave_out(merged: &mut DeTable<'_>, drop: Node<'_>) {
    let Some(drop) = drop.table(&["rules", "clauses", "keys"]) else { return };
    for (key, list, what) in [("rules", "rule", "clause with rules"), ("clauses", "clause", "clause")] {
        let entries = merged.get(list).map(items).unwrap_or_default();
        let mut known: Vec<_> = entries.iter().filter_map(|entry| text(entry, "id").map(str::to_owned)).collect();
        known.dedup();
        for (node, id) in drop.each(key).into_iter().filter_map(|node| Some((node, node.text()?))) {
            if !known.iter().any(|known| known == id) {
                node.unknown::<(), _>(what, id, &known);
            }
            for list in ["rule", list] {
                if let Some(entries) = merged.get_mut(list) {
                    remove_entries(entries, "id", id);
                }
            }
        }
    }
    for (node, path) in drop.each("keys").into_iter().filter_map(|node| Some((node, node.text()?))) {
        remove_key(merged, path, node);
    }
}

fn remove_entries(list: &mut Raw<'_>, key: &str, name: &str) {
    let kept = items(list).iter().filter(|entry| text(entry, key) != Some(name)).cloned().collect();
    *list.get_mut() = DeValue::Array(kept);
}

/// Takes out what a dotted name leads to. An entry of a list goes by its `word`.
fn remove_key(table: &mut DeTable<'_>, path: &str, node: Node<'_>) -> Option<()> {
    const WHAT: &str = "inherited key";
    let (first, rest) = path.split_once('.').map_or((path, None), |(first, rest)| (first, Some(rest)));
    let Some(value) = table.get_mut(first) else {
        return node.unknown(WHAT, first, table.keys().map(Spanned::get_ref));
    };
    let Some(rest) = rest else {
        return table.remove(first).map(drop);
    };
    if let DeValue::Table(inner) = value.get_mut() {
        return remove_key(inner, rest, node);
    }
    let known: Vec<_> = items(value).iter().filter_map(|entry| text(entry, "word")).collect();
    if !known.contains(&rest) {
        return node.unknown(WHAT, rest, known);
    }
    remove_entries(value, "word", rest);
    Some(())
}
