//! Marching. One [step function](Mover::step) serves reach, route, checking and execution.

mod course;
mod flanking;
mod lockstep;
mod marcher;
mod profile;
mod pursuit;
mod relay;
mod search;
mod step;
mod walk;

pub use self::course::find_pace;
pub(crate) use self::lockstep::march_together;
pub use self::profile::Profile;
pub(crate) use self::search::{Bounds, Survey};
pub use self::search::{Waypoint, reach, route};
pub use self::step::{Mover, Obstacle, Step};
pub(crate) use self::walk::walk;
