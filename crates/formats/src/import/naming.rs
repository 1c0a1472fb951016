//! Taking other people's names apart, and making ids of them.

use std::collections::BTreeMap;

use daymarch_engine::Id;

use crate::composed;
use crate::orders::LEADING_WORDS;

/// The words of a name in any script, in lower case. `UnitedKingdom` has two.
pub(super) fn words_of(name: &str) -> Vec<String> {
    let (mut spaced, mut after_lower) = (String::new(), false);
    for c in composed(name).chars().filter(|c| !['\'', '’'].contains(c)) {
        if c.is_uppercase() && after_lower {
            spaced.push(' ');
        }
        let fits = c != '-' && Id::new(c.encode_utf8(&mut [0; 4])).is_well_formed();
        spaced.push(if fits { c } else { ' ' });
        after_lower = c.is_lowercase();
    }
    spaced.split_whitespace().map(|word| composed(&word.to_lowercase()).into_owned()).collect()
}

/// The ids that are taken, each with the last number that was put after it.
#[derive(Default)]
pub(super) struct Ids(BTreeMap<Id, usize>);

impl Ids {
    pub fn reserve(&mut self, id: &str) {
        self.0.insert(Id::new(id), 1);
    }

    /// A new id that is like the name, or like `kind` if the name has no letters.
    pub fn coin(&mut self, name: &str, kind: &str) -> String {
        // Room is left for a number.
        let stem: String = words_of(name).join("-").chars().take(Id::MAX_CHARS - 10).collect();
        let stem = if stem.is_empty() { kind } else { stem.trim_end_matches('-') };
        let mut id = stem.to_owned();
        while self.0.contains_key(&Id::new(&id)) || LEADING_WORDS.contains(&Id::new(&id).folded().as_str()) {
            let number = self.0.entry(Id::new(stem)).or_insert(1);
            *number += 1;
            id = format!("{stem}-{number}");
        }
        self.0.insert(Id::new(&id), 1);
        id
    }
}
