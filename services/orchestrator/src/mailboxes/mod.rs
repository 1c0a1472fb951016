//! How letters are stored. Each is stored once, and has a copy in the mailbox of each faction that has it. The game
//! masters share one more mailbox.
//!
//! A mailbox numbers its copies as they come, and threads them by what it holds. So its ids and threads tell nothing of
//! the letters that it does not have.

mod inbox;

use daymarch_api::internal::{Count, LetterCopy, LetterMarks, WrittenLetter};
use daymarch_chassis::store::{Key, Rows, Table, Writer};
use daymarch_engine::Id;
use tonic::Status;

pub use self::inbox::Inbox;

/// By serial.
pub const LETTERS: Table<WrittenLetter> = Table::new("letters");
/// By mailbox and id.
pub const COPIES: Table<LetterCopy> = Table::new("letter-copies");
/// The same, by mailbox and serial.
pub const COPIES_BY_SERIAL: Table<LetterCopy> = Table::new("letter-copies-by-serial");
/// By mailbox.
pub const LENGTHS: Table<Count> = Table::new("mailbox-lengths");
/// By mailbox and seat.
pub const MARKS: Table<LetterMarks> = Table::new("letter-marks");

/// Whose the game masters' mailbox is.
const GAME_MASTERS: &str = "";

/// The start of the keys of one mailbox.
struct Mailbox(Key);

impl Mailbox {
    fn of(campaign: &str, faction: &str) -> Self {
        Self(Key::of(campaign).text(&Id::new(faction).folded()))
    }

    fn at(&self, number: impl Into<u64>) -> Key {
        self.0.clone().number(number)
    }

    fn seat(&self, seat: &str) -> Key {
        self.0.clone().text(seat)
    }

    fn length(&self, rows: &impl Rows) -> Result<u32, Status> {
        Ok(rows.get(&LENGTHS, &self.0)?.unwrap_or_default().number as u32)
    }

    fn marks(&self, rows: &impl Rows, seat: &str) -> Result<LetterMarks, Status> {
        Ok(rows.get(&MARKS, &self.seat(seat))?.unwrap_or_default())
    }

    /// Returns the letter's id here.
    fn add(&self, rows: &mut Writer, written: &WrittenLetter) -> Result<u32, Status> {
        let (id, serial) = (self.length(rows)? + 1, written.serial);
        let answered = rows.get(&COPIES_BY_SERIAL, &self.at(written.answers))?;
        let (thread, reply_to) = answered.map_or((id, 0), |answered| (answered.thread, answered.id));
        let turn = written.letter.as_ref().map_or(0, |letter| letter.turn);
        let copy = LetterCopy { serial, id, thread, reply_to, turn };
        rows.put(&COPIES, &self.at(id), &copy)?;
        rows.put(&COPIES_BY_SERIAL, &self.at(serial), &copy)?;
        rows.put(&LENGTHS, &self.0, &Count { number: id.into() }).map(|()| id)
    }

    fn mark(&self, rows: &mut Writer, seat: &str, ids: &[u32], is_read: bool) -> Result<(), Status> {
        let marks = self.marks(rows, seat)?;
        let mut read = marks.read.to_vec();
        for (byte, bit) in ids.iter().copied().map(position) {
            read.resize(read.len().max(byte + 1), 0);
            read[byte] = if is_read { read[byte] | bit } else { read[byte] & !bit };
        }
        rows.put(&MARKS, &self.seat(seat), &LetterMarks { read: read.into(), ..marks })
    }
}

/// The byte of the marks that has a letter's, and its bit.
fn position(id: u32) -> (usize, u8) {
    (id as usize / 8, 1 << (id % 8))
}

/// The id of a faction's last letter.
pub fn latest(rows: &impl Rows, campaign: &str, faction: &str) -> Result<u32, Status> {
    Mailbox::of(campaign, faction).length(rows)
}

/// Stores a new letter, which its writer's `seat` has read. Its recipients get it unless it is in transit.
pub fn post(rows: &mut Writer, campaign: &str, written: &WrittenLetter, seat: &str) -> Result<(), Status> {
    let letter = written.letter.clone().unwrap_or_default();
    rows.put(&LETTERS, &Key::of(campaign).number(written.serial), written)?;
    let own = Mailbox::of(campaign, &letter.from);
    let id = own.add(rows, written)?;
    own.mark(rows, seat, &[id], true)?;
    let recipients = letter.to.iter().map(String::as_str).filter(|_| !letter.in_transit);
    let mut others = recipients.chain(letter.open_to_game_master.then_some(GAME_MASTERS));
    others.try_for_each(|faction| Mailbox::of(campaign, faction).add(rows, written).map(drop))
}

/// Gives their recipients the letters after a serial that are in transit.
pub fn deliver(rows: &mut Writer, campaign: &str, after: u64) -> Result<(), Status> {
    let key = |serial: u64| Key::of(campaign).number(serial);
    let mut serial = after + 1;
    while let Some(mut written) = rows.get(&LETTERS, &key(serial))? {
        if let Some(letter) = written.letter.as_mut().filter(|letter| letter.in_transit) {
            letter.in_transit = false;
            for faction in letter.to.clone() {
                Mailbox::of(campaign, &faction).add(rows, &written)?;
            }
            rows.put(&LETTERS, &key(serial), &written)?;
        }
        serial += 1;
    }
    Ok(())
}

/// Marks letters of a faction's, or with none of the game masters', as read or unread for one seat.
pub fn mark(
    rows: &mut Writer,
    campaign: &str,
    [faction, seat]: [&str; 2],
    ids: &[u32],
    is_read: bool,
) -> Result<(), Status> {
    Mailbox::of(campaign, faction).mark(rows, seat, ids, is_read)
}

/// Keeps the letters that a faction has from a seat that is new to it. Otherwise a game master could read them by
/// inviting a watcher.
pub fn hide_from(rows: &mut Writer, campaign: &str, [faction, seat]: [&str; 2]) -> Result<(), Status> {
    let mailbox = Mailbox::of(campaign, faction);
    let marks = LetterMarks { hidden: mailbox.length(rows)?, ..LetterMarks::default() };
    rows.put(&MARKS, &mailbox.seat(seat), &marks)
}
