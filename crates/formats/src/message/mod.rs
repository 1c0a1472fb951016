//! Finding the sender's own lines in a mail or a chat message. Orders, answers and edits all come that way.

mod headers;
mod markup;
mod mime;

use std::borrow::Cow;
use std::iter::Peekable;

use daymarch_engine::spelling::{is_blank, plain};

use self::mime::{Body, Piece};
use crate::Source;
use crate::source::not_plain;

/// What a line is to its reader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sense {
    Unreadable,
    /// A comment, or nothing.
    Blank,
    Statement,
    /// It says whose lines follow, or for when, and so begins another message in joined files.
    Heading,
    /// A heading, unless it stands alone in a signature, as `Campaign Manager` does.
    Title,
}

type Judge = fn(&str) -> Sense;

pub(crate) struct Line<'s> {
    pub number: u32,
    pub text: Cow<'s, str>,
    /// Why it is not to be carried out, if it is not.
    pub doubt: Option<Doubt>,
}

pub(crate) struct Doubt {
    pub why: String,
    /// It is in a signature that is marked as the standard says, so it is nobody's mistake.
    pub is_signed: bool,
}

/// The part of a message that has been reached, and the line that began it.
#[derive(Clone, Copy)]
enum Zone {
    Own,
    Signature(u32),
    /// After two dashes with no space: a signature that an editor has trimmed, or just a rule.
    Dashed(u32),
    /// A mail that this one replies to, with no `>` before its lines.
    Earlier(u32),
    /// A further mail that was copied from the screen: somebody else's, or an earlier one of the thread.
    Further(u32),
}

struct Lines<'s> {
    body: Peekable<Body<'s>>,
    judge: Judge,
    zone: Zone,
    /// Whether this message has had a statement of its own.
    has_spoken: bool,
}

/// The lines that may mean something, without their markup. No line that `judge` can read is left out, unless it is
/// quoted, or is a heading outside the sender's own text.
pub(crate) fn lines(source: &Source, judge: Judge) -> impl Iterator<Item = Line<'_>> {
    let stranger = not_plain(&source.text).map(|why| Line::doubted(1, "".into(), why));
    let text = if stranger.is_some() { "" } else { source.text.as_str() };
    stranger.into_iter().chain(Lines {
        body: Body::new(text, judge).peekable(),
        judge,
        zone: Zone::Own,
        has_spoken: false,
    })
}

impl<'s> Line<'s> {
    pub fn doubted(number: u32, text: Cow<'s, str>, why: String) -> Self {
        Self { number, text, doubt: Some(Doubt { why, is_signed: false }) }
    }
}

impl<'s> Iterator for Lines<'s> {
    type Item = Line<'s>;

    fn next(&mut self) -> Option<Line<'s>> {
        loop {
            match self.body.next()? {
                (_, Piece::Mail) if matches!(self.zone, Zone::Earlier(_)) => {}
                (number, Piece::Mail) if self.has_spoken => self.zone = Zone::Further(number),
                (_, Piece::Mail | Piece::Part) => (self.zone, self.has_spoken) = (Zone::Own, false),
                (number, Piece::Earlier) => self.zone = Zone::Earlier(number),
                (number, Piece::Unread(why)) => return Some(Line::doubted(number, "".into(), why)),
                (number, Piece::Text(text)) => {
                    if let Some(line) = self.sift(number, text) {
                        return Some(line);
                    }
                }
            }
        }
    }
}

impl<'s> Lines<'s> {
    fn sift(&mut self, number: u32, text: Cow<'s, str>) -> Option<Line<'s>> {
        if let (Zone::Own | Zone::Dashed(_) | Zone::Further(_), Some(zone)) = (self.zone, closing(number, &text)) {
            self.zone = zone;
            return None;
        }
        let text = match text {
            Cow::Borrowed(text) => Cow::from(markup::bare(text)),
            Cow::Owned(text) => markup::bare(&text).to_owned().into(),
        };
        if text.is_empty() || is_quoted(&text) {
            return None;
        }
        if self.is_mailers(&text) {
            // Copying a mail from the screen loses the marks of its quotation.
            if self.has_spoken && text.ends_with("wrote:") && !is_quoted(self.following()) {
                self.zone = Zone::Earlier(number);
            }
            return None;
        }
        let line = self.unnumbered(number, text);
        self.has_spoken = self.has_spoken || (self.judge)(&line.text) == Sense::Statement;
        if matches!(self.zone, Zone::Signature(_) | Zone::Dashed(_) | Zone::Further(_))
            && self.begins_another(&line.text)
        {
            self.zone = Zone::Own;
        }
        let (why, is_signed) = match self.zone {
            Zone::Own => return Some(line),
            _ if (self.judge)(&line.text) != Sense::Statement => return None,
            Zone::Signature(at) => (format!("This is in the signature that begins at line {at}."), true),
            Zone::Dashed(at) => (format!("The dashes at line {at} may begin a signature."), false),
            Zone::Further(at) => (format!("The mail that begins at line {at} may be an earlier one."), false),
            Zone::Earlier(at) => (format!("This is in the earlier mail that begins at line {at}."), false),
        };
        let why = format!("{why} To have this line read, put it above that one.");
        Some(Line { doubt: Some(Doubt { why, is_signed }), ..line })
    }

    fn following(&mut self) -> &str {
        match self.body.peek() {
            Some((_, Piece::Text(text))) => markup::bare(text),
            _ => "",
        }
    }

    /// Whether a mail program wrote it: `On Monday, Ann wrote:`, or `Sent from my phone`.
    fn is_mailers(&mut self, text: &str) -> bool {
        let is_advert = ["Sent from ", "Sent with ", "Get Outlook for "].iter().any(|start| text.starts_with(start));
        let introduces = text.ends_with([':', '：']) && (text.ends_with("wrote:") || is_quoted(self.following()));
        (is_advert || introduces) && (self.judge)(text) == Sense::Unreadable
    }

    fn begins_another(&mut self, text: &str) -> bool {
        let judge = self.judge;
        match judge(text) {
            Sense::Title => matches!(judge(self.following()), Sense::Heading | Sense::Statement),
            sense => sense == Sense::Heading,
        }
    }

    /// `2.` before a line counts the items of a list, or is the line's own first word.
    fn unnumbered(&self, number: u32, text: Cow<'s, str>) -> Line<'s> {
        let Some((count, item)) = markup::numbered(&text) else { return Line { number, text, doubt: None } };
        let whole = format!("{count} {item}");
        match [&whole, item].map(|reading| (self.judge)(reading) != Sense::Unreadable) {
            [true, true] => {
                let why = format!("{count} may be a unit, or count a list. Write `{count}` bare, or leave it out.");
                Line::doubted(number, text, why)
            }
            [true, false] => Line { number, text: whole.into(), doubt: None },
            [false, _] => Line { number, text: item.to_owned().into(), doubt: None },
        }
    }
}

fn is_quoted(text: &str) -> bool {
    text.starts_with(['>', '＞'])
}

/// What follows, if this line ends the sender's own text. A phone makes one long dash of two short ones.
fn closing(number: u32, text: &str) -> Option<Zone> {
    match text.trim_matches(is_blank) {
        "--" if text.ends_with(is_blank) => Some(Zone::Signature(number)),
        "--" | "—" => Some(Zone::Dashed(number)),
        ruled if ruled.starts_with(|c| plain(c) == '-') && headers::names_original(ruled) => {
            Some(Zone::Earlier(number))
        }
        _ => None,
    }
}
