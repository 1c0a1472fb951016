//! The protobuf messages, with gRPC clients and servers for them. Nothing here depends on the engine.
//!
//! [`v1`] is the public API, and [`internal`] is what the services store and send each other. Every error is a
//! [`Failure`], whose stable reason a client can test for:
//!
//! ```
//! use daymarch_api::{Failure, reason_of};
//!
//! let error = Failure::NotYourGo.because("It is the go of blue.");
//! assert_eq!(error.code(), tonic::Code::FailedPrecondition);
//! assert_eq!(reason_of(&error).as_deref(), Some("NOT_YOUR_GO"));
//! ```
//!
//! A response that grows with the world is streamed in [`pieces`].

mod failure;
pub mod pieces;
pub mod time;

pub use failure::{Failure, cannot_store, code_name, decode, disagreement, has_moved, moved, reason_of, status};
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

impl internal::Cursor {
    /// Whether it is this entry. With no digest to go by, the number must do.
    pub fn is(&self, entry: &internal::EntryHeader) -> bool {
        self.sequence == entry.sequence && (self.digest.is_empty() || self.digest == entry.digest)
    }
}

include!(concat!(env!("OUT_DIR"), "/order_kinds.rs"));
