//! One text of a message, and its lines.

use std::borrow::Cow;

use daymarch_text::BYTE_ORDER_MARK;

use super::clues::Clues;
use super::{Classify, Line, LineKind, NARROWEST, Status, html, markup};
use crate::source::LINE_ENDS;

/// What is known of a text from the headers that it came under.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Nothing: it was pasted, or is a file of its own.
    Unknown,
    Reply,
    /// It is no reply, so a mail that it holds is forwarded.
    Original,
    /// It is somebody's earlier mail, from this line on.
    Earlier(u32),
}

/// A mail's body, which pictures may cut into several spans, or a file.
pub(super) struct Text<'s> {
    pub kind: Kind,
    /// In a reply, the words of its sender's and recipients' names, in lower case. One of them wrote the earlier mail.
    pub names: Vec<String>,
    pub spans: Vec<Span<'s>>,
}

pub(super) struct Span<'s> {
    /// Lines are numbered as if the text stood in the place of its code.
    pub first_line: u32,
    pub text: Cow<'s, str>,
    pub flow: Flow,
}

/// What a space at the end of a line means (RFC 3676).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Fixed,
    /// The line goes on.
    Flowed,
    /// The line goes on, and the space is not the writer's.
    Padded,
}

impl<'s> Text<'s> {
    pub fn pasted(text: &'s str) -> Self {
        let text = if html::is_html(text) { html::to_text(text).into() } else { text.into() };
        Self { kind: Kind::Unknown, names: Vec::new(), spans: vec![Span { first_line: 1, text, flow: Flow::Fixed }] }
    }

    /// Those that are not blank.
    pub fn lines(&self, classify: Classify) -> impl Iterator<Item = Line<'_>> {
        self.spans.iter().flat_map(move |span| span.lines(classify))
    }
}

impl Span<'_> {
    fn lines(&self, classify: Classify) -> impl Iterator<Item = Line<'_>> {
        let mut lines = (self.first_line..).zip(self.text.split(LINE_ENDS)).peekable();
        let may_flow = |line: &str| self.flow != Flow::Fixed && line != "-- " && !line.starts_with('>');
        std::iter::from_fn(move || {
            let mut begins_paragraph = false;
            while lines.next_if(|(_, line)| line.trim().is_empty()).is_some() {
                begins_paragraph = true;
            }
            let (number, mut piece) = lines.next()?;
            let (mut text, mut status) = (Cow::from(piece), Status::Own);
            while text.ends_with(' ')
                && may_flow(&text)
                && let Some((next, rest)) = lines.next_if(|(_, next)| may_flow(next))
            {
                if status == Status::Own && may_stand_apart(piece, rest, classify) {
                    let above = next - 1;
                    status = Status::Doubted(format!(
                        "Line {above} ends in a space, which joins line {next} to it. Take the space out, or write one line."
                    ));
                }
                piece = rest;
                if self.flow == Flow::Padded {
                    text.to_mut().pop();
                }
                // A line that begins with a space has been given another.
                text.to_mut().push_str(rest.strip_prefix(' ').unwrap_or(rest));
                if rest.is_empty() {
                    break;
                }
            }
            Some(Line { number, text, status, begins_paragraph })
        })
    }
}

/// Whether the space that joins two lines may be a stray one, and the second be meant by itself.
fn may_stand_apart(first: &str, second: &str, classify: Classify) -> bool {
    let is_full = first.len() + second.find(' ').unwrap_or(second.len()) > NARROWEST && !first.contains('#');
    let kind = |text: &str| classify(markup::bare(text));
    !is_full
        && !matches!(kind(second), LineKind::Unreadable | LineKind::Blank)
        && (kind(first) == LineKind::Statement || kind(&format!("{first}{second}")) != LineKind::Statement)
}

/// Where a file with no last line end was joined to another, a byte-order mark parts two lines.
pub(super) fn parted<'s>(lines: impl Iterator<Item = Line<'s>>, classify: Classify) -> impl Iterator<Item = Line<'s>> {
    const MOST_FILES: usize = 1000;
    lines.flat_map(move |line| {
        let (parts, is_whole) =
            (|| line.text.splitn(MOST_FILES, BYTE_ORDER_MARK), |part: &str| classify(part) != LineKind::Unreadable);
        let has_seam = line.text.contains(BYTE_ORDER_MARK) && parts().skip(1).all(is_whole);
        // `1` and `2 hold` are rather the halves of one line.
        if has_seam && (parts().all(is_whole) || !is_whole(&line.text) || line.text.starts_with('>')) {
            let parts: Vec<_> = parts().map(|part| Line::new(line.number, part.to_owned(), Status::Own)).collect();
            return parts.into_iter().chain(None);
        }
        Vec::new().into_iter().chain(Some(line))
    })
}

/// Apple Mail quotes what it forwards. If the first quotation is that, this takes one `>` off every line.
pub(super) fn unquoted<'s>(
    lines: impl Iterator<Item = Line<'s>>,
    kind: Kind,
    classify: Classify,
) -> impl Iterator<Item = Line<'s>> {
    let (mut is_forward, mut is_quoted) = (kind == Kind::Original, (kind == Kind::Reply).then_some(false));
    let mut was_blank = false;
    lines.filter_map(move |mut line| {
        let inner = line.text.strip_prefix('>').map(|inner| inner.strip_prefix(' ').unwrap_or(inner));
        if is_quoted.is_none() {
            let clues = Clues::of(inner.unwrap_or(&line.text));
            match inner {
                Some(inner) if inner.trim().is_empty() => {}
                Some(_) => is_quoted = Some(is_forward && (clues.fields > 0 || clues.announces_forward)),
                None if classify(&line.text) == LineKind::Statement => is_quoted = Some(false),
                None => is_forward |= clues.announces_forward,
            }
        }
        if let (Some(true), Some(inner)) = (is_quoted, inner) {
            line.begins_paragraph |= std::mem::replace(&mut was_blank, inner.trim().is_empty());
            line.text = (!was_blank).then(|| inner.to_owned())?.into();
        }
        Some(line)
    })
}
