//! Benchmarks of the engine by itself.

fn main() {}
