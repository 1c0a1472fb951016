//! Odds, battles and their records.
