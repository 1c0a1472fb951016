//! What the tests of several crates and the fuzz targets share.
#![allow(clippy::unwrap_used)]

pub mod playing;
pub mod properties;
pub mod random;
pub mod repository;
