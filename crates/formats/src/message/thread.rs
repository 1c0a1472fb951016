//! Where the sender's own text ends, and a signature or an earlier mail begins.
//!
//! An earlier mail that has no `>` has no end either, so nothing after its beginning is ever the sender's.

use std::borrow::Cow;
use std::iter::Peekable;

use daymarch_text::is_blank;

use super::clues::Clues;
use super::text::{Kind, Text};
use super::{Classify, IsAttempt, Line, LineKind, NARROWEST, Status, markup};

/// The part of a text that has been reached, and the line that began it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    Own,
    Signature(u32),
    /// After two dashes with no space: a signature that an editor has trimmed, or just a rule.
    Dashed(u32),
    /// After what may or may not introduce an earlier mail.
    Doubtful(u32),
    Earlier(u32),
}

/// The most that the text has had so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Said {
    Nothing,
    Words,
    Statement,
}

/// Lines that may together stand above another mail.
struct Block {
    first_line: u32,
    above: Said,
    begins_with_field: bool,
    clues: Clues,
    /// Whether its last line ends in a colon, and whether in a comma.
    is_closed: bool,
    goes_on: bool,
}

pub(super) struct Thread<'s, I: Iterator<Item = Line<'s>>> {
    lines: Peekable<I>,
    kind: Kind,
    names: &'s [String],
    classify: Classify,
    is_attempt: IsAttempt,
    zone: Zone,
    said: Said,
    /// Whether the sender has given a statement of their own, or tried to.
    has_spoken: bool,
    block: Option<Block>,
    /// Whether the next block of headers is that of a forwarded mail.
    forwards: bool,
    /// The line above, if it is quoted and so long that its end may have been wrapped on to a line with no `>`.
    full_quotation: Option<String>,
}

impl<'s, I: Iterator<Item = Line<'s>>> Iterator for Thread<'s, I> {
    type Item = Line<'s>;

    fn next(&mut self) -> Option<Line<'s>> {
        loop {
            let line = self.lines.next()?;
            if let Some(line) = self.sift(line) {
                return Some(line);
            }
        }
    }
}

impl Block {
    /// Whether a line that is neither a statement nor quoted belongs to it. `is_alone` in its paragraph, a field may be one
    /// of a header that has an empty line after each.
    fn takes(&self, line: &Line<'_>, clues: Clues, is_alone: bool) -> bool {
        if clues.rule || clues.title {
            false
        } else if clues.fields > 0 {
            !line.begins_paragraph || self.clues.fields == 0 || is_alone
        } else if self.clues.is_header() {
            let is_empty_field = line.text.trim_end().ends_with(':') && line.text.split_whitespace().count() == 1;
            !line.begins_paragraph && (self.goes_on || is_empty_field || line.text.starts_with(is_blank))
        } else {
            !line.begins_paragraph && !self.is_closed
        }
    }
}

impl<'s, I: Iterator<Item = Line<'s>>> Thread<'s, I> {
    pub fn new(lines: I, text: &'s Text<'_>, classify: Classify, is_attempt: IsAttempt) -> Self {
        let kind = text.kind;
        Self {
            lines: lines.peekable(),
            kind,
            names: &text.names,
            classify,
            is_attempt,
            has_spoken: false,
            zone: if let Kind::Earlier(line) = kind { Zone::Earlier(line) } else { Zone::Own },
            // Only a text with no headers can begin with its own.
            said: if kind == Kind::Reply { Said::Words } else { Said::Nothing },
            block: None,
            forwards: kind == Kind::Original,
            full_quotation: None,
        }
    }

    /// Whether the sender gives a statement of their own anywhere in the text, or tries to.
    pub fn speaks(mut self) -> bool {
        while !self.has_spoken && self.next().is_some() {}
        self.has_spoken
    }

    fn sift(&mut self, mut line: Line<'s>) -> Option<Line<'s>> {
        let full_quotation = self.full_quotation.take().filter(|_| !line.begins_paragraph);
        if let Some(text) = quotation(&line.text) {
            // Such a mail marks its own end, so whatever introduced it has done its work.
            self.block.take_if(|block| !block.clues.is_header());
            self.settle();
            self.said = self.said.max(Said::Words);
            self.full_quotation = (line.text.len() >= NARROWEST).then(|| text.to_owned());
            return Some(Line::new(line.number, text.to_owned(), Status::Quoted));
        }
        if let Some(signature) = signature(&line) {
            self.settle();
            if matches!(self.zone, Zone::Own | Zone::Dashed(_)) {
                self.zone = signature;
            }
            return None;
        }

        let is_boilerplate = self.weigh(&line);
        line.text = match line.text {
            Cow::Borrowed(text) => markup::bare(text).into(),
            Cow::Owned(text) => markup::bare(&text).to_owned().into(),
        };
        if line.text.is_empty() {
            return None;
        }
        if is_boilerplate {
            return Some(Line { status: Status::Boilerplate, ..line });
        }
        if line.status == Status::Own {
            line = markup::unnumbered(line, self.classify);
        }
        if full_quotation.is_some_and(|start| self.may_end(&start, &line.text)) {
            let why = "This may be the rest of the quoted line above. If it is not, put an empty line between.";
            line.status = Status::Doubted(why.into());
        }
        let line = self.placed(line);
        self.has_spoken = self.has_spoken || self.is_given(&line);
        Some(line)
    }

    /// Whether the line will be carried out or refused.
    fn is_given(&self, line: &Line<'_>) -> bool {
        match line.status {
            Status::Own => match (self.classify)(&line.text) {
                LineKind::Unreadable => (self.is_attempt)(&line.text),
                kind => kind == LineKind::Statement,
            },
            Status::Doubted(_) => true,
            _ => false,
        }
    }

    /// Whether a line that would be acted on may be the wrapped end of the full quoted line above it.
    fn may_end(&mut self, start: &str, text: &str) -> bool {
        let completes = !start.contains('#') && (self.classify)(&format!("{start} {text}")) == LineKind::Statement;
        let is_unfinished = start.ends_with(|c: char| c.is_alphanumeric() || c == ',');
        let is_inside = self.lines.peek().is_some_and(|next| !next.begins_paragraph && quotation(&next.text).is_some());
        completes
            || (is_unfinished || is_inside) && !matches!((self.classify)(text), LineKind::Unreadable | LineKind::Blank)
    }

    /// Adds the line's clues to the block, or ends that. Says whether a mail program wrote the line.
    fn weigh(&mut self, line: &Line<'_>) -> bool {
        // Most lines are orders among orders, and are then read only once.
        let may_have_clues = line.text.contains(|c: char| !c.is_ascii() || ":@/.-_=>".contains(c));
        if self.said == Said::Statement && self.block.is_none() && !may_have_clues {
            return false;
        }
        let (text, clues) = (markup::bare(&line.text), Clues::in_reply(&line.text, self.names));
        if self.said == Said::Statement && self.block.is_none() && clues == Clues::default() {
            return false;
        }
        // `X-Priority: 3` is no turncard.
        let is_extension =
            self.block.is_some() && clues.fields > 0 && text.starts_with(['X', 'x']) && text[1..].starts_with('-');
        // Nor is `Rangers: north north` the first line of a header.
        let goes_on = |block: &Block| block.clues.fields > 0 && !(block.clues.is_header() && line.begins_paragraph);
        let may_be_own = self.zone == Zone::Own && !self.block.as_ref().is_some_and(goes_on);
        let is_mistyped = clues.is_bare_field() && may_be_own && (self.is_attempt)(text);
        let kind = match markup::numbered(text).map(|(_, item)| (self.classify)(item)) {
            _ if clues.rule || is_extension => LineKind::Unreadable,
            Some(LineKind::Statement) => LineKind::Statement,
            _ => match (self.classify)(text) {
                LineKind::Unreadable if is_mistyped => LineKind::Statement,
                kind => kind,
            },
        };
        let is_alone = self.lines.peek().is_none_or(|next| next.begins_paragraph);
        if kind != LineKind::Unreadable || !self.block.as_ref().is_some_and(|block| block.takes(line, clues, is_alone))
        {
            self.settle();
        }
        if kind != LineKind::Unreadable {
            self.said = if kind == LineKind::Statement { Said::Statement } else { self.said };
            return false;
        }

        let above = self.said;
        self.said = above.max(Said::Words);
        if self.block.is_none() && clues == Clues::default() {
            return false;
        }
        let (first_line, begins_with_field) = (line.number, clues.fields > 0);
        let new =
            Block { first_line, above, begins_with_field, clues: Clues::default(), is_closed: false, goes_on: false };
        let block = self.block.get_or_insert(new);
        block.clues.add(clues);
        (block.is_closed, block.goes_on) = (clues.introduces, text.ends_with([',', ';']));
        let next = self.lines.peek().map_or("", |next| &next.text);
        let begins_header = clues.fields > 0 && Clues::of(next).fields > 0;
        block.clues.is_header()
            || begins_header
            || clues.is_boilerplate()
            || clues.introduces && quotation(next).is_some()
    }

    /// Ends the block, and decides whose text follows it.
    fn settle(&mut self) {
        let Some(Block { first_line, above, begins_with_field, clues, .. }) = self.block.take() else { return };
        if matches!(self.zone, Zone::Earlier(_)) {
            return;
        }
        let above = if self.has_spoken { Said::Statement } else { above };
        self.forwards |= clues.announces_forward && self.kind != Kind::Reply;
        // A chat shows only a name and a time above a message.
        let is_bare = clues.fields == 0 && !(clues.rule || clues.title || clues.introduces);
        let is_own_header = above == Said::Nothing && (begins_with_field || is_bare);
        let is_forward = self.forwards && above != Said::Statement && (clues.is_header() || clues.announces_forward);
        if is_own_header || is_forward {
            self.zone = Zone::Own;
            self.forwards = clues.has_forwards_subject || self.forwards && !clues.is_header();
            return;
        }
        // Below a statement, a colon is enough for doubt.
        let is_doubtful = clues.weight() >= Clues::DOUBT || clues.introduces && above == Said::Statement;
        if clues.weight() >= Clues::PROOF {
            self.zone = Zone::Earlier(first_line);
        } else if is_doubtful && !matches!(self.zone, Zone::Doubtful(_)) {
            self.zone = Zone::Doubtful(first_line);
        }
    }

    /// The line with the status that its zone gives it.
    fn placed(&mut self, line: Line<'s>) -> Line<'s> {
        if matches!(self.zone, Zone::Signature(_) | Zone::Dashed(_)) && self.begins_another(&line.text) {
            self.zone = Zone::Own;
        }
        let advice = "To have this line read, put it above that one.";
        let (why, is_certain) = match self.zone {
            Zone::Own => return line,
            Zone::Signature(at) => (format!("This is in the signature that begins at line {at}. {advice}"), true),
            Zone::Earlier(at) => (format!("This is in the earlier mail that begins at line {at}. {advice}"), true),
            Zone::Dashed(at) => (format!("The dashes at line {at} may begin a signature. {advice}"), false),
            Zone::Doubtful(at) => {
                (format!("Line {at} may begin an earlier mail. If it does not, put a # before it."), false)
            }
        };
        let is_refused = !is_certain && (self.classify)(&line.text) == LineKind::Statement;
        Line { status: if is_refused { Status::Doubted(why) } else { Status::Aside(why) }, ..line }
    }

    /// Whether another of several joined files begins here.
    fn begins_another(&mut self, text: &str) -> bool {
        let (classify, next) = (self.classify, self.lines.peek().map_or("", |next| markup::bare(&next.text)));
        match classify(text) {
            LineKind::Title => matches!(classify(next), LineKind::Heading | LineKind::Statement),
            kind => kind == LineKind::Heading,
        }
    }
}

/// What is quoted, if the line is. GroupWise's `>>> Ann 28/12/2026 >>>` is a title.
fn quotation(line: &str) -> Option<&str> {
    let is_mark = |c: char| matches!(c, '>' | '＞');
    let line = markup::bare(line);
    let text = line.strip_prefix(is_mark)?.trim_start_matches(|c| is_mark(c) || is_blank(c));
    (!text.ends_with(">>>")).then(|| markup::bare(text))
}

/// What follows, if this line begins a signature. A phone makes one long dash of two short ones.
fn signature(line: &Line<'_>) -> Option<Zone> {
    match line.text.trim_matches(is_blank) {
        "--" if line.text.ends_with(is_blank) => Some(Zone::Signature(line.number)),
        "--" | "—" => Some(Zone::Dashed(line.number)),
        _ => None,
    }
}
