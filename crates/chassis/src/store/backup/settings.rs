//! Where a server's backup is, and what an instance is called there.

use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use object_store::ObjectStore;

use super::bucket::Bucket;
use crate::Service;

#[derive(Clone)]
pub struct Backup {
    pub(super) bucket: Bucket,
    name: Option<String>,
    /// How far back a restore can go.
    pub keep: Duration,
}

impl Backup {
    pub const DEFAULT_KEEP: Duration = Duration::from_hours(7 * 24);

    /// `file:///FOLDER` or `s3://BUCKET/PREFIX`. Nothing is touched yet.
    pub fn at(url: &str) -> anyhow::Result<Self> {
        Bucket::at(url).map(Self::of)
    }

    /// In any object store, such as a test's.
    pub fn within(objects: Arc<dyn ObjectStore>) -> Self {
        Self::of(Bucket::within(objects))
    }

    fn of(bucket: Bucket) -> Self {
        Self { bucket, name: None, keep: Self::DEFAULT_KEEP }
    }

    /// For an instance other than its service's first.
    pub fn named(self, name: &str) -> anyhow::Result<Self> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
        ensure!(is_plain && (1..=63).contains(&name.len()), "a --backup-name is up to 63 of a-z, 0-9 and hyphens");
        Ok(Self { name: Some(name.into()), ..self })
    }

    /// What the names of a store's objects start with: `map`, or `map-east`.
    pub(super) fn prefix(&self, service: Service) -> String {
        self.name.as_ref().map_or_else(|| service.name().into(), |name| format!("{service}-{name}"))
    }
}
