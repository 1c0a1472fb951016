//! The text of a mail in HTML, with a line for each line on the screen and a `>` before what is quoted. What is
//! struck out or hidden stands between `~~`, as in a chat, so that it makes no order.
//!
//! `mail-parser`'s own conversion runs `<div>`s together, and forgets `<blockquote>`.

use std::collections::BTreeMap;
use std::mem::{replace, take};

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::STRUCK;
use super::style::{Cancelled, Element};

const BLOCKS: &str = "div p li tr table ul ol dl dt dd h1 h2 h3 h4 h5 h6 pre blockquote section article center body";
/// These have no end tag.
const VOID: &str = "area base br col embed hr img input link meta source track wbr";
/// Deeper quotations are marked as this deep.
const DEEPEST: usize = 3;

/// Whether text with no headers begins as a mail in HTML does.
pub(super) fn is_html(text: &str) -> bool {
    let tag = text.trim_start().strip_prefix('<').and_then(|rest| rest.split([' ', '>', '\n']).next());
    let mut tags = BLOCKS.split(' ').chain(["!doctype", "html", "head", "meta", "span"]);
    tag.is_some_and(|tag| tags.any(|known| known.eq_ignore_ascii_case(tag)))
}

pub(super) fn to_text(html: &str) -> String {
    let (mut page, mut element, mut attribute) = (Page::default(), Element::default(), String::new());
    let lower = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_ascii_lowercase();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::OpenStartTag { name } => element = Element { name: lower(name), ..Element::default() },
            CallbackEvent::AttributeName { name } => {
                attribute = lower(name);
                element.attributes.entry(attribute.clone()).or_default();
            }
            CallbackEvent::AttributeValue { value } => {
                element.attributes.insert(take(&mut attribute), lower(value));
            }
            CallbackEvent::CloseStartTag { .. } => page.open(take(&mut element)),
            CallbackEvent::EndTag { name } => page.close(&lower(name)),
            CallbackEvent::String { value } => page.read(&String::from_utf8_lossy(value)),
            _ => {}
        }
        None::<()>
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
    page.end_strike();
    page.text
}

/// What an element's end has to undo.
struct Effects {
    quotes: bool,
    cancels: bool,
    was_sizeless: Option<bool>,
}

#[derive(Default)]
struct Page {
    text: String,
    is_in_line: bool,
    quotations: usize,
    /// The elements that have not ended, by name.
    open: BTreeMap<String, Vec<Effects>>,
    cancelled: Cancelled,
    /// How many of the open elements strike out or hide their text.
    cancellations: usize,
    is_sizeless: bool,
    is_in_strike: bool,
    is_preformatted: bool,
    /// A cell's paragraphs do not end its row.
    is_in_cell: bool,
    /// How many cells this row has so far.
    cells: usize,
}

impl Page {
    fn open(&mut self, element: Element) {
        self.lay_out(&element.name, true);
        if VOID.split(' ').any(|void| void == element.name) {
            return;
        }
        let effects = Effects {
            quotes: element.is_quotation(),
            cancels: self.cancelled.covers(&element),
            was_sizeless: element.is_sizeless().map(|is| replace(&mut self.is_sizeless, is)),
        };
        self.quotations += usize::from(effects.quotes);
        self.cancellations += usize::from(effects.cancels);
        self.open.entry(element.name).or_default().push(effects);
    }

    fn close(&mut self, name: &str) {
        self.lay_out(name, false);
        let Some(effects) = self.open.get_mut(name).and_then(Vec::pop) else { return };
        self.quotations -= usize::from(effects.quotes);
        self.cancellations -= usize::from(effects.cancels);
        self.is_sizeless = effects.was_sizeless.unwrap_or(self.is_sizeless);
        // What follows is not the wrapped end of a quoted line.
        if effects.quotes && self.quotations == 0 {
            self.end_line();
        }
    }

    fn read(&mut self, text: &str) {
        let is_in = |name: &str| self.open.get(name).is_some_and(|open| !open.is_empty());
        if is_in("style") {
            self.cancelled.add_sheet(text);
        } else if !is_in("script") && !is_in("title") {
            self.write(text);
        }
    }

    fn lay_out(&mut self, name: &str, opens: bool) {
        match name {
            "br" => self.end_line(),
            "hr" => {
                self.end_block();
                self.write("________");
                self.end_block();
            }
            "td" | "th" if opens => {
                if self.cells > 0 {
                    self.end_strike();
                    self.push('\t');
                }
                (self.is_in_cell, self.cells) = (true, self.cells + 1);
            }
            "tr" | "table" => {
                self.end_block();
                (self.is_in_cell, self.cells) = (false, 0);
            }
            "blockquote" => self.end_block(),
            "pre" => {
                self.end_block();
                self.is_preformatted = opens;
            }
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
        if !c.is_whitespace() && self.is_in_strike != (self.cancellations > 0 || self.is_sizeless) {
            self.is_in_strike = !self.is_in_strike;
            self.text += STRUCK;
        }
        self.text.push(c);
        self.is_in_line = true;
    }

    fn end_strike(&mut self) {
        if take(&mut self.is_in_strike) {
            self.text += STRUCK;
        }
    }

    fn end_block(&mut self) {
        if self.is_in_line {
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        self.end_strike();
        self.text.push('\n');
        self.is_in_line = false;
    }
}
