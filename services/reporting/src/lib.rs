//! Reports, feeds and scouting.
