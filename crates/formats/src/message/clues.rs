//! What a mail program writes above an earlier mail, known by its shape.
//!
//! In any language it is a block of `Label: value` lines, a ruled title, or a line that ends in a colon, and it
//! nearly always has an address, a date or a time.

use daymarch_engine::model::plain;
use daymarch_text::is_blank;

use super::{forwarding, markup};

/// A line with one of these words in it is a player's heading, such as `And the fleet:`.
const GAME_WORDS: &str = "order orders army armies unit units fleet fleets ship ships troops cavalry infantry move moves \
    turn turncard front flank wing";
/// And so is one that begins with one of these.
const OPENINGS: &str = "and also then now next finally meanwhile plus for ps";
/// `Ann wrote:` above a mail's first order has just the shape of `Here they are:`. These words only add to the clues.
const WROTE: &str = "wrote writes schrieb écrit escribió escreveu scritto schreef skrev kirjoitti napisał napsal yazdı \
    пишет писал έγραψε كتب כתב 写道 寫道 書きました 작성";

/// What one line shows, or the lines of one block together.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Clues {
    /// How many lines are like `From: Ann`.
    pub fields: u8,
    /// 2 for an address in brackets, as programs write it, and 1 for a bare one.
    address: u8,
    time: bool,
    date: bool,
    /// A line of dashes or the like.
    pub rule: bool,
    /// Words between dashes.
    pub title: bool,
    /// It ends in a colon.
    pub introduces: bool,
    says_wrote: bool,
    /// It ends in a colon, and tells of someone whom the mail's headers name.
    names_writer: bool,
    pub announces_forward: bool,
    pub has_forwards_subject: bool,
}

/// Whether this line alone may stand above an earlier mail.
pub(crate) fn is_attribution(line: &str) -> bool {
    Clues::of(line).weight() >= Clues::DOUBT
}

impl Clues {
    /// From this weight on, an earlier mail may follow.
    pub const DOUBT: u8 = 2;
    /// From this weight on, one does.
    pub const PROOF: u8 = 3;

    pub fn of(line: &str) -> Self {
        let is_dash = |c: char| matches!(plain(c), '-' | '_' | '=' | '>' | '─');
        let is_ruled = line.trim_start_matches(is_blank).chars().take(3).filter(|c| is_dash(*c)).count() == 3;
        let text = markup::bare(line).split('#').next().unwrap_or_default().trim_end_matches(is_blank);
        let (title, introduces) = (is_ruled && !text.is_empty(), text.ends_with(|c| plain(c) == ':'));
        let value = field(text);
        let is_sentence = value.is_none() && text.ends_with(|c| ".!?".contains(plain(c)));
        let mut clues = Self {
            fields: value.is_some().into(),
            address: address(text),
            time: !is_sentence && has_time(text),
            date: !is_sentence && has_date(text),
            rule: is_ruled && text.is_empty(),
            has_forwards_subject: value.is_some_and(forwarding::is_subject),
            ..Self::default()
        };
        if title || introduces {
            let lower = text.to_lowercase();
            clues.says_wrote = WROTE.split_whitespace().any(|word| lower.contains(word));
            clues.announces_forward = !clues.says_wrote && forwarding::is_announcement(text);
            if clues.says_wrote || clues.address > 0 || !is_players(text) {
                (clues.title, clues.introduces) = (title, introduces);
            }
        }
        clues
    }

    /// The same, in a reply between people with these names. A name that is greeted stands last, or before a comma.
    pub fn in_reply(line: &str, names: &[String]) -> Self {
        let clues = Self::of(line);
        let is_name = |word: &str| names.contains(&word.trim_matches('"').to_lowercase());
        let mut words = line.trim_end_matches(|c: char| !c.is_alphanumeric()).split(is_blank).rev().skip(1);
        Self { names_writer: clues.introduces && words.any(is_name), ..clues }
    }

    pub fn add(&mut self, other: Self) {
        self.fields = self.fields.saturating_add(other.fields);
        self.address = self.address.max(other.address);
        self.time |= other.time;
        self.date |= other.date;
        self.rule |= other.rule;
        self.title |= other.title;
        self.introduces |= other.introduces;
        self.says_wrote |= other.says_wrote;
        self.names_writer |= other.names_writer;
        self.announces_forward |= other.announces_forward;
        self.has_forwards_subject |= other.has_forwards_subject;
    }

    pub fn weight(&self) -> u8 {
        let marks = [(self.time, 1), (self.date, 1), (self.rule, 1), (self.introduces, 1), (self.title, 2)];
        let marks = marks
            .into_iter()
            .chain([(self.says_wrote, 2), (self.names_writer, 1)])
            .map(|(is, weight)| u8::from(is) * weight);
        self.fields.min(Self::PROOF) + self.address + marks.sum::<u8>()
    }

    /// Whether it is like `Label: value`, and shows nothing else.
    pub fn is_bare_field(&self) -> bool {
        *self == Self { fields: 1, ..Self::default() }
    }

    pub fn is_header(&self) -> bool {
        self.fields >= 2
    }

    /// Whether no slip of the hand makes such a line out of an order.
    pub fn is_boilerplate(&self) -> bool {
        self.time || self.address > 0 || self.weight() >= Self::DOUBT
    }
}

/// The value, if the line is like `Sent: Monday`.
fn field(text: &str) -> Option<&str> {
    let (label, value) = text.split_once(|c| plain(c) == ':')?;
    let is_label = label.chars().take(41).count() <= 40
        && label.split_whitespace().count() <= 3
        && label.trim_start_matches(is_blank).starts_with(char::is_alphabetic)
        && !label.contains(|c: char| c.is_numeric() || c.is_ascii_punctuation() && !"-_'*".contains(c));
    (is_label && !value.trim().is_empty() && !value.starts_with("//")).then_some(value)
}

fn address(text: &str) -> u8 {
    let is_address = |word: &&str| {
        word.split_once('@').is_some_and(|(user, host)| user.ends_with(char::is_alphanumeric) && host.contains('.'))
    };
    let weight = |word: &str| if word.contains(|c| "<[(".contains(plain(c))) { 2 } else { 1 };
    text.split(is_blank).filter(is_address).map(weight).max().unwrap_or(0)
}

/// `9:00`, in the digits of any script.
fn has_time(text: &str) -> bool {
    let mut last = [' '; 4];
    text.chars().any(|c| {
        last = [last[1], last[2], last[3], c];
        plain(last[1]) == ':' && [last[0], last[2], last[3]].iter().all(|c| c.is_numeric())
    })
}

/// `28/12/26`, or a year and another number.
fn has_date(text: &str) -> bool {
    let numbers = || text.split(|c: char| !c.is_numeric()).filter(|number| !number.is_empty());
    let is_year = |number: &str| number.chars().count() == 4 && (number.starts_with("20") || !number.is_ascii());
    let is_numeric = |word: &str| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        let is_number = |part: &str| !part.is_empty() && part.chars().all(char::is_numeric);
        ['/', '.', '-'].into_iter().any(|mark| word.split(mark).count() == 3 && word.split(mark).all(is_number))
    };
    numbers().any(is_year) && numbers().nth(1).is_some() || text.split(is_blank).any(is_numeric)
}

/// Whether a title or a line that ends in a colon is a player's own heading: a single word, or talk of the game.
fn is_players(text: &str) -> bool {
    let words = || text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_among = |list: &str, word: &str| list.split_whitespace().any(|known| known.eq_ignore_ascii_case(word));
    // A script with no letter case may have no spaces either.
    let is_word = |word: &str| word.chars().all(|c| c.is_lowercase() || c.is_uppercase() || c.is_numeric());
    let is_label = words().nth(1).is_none() && words().all(is_word);
    is_label || words().take(1).any(|word| is_among(OPENINGS, word)) || words().any(|word| is_among(GAME_WORDS, word))
}
