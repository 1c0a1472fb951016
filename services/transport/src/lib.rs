//! Loading, landing and airlift.
