//! The gazette's news: what has changed between two turns, and how much of that the public is told.

use std::collections::BTreeSet;

use daymarch_api::internal::census::Faction;
use daymarch_api::internal::{Census, Chronicle};
use daymarch_api::v1::gazette::{Item, Kind};

use super::agenda::Agenda;
use super::settings::EffectiveSettings;

/// All that happened in a turn, secret or not.
pub fn news(turn: u32, before: &Census, after: &Census) -> Vec<Item> {
    let title = |faction: &Faction| if faction.name.is_empty() { faction.id.clone() } else { faction.name.clone() };
    let item = |kind: Kind, faction: &Faction, other: Option<&Faction>, message: String| Item {
        kind: kind.into(),
        turn,
        faction: faction.id.clone(),
        other_faction: other.map(|other| other.id.clone()).unwrap_or_default(),
        message,
    };
    let mut news = Vec::new();
    for (at, faction) in after.factions.iter().enumerate() {
        let old = before.factions.get(at);
        if old.is_none() {
            news.push(item(Kind::Arrived, faction, None, format!("{} came into the world.", title(faction))));
        }
        match faction {
            _ if old.is_some_and(|old| old.out) => {}
            Faction { removed: true, .. } => {
                news.push(item(Kind::Removed, faction, None, format!("{} faded from the world.", title(faction))));
            }
            Faction { out: true, .. } => news.push(item(Kind::Out, faction, None, format!("{} fell.", title(faction)))),
            _ => {}
        }
    }
    let two = |[one, other]: [u32; 2]| after.factions.get(one as usize).zip(after.factions.get(other as usize));
    let [were, are] = [before, after].map(|census| BTreeSet::from_iter(census.wars.as_chunks::<2>().0.iter().copied()));
    for (kind, pairs, did) in [(Kind::War, &are - &were, "went to war"), (Kind::Peace, &were - &are, "made peace")] {
        let living = pairs.into_iter().filter_map(two).filter(|(one, other)| !one.removed && !other.removed);
        news.extend(
            living.map(|(one, other)| {
                item(kind, one, Some(other), format!("{} and {} {did}.", title(one), title(other)))
            }),
        );
    }
    for (place, base) in &after.bases {
        let old = before.bases.get(place).filter(|old| old.owner != base.owner);
        if let Some((taker, loser)) =
            old.and_then(|old| two([base.owner, old.owner])).filter(|(_, loser)| !loser.removed)
        {
            let message = format!("{} passed from {} to {}.", base.title, title(loser), title(taker));
            news.push(item(Kind::BaseTaken, taker, Some(loser), message));
        }
    }
    news
}

/// What the public may know of a campaign just now. An ending lifts the fog, and the delay with it.
pub struct Publicity {
    settings: EffectiveSettings,
    has_ended: bool,
    opening_turn: u32,
    pub last_turn: u32,
}

impl Publicity {
    pub fn of(Agenda { config, progress }: Agenda<'_>) -> Self {
        let (settings, has_ended) = (EffectiveSettings::of(config), progress.ending.is_some());
        Self { settings, has_ended, opening_turn: config.opening_turn, last_turn: progress.turn - 1 }
    }

    /// The turn whose secrets come out with this one.
    pub fn late_turn(&self, turn: u32) -> Option<u32> {
        let delay = if self.has_ended { 0 } else { self.settings.show_after };
        turn.checked_sub(delay).filter(|late| *late >= self.opening_turn)
    }

    pub fn maps_through(&self) -> Option<u32> {
        self.late_turn(self.last_turn).filter(|_| self.settings.public && (self.has_ended || self.settings.show.map))
    }

    /// Without fog every player has the standings anyway.
    pub fn shows_standings(&self, chronicle: &Chronicle) -> bool {
        self.has_ended || self.settings.show.standings || !chronicle.has_fog
    }

    /// An issue's news, from the chronicles of its own turn and of its [late](Self::late_turn) one.
    pub fn news(&self, own: Vec<Item>, late: Vec<Item>) -> Vec<Item> {
        let is_known_to_all = |item: &Item| matches!(item.kind(), Kind::Arrived | Kind::Out | Kind::Removed);
        let is_shown = |item: &Item| match item.kind() {
            Kind::War | Kind::Peace => self.has_ended || self.settings.show.wars,
            Kind::BaseTaken => self.has_ended || self.settings.show.captures,
            Kind::Unspecified | Kind::Arrived | Kind::Out | Kind::Removed => false,
        };
        own.into_iter().filter(is_known_to_all).chain(late.into_iter().filter(is_shown)).collect()
    }
}
