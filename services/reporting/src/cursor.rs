//! Cursors: a mark of a feed, as a client holds it.
//!
//! A cursor is the mark's count and a check. The check ties it to a campaign, a faction, a
//! branch of the log and a history, and shows none of them.

use daymarch_api::Failure;
use daymarch_api::internal::FeedMark;
use daymarch_api::v1::Stale;
use daymarch_chassis::store::Rows;
use tonic::Status;

use crate::feeds::Feed;

/// A cursor expires once more turns than this have ended.
const LIFE: u32 = 5;

/// Makes and reads the cursors of one faction, or with none of the game master.
#[derive(Clone)]
pub struct Cursors {
    campaign: String,
    faction: String,
}

impl Cursors {
    pub fn new(campaign: &str, faction: &str) -> Self {
        Self { campaign: campaign.into(), faction: faction.into() }
    }

    pub fn feed(&self) -> Feed {
        Feed::new(&self.campaign, &self.faction)
    }

    /// The highest run of the whole published log.
    pub fn run(&self, rows: &impl Rows) -> Result<u32, Status> {
        Ok(Feed::game_masters(&self.campaign).latest(rows)?.run)
    }

    pub fn at(&self, mark: FeedMark) -> String {
        let history = blake3::hash(format!("{} {} {}", self.faction, mark.count, mark.stamp).as_bytes());
        self.prefix(mark.count, mark.run) + &history.to_hex()[..8]
    }

    /// All of a cursor but its history.
    fn prefix(&self, count: u64, run: u32) -> String {
        let check = blake3::hash(format!("{} {} {run} {count}", self.campaign, self.faction).as_bytes());
        format!("{count}-{}", &check.to_hex()[..12])
    }

    /// The mark that a cursor stands for, or why there is no going on from it. `first_turn` is the campaign's.
    pub fn find(&self, rows: &impl Rows, cursor: &str, first_turn: u32) -> Result<Result<FeedMark, Stale>, Status> {
        let count = cursor.split_once('-').and_then(|(count, _)| count.parse().ok());
        let count = count
            .ok_or_else(|| Failure::BadRequest.because("That is not a cursor. GetSnapshot gives the first one."))?;
        let (feed, last_run) = (self.feed(), self.run(rows)?);
        Ok(match feed.mark(rows, count)?.filter(|mark| self.at(*mark) == cursor) {
            Some(mark) if mark.turn.max(first_turn) + LIFE < feed.latest(rows)?.turn => Err(Stale::Expired),
            Some(mark) => Ok(mark),
            None if (0..last_run).any(|run| cursor.starts_with(&self.prefix(count, run))) => Err(Stale::Rerun),
            None => Err(Stale::Unknown),
        })
    }
}
