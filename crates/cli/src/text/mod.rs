//! The API's messages as lines for people.

mod campaign;
mod corrections;
mod correspondence;
mod instances;
pub mod mail;
mod news;
mod odds;
pub mod open_world;
mod orders;
mod picture;
mod planning;
mod questions;
mod reminders;
mod resolution;
mod rules;
mod seats;
mod standings;
mod webhooks;

use daymarch_pages::phrases::{counted, points};
pub use daymarch_pages::text::questions::battle_sheet;
use daymarch_pages::text::{battles, forces, section, table, tally, unread, verdicts};
pub use daymarch_pages::text::{submitted, view};

pub use self::campaign::{campaigns, created, headline, imported, ready, resolved, status};
pub use self::corrections::{audit, edited, published, rerun, review, verified};
pub use self::correspondence::{letter_sent, letters, letters_marked, petition, petitions, ruled};
pub use self::instances::{instances, moved};
pub use self::news::NewsPrinter;
pub use self::odds::odds;
pub use self::orders::{listed, reach, route, steps, withdrawn};
pub use self::picture::picture;
pub use self::planning::{actions, checked};
pub use self::questions::{answered, proposed, questions};
pub use self::reminders::open_petitions;
pub use self::resolution::resolution;
pub use self::rules::rules;
pub use self::seats::{caller, invitation, invitations, seat};
pub use self::standings::standings;
pub use self::webhooks::{webhook_added, webhooks};
