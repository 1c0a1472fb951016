//! Live orders that wait together are played together.
