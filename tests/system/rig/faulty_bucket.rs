//! A bucket in memory that can be away, refuse requests, and lose the answers to writes that it has carried out.

use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use daymarch_chassis::Backup;
use fastrand::Rng;
use futures::stream::BoxStream;
use object_store::memory::InMemory;
use object_store::path::Path;
use object_store::*;
use parking_lot::{Mutex, MutexGuard};

#[derive(Clone, Debug, Default)]
pub struct FaultyBucket {
    objects: Arc<InMemory>,
    faults: Arc<Mutex<BucketFaults>>,
}

#[derive(Debug, Default)]
pub struct BucketFaults {
    pub is_away: bool,
    /// The chance in a hundred that a write is refused, and again that its answer is lost.
    pub percent: u8,
    pub chance: Rng,
    /// The bucket carries out the next write that has these bytes, and is away from that moment.
    pub leaves_at: Option<Vec<u8>>,
    pub refused: usize,
    pub unanswered: usize,
}

fn failure() -> Error {
    Error::Generic { store: "faulty", source: "the connection broke".into() }
}

impl FaultyBucket {
    pub fn backup(&self) -> Backup {
        Backup::within(Arc::new(self.clone()))
    }

    /// The same objects, by a way with faults of its own.
    pub fn by_another_way(&self) -> Self {
        Self { objects: self.objects.clone(), faults: Arc::default() }
    }

    pub fn faults(&self) -> MutexGuard<'_, BucketFaults> {
        self.faults.lock()
    }

    fn strikes(&self, count: fn(&mut BucketFaults) -> &mut usize) -> bool {
        let faults = &mut *self.faults();
        let strikes = faults.is_away || faults.chance.u8(..100) < faults.percent;
        *count(faults) += usize::from(strikes);
        strikes
    }
}

impl fmt::Display for FaultyBucket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("memory://bucket")
    }
}

#[async_trait]
impl ObjectStore for FaultyBucket {
    async fn put_opts(&self, location: &Path, payload: PutPayload, options: PutOptions) -> Result<PutResult> {
        if self.strikes(|faults| &mut faults.refused) {
            return Err(failure());
        }
        let has = |sought: &mut Vec<u8>| payload.iter().any(|part| part.windows(sought.len()).any(|one| one == sought));
        let leaves = self.faults().leaves_at.take_if(has).is_some();
        self.faults().is_away |= leaves;
        let stored = self.objects.put_opts(location, payload, options).await;
        if self.strikes(|faults| &mut faults.unanswered) { Err(failure()) } else { stored }
    }

    async fn get_opts(&self, location: &Path, options: GetOptions) -> Result<GetResult> {
        let is_away = self.faults().is_away;
        if is_away { Err(failure()) } else { self.objects.get_opts(location, options).await }
    }

    fn delete_stream(&self, locations: BoxStream<'static, Result<Path>>) -> BoxStream<'static, Result<Path>> {
        self.objects.delete_stream(locations)
    }

    fn list(&self, prefix: Option<&Path>) -> BoxStream<'static, Result<ObjectMeta>> {
        let is_away = self.faults().is_away;
        if is_away { Box::pin(futures::stream::iter([Err(failure())])) } else { self.objects.list(prefix) }
    }

    async fn list_with_delimiter(&self, prefix: Option<&Path>) -> Result<ListResult> {
        self.objects.list_with_delimiter(prefix).await
    }

    async fn put_multipart_opts(&self, _: &Path, _: PutMultipartOptions) -> Result<Box<dyn MultipartUpload>> {
        unreachable!("a backup writes each object whole")
    }

    async fn copy_opts(&self, _: &Path, _: &Path, _: CopyOptions) -> Result<()> {
        unreachable!("a backup copies nothing")
    }
}
