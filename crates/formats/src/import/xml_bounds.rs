//! A look over XML before it is parsed, since the parser recurses, and makes room for whatever entities expand to.

use crate::limits::{NESTING, XML_ENTITIES, XML_ENTITY_BYTES};

/// How many entities the parser lets one reference expand to.
const NESTED_REFERENCES: usize = 256;

/// Where the text passes a limit, and a sentence that says which. What is malformed is left to the parser.
pub(super) fn check(text: &str) -> Result<(), (usize, String)> {
    let (mut depth, mut entities, mut references) = (0_usize, 0, None);
    let (mut longest, mut is_nested, mut next) = (0, false, 0);
    while let Some((at, markup)) = markup(text, next) {
        next = at + markup.len();
        if let Some(entity) = markup.strip_prefix("<!ENTITY") {
            (entities, longest, is_nested) =
                (entities + 1, entity.len().max(longest), is_nested || entity.contains('&'));
            let references = *references.get_or_insert_with(|| text.matches('&').count());
            let growth =
                longest.saturating_mul(references).saturating_mul(if is_nested { NESTED_REFERENCES } else { 1 });
            if entity.contains('<') {
                return Err((at, "An XML entity may hold text, but no elements.".to_owned()));
            } else if entities > XML_ENTITIES {
                return Err((at, format!("XML may declare {XML_ENTITIES} entities at most.")));
            } else if growth > XML_ENTITY_BYTES {
                return Err((
                    at,
                    format!("This XML's entities could grow to more than {} MiB.", XML_ENTITY_BYTES >> 20),
                ));
            }
        } else if markup.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !(markup.starts_with("<!") || markup.starts_with("<?") || markup.ends_with("/>")) {
            depth += 1;
            if depth > NESTING {
                return Err((at, format!("This XML nests its elements more than {NESTING} deep.")));
            }
        }
    }
    Ok(())
}

/// The next tag, comment or declaration, and where it begins. Each ends just where the parser takes it to.
fn markup(text: &str, from: usize) -> Option<(usize, &str)> {
    const OPAQUE: [(&str, &str); 6] = [
        ("<!--", "-->"),
        ("<![CDATA[", "]]>"),
        ("<?", "?>"),
        ("<!ELEMENT", ">"),
        ("<!ATTLIST", ">"),
        ("<!NOTATION", ">"),
    ];
    let at = from + text[from..].find('<')?;
    let rest = &text[at..];
    // The XML declaration has attributes, where any other instruction has only text.
    let opaque = OPAQUE.into_iter().find(|(start, _)| rest.starts_with(start) && !rest.starts_with("<?xml "));
    let length = match opaque {
        Some((start, end)) => start.len() + rest[start.len()..].find(end)? + end.len(),
        None => unquoted(rest, if rest.starts_with("<!DOCTYPE") { &['>', '['] } else { &['>'] })? + 1,
    };
    Some((at, &rest[..length]))
}

/// Where the first of some characters stands outside quotation marks.
fn unquoted(text: &str, wanted: &[char]) -> Option<usize> {
    let mut quote = None;
    text.find(|c| {
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            Some(open) if c == open => quote = None,
            _ => {}
        }
        quote.is_none() && wanted.contains(&c)
    })
}
