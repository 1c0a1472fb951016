//! What the benchmarks share: seeded worlds with their orders, and the way in which figures are printed.

pub mod fields;
pub mod figures;
