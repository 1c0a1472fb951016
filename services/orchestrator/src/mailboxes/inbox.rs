//! The letters as one caller may read them.

use std::ops::RangeInclusive;

use daymarch_api::internal::{CampaignConfig, LetterCopy, LetterMarks, WrittenLetter};
use daymarch_api::v1::{self, Letter, ListLettersRequest, Role};
use daymarch_chassis::Caller;
use daymarch_chassis::store::{Key, Reader, Rows};
use tonic::Status;

use super::{COPIES, COPIES_BY_SERIAL, GAME_MASTERS, LETTERS, Mailbox, position};
use crate::campaign::letters::readers;
use crate::error::Error;
use crate::paging::{Page, page};

const MOST_IN_REPORT: u32 = 100;

/// A game master who acts as a faction still reads the game masters' mailbox, as far as that faction has its letters.
pub struct Inbox<'r> {
    rows: &'r Reader,
    campaign: &'r str,
    faction: &'r str,
    is_acting: bool,
    mailbox: Mailbox,
    length: u32,
    marks: LetterMarks,
}

impl<'r> Inbox<'r> {
    pub fn open(rows: &'r Reader, caller: &'r Caller) -> Result<Self, Status> {
        let (campaign, faction) = (caller.campaign()?.id.as_str(), caller.0.faction.as_str());
        let runs_campaign = caller.0.role() == Role::GameMaster;
        let mailbox = Mailbox::of(campaign, if runs_campaign { GAME_MASTERS } else { faction });
        let (length, marks) = (mailbox.length(rows)?, mailbox.marks(rows, caller.actor())?);
        Ok(Self { rows, campaign, faction, is_acting: runs_campaign && !faction.is_empty(), mailbox, length, marks })
    }

    pub fn summary(&self, config: &CampaignConfig) -> v1::Mailbox {
        let (count, read) = (self.length - self.marks.hidden, self.marks.read.iter().map(|byte| byte.count_ones()));
        v1::Mailbox {
            latest: if count == 0 { 0 } else { self.length },
            unread: if self.is_acting { 0 } else { count - read.sum::<u32>() },
            readers: readers(config, self.faction),
        }
    }

    pub fn is_unread(&self, id: u32) -> bool {
        let (byte, bit) = position(id);
        !self.is_acting && self.marks.read.get(byte).is_none_or(|marks| marks & bit == 0)
    }

    pub fn expect(&self, id: u32) -> Result<(), Error> {
        self.ids().contains(&id).then_some(()).ok_or(Error::UnknownLetter { id })
    }

    /// The letter that the caller knows by an id, as it is stored.
    pub fn written(&self, id: u32) -> Result<WrittenLetter, Status> {
        self.expect(id)?;
        self.rows.need(&LETTERS, &Key::of(self.campaign).number(self.copy(id)?.serial))
    }

    pub fn by_id(&self, id: u32) -> Result<Letter, Status> {
        self.expect(id)?;
        self.letter(self.copy(id)?)
    }

    /// One that the caller has written.
    pub fn by_serial(&self, serial: u64) -> Result<Letter, Status> {
        self.letter(self.rows.need(&COPIES_BY_SERIAL, &self.mailbox.at(serial))?)
    }

    pub fn list(&self, request: &ListLettersRequest) -> Result<Page<Letter>, Status> {
        let &ListLettersRequest { before, limit, thread, only_unread, .. } = request;
        let thread = match thread {
            0 => None,
            id => self.expect(id).map_err(Status::from).and_then(|()| self.copy(id)).map(|copy| Some(copy.thread))?,
        };
        page(self.ids(), before, limit, |id| {
            let copy = self.copy(id)?;
            if thread.is_some_and(|thread| thread != copy.thread) || only_unread && !self.is_unread(id) {
                return Ok(None);
            }
            let letter = self.letter(copy)?;
            Ok((letter.from == self.faction || self.has_received(&letter)).then_some(letter))
        })
    }

    /// The last that were received in some turns.
    pub fn for_report(&self, turns: RangeInclusive<u32>) -> Result<Page<Letter>, Status> {
        let ids = self.first_from(*turns.start())?..=self.first_from(turns.end().saturating_add(1))? - 1;
        page(ids, 0, MOST_IN_REPORT, |id| {
            Ok(Some(self.letter(self.copy(id)?)?).filter(|letter| self.has_received(letter)))
        })
    }

    fn ids(&self) -> RangeInclusive<u32> {
        self.marks.hidden + 1..=self.length
    }

    /// The first id that is not of an earlier turn. A letter arrives before any of the next turn's is written.
    fn first_from(&self, turn: u32) -> Result<u32, Status> {
        let (mut low, mut high) = (self.marks.hidden + 1, self.length + 1);
        while low < high {
            let middle = low.midpoint(high);
            if self.copy(middle)?.turn < turn { low = middle + 1 } else { high = middle }
        }
        Ok(low)
    }

    fn has_received(&self, letter: &Letter) -> bool {
        self.faction == GAME_MASTERS || !letter.in_transit && letter.to.iter().any(|faction| faction == self.faction)
    }

    fn copy(&self, id: u32) -> Result<LetterCopy, Status> {
        self.rows.need(&COPIES, &self.mailbox.at(id))
    }

    fn letter(&self, LetterCopy { serial, id, thread, reply_to, .. }: LetterCopy) -> Result<Letter, Status> {
        let letter = self.rows.need(&LETTERS, &Key::of(self.campaign).number(serial))?.letter.unwrap_or_default();
        Ok(Letter { id, thread, reply_to, unread: self.is_unread(id), ..letter })
    }
}
