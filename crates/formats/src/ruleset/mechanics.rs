//! The tables of a ruleset file that pick and tune mechanics. Each mechanic reads its own, through [`Field`].

use daymarch_engine::mechanics::ALL;
use daymarch_engine::model::{TagKind, Tags, TroopId, Value, ValueId, When, Words};
use daymarch_engine::play::{Field, Need, Params, Presence};
use daymarch_engine::{Phase, Points, RuleId, Ruleset};

use super::names::{Names, Vocab};
use super::rules;
use crate::document::{Node, Table};

pub(super) fn keys() -> impl Iterator<Item = &'static str> {
    ALL.iter().filter(|mechanic| mechanic.presence != Presence::Implied).map(|mechanic| mechanic.key)
}

/// Gives a ruleset the mechanics that its file names.
pub(super) fn install(file: Table<'_>, names: Names<'_>, rules: &mut Ruleset) {
    for mechanic in ALL {
        let tables = match mechanic.presence {
            Presence::Optional => Vec::from_iter(file.get(mechanic.key).map(Some)),
            Presence::Required => Vec::from_iter(file.need(mechanic.key).map(Some)),
            Presence::Repeated => file.each(mechanic.key).into_iter().map(Some).collect(),
            Presence::Implied => vec![None],
        };
        for table in tables.into_iter().map(|node| node.map(|node| Written { node, names })) {
            Params::read(table.as_ref().map(|table| table as _), names.vocabulary, |params| {
                // Such a key is known even where it is of no use, so that the refusal can say why.
                mechanic.key_needs.iter().filter(|(key, _)| !key.is_empty()).for_each(|(key, _)| _ = params.has(key));
                (mechanic.install)(params, rules);
            });
        }
    }
}

/// Notes each mechanic that lacks the phase, mode, board or other mechanic that it works with.
pub(super) fn check_needs(file: Table<'_>, rules: &Ruleset) {
    for (mechanic, table) in ALL.iter().filter_map(|mechanic| Some((mechanic, file.get(mechanic.key)?))) {
        let unmet: Vec<_> = mechanic.needs.iter().filter(|need| !need.is_met(rules)).collect();
        // In the wrong kind of turn, the rest is beside the point.
        let is_mode = |need: &&&Need| matches!(need, Need::LiveTurns | Need::SealedTurns);
        for need in unmet.iter().find(is_mode).map_or(unmet.clone(), |mode| vec![*mode]) {
            table.defect(format!("`{}` needs {}.", mechanic.key, wanted(*need)));
        }
    }
    if let Some(turn) =
        file.get("turn").filter(|_| !rules.turn.mode.is_live() && !rules.turn.phases.contains(&Phase::Scouting))
    {
        turn.defect("`turn` needs the phase `scouting`, in which factions look around.");
    }
}

pub(super) fn wanted(need: Need) -> String {
    match need {
        Need::LiveTurns => "live turns".into(),
        Need::SealedTurns => "sealed turns".into(),
        Need::Phase(phase) => format!("the phase `{}` in `turn.phases`", phase.word()),
        Need::Mechanic(key) => format!("`[{key}]`"),
        Need::Key(key) => format!("`{key}`"),
        Need::That(_, what) => what.into(),
    }
}

#[derive(Clone, Copy)]
struct Written<'d> {
    node: Node<'d>,
    names: Names<'d>,
}

impl<'d> Written<'d> {
    fn parts(&self, nodes: Vec<Node<'d>>) -> Vec<Box<dyn Field + '_>> {
        nodes.into_iter().map(|node| Box::new(Self { node, ..*self }) as _).collect()
    }
}

impl Field for Written<'_> {
    fn key(&self) -> &str {
        self.node.key
    }

    fn text(&self) -> Option<&str> {
        self.node.text()
    }

    fn flag(&self) -> Option<bool> {
        self.node.flag()
    }

    fn integer(&self, min: i64, max: i64) -> Option<i64> {
        self.node.number(min..=max)
    }

    fn position(&self, words: &[&str]) -> Option<usize> {
        self.node.choice(&Vec::from_iter(words.iter().copied().zip(0..)))
    }

    fn points(&self) -> Option<Points> {
        self.names.points(self.node)
    }

    fn clause(&self) -> Option<RuleId> {
        self.names.clause(self.node)
    }

    fn when(&self) -> When {
        rules::when(self.node, self.names)
    }

    fn who(&self) -> When {
        let who = self.when();
        if !who.is_about_unit() {
            self.node.defect(format!("`{}` picks units, so its conditions cannot ask about the ground.", self.key()));
        }
        who
    }

    fn items(&self) -> Vec<Box<dyn Field + '_>> {
        self.parts(self.node.items())
    }

    fn entries(&self) -> Option<Vec<Box<dyn Field + '_>>> {
        Some(self.parts(self.node.entries())).filter(|_| self.node.is_table())
    }

    fn terrain(&self, word: &str) -> Option<Words> {
        self.names.vocabulary.terrain_word(self.node, word)
    }

    fn tag(&self, kind: TagKind, word: &str) -> Option<Tags> {
        self.names.vocabulary.tag_named(self.node, kind, word)
    }

    fn troop(&self, word: &str) -> Option<TroopId> {
        self.names.vocabulary.troop_named(self.node, word)
    }

    fn value(&self, declared: &[Value], word: &str) -> Option<ValueId> {
        Names::value(declared, self.node, word)
    }

    fn allow_only(&self, keys: &[&str]) {
        self.node.table(keys);
    }

    fn note_missing(&self, key: &str) {
        self.node.defect(format!("`{key}` is missing from `{}`.", self.key()));
    }

    fn note_defect(&self, message: &str) {
        self.node.defect(message);
    }
}
