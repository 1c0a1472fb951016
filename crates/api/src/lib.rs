//! The protobuf messages, and the conversions between them and the engine's types.
//!
//! [`shown`] makes the public messages, always through a lens. [`stored`] makes the internal ones,
//! which hold the whole truth.

mod failure;
pub mod orders;
pub mod pieces;
pub mod shown;
pub mod stored;
pub mod time;

pub use failure::{Failure, code_name, disagreement, has_moved, moved, reason_of, refused};
pub use generated::internal::v1 as internal;
pub use generated::v1;

#[allow(clippy::all, clippy::uninlined_format_args, unused_qualifications)]
mod generated {
    pub mod v1 {
        tonic::include_proto!("daymarch.v1");
        tonic::include_proto!("daymarch.v1.serde");
    }
    pub mod internal {
        pub mod v1 {
            tonic::include_proto!("daymarch.internal.v1");
        }
    }
}

/// The descriptors of the public API, for reflection.
pub const PUBLIC_DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("public");
/// The descriptors of both the public and the internal messages.
pub const ALL_DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("all");
