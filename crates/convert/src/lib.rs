//! Conversions between the engine's types and the protobuf messages.
//!
//! [`shown`] makes the public messages, always through a lens. [`stored`] makes the internal ones, which hold the
//! whole truth. [`orders`] reads and writes orders and their verdicts.

mod errors;
pub mod orders;
pub mod shown;
pub mod stored;

pub use errors::{defect, read_defect, refused};
