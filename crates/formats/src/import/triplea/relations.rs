//! How a game's players stand toward each other.

use std::collections::{BTreeMap, BTreeSet};

use super::attachments::Attachments;
use crate::import::xml::Element;

pub(super) struct Relations<'x> {
    /// For pairs of players, the lesser name first.
    stated: BTreeMap<(&'x str, &'x str), String>,
    alliances: BTreeMap<&'x str, BTreeSet<&'x str>>,
}

impl<'x> Relations<'x> {
    pub fn read(game: Element<'x>, attached: &Attachments) -> Self {
        let stated = |entry: Element<'x>| {
            let (a, b, kind) = (entry.get("player1")?, entry.get("player2")?, entry.get("type")?);
            Some(((a.min(b), a.max(b)), attached.archetypes.get(kind).map_or(kind, String::as_str).to_lowercase()))
        };
        let mut alliances = BTreeMap::<_, BTreeSet<_>>::new();
        for (player, alliance) in
            game.within("alliance").filter_map(|entry| entry.get("player").zip(entry.get("alliance")))
        {
            alliances.entry(player).or_default().insert(alliance);
        }
        Self { stated: game.within("relationship").filter_map(stated).collect(), alliances }
    }

    /// As the file states it. Otherwise those of one alliance are `allied`, and the rest at `war`.
    pub fn between<'r>(&'r self, a: &'r str, b: &'r str) -> &'r str {
        match (self.stated.get(&(a.min(b), a.max(b))), self.alliances.get(a).zip(self.alliances.get(b))) {
            (Some(stated), _) => stated,
            (None, Some((ours, theirs))) if !ours.is_disjoint(theirs) => "allied",
            (None, _) => "war",
        }
    }
}
