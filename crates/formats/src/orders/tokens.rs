//! Cutting a line into words, as people and their phones type them.

use daymarch_engine::model::{plain, undoubled};
use daymarch_text::{is_blank, is_invisible};

use super::cells;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Word(String),
    Quoted(String),
    Comma,
    Equals,
}

/// How far to look for the mark that closes a name with other marks inside it.
const LONGEST_NAME: usize = 256;

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(plain(c), '(' | ')' | '[' | ']' | '|' | '`')
}

fn ends_word(c: char) -> bool {
    !c.is_ascii_alphanumeric() && (is_gap(c) || matches!(plain(c), ',' | ';' | '=' | '#' | '"'))
}

/// The line's tokens, up to any comment. `None` if a quotation is not closed.
pub(crate) fn tokens(line: &str) -> Option<Vec<Token>> {
    let line = cells::unquoted(line);
    let (mut rest, mut tokens) = (line.as_ref(), Vec::with_capacity(8));
    loop {
        rest = rest.trim_start_matches(|c| is_gap(c) || is_invisible(c));
        let Some(first) = rest.chars().next().filter(|first| plain(*first) != '#') else {
            return Some(unpunctuated(tokens));
        };
        let after = &rest[first.len_utf8()..];
        let (token, after) = match plain(first) {
            ',' | ';' => (Token::Comma, after),
            '=' => (Token::Equals, after),
            quote @ ('"' | '\'') => quotation(after, quote).map(|(name, after)| (Token::Quoted(name), after))?,
            _ => {
                let (written, after) = rest.split_at(rest.find(ends_word).unwrap_or(rest.len()));
                (Token::Word(word(written)), after)
            }
        };
        tokens.push(token);
        rest = after;
    }
}

/// A name, and what follows its closing mark. `"The "Iron" Guard"` and `'King's Own'` are one name each.
fn quotation(text: &str, quote: char) -> Option<(String, &str)> {
    let closes =
        |after: &str| after.chars().next().is_none_or(|c| ends_word(c) || is_blank(c) || ".:".contains(plain(c)));
    // Marks that are written twice leave no doubt.
    if quote == '"'
        && let (name, rest) = undoubled(text)
        && let Some(after) = rest.strip_prefix(|_| true).filter(|after| closes(after))
    {
        return Some((name, after));
    }
    let around = |(at, mark): (usize, char)| (&text[..at], &text[at + mark.len_utf8()..]);
    let marks = || text.char_indices().filter(|(_, c)| plain(*c) == quote).map(around);
    let near = text.char_indices().take(LONGEST_NAME).filter(|(_, c)| plain(*c) == quote).map(around);
    let mut depth = 0;
    for (name, after) in near {
        match (closes(after), depth) {
            (true, 0) => return Some((name.into(), after)),
            (true, _) => depth -= 1,
            (false, _) if name.is_empty() || name.ends_with(char::is_whitespace) => depth += 1,
            (false, _) => {}
        }
    }
    marks().next().map(|(name, after)| (name.into(), after))
}

/// The word that was meant. One in another script keeps its own letters, and its joiners.
fn word(written: &str) -> String {
    let mut word = written.to_owned();
    if !written.is_ascii() {
        let shown = || written.chars().filter(|c| !is_invisible(*c));
        word = shown().filter(|c| !matches!(c, '\u{200c}' | '\u{200d}')).map(plain).collect();
        if !word.is_ascii() {
            word = shown().map(|c| if c.is_alphanumeric() { c } else { plain(c) }).collect();
        }
    }
    // A spreadsheet's 12.0 is 12, but 12.000 is twelve thousand in much of the world.
    if let Some((whole, "0" | "00")) = word.split_once('.')
        && whole.parse::<i64>().is_ok()
    {
        word.truncate(whole.len());
    }
    word
}

/// Takes off a sentence's punctuation: a colon or a dash after its first word, and a full stop or a colon at its end.
fn unpunctuated(mut tokens: Vec<Token>) -> Vec<Token> {
    while tokens.pop_if(|token| *token == Token::Comma).is_some() {}
    if let Some(Token::Word(last)) = tokens.last_mut() {
        last.truncate(last.trim_end_matches(['.', ':']).len());
    }
    if let Some(Token::Word(first)) = tokens.first_mut() {
        first.truncate(first.trim_end_matches(':').len());
    }
    if matches!(tokens.get(1), Some(Token::Word(second)) if second == "-" || second == ":") {
        tokens.remove(1);
    }
    tokens.retain(|token| !matches!(token, Token::Word(word) if word.is_empty()));
    tokens
}

impl Token {
    pub fn digits(&self) -> Option<&str> {
        match self {
            Self::Word(word) if word.bytes().all(|byte| byte.is_ascii_digit()) => Some(word),
            _ => None,
        }
    }
}
