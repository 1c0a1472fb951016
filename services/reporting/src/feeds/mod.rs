//! Each faction's feed: the published log, as that faction learned of it at the time.
//!
//! Beside its items a feed has a mark for each job that changed anything for the faction, and none
//! for a job that it cannot know of. The game master's feed has a mark for every job, and no items.

pub mod history;
mod read_model;

use daymarch_api::Failure;
use daymarch_api::internal::FeedMark;
use daymarch_api::v1::{FeedItem, ReadFeedResponse};
use daymarch_chassis::store::{Key, Rows, Table};
use prost::Message;
use tonic::Status;

pub use self::read_model::Feeds;

/// Each job's items, under the number of the last.
const ITEMS: Table<ReadFeedResponse> = Table::new("feed-items");
/// By count.
const MARKS: Table<FeedMark> = Table::new("feed-marks");
const LATEST: Table<FeedMark> = Table::new("feed-latest");
/// The mark at the end of each turn.
const BY_TURN: Table<FeedMark> = Table::new("feed-turns");

/// Where every feed begins, whatever the first turn is.
const START: FeedMark = FeedMark { count: 0, items: 0, sequence: 0, run: 0, turn: 0, stamp: 0 };

/// The entry of the log that published a turn.
pub fn end_of(rows: &impl Rows, campaign: &str, turn: u32) -> Result<u64, Status> {
    Ok(rows.need(&BY_TURN, &Feed::game_masters(campaign).at(turn.into()))?.sequence)
}

/// One faction's feed.
#[derive(Clone)]
pub struct Feed(Key);

impl Feed {
    /// With no faction, the game master's.
    pub fn new(campaign: &str, faction: &str) -> Self {
        Self(Key::of(campaign).text(faction))
    }

    pub fn game_masters(campaign: &str) -> Self {
        Self::new(campaign, "")
    }

    fn at(&self, number: u64) -> Key {
        self.0.clone().number(number)
    }

    pub fn latest(&self, rows: &impl Rows) -> Result<FeedMark, Status> {
        Ok(rows.get(&LATEST, &self.0)?.unwrap_or(START))
    }

    pub fn mark(&self, rows: &impl Rows, count: u64) -> Result<Option<FeedMark>, Status> {
        if count == 0 { Ok(Some(START)) } else { rows.get(&MARKS, &self.at(count)) }
    }

    /// How many items there were when a turn ended: none, if the faction came later.
    pub fn items_by(&self, rows: &impl Rows, turn: u32) -> Result<u64, Status> {
        Ok(rows.get(&BY_TURN, &self.at(turn.into()))?.map_or(0, |mark| mark.items))
    }

    /// The next few items after a number; none at the feed's end.
    pub fn after(&self, rows: &impl Rows, number: u64) -> Result<Vec<FeedItem>, Status> {
        let job = rows.page(&ITEMS, &self.0, &self.at(number.saturating_add(1)), 1)?;
        Ok(job.into_iter().flat_map(|job| job.items).filter(|item| item.number > number).collect())
    }

    /// The items after one mark's, up to another's.
    pub fn between(&self, rows: &impl Rows, mut read: u64, last: u64) -> Result<Vec<FeedItem>, Status> {
        let mut items = Vec::new();
        while read < last {
            let next = self.after(rows, read)?;
            read = next.last().map_or(last, |item| item.number);
            items.extend(next);
        }
        Ok(items)
    }

    /// The items of a turn that has ended.
    pub fn turn(&self, rows: &impl Rows, turn: u32) -> Result<EncodedItems, Status> {
        let (mut read, last) = (self.items_by(rows, turn.saturating_sub(1))?, self.items_by(rows, turn)?);
        let mut jobs = Vec::new();
        while read < last {
            let first = self.at(read + 1);
            read = last;
            rows.scan(ITEMS.name, &self.0, &first, 1, |key, job| {
                read = key.last_chunk().map_or(last, |number| u64::from_be_bytes(*number));
                jobs.push(job);
                Ok(())
            })?;
        }
        Ok(EncodedItems(jobs))
    }
}

/// Some jobs' items, as they are stored. Decoded all at once, they would take ten times the room.
pub struct EncodedItems(Vec<Vec<u8>>);

impl EncodedItems {
    pub fn for_each(self, mut take: impl FnMut(FeedItem)) -> Result<(), Status> {
        for job in self.0 {
            let mut rest = job.as_slice();
            // A `ReadFeedResponse` has no other field, so one byte of key comes before each item.
            while let Some((_key, item)) = rest.split_first() {
                rest = item;
                let item = FeedItem::decode_length_delimited(&mut rest);
                take(item.map_err(|error| Failure::Damaged.because(format_args!("A feed cannot be read: {error}")))?);
            }
        }
        Ok(())
    }
}
