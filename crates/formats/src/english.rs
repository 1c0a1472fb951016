//! Counting and listing in English, for words that a ruleset has chosen.

/// The endings of troops that are not counted one by one, or are plural already.
const UNCHANGED: [&str; 13] =
    ["s", "men", "try", "lry", "ery", "armour", "armor", "militia", "foot", "horse", "craft", "folk", "i"];
/// The endings that only look plural.
const SINGULAR: [&str; 5] = ["ss", "us", "os", "is", "corps"];
/// An ending, and what takes its place. The first that fits is taken.
const ENDINGS: [(&str, &str); 11] = [
    ("human", "humans"),
    ("shaman", "shamans"),
    ("man", "men"),
    ("hero", "heroes"),
    ("lf", "lves"),
    ("ch", "ches"),
    ("sh", "shes"),
    ("x", "xes"),
    ("ey", "eys"),
    ("oy", "oys"),
    ("y", "ies"),
];

/// A troop's word for so many of them. One that does not look English is left as it is.
///
/// ```
/// use daymarch_formats::english::plural;
///
/// let words = ["regiment", "infantry", "spearman", "spy", "archers", "полк"];
/// assert_eq!(words.map(|word| plural(word, 2)), ["regiments", "infantry", "spearmen", "spies", "archers", "полк"]);
/// ```
pub fn plural(word: &str, count: u64) -> String {
    let is_english = word.is_ascii() && word.ends_with(|last: char| last.is_ascii_lowercase());
    if count == 1 || !is_english || UNCHANGED.iter().any(|ending| word.ends_with(ending)) {
        return word.into();
    }
    let changed = ENDINGS.iter().find_map(|(one, many)| Some(format!("{}{many}", word.strip_suffix(one)?)));
    changed.unwrap_or_else(|| format!("{word}s"))
}

/// A troop's word for one of them, although the ruleset may have it in the plural.
///
/// ```
/// use daymarch_formats::english::singular;
///
/// let words = ["wagons", "mercenaries", "zombies", "elves", "spearmen", "hastatus", "infantry"];
/// assert_eq!(words.map(singular), ["wagon", "mercenary", "zombie", "elf", "spearman", "hastatus", "infantry"]);
/// ```
pub fn singular(word: &str) -> String {
    if !word.is_ascii() || SINGULAR.iter().any(|ending| word.ends_with(ending)) {
        return word.into();
    }
    let mut endings = [("zombie", "zombies")].iter().chain(&ENDINGS).chain(&[("", "s")]);
    endings.find_map(|(one, many)| Some(format!("{}{one}", word.strip_suffix(many)?))).unwrap_or_else(|| word.into())
}

/// `1 regiment`, `2 regiments`.
pub fn counted(count: u64, word: &str) -> String {
    format!("{count} {}", if count == 1 { singular(word) } else { plural(word, count) })
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let (mut items, mut text) = (items.into_iter().enumerate().peekable(), String::new());
    while let Some((nth, item)) = items.next() {
        text += if nth == 0 { "" } else { items.peek().map_or(" and ", |_| ", ") };
        text += item.as_ref();
    }
    text
}

/// The same for the first few items, and then how many more there are.
pub fn abridged(items: &[impl AsRef<str>], most: usize) -> String {
    let more = (items.len() > most).then(|| format!("{} more", items.len() - most));
    listed(items.iter().take(most).map(AsRef::as_ref).chain(more.as_deref()))
}

/// `9 infantry and 1 tank`, or `nothing`.
pub fn troops<'t>(troops: impl IntoIterator<Item = (&'t String, &'t u32)>) -> String {
    let all = listed(troops.into_iter().map(|(word, count)| counted((*count).into(), word)));
    if all.is_empty() { "nothing".into() } else { all }
}

/// What a unit has lost of one type: `5 of its 16 regiments`, `all 3 of its tanks`, `its only tank`.
pub fn share(lost: u32, had: u32, word: &str) -> String {
    match had {
        1 => format!("its only {}", singular(word)),
        _ if lost >= had => format!("all {had} of its {}", plural(word, had.into())),
        _ => format!("{lost} of its {}", counted(had.into(), word)),
    }
}
