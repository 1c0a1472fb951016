//! Marching. One [step function](Mover::step) serves reach, route, checking and execution.

mod arrival;
mod bearing;
mod course;
mod flanking;
mod hindrance;
mod lockstep;
mod marcher;
mod pool;
mod profile;
mod pursuit;
mod search;
pub(crate) mod standing;
mod step;
mod walk;

pub(crate) use self::arrival::{at_rest, is_steered, land_the_steered, leader_of};
pub use self::course::find_pace;
pub(crate) use self::lockstep::march_together;
pub use self::pool::Purse;
pub(crate) use self::pool::{anchor, force_march};
pub use self::profile::{Profile, Share};
pub(crate) use self::search::{Bounds, Survey};
pub use self::search::{PATIENCE, Waypoint, reach, reach_within, route};
pub use self::step::{Mover, Obstacle, Step};
pub(crate) use self::walk::walk;
pub use self::walk::{Heading, headings};
