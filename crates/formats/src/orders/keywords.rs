//! The words that mean something in order text.

/// The words that can begin a line, and so cannot be ids.
pub const LEADING_WORDS: [&str; 8] =
    ["campaign", "turn", "faction", "stance", "share", "unshare", "build", "move-people"];

pub(super) const VERBS: [&str; 21] = [
    "move",
    "go",
    "hold",
    "pursue",
    "attack",
    "load",
    "unload",
    "airlift",
    "airdrop",
    "set",
    "split",
    "merge",
    "steer",
    "stop",
    "force-march",
    "anchor",
    "group",
    "cast",
    "transfer",
    "retreat",
    "standing",
];

/// What people put before a unit's id.
pub(super) const NOUNS: [&str; 3] = ["army", "unit", "fleet"];

pub(super) fn is_keyword(word: &str) -> bool {
    LEADING_WORDS.iter().chain(&VERBS).chain(&["anyway"]).any(|known| known.eq_ignore_ascii_case(word))
}
