//! The formats crate's tests, in one binary.
#![allow(clippy::unwrap_used)]

mod bots;
mod cases;
mod generate;
mod import;
mod render;
