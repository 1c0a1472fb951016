//! Each faction's feed: the published log, as that faction learned of it at the time.
//!
//! Beside its items a feed has a mark for each job that changed anything for the faction, and none
//! for a job that it cannot know of. The game master's feed has a mark for every job, and no items.

use std::collections::BTreeMap;

use daymarch_api::internal::FeedMark;
use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::{FeedItem, ReadFeedResponse};
use daymarch_api::{orders, shown};
use daymarch_chassis::store::{Key, Rows, Table, Writer};
use daymarch_chassis::{Ledger, Logged, Publication};
use daymarch_engine::fog::witnesses;
use daymarch_engine::world::Changes;
use daymarch_engine::{Fact, FactionId, Id, World};
use tonic::Status;

use crate::delta;

/// Each job's items, under the number of the last.
const ITEMS: Table<ReadFeedResponse> = Table::new("feed-items");
/// By count.
const MARKS: Table<FeedMark> = Table::new("feed-marks");
const LATEST: Table<FeedMark> = Table::new("feed-latest");
/// The mark at the end of each turn.
const BY_TURN: Table<FeedMark> = Table::new("feed-turns");

/// Where every feed begins.
const START: FeedMark = FeedMark { count: 0, items: 0, sequence: 0, run: 0, turn: 1 };

pub struct Feeds;

impl Ledger for Feeds {
    fn tables(&self) -> Vec<&'static str> {
        vec![ITEMS.name, MARKS.name, LATEST.name, BY_TURN.name]
    }

    fn record(&self, rows: &mut Writer, campaign: &str, job: Publication, world: &mut World) -> Result<(), Status> {
        let (before, whole) = (world.clone(), Feed::game_masters(campaign));
        let (sequence, run) = (job.sequence(), job.run().max(whole.latest(rows)?.run));
        let mut news = BTreeMap::new();
        for entry in job.entries() {
            gather(&mut news, entry?, world);
        }
        let mark = FeedMark { sequence, run, turn: world.turn(), ..FeedMark::default() };
        let ended = (world.turn() != before.turn()).then_some(before.turn());
        whole.append(rows, mark, Vec::new(), ended)?;

        // The end of a turn is news to all, so nothing need be compared then.
        let changes = ended.is_none().then(|| Changes::between(&before, world));
        for faction in world.factions() {
            let (id, news) = (&world.faction(faction).id, news.remove(&faction).unwrap_or_default());
            let is_newcomer = faction.index() >= before.factions().len();
            if !news.is_empty() || is_newcomer || changes.as_ref().is_none_or(|changes| delta::shows(changes, faction))
            {
                Feed::new(campaign, id.as_str()).append(rows, mark, news, ended)?;
            }
        }
        Ok(())
    }
}

/// Replays an entry, and adds what each faction learns of it.
fn gather(news: &mut BTreeMap<FactionId, Vec<News>>, mut entry: Logged, world: &mut World) {
    for verdict in orders::in_sequence(std::mem::take(&mut entry.rulings)) {
        if let Some(faction) = world.find_faction(&Id::new(&verdict.faction)) {
            news.entry(faction).or_default().push(News::Order(verdict));
        }
    }
    for (faction, roll) in shown::rolls(world, &entry.rolls, &entry.events) {
        news.entry(faction).or_default().push(News::Event(roll));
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
}

/// The entry of the log that published a turn.
pub fn end_of(rows: &impl Rows, campaign: &str, turn: u32) -> Result<u64, Status> {
    if turn == 0 { Ok(0) } else { Ok(rows.need(&BY_TURN, &Feed::game_masters(campaign).at(turn.into()))?.sequence) }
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

    /// Adds a job's news, and its mark, which this numbers. `ended` is the turn that the job ended.
    fn append(&self, rows: &mut Writer, job: FeedMark, news: Vec<News>, ended: Option<u32>) -> Result<(), Status> {
        let (last, added) = (self.latest(rows)?, news.len() as u64);
        let mark = FeedMark { count: last.count + added.max(1), items: last.items + added, ..job };
        if added > 0 {
            let items = (last.items + 1..).zip(news).map(|(number, news)| FeedItem { number, news: Some(news) });
            rows.put(&ITEMS, &self.at(mark.items), &ReadFeedResponse { items: items.collect() })?;
        }
        if let Some(turn) = ended {
            rows.put(&BY_TURN, &self.at(turn.into()), &mark)?;
        }
        rows.put(&MARKS, &self.at(mark.count), &mark)?;
        rows.put(&LATEST, &self.0, &mark)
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
    pub fn turn(&self, rows: &impl Rows, turn: u32) -> Result<Vec<FeedItem>, Status> {
        self.between(rows, self.items_by(rows, turn.saturating_sub(1))?, self.items_by(rows, turn)?)
    }
}
