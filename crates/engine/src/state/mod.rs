//! The second layer: the [`World`], how facts change it, and what each faction knows of it.

mod changes;
mod chart;
mod explain;
mod knowledge;
mod last_seen;
mod lens;
mod lookup;
mod place_set;
mod witness;
mod world;

pub use self::changes::*;
pub use self::chart::*;
pub(crate) use self::explain::*;
pub use self::knowledge::*;
pub use self::last_seen::*;
pub use self::lens::*;
pub use self::place_set::*;
pub use self::witness::*;
pub use self::world::*;
