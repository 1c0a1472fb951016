//! Tests of the whole product, in one binary, since each binary is a slow link.
#![allow(clippy::unwrap_used)]

mod access;
mod aims;
mod batching;
mod bus;
mod chaos;
mod clocks;
mod cluster;
mod corrections;
mod crashes;
mod deadlines;
mod demo;
mod disks;
mod drafts;
mod duplicate_instances;
mod file_limits;
mod following;
mod hosted;
mod hung_servers;
mod layers;
mod letters;
mod limits;
mod lost_answers;
mod manual;
mod metrics;
mod news;
mod odds;
mod offline;
mod overload;
mod pasted;
mod petitions;
mod planning;
mod previews;
mod prices;
mod protocols;
mod questions;
mod records;
mod renumbering;
mod replicas;
mod report_notices;
mod reports;
mod restores;
mod rig;
mod seats;
mod secrets;
mod security;
mod settings;
mod sharding;
mod spreadsheets;
mod templates;
mod tidy;
mod traces;
mod twins;
mod umpiring;
mod under_way;
mod upgrades;
mod variations;
mod waiting_battles;
mod web;
mod webhooks;
mod withdrawals;
mod year;
mod zones;

/// The binary's, since many of these tests run its services.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
