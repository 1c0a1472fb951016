//! Campaigns on several orchestrators, maps and reporting instances.
