//! A client that keeps a copy of a campaign, as `docs/following.md` says to.

use std::collections::BTreeMap;
use std::time::Duration;

use daymarch_api::pieces::next_update;
use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::*;
use tonic::Streaming;

use super::Api;

/// Only turns a hang into a failure.
const LIMIT: Duration = Duration::from_secs(120);

pub struct Mirror {
    api: Api,
    copy: Copy,
    stream: Option<Streaming<WatchResponse>>,
    /// Every item that has come since the first snapshot.
    pub heard: Vec<FeedItem>,
    /// Every update that has been applied.
    pub updates: Vec<WatchResponse>,
}

#[derive(Debug, PartialEq)]
struct Copy {
    cursor: String,
    turn: u32,
    seasons: Vec<String>,
    factions: BTreeMap<String, Faction>,
    places: BTreeMap<String, Place>,
    units: BTreeMap<String, Unit>,
    items: Vec<FeedItem>,
    brief: Brief,
}

type Brief = (Option<CampaignStatus>, Vec<Question>, Vec<ReportMessage>);

impl From<GetSnapshotResponse> for Copy {
    fn from(snapshot: GetSnapshotResponse) -> Self {
        Self {
            cursor: snapshot.cursor,
            turn: snapshot.turn,
            seasons: snapshot.seasons,
            factions: snapshot.factions.into_iter().map(|faction| (faction.id.clone(), faction)).collect(),
            places: snapshot.places.into_iter().map(|place| (place.id.clone(), place)).collect(),
            units: snapshot.units.into_iter().map(|unit| (unit.id.clone(), unit)).collect(),
            items: snapshot.items,
            brief: (snapshot.status, snapshot.questions, snapshot.messages),
        }
    }
}

impl Copy {
    fn apply(&mut self, update: WatchResponse) {
        (self.cursor, self.turn, self.seasons) = (update.cursor, update.turn, update.seasons);
        if update.status.is_some() {
            self.brief = (update.status, update.questions, update.messages);
        }
        upsert(&mut self.factions, update.factions, |faction| &faction.id);
        upsert(&mut self.places, update.places, |place| &place.id);
        upsert(&mut self.units, update.units, |unit| &unit.id);
        for unit in update.vanished_units {
            assert!(self.units.remove(&unit).is_some(), "{unit} vanishes, and was never seen");
        }
        for item in update.items {
            match &item.news {
                Some(News::Event(event)) if event.kind() == EventKind::TurnEnded => self.items.clear(),
                _ => self.items.push(item),
            }
        }
    }
}

/// What is sent although it looks the same would betray a hidden change.
fn upsert<T: PartialEq + std::fmt::Debug>(copy: &mut BTreeMap<String, T>, changed: Vec<T>, id: fn(&T) -> &String) {
    for thing in changed {
        assert_ne!(copy.get(id(&thing)), Some(&thing), "sent, and has not changed");
        copy.insert(id(&thing).clone(), thing);
    }
}

impl Mirror {
    pub async fn of(api: Api) -> Self {
        let copy = Copy::from(api.snapshot(None).await.unwrap());
        Self { api, heard: copy.items.clone(), copy, stream: None, updates: Vec::new() }
    }

    pub fn cursor(&self) -> &str {
        &self.copy.cursor
    }

    pub fn disconnect(&mut self) {
        self.stream = None;
    }

    /// Applies updates until the copy has got as far as a fresh snapshot, and asserts that it equals
    /// it. If the stream calls for a new snapshot instead, this takes that one, and says why.
    pub async fn catch_up(&mut self) -> Stale {
        let fresh = Copy::from(self.api.snapshot(None).await.unwrap());
        if self.stream.is_none() {
            self.stream = Some(self.api.watch(&self.copy.cursor).await.unwrap());
        }
        while self.copy.cursor != fresh.cursor || self.copy.brief != fresh.brief {
            let stream = self.stream.as_mut().unwrap();
            let update = tokio::time::timeout(LIMIT, next_update(stream)).await.expect("no update came").unwrap();
            if update.stale() != Stale::Unspecified {
                assert_eq!(stream.message().await.unwrap(), None, "the stream goes on");
                (self.copy, self.stream) = (fresh, None);
                return update.stale();
            }
            self.heard.extend(update.items.clone());
            self.updates.push(update.clone());
            self.copy.apply(update);
        }
        assert_eq!(self.copy, fresh);
        Stale::Unspecified
    }
}
