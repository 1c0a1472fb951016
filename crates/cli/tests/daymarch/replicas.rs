//! Movement replicas that join and leave under load.
