//! The rules, tested from outside the engine, in one binary. Worlds and orders are written as text.
#![allow(clippy::unwrap_used, clippy::disallowed_methods, reason = "tests read files, and may panic")]

mod bots;
mod cases;
mod conquer;
mod crowds;
mod drafts;
mod extremes;
mod fog;
mod golden;
mod hybrid;
mod ids;
mod manual;
mod mixes;
mod napoleonic;
mod odds;
mod outside_figures;
mod planning;
mod random_play;
mod revisions;
mod searching;
mod sharing;
mod waiting;
