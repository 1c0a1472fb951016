//! Looking up the words that a file uses among those that its ruleset declares.

use daymarch_engine::model::{Clause, TagKind, Tags, TroopId, Value, ValueId, Vocabulary, Words};
use daymarch_engine::{Points, RuleId};

use crate::document::Node;

/// Look-ups that note a defect at `node` when they fail.
pub(crate) trait Vocab {
    fn terrain_word(&self, node: Node<'_>, word: &str) -> Option<Words>;
    fn terrain_set(&self, node: Node<'_>) -> Words;
    fn tag_named(&self, node: Node<'_>, kind: TagKind, word: &str) -> Option<Tags>;
    fn tag_set(&self, node: Node<'_>, kind: TagKind) -> Tags;
    fn troop_named(&self, node: Node<'_>, word: &str) -> Option<TroopId>;
}

impl Vocab for Vocabulary {
    fn terrain_word(&self, node: Node<'_>, word: &str) -> Option<Words> {
        self.word(word).or_else(|| node.unknown("terrain", word, self.terrain.iter().map(|terrain| &terrain.word)))
    }

    fn terrain_set(&self, node: Node<'_>) -> Words {
        node.items().iter().filter_map(|item| self.terrain_word(*item, item.text()?)).collect()
    }

    fn tag_named(&self, node: Node<'_>, kind: TagKind, word: &str) -> Option<Tags> {
        let what = match kind {
            TagKind::Mover => "kind of mover",
            TagKind::Class => "class of troop",
            TagKind::UnitTrait => "unit trait",
            TagKind::FactionTrait => "faction trait",
            TagKind::Pace => "pace",
            TagKind::Season => "season",
        };
        self.tag(kind, word).or_else(|| node.unknown(what, word, self.tag_words(self.tags_of(kind))))
    }

    fn tag_set(&self, node: Node<'_>, kind: TagKind) -> Tags {
        node.items().iter().filter_map(|item| self.tag_named(*item, kind, item.text()?)).collect()
    }

    fn troop_named(&self, node: Node<'_>, word: &str) -> Option<TroopId> {
        self.find_troop(word).or_else(|| node.unknown("troop", word, self.troops.iter().map(|troop| &troop.word)))
    }
}

/// All that a ruleset's rules and mechanics can refer to.
#[derive(Clone, Copy)]
pub(crate) struct Names<'r> {
    pub vocabulary: &'r Vocabulary,
    pub clauses: &'r [Clause],
    pub scale: u32,
}

impl Names<'_> {
    pub fn value(declared: &[Value], node: Node<'_>, word: &str) -> Option<ValueId> {
        let position = declared.iter().position(|value| value.word == word.to_lowercase());
        position.map(|at| ValueId(at as u8)).or_else(|| node.unknown("value", word, declared.iter().map(|v| &v.word)))
    }

    pub fn clause(&self, node: Node<'_>) -> Option<RuleId> {
        let id = node.text()?;
        let ids = || self.clauses.iter().map(|clause| clause.id.as_str()).chain(RuleId::COMMON);
        ids().find(|known| *known == id).map(RuleId::new).or_else(|| node.unknown("clause", id, ids()))
    }

    /// A whole number of the game's points, or a fraction such as `"2/3"`.
    pub fn points(&self, node: Node<'_>) -> Option<Points> {
        if !node.is_text() {
            return node.number(0..=10_000).map(|whole: u32| Points(whole * self.scale));
        }
        let (times, over) = fraction(node)?;
        if !(times * self.scale).is_multiple_of(over) {
            return node.fail(format!("{times}/{over} is not exact at a `scale` of {}.", self.scale));
        }
        Some(Points(times * self.scale / over))
    }
}

/// A fraction such as `"2/3"`, or a whole number, in quotes or not.
pub(super) fn fraction(node: Node<'_>) -> Option<(u32, u32)> {
    if node.raw().get_ref().is_integer() {
        return node.number(1..=10_000).map(|whole| (whole, 1));
    }
    let part = |text: &str| text.trim().parse().ok().filter(|number| (1..=10_000).contains(number));
    let text = node.raw().get_ref().as_str().unwrap_or_default();
    let (times, over) = text.split_once('/').unwrap_or((text, "1"));
    part(times)
        .zip(part(over))
        .or_else(|| node.fail(format!("`{}` must be a whole number, or a fraction such as \"1/2\".", node.key)))
}
