//! Each faction's feed: the published log, as that faction learned of it at the time.

use std::collections::BTreeMap;

use daymarch_api::internal::{Revision, TurnRecord};
use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::{FeedItem, ReadFeedResponse};
use daymarch_api::{orders, shown};
use daymarch_chassis::store::{Key, Rows, Table, Writer};
use daymarch_chassis::{Ledger, Logged};
use daymarch_engine::fog::witnesses;
use daymarch_engine::{Fact, FactionId, Id, World};
use tonic::Status;

/// Runs of items, each under the revision of its last.
const ITEMS: Table<ReadFeedResponse> = Table::new("feed-items");
const LATEST: Table<Revision> = Table::new("feed-revisions");
/// Each faction's revision at the end of each turn.
const BY_TURN: Table<Revision> = Table::new("feed-turns");
const TURNS: Table<TurnRecord> = Table::new("turns");

pub struct Feeds;

impl Ledger for Feeds {
    fn tables(&self) -> Vec<&'static str> {
        vec![ITEMS.name, LATEST.name, BY_TURN.name, TURNS.name]
    }

    fn record(&self, rows: &mut Writer, campaign: &str, mut entry: Logged, world: &mut World) -> Result<(), Status> {
        let (turn, mut news) = (world.turn(), BTreeMap::<FactionId, Vec<News>>::new());
        for verdict in orders::in_sequence(std::mem::take(&mut entry.rulings)) {
            if let Some(faction) = world.find_faction(&Id::new(&verdict.faction)) {
                news.entry(faction).or_default().push(News::Order(verdict));
            }
        }
        entry.replay(world, |world, event| {
            let mut tell = |faction, told: Option<_>| news.entry(faction).or_default().extend(told.map(News::Event));
            match event.fact {
                Fact::TurnEnded => world.factions().for_each(|faction| tell(faction, shown::event(world, event))),
                _ => witnesses(world, event)
                    .iter()
                    .for_each(|(faction, notice)| tell(*faction, shown::notice(world, notice))),
            }
        });

        let ends_turn = world.turn() != turn;
        for (faction, news) in news.into_iter().filter(|(_, news)| !news.is_empty()) {
            let feed = Feed::new(campaign, world.faction(faction).id.as_str());
            let before = rows.get(&LATEST, &feed.0)?.unwrap_or_default().revision;
            let latest = Revision { revision: before + news.len() as u64 };
            let items =
                (before + 1..).zip(news).map(|(revision, news)| FeedItem { revision, news: Some(news) }).collect();
            rows.put(&ITEMS, &feed.at(latest.revision), &ReadFeedResponse { items })?;
            rows.put(&LATEST, &feed.0, &latest)?;
            if ends_turn {
                rows.put(&BY_TURN, &feed.at(turn.into()), &latest)?;
            }
        }
        if ends_turn {
            rows.put(
                &TURNS,
                &Key::of(campaign).number(turn),
                &TurnRecord { sequence: entry.header.sequence, hash: String::new() },
            )?;
        }
        Ok(())
    }
}

/// The entry of the log that ended a turn.
pub fn end_of(rows: &impl Rows, campaign: &str, turn: u32) -> Result<u64, Status> {
    if turn == 0 { Ok(0) } else { Ok(rows.need(&TURNS, &Key::of(campaign).number(turn))?.sequence) }
}

/// One faction's feed.
#[derive(Clone)]
pub struct Feed(Key);

impl Feed {
    pub fn new(campaign: &str, faction: &str) -> Self {
        Self(Key::of(campaign).text(faction))
    }

    fn at(&self, number: u64) -> Key {
        self.0.clone().number(number)
    }

    /// The next few items after a revision; none at the feed's end.
    pub fn after(&self, rows: &impl Rows, revision: u64) -> Result<Vec<FeedItem>, Status> {
        let run = rows.page(&ITEMS, &self.0, &self.at(revision.saturating_add(1)), 1)?;
        Ok(run.into_iter().flat_map(|run| run.items).filter(|item| item.revision > revision).collect())
    }

    /// The items of a turn that has ended.
    pub fn turn(&self, rows: &impl Rows, turn: u32) -> Result<Vec<FeedItem>, Status> {
        let end = |turn: u32| {
            if turn == 0 { Ok(0) } else { rows.need(&BY_TURN, &self.at(turn.into())).map(|end| end.revision) }
        };
        let (mut read, last, mut items) = (end(turn.saturating_sub(1))?, end(turn)?, Vec::new());
        while read < last {
            let run = self.after(rows, read)?;
            read = run.last().map_or(last, |item| item.revision);
            items.extend(run);
        }
        Ok(items)
    }
}
