//! Finding the sender's own lines in a mail or a chat message. Orders, answers and edits all come that way.
//!
//! [`mime`] takes a saved mail apart into texts, [`text`] cuts each into lines, and [`thread`] tells the sender's own
//! from those of an earlier mail, by the [`clues`] that stand between the two.

mod clues;
mod forwarding;
mod html;
mod markup;
mod mime;
mod prose;
mod style;
mod text;
mod thread;

use std::borrow::Cow;

pub(crate) use self::clues::is_attribution;
pub use self::markup::PETITION;
pub(crate) use self::markup::{bare, petition};
pub use self::prose::own_text;
use self::text::Text;
use self::thread::Thread;
use crate::limits::LINES;
use crate::source::not_plain;
use crate::{Defect, Source};

/// What stands round text that is struck out.
pub(crate) const STRUCK: &str = "~~";
/// No mail program wraps its lines at fewer columns.
pub(crate) const NARROWEST: usize = 60;

/// What a line is to its reader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineKind {
    Unreadable,
    /// A comment, or nothing.
    Blank,
    Statement,
    /// It says whose lines follow, or for when, and so begins another message in joined files.
    Heading,
    /// A heading, unless it stands alone in a signature, as `Campaign Manager` does.
    Title,
}

type Classify = fn(&str) -> LineKind;
/// Whether a line that cannot be read was meant as a statement, and will be refused by itself.
type IsAttempt = fn(&str) -> bool;

pub(crate) struct Line<'s> {
    pub number: u32,
    pub text: Cow<'s, str>,
    pub status: Status,
    /// Whether an empty line is above it.
    pub begins_paragraph: bool,
}

/// Whether a line is to be carried out, and why not.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Status {
    Own,
    /// It may be meant, but cannot safely be read.
    Doubted(String),
    /// It is not the sender's to give, or not meant to be read.
    Aside(String),
    /// A part of the message that is not read, and that the sender may want to know of.
    Skipped(String),
    /// Behind a `>`, which the text no longer has.
    Quoted,
    /// A mail program wrote it: a header, or the line above a quotation.
    Boilerplate,
}

impl<'s> Line<'s> {
    pub fn new(number: u32, text: impl Into<Cow<'s, str>>, status: Status) -> Self {
        Self { number, text: text.into(), status, begins_paragraph: false }
    }
}

/// A file, as the texts that it holds.
pub(crate) struct Message<'s> {
    texts: Vec<Text<'s>>,
    /// Each part that is not read, with its line and why.
    unread: Vec<(u32, Status)>,
    classify: Classify,
    is_attempt: IsAttempt,
}

impl<'s> Message<'s> {
    /// Fails if the file has too many lines.
    pub fn open(source: &'s Source, classify: Classify, is_attempt: IsAttempt) -> Result<Self, Defect> {
        let mut message = Self { texts: Vec::new(), unread: Vec::new(), classify, is_attempt };
        match not_plain(&source.text) {
            Some(why) => message.unread.push((1, Status::Doubted(why))),
            None if mime::is_saved(source.bytes()) => message.add_mails(source.bytes()),
            None => message.texts.push(Text::pasted(&source.text)),
        }
        let lines = message.texts.iter().flat_map(|text| text.lines(classify));
        if let Some(surplus) = lines.filter(|line| !line.text.trim_start().starts_with('#')).nth(LINES) {
            let message = format!("A file may have {LINES} lines at most, not counting comments. None of it was read.");
            return Err(Defect { file: source.name.clone(), line: surplus.number, message });
        }
        Ok(message)
    }

    /// The lines that are not blank, without their markup.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines_through(|lines| lines)
    }

    /// The same, where `rewrite` first gets the lines of each text as they were written.
    pub fn lines_through<'m, I: Iterator<Item = Line<'m>>>(
        &'m self,
        rewrite: impl Fn(Box<dyn Iterator<Item = Line<'m>> + 'm>) -> I,
    ) -> impl Iterator<Item = Line<'m>> {
        let own = self.texts.iter().flat_map(move |text| {
            let lines =
                text::unquoted(text::parted(text.lines(self.classify), self.classify), text.kind, self.classify);
            Thread::new(rewrite(Box::new(lines)), text, self.classify, self.is_attempt)
        });
        own.chain(self.unread.iter().map(|(number, status)| Line::new(*number, "", status.clone())))
    }
}
