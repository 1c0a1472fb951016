//! Characters that stand for plainer ones, because a keyboard or a phone chose them and the writer did not.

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

/// A zero-width space, a soft hyphen or a direction mark. Joiners are not among them: some scripts spell with those.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{2066}'..='\u{2069}')
}

/// Whether it leaves no ink.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

/// What names are looked up by: case, spacing, and the style of quotes and dashes do not count.
pub(crate) fn name_key(name: &str) -> String {
    let is_spelt = |c: &char| !is_invisible(*c) && !matches!(c, '\u{fe0e}' | '\u{fe0f}');
    let letters = name.chars().filter(is_spelt).map(plain).flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    letters.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}
