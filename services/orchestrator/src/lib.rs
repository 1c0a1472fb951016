//! Campaigns, seats and orders; drives each turn.
