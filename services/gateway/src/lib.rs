//! The one public address.
