//! The world's one writer: the log and its snapshots.
