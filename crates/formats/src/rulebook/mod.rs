//! A players' rulebook, written from a ruleset's data as Markdown that reads well as plain text.
//!
//! It walks the ruleset's TOML, so whatever a file can say is shown. `wording.toml` and each mechanic's
//! `RULEBOOK` only put better words to the keys that they know.

pub mod costs;
mod page;
mod wording;

use std::ops::RangeInclusive;

use daymarch_engine::mechanics;
use daymarch_engine::model::{Clause, Season, Vocabulary};
use daymarch_engine::{RuleId, Ruleset};
use toml::{Table, Value};

use self::page::Page;
use self::wording::{Wording, capital, items, plain};

/// The keys that have a section of their own. Any other is shown as a mechanic.
const SECTIONS: &[&str] = &[
    "id", "name", "boards", "scale", "turn", "clause", "terrain", "shore", "traits", "values", "troops", "pace",
    "rule", "season", "mixes",
];

/// The game's own clauses, and then those that every game shares.
pub fn clauses(rules: &Ruleset) -> Vec<Clause> {
    let wording = Wording::new();
    let shared = RuleId::COMMON.into_iter().filter(|id| rules.clauses.iter().all(|own| own.id.as_str() != *id));
    let shared = shared.map(|id| Clause {
        id: RuleId::new(id),
        house: true,
        says: wording.caption("shared", id),
        house_part: String::new(),
    });
    rules.clauses.iter().cloned().chain(shared).collect()
}

/// The conditions under one of a mechanic's keys, in words. Empty if it has none.
pub fn conditions(rules: &Ruleset, mechanic: &str, key: &str) -> String {
    let file: Table = rules.source.parse().unwrap_or_default();
    file.get(mechanic).and_then(|table| table.get(key)).map(|list| Wording::new().conditions(list)).unwrap_or_default()
}

pub fn write(rules: &Ruleset) -> String {
    // A ruleset's source has been read once already, so it parses.
    let file = rules.source.parse().unwrap_or_default();
    let mut book = Book { rules, file: &file, wording: Wording::new(), page: Page::default() };
    book.page.heading(1, &rules.name);
    book.page.paragraph(&format!(
        "The rules of `{}`. Verdicts and reports cite the clauses by id. **House rule** marks what comes from no \
         original game's rulebook. Words in `this type` are those of scenarios and orders.",
        rules.id
    ));
    book.turn();
    book.ground();
    book.forces();
    book.clauses();
    book.mechanics();
    book.page.finish()
}

struct Book<'r> {
    rules: &'r Ruleset,
    file: &'r Table,
    wording: Wording,
    page: Page,
}

impl<'r> Book<'r> {
    fn entries(&self, key: &str) -> Vec<&'r Table> {
        self.file.get(key).map(items).unwrap_or_default().iter().filter_map(Value::as_table).collect()
    }

    fn turn(&mut self) {
        self.page.heading(2, "The turn");
        for (key, value) in self.entries("turn").into_iter().flatten() {
            match key.as_str() {
                "mode" => self.page.paragraph(&self.wording.caption("mode", &plain(value).to_lowercase())),
                "phases" => {}
                _ => self.page.paragraph(&self.wording.phrase("turn", key, value)),
            }
        }
        // Live orders run as they are given, wherever their phases are listed.
        let is_live = self.rules.turn.mode.is_live();
        let phases = self.rules.turn.phases.iter().filter(|phase| !(is_live && phase.is_ordered()));
        let phases: Vec<_> = phases.map(|phase| self.wording.caption("phase", phase.word())).collect();
        if !phases.is_empty() {
            self.page.paragraph("When the turn ends, these phases run in sequence:");
        }
        self.page.numbered(phases.into_iter());
        self.page.bullets(self.rules.vocabulary.seasons.iter().map(|own| season(&self.rules.vocabulary, own)));
    }

    fn ground(&mut self) {
        self.page.heading(2, "The ground");
        let boards: Vec<_> =
            self.rules.boards.iter().map(|board| self.wording.caption("board", board.word())).collect();
        self.page.paragraph(&format!("The board is of {}.", boards.join(" or ")));
        let vocabulary = &self.rules.vocabulary;
        let groups = vocabulary.terrain_groups.iter().map(|group| {
            let words = group.words.indexes().map(|at| &vocabulary.terrain[at]);
            let words: Vec<_> = words.map(|terrain| format!("`{}` ({})", terrain.word, terrain.symbol)).collect();
            let how_many = if group.required { "Every place is one of" } else { "A place may have one of" };
            format!("{how_many}: {}.", words.join(", "))
        });
        let shores = self.entries("shore").into_iter().map(|shore| self.wording.sentence("shore", shore, &[]));
        self.page.bullets(groups.chain(shores));
        costs::write(self.rules, &mut self.page);
    }

    fn forces(&mut self) {
        self.table("Troops", "troops", named(self.file.get("troops")));
        let mixes = self.file.get("mixes").map(items).unwrap_or_default();
        self.page.bullets(
            mixes.iter().map(|mix| format!("One unit can have troops of these elements together: {}.", plain(mix))),
        );
        let paces =
            self.entries("pace").into_iter().map(|pace| (pace.get("word").map(plain).unwrap_or_default(), pace));
        self.table("Paces", "pace", paces.collect());
        let traits = self.entries("traits");
        if !traits.is_empty() {
            self.page.heading(2, "Traits");
            self.page.bullets(traits.into_iter().map(|group| self.wording.sentence("traits", group, &[])));
        }
        for (holder, values) in self.entries("values").into_iter().flatten() {
            self.table(&format!("Values of a {holder}"), "values", named(Some(values)));
        }
    }

    /// A section with a row for each named entry, and a column for each key that any of them has.
    fn table(&mut self, title: &str, topic: &str, rows: Vec<(String, &Table)>) {
        if rows.is_empty() {
            return;
        }
        let mut keys = vec!["word"];
        for key in rows.iter().flat_map(|(_, row)| row.keys()) {
            if !keys.contains(&key.as_str()) {
                keys.push(key);
            }
        }
        let rows = rows.iter().map(|(name, row)| {
            let cells = keys[1..].iter().map(|key| row.get(*key).map(plain).unwrap_or_default());
            [format!("`{name}`")].into_iter().chain(cells).collect()
        });
        self.page.heading(2, title);
        self.page.table(keys.iter().map(|key| self.wording.caption(topic, key)).collect(), rows.collect());
        self.page.paragraph(&self.wording.caption("note", topic));
    }

    fn clauses(&mut self) {
        let rules = self.entries("rule");
        for (at, clause) in clauses(self.rules).iter().enumerate() {
            if at == self.rules.clauses.len() {
                self.page.heading(2, "The rules of every game");
            } else if at == 0 {
                self.page.heading(2, "The rules");
            }
            let whole = if clause.house { " **House rule:**" } else { "" };
            let part = if clause.house_part.is_empty() { "" } else { " **House rule:** " };
            self.page.paragraph(&format!("**{}.**{whole} {}{part}{}", clause.id, clause.says, clause.house_part));
            let own = rules.iter().filter(|rule| rule.get("id").and_then(Value::as_str) == Some(clause.id.as_str()));
            self.page.bullets(own.map(|rule| {
                let says = rule.get("says").map(plain).unwrap_or_default();
                format!("{says} {}", self.wording.sentence("rule", rule, &["id", "says"]))
            }));
        }
    }

    fn mechanics(&mut self) {
        self.page.heading(2, "Figures");
        self.page.paragraph("The clause that each part cites says how far it is a house rule.");
        for (name, value) in self.file.iter().filter(|(name, _)| !SECTIONS.contains(&name.as_str())) {
            self.page.heading(3, &self.wording.caption("mechanic", name));
            for entry in items(value) {
                match entry.as_table() {
                    Some(table) => self.mechanic(name, table),
                    None => self.page.paragraph(&plain(entry)),
                }
            }
        }
    }

    /// A line for each key. A table of lists is shown as a table, and a table of tables as a sentence for each.
    fn mechanic(&mut self, name: &str, table: &Table) {
        let nested = |value: &Value| {
            value.as_table().is_some_and(|all| all.values().all(|one| one.is_array() || one.is_table()))
        };
        let (parts, lines): (Vec<_>, Vec<_>) = table.iter().partition(|(_, value)| nested(value));
        self.wording.find(name, "").into_iter().for_each(|summary| self.page.paragraph(summary));
        let is_unsaid = |key: &str| !table.contains_key(key) && has_effect(self.rules, name, key);
        let unsaid = self.wording.defaults(name).filter(|(key, _)| is_unsaid(key)).map(|(_, words)| capital(words));
        self.page.bullets(lines.into_iter().map(|(key, value)| self.wording.line(name, key, value)).chain(unsaid));
        for (key, part) in parts.into_iter().filter_map(|(key, part)| Some((key, part.as_table()?))) {
            self.page.paragraph(&format!("{}:", capital(&self.wording.caption(name, key))));
            let columns: Vec<_> = part.values().filter_map(Value::as_array).collect();
            if let Some(length) = columns.iter().map(|cells| cells.len()).min().filter(|_| columns.len() == part.len())
            {
                let row = |at: usize| {
                    [(at + 1).to_string()].into_iter().chain(columns.iter().map(|cells| plain(&cells[at]))).collect()
                };
                self.page.table(
                    [String::new()].into_iter().chain(part.keys().cloned()).collect(),
                    (0..length).map(row).collect(),
                );
            }
            let sentence = |(word, entry): (String, &Table)| match entry.is_empty() {
                true => format!("`{word}`: No effect."),
                false => format!("`{word}`: {}", self.wording.sentence(name, entry, &[])),
            };
            self.page.bullets(named(table.get(key)).into_iter().map(sentence));
        }
    }
}

fn season(vocabulary: &Vocabulary, Season { tag, turns, every }: &Season) -> String {
    let span = |turns: &RangeInclusive<u32>| match (*turns.start(), *turns.end()) {
        (first, u32::MAX) => format!("every turn from {first} on"),
        (first, last) if first == last => format!("turn {first}"),
        (first, last) => format!("turns {first} to {last}"),
    };
    let (word, turns) =
        (vocabulary.tag_words(*tag).collect::<String>(), Vec::from_iter(turns.iter().map(span)).join(", "));
    format!("The season `{word}` is {turns}{}.", every.map(|year| format!(" of every {year}")).unwrap_or_default())
}

fn named(table: Option<&Value>) -> Vec<(String, &Table)> {
    let entries = table.and_then(Value::as_table).into_iter().flatten();
    entries.filter_map(|(name, entry)| Some((name.clone(), entry.as_table()?))).collect()
}

/// Whether a mechanic's key would count for anything, if it were given.
fn has_effect(rules: &Ruleset, mechanic: &str, key: &str) -> bool {
    let needs = mechanics::ALL.iter().filter(|own| own.key == mechanic).flat_map(|own| own.key_needs);
    needs.filter(|(own, _)| *own == key).all(|(_, need)| need.is_met(rules))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::GAMES;
    use crate::ruleset;

    #[test]
    fn what_has_no_wording_is_shown_by_its_key() {
        let mut rules = ruleset::read(&GAMES[0].ruleset()).unwrap();
        rules.source += "
            [weather]
            storm-chance = 15
            [troops.yak]
            wool = 4
            [[rule]]
            id = 'ALL-2'
            says = 'Ice is slow.'
            when = [{ season = 'winter' }, { not = { shod = true } }]
            slips = 3";
        let book = write(&rules).split_whitespace().collect::<Vec<_>>().join(" ");
        let rule = "Ice is slow. If the season is winter, and not (shod: yes): slips: 3.";
        for shown in ["### Weather - Storm chance: 15", "| Wool |", rule] {
            assert!(book.contains(shown), "no `{shown}` in {book}");
        }
    }
}
