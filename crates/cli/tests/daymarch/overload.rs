//! Bounded queues, and quick refusals.
