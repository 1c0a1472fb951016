//! Conversions between the engine's types and the protobuf messages.
//!
//! [`shown`] makes the public messages, always through a lens. [`stored`] makes the internal ones, which hold the
//! whole truth. [`orders`] reads and writes orders and their verdicts, and [`victory`] the ways to win.

mod errors;
pub mod orders;
pub mod shown;
pub mod stored;
pub mod victory;

pub use errors::{defect, read_defect, refused};
