//! Putting a ruleset's keys and values into words. A key with no wording stands for itself.

use daymarch_engine::mechanics;
use toml::{Table, Value};

pub(super) struct Wording(Table);

/// A list, or one value that stands for a list of itself.
pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        Value::Datetime(time) => time.to_string(),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) if items.iter().all(|item| item.is_table() || item.is_array()) => {
            items.iter().map(plain).collect::<Vec<_>>().join("; ")
        }
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        Value::Table(table) => {
            table.iter().map(|(key, value)| format!("{key} {}", plain(value))).collect::<Vec<_>>().join(", ")
        }
    }
}

pub(super) fn capital(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

fn unconditional(pattern: &str) -> Option<String> {
    let endings = [(" if {}", " in every case"), (" where {}", " anywhere")];
    endings.into_iter().find_map(|(ending, always)| Some(pattern.strip_suffix(ending)?.to_owned() + always))
}

impl Wording {
    pub fn new() -> Self {
        Self(include_str!("wording.toml").parse().unwrap_or_default())
    }

    pub fn find(&self, topic: &str, key: &str) -> Option<&str> {
        let mechanic = |key| mechanics::ALL.iter().find(|mechanic| mechanic.key == key);
        match (topic, mechanic(topic)) {
            ("mechanic", _) => Some(mechanic(key)?.title).filter(|title| !title.is_empty()),
            (_, Some(mechanic)) => mechanic.rulebook.iter().find(|(own, _)| *own == key).map(|(_, words)| *words),
            _ => self.0.get(topic)?.get(key)?.as_str(),
        }
    }

    /// What a mechanic does if it is not given some keys.
    pub fn defaults(&self, mechanic: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
        let own = mechanics::ALL.iter().filter(move |own| own.key == mechanic).flat_map(|own| own.rulebook);
        own.filter_map(|(key, words)| Some((key.strip_prefix("no ")?, *words)))
    }

    pub fn caption(&self, topic: &str, key: &str) -> String {
        self.find(topic, key).map_or_else(|| capital(&key.replace('-', " ")), str::to_owned)
    }

    /// One key and its value.
    pub fn phrase(&self, topic: &str, key: &str, value: &Value) -> String {
        let shown = match value {
            _ if self.are_conditions(key, value) => self.conditions(value),
            Value::Array(lists) if !lists.is_empty() && lists.iter().all(|list| self.are_conditions(key, list)) => {
                lists.iter().map(|list| self.conditions(list)).collect::<Vec<_>>().join("; or ")
            }
            Value::Array(words) if topic == "condition" => words.iter().map(plain).collect::<Vec<_>>().join(" or "),
            _ => plain(value),
        };
        let exact = format!("{key} {shown}");
        if let Some(whole) = self.find(topic, &exact).or_else(|| self.find("any", &exact)) {
            return whole.to_owned();
        }
        match self.find(topic, key).or_else(|| self.find("any", key)) {
            // No conditions at all always hold.
            Some(pattern)
                if items(value).is_empty()
                    && let Some(always) = unconditional(pattern) =>
            {
                always
            }
            Some(pattern) if pattern.contains("{}") => pattern.replace("{}", &shown),
            Some(statement) if value.as_bool() == Some(true) => statement.to_owned(),
            _ => format!("{}: {shown}", key.replace('-', " ")),
        }
    }

    pub fn line(&self, topic: &str, key: &str, value: &Value) -> String {
        capital(&self.phrase(topic, key, value))
    }

    /// A table's keys as one sentence, which opens with its conditions.
    pub fn sentence(&self, topic: &str, table: &Table, but: &[&str]) -> String {
        let when = table.get("when").filter(|when| !items(when).is_empty());
        let opening = when.map(|when| format!("if {}: ", self.conditions(when))).unwrap_or_default();
        let rest = table.iter().filter(|(key, _)| *key != "when" && !but.contains(&key.as_str()));
        let rest: Vec<_> = rest.map(|(key, value)| self.phrase(topic, key, value)).collect();
        capital(&format!("{opening}{}.", rest.join("; ")))
    }

    /// Conditions are tables of one key each, at least one of which is known as a condition.
    fn are_conditions(&self, key: &str, value: &Value) -> bool {
        let tests: Option<Vec<_>> =
            items(value).iter().map(|item| item.as_table().filter(|test| test.len() == 1)?.keys().next()).collect();
        let is_known = |test: &&String| *test == "not" || self.find("condition", test).is_some();
        key != "base" && tests.is_some_and(|tests| tests.iter().any(is_known))
    }

    pub fn conditions(&self, list: &Value) -> String {
        let tests = items(list).iter().filter_map(Value::as_table).flatten();
        tests.map(|(key, value)| self.condition(key, value)).collect::<Vec<_>>().join(", and ")
    }

    fn condition(&self, key: &str, value: &Value) -> String {
        if key != "not" {
            return self.phrase("condition", key, value);
        }
        // The wording of a condition has one "is" or "has", which is all that its opposite changes.
        let inner = self.conditions(value);
        match [(" is ", " is not "), (" has ", " does not have ")].iter().find(|(verb, _)| inner.contains(verb)) {
            Some((" is ", _)) if value.get("not").is_none() && inner.contains(" or ") => {
                inner.replacen(" is ", " is neither ", 1).replace(" or ", " nor ")
            }
            Some((verb, opposite)) if value.get("not").is_none() => inner.replacen(verb, opposite, 1),
            _ => format!("not ({inner})"),
        }
    }
}
