//! The last layer: playing phases and whole turns, checking orders beforehand, and the game master's edits.

mod aliasing;
mod check;
mod choices;
mod drafted;
mod edit;
mod forecast;
mod job;
mod phase;
mod waiting;
mod warnings;

pub use self::check::*;
pub use self::choices::*;
pub use self::drafted::*;
pub use self::edit::*;
pub use self::forecast::*;
pub use self::job::*;
pub use self::phase::*;
pub use self::waiting::*;
pub use self::warnings::*;
