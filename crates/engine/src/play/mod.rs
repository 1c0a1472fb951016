//! The third layer: what every game does, and the hooks by which mechanics add to it.
//!
//! One [step function](Mover::step) serves reach, route, checks and marches. Each hook is a trait, declared beside the
//! code that calls it.

mod battle;
mod cargo;
mod dense_set;
mod lifts;
mod losses;
mod march;
mod mechanic;
mod menu;
mod move_price;
mod params;
mod price;
mod profile;
mod reinforcements;
mod search;
mod sight;
mod sight_changes;
mod stage;
mod step;

pub use self::battle::*;
pub use self::cargo::*;
pub use self::lifts::*;
pub(crate) use self::losses::*;
pub use self::march::*;
pub use self::mechanic::*;
pub use self::menu::*;
pub(crate) use self::move_price::*;
pub use self::params::*;
pub(crate) use self::price::bill;
pub use self::price::*;
pub use self::profile::*;
pub(crate) use self::reinforcements::*;
pub use self::search::*;
pub(crate) use self::sight::*;
pub(crate) use self::stage::*;
pub use self::step::*;
