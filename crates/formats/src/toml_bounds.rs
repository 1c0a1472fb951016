//! A look over TOML's tokens before it is parsed. Parsing takes many times a file's size in memory, so one that is
//! past a limit must be refused first.

use std::borrow::Cow;

use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};

use crate::limits::{PARSING_BYTES, PARSING_RATIO, TERRITORIES, UNITS};

struct List {
    key: &'static str,
    most: usize,
    items: &'static str,
}

const LISTS: [List; 2] = [
    List { key: "unit", most: UNITS, items: "units" },
    List { key: "territory", most: TERRITORIES, items: "territories" },
];

/// The most memory that parsing the text takes; or else where it passes a limit, and a sentence that says which.
pub(crate) fn check(text: &str) -> Result<usize, (usize, String)> {
    let most = PARSING_BYTES.max(text.len() * PARSING_RATIO);
    let memory = scan(text, &LISTS)
        .map_err(|(at, List { most, items, .. })| (at, format!("A scenario may have {most} {items} at most.")))?;
    if memory > most {
        let most = most >> 20;
        let why =
            format!("This file is nothing but short values. Reading it would take more than {most} MiB of memory.");
        return Err((0, why));
    }
    Ok(memory)
}

/// Adds up the memory for the tokens, unless it meets an item too many for its list.
fn scan<'l>(text: &str, lists: &'l [List]) -> Result<usize, (usize, &'l List)> {
    let (source, may_be_too_long) = (Source::new(text), lists.iter().any(|list| text.len() > list.most));
    let mut reader = Reader { source, lists, before: [None; 2], depth: 0, in_value: false, open: None };
    let mut counts = vec![0; lists.len()];
    source.lex().try_fold(0, |memory, token| {
        if may_be_too_long && let Some(list) = reader.take(token) {
            counts[list] += 1;
            if counts[list] > lists[list].most {
                return Err((token.span().start(), &lists[list]));
            }
        }
        Ok(memory + bytes_for(token))
    })
}

/// The parser keeps every token, and then makes a node of each value.
fn bytes_for(token: Token) -> usize {
    use TokenKind::*;
    match token.kind() {
        Whitespace | Comment | Newline | Eof | Comma | Dot | Equals | RightSquareBracket | RightCurlyBracket => 64,
        _ => 256,
    }
}

/// Follows as much of TOML's structure as it takes to see an item: a header such as `[[map.territory]]`, or a
/// value between the brackets of `territory = [ … ]`.
struct Reader<'a> {
    source: Source<'a>,
    lists: &'a [List],
    /// The last two tokens that mean something, the earlier first.
    before: [Option<Token>; 2],
    depth: usize,
    in_value: bool,
    /// The list whose brackets are open, and the depth of its items.
    open: Option<(usize, usize)>,
}

impl Reader<'_> {
    /// The list that this token adds an item to.
    fn take(&mut self, token: Token) -> Option<usize> {
        use TokenKind::*;

        let [before_last, last] = self.before;
        let kinds = (last.map(|last| last.kind()), token.kind());
        let list = match kinds {
            (_, Whitespace | Comment | Newline | Eof) => {
                self.in_value &= self.depth > 0 || token.kind() != Newline;
                return None;
            }
            (_, RightSquareBracket) => self.named(last.filter(|_| !self.in_value)),
            (Some(LeftSquareBracket | Comma), _) => self.open.filter(|open| open.1 == self.depth).map(|open| open.0),
            _ => None,
        };
        match kinds {
            (_, Equals) => self.in_value = true,
            (Some(Equals), LeftSquareBracket) => {
                self.depth += 1;
                self.open = self.open.or_else(|| Some((self.named(before_last)?, self.depth)));
            }
            (_, LeftSquareBracket | LeftCurlyBracket) => self.depth += 1,
            (_, RightSquareBracket | RightCurlyBracket) => {
                self.depth = self.depth.saturating_sub(1);
                self.open = self.open.filter(|open| open.1 <= self.depth);
            }
            _ => {}
        }
        self.before = [last, Some(token)];
        list
    }

    fn named(&self, key: Option<Token>) -> Option<usize> {
        let mut name = Cow::Borrowed("");
        self.source.get(key?)?.decode_key(&mut name, &mut ());
        self.lists.iter().position(|list| list.key == name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The line of the third unit.
    fn third(text: &str) -> Option<usize> {
        let (at, _) = scan(text, &[List { key: "unit", most: 2, items: "units" }]).err()?;
        Some(text[..=at].lines().count())
    }

    #[test]
    fn items_are_counted_however_they_are_written() {
        for text in [
            "[[unit]]\n[[unit]]\n[[unit]]",
            "[[ 'unit' ]]\n[[\"\\u0075nit\"]] # two\r\n[[map . unit]]",
            "unit = [1.5,\n{ id = 2, traits = ['a', 'b'] }, # two\n[3, 4]]",
            "map = { rows = ['a', 'b'], unit = [\n1, 2,\n3] }",
        ] {
            assert_eq!(third(text), Some(3), "{text}");
        }
        assert_eq!(third("[[unit]]\ntraits = ['a']\n[[faction]]\n[[unit]]\nid = 2\n[[unit]]"), Some(6));
    }

    #[test]
    fn nothing_else_is_counted() {
        for text in [
            "unit = [1, 2,]\nowns = [1, 2, 3]",
            "unit = [{ id = 1, at = 2, traits = [3, 4, 5] }, []]",
            "[[unit]]\n[unit.troops]\n[[unit]]\n[unit.troops]",
            "[[unit]]\n[[unit]]\ntraits = ['unit']\nmore = [\n[['unit']]\n]",
            "[[unit]]\n[[unit]]\n# [[unit]]\nname = '''\n[[unit]]\n'''",
            "]]] = [ , , , }} unit",
        ] {
            assert_eq!(third(text), None, "{text}");
        }
    }
}
