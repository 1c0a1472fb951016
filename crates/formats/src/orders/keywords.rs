//! The words that mean something in order text.

use std::sync::LazyLock;

use daymarch_engine::mechanics::{self, giving};
use daymarch_engine::model::Verb;

/// It begins a line too, but is a common word, which a sentence may begin with and a unit may have as its id.
pub(super) const GIVE: &str = giving::GIVE.name;

/// The words that can begin a line, and so cannot be ids.
pub static LEADING_WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let reserved = verbs(false).map(first_word).filter(|word| *word != GIVE);
    ["campaign", "turn", "faction"].into_iter().chain(reserved).collect()
});

/// The words that can follow a unit.
pub(super) static VERBS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let mut words: Vec<_> = verbs(true).map(first_word).collect();
    words.dedup();
    words
});

/// What people put before a unit's id.
pub(super) const NOUNS: [&str; 3] = ["army", "unit", "fleet"];

/// Those of units, or those of factions.
pub(super) fn verbs(has_unit: bool) -> impl Iterator<Item = &'static Verb> + Clone {
    mechanics::verbs().iter().copied().filter(move |verb| verb.has_unit == has_unit && verb.is_spelt())
}

fn first_word(verb: &Verb) -> &'static str {
    verb.words().0
}

pub(super) fn is_keyword(word: &str) -> bool {
    LEADING_WORDS.iter().chain(&*VERBS).chain(&["anyway", GIVE]).any(|known| known.eq_ignore_ascii_case(word))
}
