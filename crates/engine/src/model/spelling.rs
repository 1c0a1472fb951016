//! Characters that stand for plainer ones, because a keyboard or a phone chose them and the writer did not.

use caseless::Caseless;
use daymarch_text::is_invisible;
use unicode_normalization::UnicodeNormalization;

/// The ASCII character that a full-width one is a form of.
pub(crate) fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        _ => c,
    }
}

/// The ASCII character that `c` stands for, or else `c`.
pub fn plain(c: char) -> char {
    match c {
        ..='\x7f' => c,
        '“' | '”' | '„' | '‟' | '″' | '«' | '»' | '「' | '」' | '『' | '』' => '"',
        '‘' | '’' | '‚' | '‛' | '′' | '‹' | '›' => '\'',
        '\u{2010}'..='\u{2015}' | '−' | '﹣' => '-',
        '、' | '､' | '،' => ',',
        '؛' => ';',
        '。' | '｡' | '۔' | '।' => '.',
        _ => narrow(c),
    }
}

/// A name's letters and case, without its spacing and the style of its quotes and dashes.
fn spelt(name: &str) -> String {
    let is_spelt = |c: &char| !is_invisible(*c) && !matches!(c, '\u{fe0e}' | '\u{fe0f}');
    let letters: String = name.chars().filter(is_spelt).map(plain).collect();
    letters.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What names are looked up by. Case and accents do not count, so İ, I, ı and i are alike.
pub fn name_key(name: &str) -> String {
    if name.is_ascii() {
        return spelt(name).to_ascii_lowercase();
    }
    spelt(name).nfkd().default_case_fold().nfkd().filter_map(unaccented).collect()
}

/// Nothing for an accent, or for a vowel sign of Hebrew or Arabic. Other scripts cannot spell without their marks.
fn unaccented(c: char) -> Option<char> {
    match c {
        '\u{300}'..='\u{36f}' | '\u{5b0}'..='\u{5bd}' | '\u{5c1}' | '\u{5c2}' | '\u{64b}'..='\u{655}' => None,
        // Unicode does not take these apart.
        'ı' => Some('i'),
        'ł' => Some('l'),
        'ø' => Some('o'),
        'đ' => Some('d'),
        'ħ' => Some('h'),
        _ => Some(c),
    }
}

/// Of the things that share a [key](name_key) with `name`, those that have exactly that name, or else all.
pub(crate) fn best_named<'n, T: Copy>(name: &str, alike: Vec<T>, name_of: impl Fn(T) -> &'n str) -> Vec<T> {
    if alike.len() < 2 {
        return alike;
    }
    let name = spelt(name);
    let exact: Vec<_> = alike.iter().copied().filter(|one| spelt(name_of(*one)) == name).collect();
    if exact.is_empty() { alike } else { exact }
}

/// A name as it stands inside double quotes, with each of its own written twice.
pub fn doubled(name: &str) -> String {
    name.chars().flat_map(|c| std::iter::repeat_n(c, if plain(c) == '"' { 2 } else { 1 })).collect()
}

/// The name whose double quotes are written twice, and the text from the first that is not.
pub fn undoubled(text: &str) -> (String, &str) {
    let (mut name, mut letters) = (String::new(), text.char_indices());
    while let Some((at, c)) = letters.next() {
        if plain(c) == '"' && letters.next().is_none_or(|(_, next)| next != c) {
            return (name, &text[at..]);
        }
        name.push(c);
    }
    (name, "")
}
