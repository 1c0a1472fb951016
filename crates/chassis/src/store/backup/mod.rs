//! A store of record's backup: every commit goes to a bucket before it goes to the file.
//!
//! | Module | Job |
//! |---|---|
//! | [`bucket`] | Objects, in a folder or in S3 |
//! | [`history`] | One store's generations, commits and snapshots among them |
//! | [`state`] | What the store remembers of its backup |
//! | [`attach`] | At a start: restoring, catching up, and taking over |
//! | [`committer`], [`ledger`] | Storing commits, and watching for a successor |
//! | [`snapshots`] | Taking snapshots, and pruning what they make needless |
//! | [`replay`] | Making a file from a history |
//! | [`restore`] | The same for all stores of a server, as of one moment |

mod attach;
mod bucket;
mod committer;
pub mod files;
mod history;
mod ledger;
mod replay;
mod restore;
mod settings;
mod snapshots;
mod state;
#[cfg(test)]
mod tests;

pub use self::attach::detach;
pub use self::committer::Committer;
pub use self::restore::{Restored, Restoring};
pub use self::settings::Backup;
