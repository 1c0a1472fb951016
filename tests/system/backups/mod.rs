//! The record outlives its machine: `--backup`, `restore`, takeovers, and a bucket that is away.

mod hosts;
mod outages;
mod restoring;
