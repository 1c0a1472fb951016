//! Marches, live and sealed, and the standing orders that go on over turns.

mod arrival;
mod course;
mod hooks;
mod lockstep;
mod marcher;
mod round;
mod sealed;
pub(crate) mod standing;
mod standing_course;
mod verbs;
mod walk;

pub(crate) use self::arrival::land_the_steered;
pub(crate) use self::hooks::*;
pub(crate) use self::sealed::march_sealed;
pub use self::verbs::*;
pub use self::walk::*;
