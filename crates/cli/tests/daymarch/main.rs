//! Tests of the whole product, in one binary, since each binary is a slow link.
#![allow(clippy::unwrap_used)]

mod access;
mod bulletins;
mod bus;
mod chaos;
mod cluster;
mod corrections;
mod deadlines;
mod drafts;
mod following;
mod hosted;
mod keeping;
mod offline;
mod planning;
mod previews;
mod questions;
mod reports;
mod rig;
mod seats;
mod secrets;
mod templates;
mod tidy;
mod traces;
mod twins;
mod web;
mod webhooks;
mod year;
