//! One text of a message, and its lines.

use std::borrow::Cow;

use super::{Judge, Line, Sense, Standing, html};
use crate::source::{LINE_ENDS, MARK};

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
        Self { kind: Kind::Unknown, spans: vec![Span { first_line: 1, text, flow: Flow::Fixed }] }
    }

    /// Those that are not blank.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.spans.iter().flat_map(Span::lines)
    }
}

impl Span<'_> {
    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut lines = (self.first_line..).zip(self.text.split(LINE_ENDS)).peekable();
        let may_flow = |line: &str| self.flow != Flow::Fixed && line != "-- " && !line.starts_with('>');
        std::iter::from_fn(move || {
            let mut begins_paragraph = false;
            while lines.next_if(|(_, line)| line.trim().is_empty()).is_some() {
                begins_paragraph = true;
            }
            let (number, mut text) = lines.next().map(|(number, text)| (number, Cow::from(text)))?;
            while text.ends_with(' ')
                && may_flow(&text)
                && let Some((_, rest)) = lines.next_if(|(_, next)| may_flow(next))
            {
                if self.flow == Flow::Padded {
                    text.to_mut().pop();
                }
                // A line that begins with a space has been given another.
                text.to_mut().push_str(rest.strip_prefix(' ').unwrap_or(rest));
                if rest.is_empty() {
                    break;
                }
            }
            Some(Line { number, text, standing: Standing::Own, begins_paragraph })
        })
    }
}

/// Where a file with no last line end was joined to another, a byte-order mark parts two lines.
pub(super) fn parted<'s>(lines: impl Iterator<Item = Line<'s>>, judge: Judge) -> impl Iterator<Item = Line<'s>> {
    const MOST_FILES: usize = 1000;
    lines.flat_map(move |line| {
        let (parts, is_whole) = (|| line.text.splitn(MOST_FILES, MARK), |part: &str| judge(part) != Sense::Unreadable);
        let has_seam = line.text.contains(MARK) && parts().skip(1).all(is_whole);
        // `1` and `2 hold` are rather the halves of one line.
        if has_seam && (parts().all(is_whole) || !is_whole(&line.text) || line.text.starts_with('>')) {
            let parts: Vec<_> = parts().map(|part| Line::new(line.number, part.to_owned(), Standing::Own)).collect();
            return parts.into_iter().chain(None);
        }
        Vec::new().into_iter().chain(Some(line))
    })
}
