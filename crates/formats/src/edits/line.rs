//! The parts of a line of edits: keys, and what follows each.

use std::ops::RangeInclusive;

use daymarch_engine::model::Ref;
use daymarch_engine::model::Troops;
use daymarch_engine::model::{TagKind, Tags, Value, ValueId, Vocabulary};
use daymarch_engine::{FactionId, Lens, Place, World};

use super::figure::Figure;
use super::{LineError, Mode};
use crate::defect::{excerpt, unknown};
use crate::orders::{Token, Words};
use crate::scenario::soundness;

/// What stands between the corners of a rectangle.
const SPAN: &str = "..";

pub(super) struct Line {
    pub words: Words,
    mode: Mode,
}

impl Line {
    pub fn of(text: &str, mode: Mode) -> Result<Self, LineError> {
        let mut words = Words::of(text)?;
        words.0 = words.0.into_iter().flat_map(parted).collect();
        Ok(Self { words, mode })
    }

    pub fn is_over(&mut self) -> bool {
        self.words.peek().is_none()
    }

    pub fn end(&mut self) -> Result<(), LineError> {
        self.words.next().map_or(Ok(()), |extra| Ok(Words::expected("the end of the line", Some(extra))?))
    }

    /// One of a fixed set of words.
    pub fn key(&mut self, what: &str, keys: &[&'static str]) -> Result<&'static str, LineError> {
        // A key such as `secret_note` is no word of an order's.
        let word = match self.words.peek() {
            Some(Token::Word(word)) if keys.iter().any(|key| key.eq_ignore_ascii_case(word)) => {
                let word = word.to_lowercase();
                self.words.next();
                word
            }
            _ => self.words.word(&format!("one of: {}", keys.join(", ")))?,
        };
        // `at = [1, 5]`, as in a scenario.
        self.words.0.pop_front_if(|token| *token == Token::Equals);
        keys.iter().copied().find(|key| *key == word).ok_or_else(|| unknown(what, &word, keys).into())
    }

    /// One or more of something, up to the next key.
    pub fn list<T>(
        &mut self,
        keys: &[&str],
        mut one: impl FnMut(&mut Self) -> Result<T, LineError>,
    ) -> Result<Vec<T>, LineError> {
        let mut items = vec![one(self)?];
        while !self.is_over() && !self.is_at_key(keys) {
            items.push(one(self)?);
        }
        Ok(items)
    }

    fn is_at_key(&self, keys: &[&str]) -> bool {
        let is_key = |word: &str| keys.iter().any(|key| key.eq_ignore_ascii_case(word));
        matches!(self.words.0.front(), Some(Token::Word(word) | Token::Quoted(word)) if is_key(word))
            || self.is_at_figure()
    }

    fn is_at_figure(&self) -> bool {
        let is_sign = matches!(self.words.0.get(1), Some(Token::Word(sign)) if sign == "+" || sign == "-");
        self.words.0.get(1 + usize::from(is_sign)) == Some(&Token::Equals)
    }

    /// One or more of `word=5`, `word+=5` and `word-=5`. `find` gives what a word stands for, and the figures that it may have.
    fn figures<T>(
        &mut self,
        what: &str,
        find: impl Fn(&str) -> Result<(T, RangeInclusive<i32>), String>,
    ) -> Result<Vec<(T, Figure)>, LineError> {
        let mut figures = Vec::new();
        while figures.is_empty() || !self.is_over() && self.is_at_figure() {
            let sign = self.sign(|word| find(word).is_ok());
            let word = self.words.word(what)?;
            let (named, range) = find(&word)?;
            figures.push((named, self.amount(word, range, sign)?));
        }
        Ok(figures)
    }

    /// The `=5` after a word and its sign.
    fn amount(&mut self, word: String, range: RangeInclusive<i32>, sign: Option<char>) -> Result<Figure, LineError> {
        let written = match (self.words.next(), self.words.next()) {
            (Some(Token::Equals), Some(Token::Word(figure))) => figure,
            _ => return Err(format!("Expected `=` and a number after `{word}`.").into()),
        };
        if sign.is_none() && written.starts_with('+') && self.mode == Mode::Submitted {
            let number = excerpt(&written[1..]);
            return Err(format!("Write `{word}+={number}` to add, or `{word}={number}` to set it.").into());
        }
        Ok(Figure::read(word, range, sign, &written)?)
    }

    /// Takes the sign out of `word+=` or `word -=`. A word that `is_known` keeps a hyphen that it ends in.
    fn sign(&mut self, is_known: impl Fn(&str) -> bool) -> Option<char> {
        self.words.peek();
        let at = (0..2).find(|at| self.words.0.get(at + 1) == Some(&Token::Equals))?;
        let Token::Word(word) = &mut self.words.0[at] else { return None };
        let sign = word.chars().next_back().filter(|sign| "+-".contains(*sign) && !is_known(&word.to_lowercase()))?;
        word.pop();
        if word.is_empty() {
            self.words.0.remove(at);
        }
        Some(sign)
    }

    /// The troops with the counts that the line names in place of their own.
    pub fn troops(&mut self, vocabulary: &Vocabulary, before: &Troops) -> Result<Troops, LineError> {
        let counts = self.figures("troops, such as infantry=2", |word| {
            let known = vocabulary.troops.iter().map(|troop| &troop.word);
            let troop = vocabulary.find_troop(word).ok_or_else(|| unknown("troop", word, known))?;
            Ok((troop, 0..=Troops::MAX.cast_signed()))
        })?;
        let mut troops = before.clone();
        for (troop, figure) in counts {
            let count = figure.applied_to(troops.count(troop).cast_signed())?.cast_unsigned();
            troops = troops.iter().filter(|(other, _)| *other != troop).chain([(troop, count)]).collect();
        }
        soundness::troops(vocabulary, &troops)?;
        Ok(troops)
    }

    /// What follows a key that names one figure: `5`, `=5`, `+=5` or `-=5`. The line is still at that key.
    pub fn figure(&mut self, key: &str, range: RangeInclusive<i32>) -> Result<Figure, LineError> {
        if !self.is_at_figure() {
            self.words.0.insert(1, Token::Equals);
        }
        let sign = self.sign(|word| word == key);
        self.words.next();
        self.amount(key.into(), range, sign)
    }

    /// Whether the next word is this key, with or without a sign.
    pub fn is_at(&mut self, key: &str) -> bool {
        matches!(self.words.peek(), Some(Token::Word(word)) if word.trim_end_matches(['+', '-']).eq_ignore_ascii_case(key))
    }

    /// The values that the line sets or changes.
    pub fn values(&mut self, declared: &[Value]) -> Result<Vec<(ValueId, Figure)>, LineError> {
        self.figures("a value, as word=number", |word| {
            let position = declared.iter().position(|value| value.word == word);
            let at = position.ok_or_else(|| unknown("value", word, declared.iter().map(|value| &value.word)))?;
            Ok((ValueId(at as u8), declared[at].min..=declared[at].max))
        })
    }

    /// The traits with those that the line gives, less their rivals and those that it takes away.
    pub fn traits(
        &mut self,
        keys: &[&str],
        vocabulary: &Vocabulary,
        kind: TagKind,
        before: Tags,
    ) -> Result<Tags, LineError> {
        let (mut given, mut taken) = (Tags::NONE, Tags::NONE);
        for word in self.list(keys, |line| Ok(line.words.word("a trait")?))? {
            let (set, word) = word.strip_prefix('-').map_or((&mut given, word.as_str()), |word| (&mut taken, word));
            let known = vocabulary.tag_words(vocabulary.tags_of(kind));
            *set |= vocabulary.tag(kind, word).ok_or_else(|| unknown("trait", word, known))?;
        }
        let rivals = vocabulary.trait_groups.iter().filter(|group| group.exclusive && group.tags.meets(given));
        let kept = before.without(taken | rivals.map(|group| group.tags).collect());
        match soundness::traits(vocabulary, kind, kept | given) {
            (_, faults) if !faults.is_empty() => Err(faults.join(" ").into()),
            (traits, _) if traits.meets(taken) => {
                let word = vocabulary.tag_words(traits & taken).next().unwrap_or_default();
                Err(format!("`{word}` cannot be taken away: give another trait of its group instead.").into())
            }
            (traits, _) => Ok(traits),
        }
    }

    pub fn name(&mut self) -> Result<String, LineError> {
        match self.words.next() {
            Some(Token::Quoted(name)) => Ok(soundness::name(&name).map(|()| name)?),
            other => Ok(Words::expected("a name in quotation marks", other)?),
        }
    }

    pub fn faction(&mut self, world: &World) -> Result<FactionId, LineError> {
        Ok(Lens::truth(world).find_party(&self.words.id("a faction's id")?)?)
    }

    pub fn place(&mut self, world: &World) -> Result<Place, LineError> {
        Ok(Lens::truth(world).find_place(&self.words.place()?)?)
    }

    /// A place, or a rectangle.
    pub fn area(&mut self, world: &World) -> Result<Vec<Place>, LineError> {
        let first = self.words.place()?;
        if self.words.0.pop_front_if(|token| matches!(token, Token::Word(word) if word == SPAN)).is_none() {
            return Ok(vec![Lens::truth(world).find_place(&first)?]);
        }
        let grid = world.board().grid().ok_or("Only a grid has rectangles: name each territory.".to_owned())?;
        let corners = [first, self.words.place()?].each_ref().map(Ref::to_string);
        Ok(soundness::rectangle(world.board(), grid, corners.each_ref().map(String::as_str))?)
    }
}

/// Makes a rectangle's dots a word of their own. A phone may have turned them into an ellipsis.
fn parted(token: Token) -> Vec<Token> {
    let Token::Word(word) = &token else { return vec![token] };
    let Some((first, last)) = word.split_once(SPAN).or(word.split_once('…')) else { return vec![token] };
    [first, SPAN, last].into_iter().filter(|part| !part.is_empty()).map(|part| Token::Word(part.into())).collect()
}

/// As a summary lists them.
pub(super) fn shown_traits(vocabulary: &Vocabulary, traits: Tags) -> String {
    match vocabulary.tag_words(traits).collect::<Vec<_>>()[..] {
        [] => "has no traits".into(),
        ref words => format!("has the traits `{}`", words.join(" ")),
    }
}
