//! Reading ids, numbers and places off a line, for orders and for edits.

use std::collections::VecDeque;

use daymarch_engine::model::Ref;
use daymarch_engine::model::Stance;
use daymarch_engine::{Id, Reason, Refusal};
use daymarch_text::did_you_mean;

use super::tokens::{Token, tokens};
use crate::defect::excerpt;
use crate::limits::{LINE_BYTES, LINE_WORDS};
use crate::source::{GARBLED, is_garbled};

pub(super) fn unreadable<T>(message: impl AsRef<str>) -> Result<T, Refusal> {
    Err(Refusal::general(Reason::Unreadable, message))
}

fn has_lost_letters(token: &Token) -> bool {
    matches!(token, Token::Word(text) | Token::Quoted(text) if is_garbled(text))
}

/// A word in lower case, if it is well formed then: some letters become two.
pub(super) fn lowered(word: &str) -> Option<String> {
    Some(word.to_lowercase()).filter(|word| Id::new(word).is_well_formed())
}

/// What is left of a line.
pub(crate) struct Words(pub VecDeque<Token>);

impl Words {
    pub fn of(line: &str) -> Result<Self, Refusal> {
        if line.len() > LINE_BYTES {
            return unreadable(format!("A line may have {} KiB at most.", LINE_BYTES >> 10));
        }
        match tokens(line) {
            None if is_garbled(line) => unreadable(GARBLED),
            None => unreadable("A quotation mark is not closed."),
            Some(tokens) if tokens.len() > LINE_WORDS => {
                unreadable(format!("A line may have {LINE_WORDS} words at most."))
            }
            Some(tokens) if is_garbled(line) && tokens.iter().any(has_lost_letters) => unreadable(GARBLED),
            Some(tokens) => Ok(Self(tokens.into())),
        }
    }

    /// Commas matter only inside a place; elsewhere they are spaces.
    pub fn peek(&mut self) -> Option<&Token> {
        while self.0.pop_front_if(|token| *token == Token::Comma).is_some() {}
        self.0.front()
    }

    pub fn next(&mut self) -> Option<Token> {
        self.peek()?;
        self.0.pop_front()
    }

    pub fn expected<T>(what: &str, found: Option<Token>) -> Result<T, Refusal> {
        unreadable(match found {
            Some(Token::Word(word) | Token::Quoted(word)) => {
                format!("Expected {what}, but found `{}`.", excerpt(&word))
            }
            Some(_) => format!("Expected {what}, but found `=`."),
            None => format!("Expected {what}, but the line ends."),
        })
    }

    pub fn id(&mut self, what: &str) -> Result<Id, Refusal> {
        match self.next() {
            Some(Token::Word(word) | Token::Quoted(word))
                if let id = Id::new(&word)
                    && id.is_well_formed() =>
            {
                Ok(id)
            }
            other => Self::expected(what, other),
        }
    }

    pub fn word(&mut self, what: &str) -> Result<String, Refusal> {
        match self.next() {
            Some(Token::Word(word) | Token::Quoted(word)) if let Some(word) = lowered(&word) => Ok(word),
            other => Self::expected(what, other),
        }
    }

    pub fn number(&mut self, what: &str) -> Result<u32, Refusal> {
        let token = self.next();
        token.as_ref().and_then(|token| token.digits()?.parse().ok()).map_or_else(|| Self::expected(what, token), Ok)
    }

    pub fn stance(&mut self) -> Result<Stance, Refusal> {
        let word = self.word("allied, neutral or war")?;
        let stance = Stance::SPELLINGS.into_iter().find(|(known, _)| *known == word);
        stance.map(|(_, stance)| Ok(stance)).unwrap_or_else(|| {
            let hint = did_you_mean(&word, Stance::WORDS.map(|(word, _)| word));
            unreadable(format!("A stance is allied, neutral or war, not `{word}`.{hint}"))
        })
    }

    pub fn unit(&mut self, what: &str) -> Result<Ref, Refusal> {
        self.peek();
        match self.0.pop_front_if(|token| matches!(token, Token::Quoted(name) if name.len() <= 1024)) {
            Some(Token::Quoted(name)) => Ok(Ref::Name(name)),
            _ => self.id(what).map(Ref::Id),
        }
    }

    pub fn place(&mut self) -> Result<Ref, Refusal> {
        self.peek();
        let number = |at: usize| self.0.get(at).and_then(Token::digits).and_then(|digits| digits.parse::<u32>().ok());
        if let (Some(column), Some(Token::Comma), Some(row)) = (number(0), self.0.get(1), number(2)) {
            self.0.drain(..3);
            return Ok(Ref::id(&format!("{column},{row}")));
        }
        match self.0.front() {
            Some(Token::Word(word)) if word.contains('.') && word.parse::<f64>().is_ok() => unreadable(format!(
                "`{}` is no place: write column,row. A spreadsheet takes that for a decimal, unless the cell is text.",
                excerpt(word)
            )),
            _ => self.unit("a place"),
        }
    }

    /// A place that ends the line, so that two numbers can only be its column and row, as from two cells.
    pub fn last_place(&mut self) -> Result<Ref, Refusal> {
        self.skip(&["to", "at"], |_| true);
        if self.0.len() == 2 && self.0.iter().all(|token| token.digits().is_some()) {
            self.0.insert(1, Token::Comma);
        }
        self.place()
    }

    /// Passes over a word that only makes the line a sentence, if what follows it fits. A last word may be an id.
    pub fn skip(&mut self, fillers: &[&str], fits: impl Fn(&Token) -> bool) {
        self.peek();
        let is_filler = |word: &str| fillers.iter().any(|filler| filler.eq_ignore_ascii_case(word));
        if self.0.iter().skip(1).find(|token| **token != Token::Comma).is_some_and(fits) {
            self.0.pop_front_if(|token| matches!(token, Token::Word(word) if is_filler(word)));
            self.peek();
        }
    }

    /// Takes the last token off, if it is this word.
    pub fn ends_with(&mut self, last: &str) -> bool {
        let found = self.0.pop_back_if(|token| matches!(token, Token::Word(word) if word.eq_ignore_ascii_case(last)));
        self.trim_end();
        found.is_some()
    }

    pub fn trim_end(&mut self) {
        while self.0.pop_back_if(|token| *token == Token::Comma).is_some() {}
    }

    /// One or more of something, to the end of the line.
    pub fn several<T>(&mut self, one: impl Fn(&mut Self) -> Result<T, Refusal>) -> Result<Vec<T>, Refusal> {
        let mut items = vec![one(self)?];
        while self.peek().is_some() {
            items.push(one(self)?);
        }
        Ok(items)
    }
}
