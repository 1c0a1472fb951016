//! The formats crate's tests, in one binary.
#![allow(clippy::unwrap_used)]

mod bad_input;
mod dead_keys;
mod edits;
mod extends;
mod generate;
mod import;
mod mail;
mod outside_maps;
mod pasted;
mod petitions;
mod pictures;
mod render;
mod rulebook;
mod saved;
mod setups;
mod sheets;
mod tables;
mod terrain_names;
mod tiled;
mod triplea;
mod triplea_forces;
mod under_way;
mod wesnoth_codes;
mod written_out;
