//! Lists of names, over which one attachment stands for many.
//!
//! `foreach="$A$:$B$"` goes through two lists in step, and `$A$^$B$` through every pair. `@A@`
//! is then the item of the moment.

use std::collections::BTreeMap;

use crate::Defects;
use crate::defect::excerpt;
use crate::import::xml::Element;
use crate::limits::{TRIPLEA_ITEMS, TRIPLEA_TEXT_BYTES};

pub(super) struct Variables<'x> {
    lists: BTreeMap<&'x str, Vec<&'x str>>,
    bound: usize,
}

/// The item that each variable stands for, in one round of a `foreach`.
#[derive(Clone, Default)]
pub(super) struct Round<'x>(Vec<(&'x str, &'x str)>);

fn variable(text: &str) -> Option<&str> {
    text.strip_prefix('$')?.strip_suffix('$')
}

impl<'x> Variables<'x> {
    pub fn read(game: Element<'x>) -> Result<Self, Defects> {
        let (mut lists, mut total) = (BTreeMap::<_, Vec<_>>::new(), 0);
        for list in game.each("variableList").flat_map(|all| all.each("variable")) {
            let mut items = Vec::new();
            for element in list.each("element") {
                let name = element.need("name")?;
                match variable(name).and_then(|inner| lists.get(inner)) {
                    Some(inner) => items.extend(inner),
                    None => items.push(name),
                }
                if total + items.len() > TRIPLEA_ITEMS {
                    return Err(element.fail(format!("The variables grow to more than {TRIPLEA_ITEMS} items.")));
                }
            }
            total += items.len();
            lists.insert(list.need("name")?, items);
        }
        Ok(Self { lists, bound: 0 })
    }

    /// The rounds of an element's `foreach`, or one empty round if it has none. Each will set so many `options`.
    pub fn rounds(&mut self, element: Element<'x>, options: usize) -> Result<Vec<Round<'x>>, Defects> {
        let mut rounds = vec![Round::default()];
        let Some(foreach) = element.get("foreach").filter(|foreach| !foreach.is_empty()) else { return Ok(rounds) };
        let find = |written: &str| {
            let found = variable(written.trim()).and_then(|name| self.lists.get_key_value(name));
            found.ok_or_else(|| element.fail(format!("`foreach` names `{}`, which is no variable.", excerpt(written))))
        };
        let mut width = 0;
        for in_step in foreach.split('^') {
            let lists = in_step.split(':').map(find).collect::<Result<Vec<_>, _>>()?;
            let length = lists[0].1.len();
            if lists.iter().any(|(_, items)| items.len() != length) {
                return Err(element.fail(format!("The lists in `{}` differ in length.", excerpt(in_step))));
            }
            width += lists.len();
            self.bound =
                self.bound.saturating_add(rounds.len().saturating_mul(length).saturating_mul(width.max(options)));
            if self.bound > TRIPLEA_ITEMS {
                return Err(element.fail(format!("`foreach` grows to more than {TRIPLEA_ITEMS} items.")));
            }
            let extended = |(outer, at): (&Round<'x>, usize)| {
                Round(outer.0.iter().copied().chain(lists.iter().map(|(name, items)| (**name, items[at]))).collect())
            };
            rounds = rounds.iter().flat_map(|outer| (0..length).map(move |at| (outer, at))).map(extended).collect();
        }
        Ok(rounds)
    }

    /// The text with the round's items in it. `$A$` as a whole stands for a list of one.
    pub fn fill(&self, text: &str, round: &Round<'_>) -> String {
        let mut filled = text.to_owned();
        for (name, item) in &round.0 {
            let mark = format!("@{name}@");
            if filled.len() + filled.matches(&mark).count() * item.len() <= TRIPLEA_TEXT_BYTES {
                filled = filled.replace(&mark, item);
            }
        }
        match variable(&filled).and_then(|name| self.lists.get(name)).map(Vec::as_slice) {
            Some([only]) => (*only).to_owned(),
            _ => filled,
        }
    }
}
