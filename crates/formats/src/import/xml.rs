//! Reading XML. A DOCTYPE is accepted, and nothing that it names is fetched.

use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};

use super::xml_bounds;
use crate::defect::excerpt;
use crate::{Defects, Source};

pub(super) struct Xml<'s> {
    source: &'s Source,
    /// What was skipped before the first tag.
    skipped: usize,
    document: Document<'s>,
}

#[derive(Clone, Copy)]
pub(super) struct Element<'x> {
    xml: &'x Xml<'x>,
    node: Node<'x, 'x>,
}

impl<'s> Xml<'s> {
    pub fn parse(source: &'s Source) -> Result<Self, Defects> {
        let text = source.text.trim_start();
        let skipped = source.text.len() - text.len();
        if let Err((at, message)) = xml_bounds::check(text) {
            return Err(Defects::one(&source.name, line(source, skipped + at), message));
        }
        match Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() }) {
            Ok(document) => Ok(Self { source, skipped, document }),
            Err(roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode) => {
                let last = line(source, source.text.trim_end().len());
                Err(Defects::one(&source.name, last, "This is not valid XML: the file is cut short."))
            }
            Err(error) => {
                let message = format!("This is not valid XML: {}.", excerpt(&error.to_string()));
                Err(Defects::one(&source.name, line(source, skipped) - 1 + error.pos().row, message))
            }
        }
    }

    pub fn root(&self) -> Element<'_> {
        Element { xml: self, node: self.document.root_element() }
    }
}

fn line(source: &Source, offset: usize) -> u32 {
    source.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() as u32 + 1
}

impl<'x> Element<'x> {
    pub fn name(self) -> &'x str {
        self.node.tag_name().name()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    /// The children of this name.
    pub fn each(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    /// The elements of this name, however far below.
    pub fn within(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.node.descendants().map(move |node| Self { node, ..self }).filter(move |below| below.name() == name)
    }

    /// Its own text, without comments.
    pub fn text(self) -> String {
        self.node.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
    }

    pub fn get(self, attribute: &str) -> Option<&'x str> {
        self.node.attribute(attribute)
    }

    pub fn need(self, attribute: &str) -> Result<&'x str, Defects> {
        self.get(attribute).ok_or_else(|| self.fail(format!("`{attribute}` is missing from this `<{}>`.", self.name())))
    }

    pub fn number<N: FromStr>(self, attribute: &str) -> Result<N, Defects> {
        let text = self.need(attribute)?;
        let message = || format!("`{attribute}` must be a whole number within range; found `{}`.", excerpt(text));
        text.trim().parse().map_err(|_| self.fail(message()))
    }

    /// A defect at this element's line, which takes a pass over the file to find.
    pub fn fail(self, message: impl Into<String>) -> Defects {
        let Xml { source, skipped, .. } = self.xml;
        Defects::one(&source.name, line(source, skipped + self.node.range().start), message)
    }
}
