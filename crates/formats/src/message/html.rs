//! The text of a mail in HTML, with a line for each line on the screen and a `>` before what is quoted.
//!
//! `mail-parser`'s own conversion runs `<div>`s together, and forgets `<blockquote>`.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

const BLOCKS: &str = "div p li tr table ul ol dl dt dd h1 h2 h3 h4 h5 h6 pre blockquote section article center body";
const UNSEEN: [&str; 3] = ["style", "script", "title"];
/// Deeper quotations are marked as this deep.
const DEEPEST: usize = 3;

/// Whether text with no headers begins as a mail in HTML does.
pub(super) fn is_html(text: &str) -> bool {
    let tag = text.trim_start().strip_prefix('<').and_then(|rest| rest.split([' ', '>', '\n']).next());
    let mut tags = BLOCKS.split(' ').chain(["!doctype", "html", "head", "meta", "span"]);
    tag.is_some_and(|tag| tags.any(|known| known.eq_ignore_ascii_case(tag)))
}

pub(super) fn to_text(html: &str) -> String {
    let mut page = Page::default();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::OpenStartTag { name } => page.tag(&String::from_utf8_lossy(name), true),
            CallbackEvent::EndTag { name } => page.tag(&String::from_utf8_lossy(name), false),
            CallbackEvent::String { value } if !page.is_unseen => page.write(&String::from_utf8_lossy(value)),
            _ => {}
        }
        None::<()>
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
    page.text
}

#[derive(Default)]
struct Page {
    text: String,
    is_in_line: bool,
    quotations: usize,
    is_unseen: bool,
    is_preformatted: bool,
    /// A cell's paragraphs do not end its row.
    is_in_cell: bool,
    /// How many cells this row has so far.
    cells: usize,
}

impl Page {
    fn tag(&mut self, name: &str, opens: bool) {
        match name {
            "br" => self.end_line(),
            "hr" => {
                self.end_block();
                self.write("________");
                self.end_block();
            }
            "td" | "th" if opens => {
                if self.cells > 0 {
                    self.push('\t');
                }
                (self.is_in_cell, self.cells) = (true, self.cells + 1);
            }
            "tr" | "table" => {
                self.end_block();
                (self.is_in_cell, self.cells) = (false, 0);
            }
            // As in a chat, so that an order that is struck out is none.
            "s" | "strike" | "del" => self.write("~~"),
            "blockquote" => {
                self.end_block();
                self.quotations = if opens { self.quotations + 1 } else { self.quotations.saturating_sub(1) };
            }
            "pre" => {
                self.end_block();
                self.is_preformatted = opens;
            }
            _ if UNSEEN.contains(&name) => self.is_unseen = opens,
            _ if !BLOCKS.split(' ').any(|block| block == name) => {}
            // Only a second paragraph in a cell begins a line, as when a table lays a whole mail out.
            _ if self.is_in_cell && (!opens || self.text.ends_with('\t') || self.text.ends_with("\t ")) => {}
            _ => self.end_block(),
        }
    }

    fn write(&mut self, words: &str) {
        for c in words.chars() {
            match c {
                '\n' if self.is_preformatted => self.end_line(),
                _ if self.is_preformatted || !c.is_ascii_whitespace() => self.push(c),
                _ if self.is_in_line && !self.text.ends_with(' ') => self.push(' '),
                _ => {}
            }
        }
    }

    fn push(&mut self, c: char) {
        if !self.is_in_line {
            self.text += &"> ".repeat(self.quotations.min(DEEPEST));
        }
        self.text.push(c);
        self.is_in_line = true;
    }

    fn end_block(&mut self) {
        if self.is_in_line {
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        self.is_in_line = false;
    }
}
