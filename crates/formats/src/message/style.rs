//! What an element's attributes and CSS say of whether its text is meant to be read.

use std::collections::{BTreeMap, BTreeSet};

/// A start tag, in lower case.
#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
}

/// The tags, `.classes` and `#ids` that a page's style sheets strike out or hide.
#[derive(Default)]
pub(super) struct Cancelled(BTreeSet<String>);

impl Cancelled {
    /// Of each selector only the last tag, class or id counts, so this errs towards cancelling.
    pub fn add_sheet(&mut self, css: &str) {
        let css = css.to_ascii_lowercase();
        let rules = css.split('}').filter_map(|rule| rule.rsplit_once('{')).filter(|(_, style)| cancels(style));
        for selector in rules.flat_map(|(selectors, _)| selectors.split(',')) {
            let last = selector.trim_end().rsplit(|c: char| c.is_whitespace() || "{>+~/".contains(c)).next();
            self.0.extend(last.map(|last| last[last.rfind(['.', '#']).unwrap_or(0)..].to_owned()));
        }
    }

    /// Whether the element's text is struck out or hidden.
    pub fn covers(&self, element: &Element) -> bool {
        let classes = element.attribute("class").split_whitespace().map(|class| format!(".{class}"));
        let mut selectors = classes.chain([format!("#{}", element.attribute("id")), element.name.clone()]);
        ["s", "strike", "del"].contains(&element.name.as_str())
            || element.attributes.contains_key("hidden")
            || cancels(element.attribute("style"))
            || selectors.any(|selector| self.0.contains(&selector))
    }
}

impl Element {
    fn attribute(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", String::as_str)
    }

    /// Whether its letters have no size, if it gives them one. Layouts set that to 0, and set it again further in.
    pub fn is_sizeless(&self) -> Option<bool> {
        let sizes = declarations(self.attribute("style")).filter(|(property, _)| *property == "font-size");
        sizes.last().map(|(_, size)| is_zero(size))
    }

    /// Gmail indents with a `<blockquote>` that it takes the border off. Outlook's quotations put one side back.
    pub fn is_quotation(&self) -> bool {
        let borders = || declarations(self.attribute("style")).filter(|(property, _)| property.starts_with("border"));
        let is_borderless = borders().count() > 0 && borders().all(|(_, line)| line.contains("none") || is_zero(line));
        let is_cited = self.attribute("type") == "cite" || self.attribute("class").contains("quote");
        self.name == "blockquote" && (is_cited || !is_borderless)
    }
}

fn declarations(style: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = style.split(';').filter_map(|declaration| declaration.split_once(':'));
    pairs.map(|(property, value)| (property.trim(), value.trim_end().trim_end_matches("!important").trim()))
}

fn cancels(style: &str) -> bool {
    declarations(style).any(|(property, value)| match property {
        "text-decoration" | "text-decoration-line" => value.contains("line-through"),
        "display" => value == "none",
        "visibility" => value == "hidden" || value == "collapse",
        "opacity" | "max-height" => is_zero(value),
        "color" => value == "transparent",
        "mso-hide" => value == "all",
        _ => false,
    })
}

/// In any unit.
fn is_zero(value: &str) -> bool {
    value.trim_end_matches(|c: char| c.is_alphabetic() || c == '%').parse() == Ok(0.0_f32)
}
