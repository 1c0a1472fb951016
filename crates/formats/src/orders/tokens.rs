//! Cutting an order line into words, as people and their phones type them.

use crate::scenario::composed;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Word(String),
    Quoted(String),
    Comma,
    Equals,
}

const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
const DASHES: [char; 4] = ['‐', '‑', '–', '−'];

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, '(' | ')' | '\u{200b}' | '\u{2060}')
}

/// The line's tokens, up to any comment. `None` if a quotation is not closed.
pub(super) fn tokens(line: &str) -> Option<Vec<Token>> {
    let line = composed(line);
    let (mut rest, mut tokens) = (line.as_ref(), Vec::with_capacity(8));
    loop {
        rest = rest.trim_start_matches(is_gap);
        let Some(first) = rest.chars().next().filter(|first| *first != '#') else { return Some(tokens) };
        let after = &rest[first.len_utf8()..];
        let (token, after) = match first {
            ',' | ';' => (Token::Comma, after),
            '=' => (Token::Equals, after),
            _ if QUOTES.contains(&first) => {
                let (name, after) = after.split_once(QUOTES)?;
                (Token::Quoted(name.to_owned()), after)
            }
            _ => {
                let ends = |c: char| {
                    !c.is_ascii_alphanumeric()
                        && (is_gap(c) || matches!(c, ',' | ';' | '=' | '#') || QUOTES.contains(&c))
                };
                let (word, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
                (Token::Word(if word.is_ascii() { word.to_owned() } else { word.replace(DASHES, "-") }), after)
            }
        };
        tokens.push(token);
        rest = after;
    }
}

impl Token {
    pub fn digits(&self) -> Option<&str> {
        match self {
            Self::Word(word) if word.bytes().all(|byte| byte.is_ascii_digit()) => Some(word),
            _ => None,
        }
    }
}
