//! The formats crate's tests, in one binary.
#![allow(clippy::unwrap_used)]

mod bad_input;
mod bots;
mod cases;
mod conquer;
mod edits;
mod extends;
mod extremes;
mod fog;
mod generate;
mod golden;
mod hybrid;
mod ids;
mod import;
mod mail;
mod manual;
mod outside_maps;
mod pasted;
mod planning;
mod playing;
mod properties;
mod random;
mod random_play;
mod render;
mod revisions;
mod rulebook;
mod saved;
mod searching;
mod sharing;
mod sheets;
mod terrain_names;
mod theatre;
mod tiled;
mod triplea;
mod wesnoth_codes;
