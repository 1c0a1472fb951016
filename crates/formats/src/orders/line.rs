//! The grammar of one line of order text.

use daymarch_engine::mechanics::pursuit::PURSUE;
use daymarch_engine::model::{Arg, Direction, Ref, Slot, Verb, plain};
use daymarch_engine::play::TURNCARD;
use daymarch_engine::{Id, Order, Refusal};
use daymarch_text::{did_you_mean, is_blank};

use super::keywords::{GIVE, LEADING_WORDS, NOUNS, VERBS, verbs};
use super::petitions;
use super::tokens::Token;
use super::words::{Words, lowered, unreadable};
use crate::limits::LINE_BYTES;
use crate::message::{LineKind, STRUCK};

/// The turncard digit that orders a pursuit.
const PURSUIT: &str = "7";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Line {
    Blank,
    Campaign(String),
    Turn(u32),
    Faction(Id),
    Order(Order),
    Petition(String),
}

pub(super) fn classify(line: &str) -> LineKind {
    match parse(line) {
        Err(_) => LineKind::Unreadable,
        Ok(Line::Blank) => LineKind::Blank,
        Ok(Line::Campaign(_)) => LineKind::Title,
        Ok(Line::Turn(_) | Line::Faction(_)) => LineKind::Heading,
        Ok(Line::Order(_) | Line::Petition(_)) => LineKind::Statement,
    }
}

/// Whether the line sets out to say whose orders follow.
pub(super) fn is_about_faction(line: &str) -> bool {
    Words::of(line).and_then(|mut words| words.word("")).is_ok_and(|word| word == "faction")
}

/// A line that could be a petition or an order for a unit called `petition` comes out as the order.
pub(super) fn parse(line: &str) -> Result<Line, Refusal> {
    order_or_heading(line).or_else(|refusal| petitions::read(line).unwrap_or(Err(refusal)).map(Line::Petition))
}

fn order_or_heading(line: &str) -> Result<Line, Refusal> {
    let read = grammar(line).or_else(|refusal| match line.len() {
        ..=LINE_BYTES => second_reading(line).unwrap_or(Err(refusal)),
        _ => Err(refusal),
    });
    match read {
        Ok(Line::Order(order)) if [TURNCARD, PURSUE].contains(&order.verb) && has_two_turncards(line) => {
            unreadable("This looks like the turncard lines of two armies. Give each a line of its own.")
        }
        Ok(_) if may_be_telephone(line) => {
            unreadable("This may be a telephone number. If it is an order, put a colon after the army's number.")
        }
        Err(_) if line.contains(STRUCK) => {
            unreadable("Some or all of this line is struck out or hidden. Delete what is not meant.")
        }
        read => read,
    }
}

/// Whether it reads as a turncard line, but has the shape of `04 02 03 04 05` or `020 7 946 0000`.
pub(super) fn may_be_telephone(line: &str) -> bool {
    const FEWEST_DIGITS: usize = 8;
    let line = line.split('#').next().unwrap_or_default();
    let groups = || line.split(|c: char| !c.is_numeric()).map(|group| group.chars().count()).filter(|size| *size > 0);
    line.chars().all(|c| c.is_numeric() || c != '\t' && is_blank(c) || "()-.".contains(plain(c)))
        && groups().sum::<usize>() >= FEWEST_DIGITS
        && groups().next().is_some_and(|size| size > 1)
        && groups().filter(|size| *size > 1).count() > 2
        && grammar(line).is_ok()
}

/// What a line means that makes no sense as it stands, if it has a harmless slip. Each of these could be meant as it is
/// written, by a unit with the id `army` for one, so none is tried first.
fn second_reading(line: &str) -> Option<Result<Line, Refusal>> {
    const ZERO_WIDTH_SPACE: char = '\u{200b}';
    let mut line = line.replace(ZERO_WIDTH_SPACE, " ");
    // `Army 3: 1 1 1`
    let (first, rest) = line.split_once(|c: char| is_blank(c) || ",;#".contains(c)).unwrap_or_default();
    let rest = rest.trim_start_matches(|c| is_blank(c) || c == '#');
    let is_prefixed = NOUNS.iter().any(|noun| noun.eq_ignore_ascii_case(first.trim_end_matches(':')));
    let names_number = is_prefixed && rest.starts_with(char::is_numeric);
    if is_prefixed {
        line = rest.to_owned();
    }
    let mut read = grammar(&line);
    // `3 7 #263`
    while read.is_err()
        && let Some((order, number)) = line.split_once('#').filter(|(_, rest)| rest.starts_with(char::is_numeric))
        && line.matches('#').count() <= 3
    {
        line = format!("{order} {number}");
        read = grammar(&line);
    }
    let is_order = match read {
        Ok(Line::Order(Order { unit: Some(_), .. })) => true,
        Ok(_) => !is_prefixed,
        Err(_) => names_number,
    };
    is_order.then_some(read)
}

/// `3 1 1; 4 2 2` would otherwise be five steps of army 3.
fn has_two_turncards(line: &str) -> bool {
    let order = line.split('#').next().unwrap_or_default();
    let mut parts = order.split([';', '|']).map(|part| part.split_whitespace().count() > 1);
    order.contains([';', '|']) && !order.contains('"') && parts.next() == Some(true) && parts.any(|is_long| is_long)
}

fn grammar(line: &str) -> Result<Line, Refusal> {
    let mut words = Words::of(line)?;
    let first = match words.peek() {
        None => return Ok(Line::Blank),
        Some(Token::Word(word)) => word.to_lowercase(),
        Some(_) => String::new(),
    };
    let is_keyword = LEADING_WORDS.contains(&first.as_str());
    match statement(words, &first, is_keyword) {
        Err(_) if first == GIVE => statement(Words::of(line)?, &first, true),
        read => read,
    }
}

/// A line whose `first` word is a keyword, or else a unit.
fn statement(mut words: Words, first: &str, is_keyword: bool) -> Result<Line, Refusal> {
    if is_keyword {
        words.next();
    }
    let line = match first {
        "campaign" => Line::Campaign(words.id("the campaign's name")?.to_string()),
        "turn" => {
            words.ends_with("orders");
            Line::Turn(words.number("the turn's number")?)
        }
        "faction" => Line::Faction(words.id("a faction's id")?),
        _ if is_keyword && let Some(verb) = words.verb_of_faction(first) => Line::Order(words.arguments(verb)?),
        _ => {
            let unit = words.unit("a unit")?;
            Line::Order(words.action(first)?.by(unit))
        }
    };
    match words.next() {
        None => Ok(line),
        extra => Words::expected("the end of the line", extra),
    }
}

impl Words {
    /// Takes `pace=…` off the end of the line.
    fn pace(&mut self) -> Option<String> {
        let [.., Token::Word(key), Token::Equals, Token::Word(pace)] = &*self.0.make_contiguous() else { return None };
        let pace = lowered(pace).filter(|_| key.eq_ignore_ascii_case("pace"))?;
        self.0.truncate(self.0.len() - 3);
        self.trim_end();
        Some(pace)
    }

    fn action(&mut self, subject: &str) -> Result<Order, Refusal> {
        if self.peek().is_some_and(|token| token.digits().is_some()) {
            return self.turncard();
        }
        let is_direction = |token: &Token| matches!(token, Token::Word(word) if Direction::from_word(word).is_some());
        // `3 north north`. A word before a direction is more often the start of a sentence.
        if subject.contains(char::is_numeric) && self.peek().is_some_and(is_direction) {
            self.0.push_front(Token::Word("go".into()));
        }
        let verb = self.verb(subject)?;
        let anyway = verb.may_be_reckless && self.ends_with("anyway");
        Ok(Order { anyway, ..self.arguments(verb)? })
    }

    /// One word, or two where several verbs begin alike.
    fn verb(&mut self, subject: &str) -> Result<&'static Verb, Refusal> {
        let word = self.word("an order, such as `move`")?;
        if let Some(verb) = verbs(true).find(|verb| verb.name == word) {
            return Ok(verb);
        }
        let second_word = |verb: &'static Verb| Some((verb.name.strip_prefix(&word)?.strip_prefix(' ')?, verb));
        let (seconds, family): (Vec<_>, Vec<_>) = verbs(true).filter_map(second_word).unzip();
        if Direction::from_word(&word).is_some() {
            return unreadable("Put `go` before directions, and a unit's name in quotation marks.");
        } else if family.is_empty() {
            let hints = [did_you_mean(&word, &*VERBS), did_you_mean(subject, &*LEADING_WORDS)];
            let hint = hints.iter().find(|hint| !hint.is_empty()).map_or(petitions::HINT, String::as_str);
            return unreadable(format!("`{word}` is not an order.{hint}"));
        }
        let second = self.word(&seconds.join(" or "))?;
        seconds.iter().position(|known| *known == second).map(|at| Ok(family[at])).unwrap_or_else(|| {
            let hint = did_you_mean(&second, &seconds);
            unreadable(match word.as_str() {
                "cast" => format!("`{second}` is no spell.{hint}"),
                _ => format!("Only `{}` can be {word} orders, not `{second}`.{hint}", seconds.join("` and `")),
            })
        })
    }

    /// The verb that begins with a word. Any second word of its name follows the first argument, and is taken out.
    fn verb_of_faction(&mut self, first: &str) -> Option<&'static Verb> {
        let mut ahead = self.0.iter().enumerate().filter(|(_, token)| **token != Token::Comma).skip(1);
        let (at, second) = match (ahead.next(), ahead.next()) {
            (Some((at, Token::Word(word))), next) if !matches!(next, Some((_, Token::Equals))) => {
                (at, word.to_lowercase())
            }
            _ => (0, String::new()),
        };
        let longer = verbs(false).find(|verb| verb.words() == (first, Some(&second)));
        longer.inspect(|_| _ = self.0.remove(at)).or_else(|| verbs(false).find(|verb| verb.name == first))
    }

    fn arguments(&mut self, verb: &'static Verb) -> Result<Order, Refusal> {
        let mut pace = verb.slots.iter().any(|(_, slot)| *slot == Slot::Pace).then(|| self.pace()).flatten();
        let mut order = verb.order();
        self.named_arguments(&mut order)?;
        let mut partners =
            verb.slots.iter().any(|(_, slot)| *slot == Slot::Partners).then(|| self.partners()).transpose()?;
        for (at, (_, slot)) in verb.slots.iter().enumerate() {
            order.args[at] = match *slot {
                Slot::NamedCount | Slot::NamedPlace => continue,
                Slot::Partners => partners.take().flatten().into(),
                Slot::Words(_) if self.peek().is_none() => Arg::Absent,
                Slot::Words(what) => self.several(|words| words.word(what))?.into(),
                Slot::Unit(what) | Slot::Partner(what) | Slot::Target(what) => self.unit(what)?.into(),
                Slot::Absorbed(what) => {
                    self.skip(&["with"], |_| true);
                    self.unit(what)?.into()
                }
                Slot::Place => self.place()?.into(),
                Slot::OptionalDestination if self.peek().is_none() => Arg::Absent,
                Slot::Destination | Slot::OptionalDestination => self.last_place()?.into(),
                Slot::Steps => {
                    self.skip(&["to"], |next| next.digits().is_some() || matches!(next, Token::Quoted(_)));
                    self.several(Self::place)?.into()
                }
                Slot::Pace => pace.take().into(),
                Slot::Word(what) => self.word(what)?.into(),
                Slot::Id(what) => self.id(what)?.to_string().into(),
                Slot::Stance => self.stance()?.into(),
                Slot::Troops => self.several(Self::troop)?.into(),
                Slot::Count(what) => i64::from(self.number(what)?).into(),
                Slot::Amount => self.amount(order.word(verb.slots[at - 1].0))?.into(),
                // A turncard has no verb, and is read by itself.
                Slot::PaceDigit | Slot::Directions => Arg::Absent,
            };
        }
        Ok(order)
    }

    /// Takes every `NAME=…` off the end of the line, for a verb that has such arguments.
    fn named_arguments(&mut self, order: &mut Order) -> Result<(), Refusal> {
        let slots = order
            .verb
            .slots
            .iter()
            .enumerate()
            .filter(|(_, (_, slot))| matches!(slot, Slot::NamedCount | Slot::NamedPlace));
        let slots: Vec<_> = slots.map(|(at, (name, slot))| (name.replace('_', "-"), at, *slot)).collect();
        while let Some(equals @ 1..) =
            self.0.iter().rposition(|token| *token == Token::Equals).filter(|_| !slots.is_empty())
        {
            let mut named = Self(self.0.split_off(equals - 1));
            self.trim_end();
            let word = named.word("a name before `=`")?;
            let Some((_, at, slot)) = slots.iter().find(|(name, ..)| *name == word) else {
                let hint = did_you_mean(&word, slots.iter().map(|(name, ..)| name));
                return unreadable(format!("`{}` takes no `{word}=`.{hint}", order.verb.name));
            };
            if order.args[*at] != Arg::Absent {
                return unreadable(format!("`{word}=` is given twice."));
            }
            named.next();
            order.args[*at] = match slot {
                Slot::NamedPlace => named.place()?.into(),
                _ => match named.number(&format!("a number after `{word}=`"))? {
                    0 => return unreadable(format!("`{word}=` needs a number from 1 up.")),
                    count => i64::from(count).into(),
                },
            };
            if let extra @ Some(_) = named.next() {
                return Self::expected(&format!("the end of the line after `{word}=`"), extra);
            }
        }
        Ok(())
    }

    /// Takes `with` and the units after it off the end of the line. A first word may be the id of a place.
    fn partners(&mut self) -> Result<Option<Vec<Ref>>, Refusal> {
        self.peek();
        let is_with = |token: &Token| matches!(token, Token::Word(word) if word.eq_ignore_ascii_case("with"));
        let Some(with) = self.0.iter().skip(1).position(is_with) else { return Ok(None) };
        let mut partners = Self(self.0.split_off(with + 1));
        self.trim_end();
        partners.next();
        partners.several(|words| words.unit("a unit that joins the attack")).map(Some)
    }

    fn troop(&mut self) -> Result<(String, u32), Refusal> {
        let troop = self.word("troops, such as infantry=2")?;
        match self.next() {
            Some(Token::Equals) => Ok((troop, self.number("a number of troops")?)),
            other => Self::expected(&format!("`=` and a number after `{troop}`"), other),
        }
    }

    fn amount(&mut self, of: &str) -> Result<i64, Refusal> {
        match (self.next(), self.next()) {
            (Some(Token::Equals), Some(Token::Word(amount))) if let Ok(amount) = amount.parse::<i32>() => {
                Ok(amount.into())
            }
            (_, other) => Self::expected(&format!("`=` and an amount after `{of}`"), other),
        }
    }

    fn turncard(&mut self) -> Result<Order, Refusal> {
        let boxes = self.several(|words| words.id("a turncard number"))?;
        let is_pursuit = boxes[0].as_str().trim_start_matches('0') == PURSUIT;
        // `06` is 6, but a pursued army's number keeps its zeros.
        let unpadded = |(at, id): (usize, &Id)| id.unpadded().filter(|_| at == 0 || !is_pursuit).unwrap_or(id.clone());
        let boxes: Vec<_> = boxes.iter().enumerate().map(unpadded).collect();
        let boxes: Vec<_> = boxes.iter().map(Id::as_str).collect();
        let (pace, directions) = match boxes[..] {
            [PURSUIT] => return unreadable("A pursuit (7) needs the number of the army to pursue."),
            [PURSUIT, ref target @ ..] => {
                let spread = target.iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
                let target =
                    Some(Id::new(&target.concat())).filter(|id| id.is_well_formed() && (spread || target.len() == 1));
                let Some(target) = target else {
                    return unreadable("A pursuit (7) takes an army's number, and nothing else.");
                };
                return Ok(PURSUE.with("target", Ref::Id(target)));
            }
            [pace @ ("8" | "9"), ref directions @ ..] => (pace.parse::<i64>().ok(), directions),
            ref directions => (None, directions),
        };
        let steps = directions.iter().map(|number| match number.as_bytes() {
            [digit @ b'1'..=b'6'] => Ok(Direction::FLAT_HEX[usize::from(digit - b'1')]),
            [b'7'..=b'9'] => unreadable(format!("{number} picks the march, and may only come first after the army.")),
            _ => unreadable(format!("`{number}` is no direction: write 1 to 6, with spaces between.")),
        });
        Ok(TURNCARD.with("pace", pace).with("directions", steps.collect::<Result<Vec<_>, _>>()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wording::Worded;

    fn understood(line: &str) -> String {
        match parse(line) {
            Ok(Line::Order(order)) => order.to_string(),
            other => panic!("{line}: {other:?}"),
        }
    }

    #[test]
    fn every_order_reads_back_as_it_is_written() {
        let lines = "12 move 4,7|12 move warsaw pace=forced|12 go ne 3,4 s|12 hold|3 9 1 1 2|3 8|3 pursue 12-a|12 attack 5,7|\
            20 load 12|20 unload 12|20 unload 12 5,7|30 airlift 12 10,3|30 airdrop \"1st #2\" 10,3|12 set fast|\
            12 split a infantry=2 truck=1|12 merge 13|stance blue war|share blue|unshare blue|12 standing move 40,7 pace=forced|3 standing pursue 12-a|\
            give blue treasury=5|give blue unit 12|give blue place 4,7|give unit unit \"Old Guard\"|give blue unit=5";
        for line in lines.split('|') {
            assert_eq!(understood(line), line);
        }
    }

    #[test]
    fn a_phones_punctuation_is_understood() {
        assert_eq!(understood("12\u{a0}MOVE\t(4, 7) # east"), "12 move 4,7");
        assert_eq!(understood("“Old Guard” go 1,0, 2,0"), "\"Old Guard\" go 1,0 2,0");
        assert_eq!(understood("3, 9, 1,1"), "3 9 1 1");
        assert_eq!(understood("12–a split b infantry = 2"), "12-a split b infantry=2");
    }

    #[test]
    fn a_unit_may_be_called_give() {
        for line in ["give hold", "give move 4,7", "give transfer people=5", "give 1 2"] {
            let Ok(Line::Order(order)) = parse(line) else { panic!("{line}") };
            assert_eq!(order.unit, Some(Ref::id("give")), "{line}");
        }
    }

    #[test]
    fn a_pursuits_target_may_be_spread_over_boxes() {
        assert_eq!([understood("3 7 263"), understood("3 7 2 6 3")], ["3 pursue 263"; 2]);
    }

    #[test]
    fn what_is_not_an_order_says_why() {
        let message = |line: &str| parse(line).unwrap_err().cause.words();
        assert_eq!(message("12 mvoe 4,7"), "`mvoe` is not an order. Did you mean `move`?");
        assert_eq!(message("factoin red"), "`red` is not an order. Did you mean `faction`?");
        assert_eq!(message("12 move 4,7 now"), "Expected the end of the line, but found `now`.");
        assert_eq!(message("3 1 9"), "9 picks the march, and may only come first after the army.");
        assert!(message(&"x".repeat(10_000)).len() < 200);
    }
}
