//! The orchestrator's tables. All but the first two have keys that start with a campaign's id.

use daymarch_api::internal::{Charter, Holder, Input, InputNumber, Listing, Progress, Receipt, Submission, TurnRecord};
use daymarch_chassis::store::{Key, Table};
use daymarch_engine::Id;

/// By folded name.
pub const DIRECTORY: Table<Listing> = Table::new("directory");
/// By the hash of a token.
pub const TOKENS: Table<Holder> = Table::new("tokens");

pub const CHARTERS: Table<Charter> = Table::new("charters");
pub const PROGRESS: Table<Progress> = Table::new("progress");
/// By folded faction id: the seat that a game master takes when acting as it.
pub const STAND_INS: Table<Holder> = Table::new("stand-ins");
/// By input number.
pub const INPUTS: Table<Input> = Table::new("inputs");
/// By input number.
pub const RECEIPTS: Table<Receipt> = Table::new("receipts");
/// By seat, kind of request and request id.
pub const REQUESTS: Table<InputNumber> = Table::new("requests");
/// By turn, seat and input number. In a sealed turn a seat has one, under input 0.
pub const SUBMISSIONS: Table<Submission> = Table::new("submissions");
/// By turn.
pub const TURNS: Table<TurnRecord> = Table::new("turns");

pub fn listing(name: &str) -> Key {
    Key::of(&Id::new(name).folded())
}

pub fn token(hash: &[u8]) -> Key {
    Key::of(&hex::encode(hash))
}

pub fn stand_in(campaign: &str, faction: &str) -> Key {
    Key::of(campaign).text(&Id::new(faction).folded())
}
