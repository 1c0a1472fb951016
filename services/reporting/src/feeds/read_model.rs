//! Writing the feeds, a published job at a time.

use daymarch_api::internal::FeedMark;
use daymarch_api::v1::FeedItem;
use daymarch_api::v1::feed_item::News;
use daymarch_chassis::store::{Batch, Reader, Rows, Writer};
use daymarch_convert::shown;
use daymarch_engine::mechanics::defeat::may_fell;
use daymarch_engine::state::Changes;
use daymarch_engine::state::witnesses;
use daymarch_engine::{FactionId, Id, Lens, World};
use daymarch_worker::{Fork, LogEntry, Publication, ReadModel, remove_from};
use prost::Message;
use prost::encoding::message;
use tonic::Status;

use super::history::{self, STANDINGS};
use super::{BY_TURN, Feed, ITEMS, LATEST, MARKS, START};
use crate::delta;

/// The number of `ReadFeedResponse.items`.
const ITEMS_FIELD: u32 = 1;

/// Of a `Verdict`, only whose it is.
#[derive(Message)]
struct Addressee {
    #[prost(string, tag = 3)]
    faction: String,
}

/// A `FeedItem` whose verdict is encoded already, as the log has it.
#[derive(Message)]
struct VerdictItem {
    #[prost(uint64, tag = 1)]
    number: u64,
    #[prost(bytes = "vec", tag = 3)]
    verdict: Vec<u8>,
}

pub struct Feeds;

impl ReadModel for Feeds {
    fn tables(&self) -> Vec<&'static str> {
        vec![ITEMS.name, MARKS.name, LATEST.name, BY_TURN.name, STANDINGS.name]
    }

    fn record(&self, rows: &Reader, campaign: &str, job: Publication, world: &mut World) -> Result<Batch, Status> {
        let (before, mut batch) = (world.clone(), Batch::default());
        let whole = Addition::to(Feed::game_masters(campaign), rows)?;
        let (last, run) = (job.last(), job.run().max(whole.last.run));
        let (sequence, stamp) = (last.sequence, last.basis.unwrap_or_default().stamp);
        let mut dispatcher = Dispatcher { rows, campaign, additions: Vec::new(), may_have_felled: false, fault: None };
        for entry in job.entries() {
            dispatcher.dispatch(&entry?, world)?;
        }
        dispatcher.tell_falls(&before, world)?;
        let mark = FeedMark { sequence, run, stamp, turn: world.turn(), ..FeedMark::default() };
        let ended = (world.turn() != before.turn()).then_some(before.turn());
        whole.append(&mut batch, mark, ended);
        if whole.last.count == 0 {
            history::record(&mut batch, campaign, &before);
        }
        if ended.is_some() {
            history::record(&mut batch, campaign, world);
        }
        // The end of a turn is news to all, so nothing need be compared then.
        let changes = ended.is_none().then(|| Changes::between(&before, world));
        for faction in world.factions() {
            let is_newcomer = faction.index() >= before.factions().len();
            let has_news = dispatcher.additions.get(faction.index()).is_some_and(Option::is_some);
            if has_news || is_newcomer || changes.as_ref().is_none_or(|changes| delta::shows(changes, faction)) {
                dispatcher.addition(world, faction)?.append(&mut batch, mark, ended);
            }
        }
        Ok(batch)
    }

    fn rewind(&self, rows: &mut Writer, campaign: &str, fork: &Fork) -> Result<(), Status> {
        for feed in fork.readers.iter().map(|reader| Feed::new(campaign, reader)) {
            let turn = u64::from(fork.turn);
            let turns_start = rows.get(&BY_TURN, &feed.at(turn - 1))?.unwrap_or(START);
            let marks = rows.page(&MARKS, &feed.0, &feed.at(turns_start.count), usize::MAX)?;
            let kept = marks.into_iter().rfind(|mark| mark.sequence <= fork.sequence).unwrap_or(START);
            let firsts = [
                (ITEMS.name, kept.items + 1),
                (MARKS.name, kept.count + 1),
                (BY_TURN.name, turn),
                (STANDINGS.name, turn),
            ];
            firsts.into_iter().try_for_each(|(table, first)| remove_from(rows, table, &feed.0, &feed.at(first)))?;
            rows.put(&LATEST, &feed.0, &kept)?;
        }
        Ok(())
    }
}

/// What one job adds to a feed. Items are encoded as they come, since a turn has hundreds of thousands.
struct Addition {
    feed: Feed,
    last: FeedMark,
    added: u64,
    /// A `ReadFeedResponse`.
    items: Vec<u8>,
}

impl Addition {
    fn to(feed: Feed, rows: &Reader) -> Result<Self, Status> {
        Ok(Self { last: feed.latest(rows)?, feed, added: 0, items: Vec::new() })
    }

    fn add(&mut self, news: News) {
        self.push(|number| FeedItem { number, news: Some(news) });
    }

    fn push<M: Message>(&mut self, numbered: impl FnOnce(u64) -> M) {
        self.added += 1;
        message::encode(ITEMS_FIELD, &numbered(self.last.items + self.added), &mut self.items);
    }

    /// Adds the items, and the job's mark, which this numbers. `ended` is the turn that the job ended.
    fn append(&self, batch: &mut Batch, job: FeedMark, ended: Option<u32>) {
        let Self { feed, last, added, items } = self;
        let mark = FeedMark { count: last.count + added.max(&1), items: last.items + added, ..job };
        if *added > 0 {
            batch.put_encoded(&ITEMS, feed.at(mark.items), items);
        }
        if let Some(turn) = ended {
            batch.put(&BY_TURN, feed.at(turn.into()), &mark);
        }
        batch.put(&MARKS, feed.at(mark.count), &mark);
        batch.put(&LATEST, feed.0.clone(), &mark);
    }
}

/// Sorts a job's news by the faction that learns it.
struct Dispatcher<'r> {
    rows: &'r Reader,
    campaign: &'r str,
    /// By faction.
    additions: Vec<Option<Addition>>,
    may_have_felled: bool,
    fault: Option<Status>,
}

impl Dispatcher<'_> {
    fn addition(&mut self, world: &World, faction: FactionId) -> Result<&mut Addition, Status> {
        self.additions.resize_with(world.factions().len(), || None);
        Ok(match &mut self.additions[faction.index()] {
            Some(begun) => begun,
            none => none.insert(Addition::to(Feed::new(self.campaign, world.faction(faction).id.as_str()), self.rows)?),
        })
    }

    fn tell(&mut self, world: &World, faction: FactionId, news: Option<News>) {
        if let Some(Err(fault)) = news.map(|news| self.addition(world, faction).map(|own| own.add(news))) {
            self.fault = Some(fault);
        }
    }

    /// Tells everyone of the factions that the job has put out.
    fn tell_falls(&mut self, before: &World, after: &World) -> Result<(), Status> {
        for fall in if self.may_have_felled { shown::falls(before, after) } else { Vec::new() } {
            for faction in after.factions() {
                self.addition(after, faction)?.add(News::Event(fall.clone()));
            }
        }
        Ok(())
    }

    /// Replays an entry, and adds what each faction learns of it.
    fn dispatch(&mut self, entry: &LogEntry, world: &mut World) -> Result<(), Status> {
        for verdict in entry.encoded_verdicts()? {
            let Addressee { faction } = daymarch_api::decode(verdict.as_slice())?;
            if let Some(faction) = world.find_faction(&Id::new(&faction)) {
                self.addition(world, faction)?.push(|number| VerdictItem { number, verdict });
            }
        }
        for (factions, roll) in entry.told_rolls(world)? {
            factions.into_iter().for_each(|faction| self.tell(world, faction, Some(News::Event(roll.clone()))));
        }
        entry.replay(world, |world, event| {
            self.may_have_felled |= may_fell(world, event);
            for (faction, notice) in witnesses(world, event) {
                self.tell(world, faction, shown::notice(Lens::of(world, faction), &notice).map(News::Event));
            }
        })?;
        self.fault.take().map_or(Ok(()), Err)
    }
}
