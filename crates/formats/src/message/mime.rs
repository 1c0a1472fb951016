//! The text of a mail, out of its headers, parts and transfer encodings.
//!
//! It goes a line at a time, where a mail library would take a message whole: each line must keep its number, and
//! what people paste is often a part of a mail, or several.

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};
use std::iter::{Peekable, Zip};
use std::ops::RangeFrom;
use std::str::Split;

use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs::Encoding;
use quoted_printable::ParseMode;

use super::headers::{self, Headers};
use super::{Judge, Sense};
use crate::Source;
use crate::defect::excerpt;
use crate::limits::LINES;
use crate::source::{LINE_ENDS, MARK, encoding, not_plain};

pub(super) enum Piece<'s> {
    /// A line that is not blank.
    Text(Cow<'s, str>),
    /// A part of a saved mail begins.
    Part,
    /// A mail begins that was copied from the screen. It may be one of a thread.
    Mail,
    /// A mail begins that this one replies to.
    Earlier,
    /// Why something that may hold text is not read.
    Unread(String),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Coding {
    #[default]
    Plain,
    QuotedPrintable,
    Base64,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Content {
    #[default]
    Text,
    /// What stands before the first part.
    Preamble,
    Other,
}

#[derive(Clone, Copy, Default)]
struct Part {
    content: Content,
    coding: Coding,
    charset: Option<&'static Encoding>,
    /// A space at the end of a line says that it goes on.
    is_flowed: bool,
    /// That space is not the writer's.
    adds_spaces: bool,
}

pub(super) struct Body<'s> {
    lines: Peekable<Zip<RangeFrom<u32>, Split<'s, [char; 5]>>>,
    judge: Judge,
    /// How text is coded where no header says.
    usual: Coding,
    part: Part,
    boundaries: BTreeSet<String>,
    /// Whether this mail has had a part in plain text, which its HTML then only repeats.
    has_text: bool,
    /// Whether any line has been given yet.
    has_begun: bool,
    /// The lines that have come out of a coding or a seam, which a count of the file's own lines misses.
    unpacked: usize,
    ready: VecDeque<(u32, Piece<'s>)>,
}

impl<'s> Iterator for Body<'s> {
    type Item = (u32, Piece<'s>);

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let (number, line) = self.lines.next().filter(|_| self.unpacked <= LINES)?;
            self.take(number, line);
        }
        self.has_begun = true;
        self.ready.pop_front()
    }
}

impl<'s> Body<'s> {
    pub fn new(text: &'s str, judge: Judge) -> Self {
        let usual = if is_quoted_printable(text) { Coding::QuotedPrintable } else { Coding::Plain };
        Self {
            lines: (1..).zip(text.split(LINE_ENDS)).peekable(),
            judge,
            usual,
            part: Part { coding: usual, ..Part::default() },
            boundaries: BTreeSet::new(),
            has_text: false,
            has_begun: false,
            unpacked: 0,
            ready: VecDeque::new(),
        }
    }

    fn take(&mut self, number: u32, line: &'s str) {
        if is_boundary(&self.boundaries, line) {
            self.part = Part::default();
            return self.ready.push_back((number, Piece::Part));
        }
        // Outlook rules off the mail that it replies to, and a mailbox has a line above each mail.
        if line.starts_with("________") && self.is_above_headers() {
            return self.ready.push_back((number, Piece::Earlier));
        }
        if headers::begin(line, self.judge) || line.starts_with("From ") && self.is_above_headers() {
            return self.take_headers(number, line);
        }
        match (self.part.content, self.part.coding) {
            _ if line.trim().is_empty() => {}
            (Content::Other, _) => {}
            (Content::Preamble, _) if (self.judge)(line) == Sense::Unreadable => {}
            (_, Coding::Base64) => self.take_base64(number, line),
            _ => self.take_text(number, line),
        }
    }

    fn is_above_headers(&mut self) -> bool {
        self.lines.peek().is_some_and(|(_, next)| headers::begin(next, self.judge))
    }

    fn take_headers(&mut self, number: u32, first: &str) {
        let (mut block, judge) = (Headers::default(), self.judge);
        block.push(first);
        while let Some((_, line)) = self.lines.next_if(|(_, line)| headers::go_on(line, judge)) {
            block.push(line);
        }
        self.has_text &= !block.are_of_a_mail();
        if block.are_of_an_earlier_mail() && self.has_begun {
            self.ready.push_back((number, Piece::Earlier));
        } else if let Some(media_type) = block.media_type() {
            self.ready.push_back((number, Piece::Part));
            self.part.content = self.content(number, &media_type, &block);
        } else if block.are_of_a_mail() {
            self.ready.push_back((number, Piece::Mail));
            self.part.content = Content::Text;
        }
        let coding = block.transfer_encoding().map(|coding| match coding.as_str() {
            "quoted-printable" => Coding::QuotedPrintable,
            "base64" => Coding::Base64,
            _ => Coding::Plain,
        });
        if coding.is_some() || block.media_type().is_some() {
            let says = |name, word| block.parameter(name).is_some_and(|value| value.eq_ignore_ascii_case(word));
            self.part = Part {
                content: self.part.content,
                coding: coding.unwrap_or(self.usual),
                charset: block.charset(),
                is_flowed: says("format", "flowed"),
                adds_spaces: says("delsp", "yes"),
            };
        }
    }

    fn content(&mut self, number: u32, media_type: &str, block: &Headers) -> Content {
        let why = match media_type.split_once('/').unwrap_or_default() {
            ("multipart", _) => {
                self.boundaries.extend(block.parameter("boundary").map(|boundary| format!("--{boundary}")));
                self.has_text = false;
                return Content::Preamble;
            }
            ("text", "html") if self.has_text => return Content::Other,
            ("text", "html") => "This mail has only HTML. Copy its text, or have it sent as plain text.".to_owned(),
            ("image", _) | (_, "vcard" | "x-vcard" | "pgp-signature" | "pkcs7-signature") => return Content::Other,
            ("text" | "message", _) | (_, "octet-stream") => {
                self.has_text = true;
                return Content::Text;
            }
            _ => format!("An attachment of the type {} is not read. Send plain text.", excerpt(media_type)),
        };
        self.ready.push_back((number, Piece::Unread(why)));
        Content::Other
    }

    /// Its lines are numbered as if the text stood in the place of the code.
    fn take_base64(&mut self, number: u32, first: &str) {
        let is_code = |line: &str| line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
        let mut code = first.trim().to_owned();
        while let Some((_, line)) = self.lines.next_if(|(_, line)| !line.trim().is_empty() && is_code(line.trim())) {
            code += line.trim();
        }
        let text = BASE64_STANDARD.decode(code).map(|bytes| self.decoded(&bytes));
        let text = text.map_err(|_| "This part of the mail should be in base64, and is not.".to_owned());
        match text.and_then(|text| not_plain(&text).map_or(Ok(text), Err)) {
            Ok(text) => {
                (number..).zip(text.split(LINE_ENDS)).for_each(|(at, line)| self.give(at, line.to_owned().into()))
            }
            Err(why) => self.ready.push_back((number, Piece::Unread(why))),
        }
        self.part = Part::default();
    }

    fn take_text(&mut self, number: u32, first: &'s str) {
        let mut line = self.unquoted(first);
        while self.part.is_flowed && line.ends_with(' ') && line != "-- " && !line.starts_with('>') {
            let is_rest = |next: &str| next != "-- " && !next.starts_with('>') && !is_boundary(&self.boundaries, next);
            let Some((_, next)) = self.lines.next_if(|(_, next)| is_rest(next)) else { break };
            if self.part.adds_spaces {
                line.to_mut().pop();
            }
            line.to_mut().push_str(&self.unquoted(next));
        }
        match line {
            Cow::Borrowed(_) => self.give(number, line),
            Cow::Owned(text) => text.split(LINE_ENDS).for_each(|line| self.give(number, line.to_owned().into())),
        }
    }

    /// The line that begins with `first`, with quoted-printable undone.
    fn unquoted(&mut self, first: &'s str) -> Cow<'s, str> {
        if self.part.coding != Coding::QuotedPrintable || !first.contains('=') {
            return first.into();
        }
        let mut code = first.trim_end().to_owned();
        while code.ends_with('=') {
            code.pop();
            let Some((_, next)) = self.lines.next_if(|(_, next)| !is_boundary(&self.boundaries, next)) else { break };
            code += next.trim_end();
        }
        // The decoder would drop whatever is not ASCII, so a line that has some is left as it is.
        let bytes = quoted_printable::decode(&code, ParseMode::Robust).ok().filter(|_| code.is_ascii());
        bytes.map_or(code, |bytes| self.decoded(&bytes)).into()
    }

    fn decoded(&self, bytes: &[u8]) -> String {
        Source::new("", &encoding::decode(bytes, self.part.charset)).text
    }

    /// Where a file with no last line end was joined to another, a byte-order mark parts two lines.
    fn give(&mut self, number: u32, line: Cow<'s, str>) {
        let is_whole = |part: &str| (self.judge)(part) != Sense::Unreadable;
        let has_seam = line.contains(MARK) && line.split(MARK).skip(1).all(is_whole);
        // `1` and `2 hold` are rather the halves of one line.
        if has_seam && (line.split(MARK).all(is_whole) || !is_whole(&line) || line.starts_with('>')) {
            line.split(MARK).for_each(|part| self.push(number, part.to_owned().into()));
        } else if !line.trim().is_empty() {
            self.push(number, line);
        }
    }

    fn push(&mut self, number: u32, line: Cow<'s, str>) {
        self.unpacked += usize::from(matches!(line, Cow::Owned(_)));
        if self.unpacked <= LINES {
            self.ready.push_back((number, Piece::Text(line)));
        } else if !matches!(self.ready.back(), Some((_, Piece::Unread(_)))) {
            let why = format!("A mail may unpack to {LINES} lines at most. The rest is not read.");
            self.ready.push_back((number, Piece::Unread(why)));
        }
    }
}

fn is_boundary(boundaries: &BTreeSet<String>, line: &str) -> bool {
    let line = line.trim_end();
    boundaries.contains(line) || line.strip_suffix("--").is_some_and(|line| boundaries.contains(line))
}

/// Whether text with no headers is quoted-printable. `infantry=20` could be, so it must have what nobody types: a coded
/// `=` or letter, a coded signature mark, or a full line that ends in `=`.
fn is_quoted_printable(text: &str) -> bool {
    let mut is_certain = false;
    for (at, _) in text.match_indices('=') {
        let (before, after) = text.as_bytes().split_at(at);
        is_certain |= match after[1..] {
            [b'3', b'D', ..] | [b'C'..=b'F', b'0'..=b'9' | b'A'..=b'F', b'=', ..] => true,
            [b'0'..=b'9' | b'A'..=b'F', b'0'..=b'9' | b'A'..=b'F', ..] => before.ends_with(b"\n--"),
            [b'\n', ..] | [] => before.iter().rev().take_while(|byte| **byte != b'\n').count() >= 70,
            _ => return false,
        };
    }
    is_certain
}
