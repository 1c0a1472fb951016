//! Writing a merged ruleset as one TOML text. Every table keeps its sequence, on which ids depend.

use toml::de::{DeTable, DeValue};

use crate::document::Raw;

pub(super) fn write(root: &Raw<'_>) -> String {
    let (mut head, mut sections) = (String::new(), String::new());
    let lines = |table| pairs(table).map(|pair| pair + "\n").collect::<String>();
    for (name, value) in root.get_ref().as_table().into_iter().flatten() {
        let name = key(name.get_ref());
        match value.get_ref() {
            DeValue::Table(table) => sections += &format!("\n[{name}]\n{}", lines(table)),
            DeValue::Array(items) if !items.is_empty() && items.iter().all(|item| item.get_ref().is_table()) => {
                for table in items.iter().filter_map(|item| item.get_ref().as_table()) {
                    sections += &format!("\n[[{name}]]\n{}", lines(table));
                }
            }
            plain => head += &format!("{name} = {}\n", inline(plain)),
        }
    }
    head + &sections
}

fn pairs<'t>(table: &'t DeTable<'t>) -> impl Iterator<Item = String> {
    table.iter().map(|(name, value)| format!("{} = {}", key(name.get_ref()), inline(value.get_ref())))
}

pub(super) fn inline(value: &DeValue<'_>) -> String {
    match value {
        DeValue::String(text) => quoted(text),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Datetime(time) => time.to_string(),
        DeValue::Array(items) => {
            format!("[{}]", items.iter().map(|item| inline(item.get_ref())).collect::<Vec<_>>().join(", "))
        }
        DeValue::Table(table) => format!("{{ {} }}", pairs(table).collect::<Vec<_>>().join(", ")),
    }
}

pub(crate) fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    if is_bare { name.to_owned() } else { quoted(name) }
}

pub(crate) fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        // A `Source` strips byte-order marks.
        c if c.is_control() || c == '\u{feff}' => format!("\\u{:04X}", u32::from(c)),
        c => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
