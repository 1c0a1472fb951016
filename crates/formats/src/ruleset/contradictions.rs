//! Finding conditions that can never all hold. What it passes may still be impossible in some deeper way.

use daymarch_engine::model::{Condition, Relation, Situation, TagKind, Tags, Vocabulary, When};

/// Seasons that meet at all are taken to do so by this turn, or when one of them begins.
const HORIZON: u32 = 10_000;

/// The sets of seasons that a turn can be in.
pub(super) struct Calendar {
    seasons: Tags,
    states: Vec<Tags>,
}

impl Calendar {
    pub fn of(vocabulary: &Vocabulary) -> Self {
        let starts = vocabulary.seasons.iter().flat_map(|season| &season.turns).map(|turns| *turns.start());
        let mut states: Vec<_> = (1..=HORIZON).chain(starts).map(|turn| vocabulary.seasons_of(turn)).collect();
        states.sort_unstable();
        states.dedup();
        Self { seasons: vocabulary.tags_of(TagKind::Season), states }
    }

    pub fn rules_out(&self, when: &When) -> bool {
        let asked = only(when, |condition| matches!(condition, Condition::Tagged(tags) if tags.meets(self.seasons)));
        !self.states.iter().any(|state| asked.holds(&Situation::of(*state)))
    }
}

pub(super) fn is_contradictory(when: &When, vocabulary: &Vocabulary) -> bool {
    let owners = only(when, |condition| matches!(condition, Condition::Owner(_)));
    let has_owner = |&(_, owner): &(_, Relation)| owners.holds(&Situation { owner, ..Situation::of(Tags::NONE) });
    let terrain = |condition: &Condition| if let Condition::Terrain(words) = condition { Some(words.0) } else { None };
    let tags = |condition: &Condition| if let Condition::Tagged(tags) = condition { Some(tags.0) } else { None };
    let edges = |condition: &Condition| match condition {
        Condition::Road => Some(1),
        Condition::River => Some(2),
        _ => None,
    };
    let exclusive = vocabulary.trait_groups.iter().filter(|group| group.exclusive).map(|group| group.tags.0);
    !Relation::WORDS.iter().any(has_owner)
        || clash(when, terrain, vocabulary.terrain_groups.iter().map(|group| group.words.0))
        || clash(when, tags, exclusive.chain([vocabulary.tags_of(TagKind::Pace).0]))
        || clash(when, edges, [].into_iter())
}

/// Those of some conditions that pass a test, with or without a `not`.
fn only(when: &When, test: impl Fn(&Condition) -> bool) -> When {
    When(when.0.iter().filter(|condition| test(condition.bare().0)).cloned().collect())
}

/// Whether the conditions on one kind of word want what they also refuse, or two words of a group that allows one.
fn clash(when: &When, words: impl Fn(&Condition) -> Option<u64>, mut groups: impl Iterator<Item = u64>) -> bool {
    let asked = || when.0.iter().map(Condition::bare).filter_map(|(bare, is_wanted)| Some((words(bare)?, is_wanted)));
    let refused = asked().filter(|(_, is_wanted)| !is_wanted).fold(0, |all, (words, _)| all | words);
    let wanted = || asked().filter(|(_, is_wanted)| *is_wanted).map(|(words, _)| words & !refused);
    let leaves_none = |group: u64| wanted().filter(|words| words & !group == 0).reduce(|a, b| a & b) == Some(0);
    wanted().any(|words| words == 0) || groups.any(leaves_none)
}
