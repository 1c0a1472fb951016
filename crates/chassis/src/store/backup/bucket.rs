//! Objects that are written once: in a folder, or in S3.

use std::fs::DirBuilder;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use bytes::Bytes;
use futures::{StreamExt, stream};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::{ClientConfigKey, Error, ObjectMeta, ObjectStore, ObjectStoreExt, PutMode, RetryConfig};
use tokio::time::timeout;
use url::Url;

use crate::{blocking, tls};

/// How long a request may go unanswered: at a start or in a restore, and while clients wait for it.
const PATIENCE: Duration = Duration::from_secs(30);
const HASTE: Duration = Duration::from_secs(5);
/// The bytes that a request may take a second more for.
const SLOWEST: u64 = 250_000;

#[derive(Clone)]
pub struct Bucket {
    objects: Arc<dyn ObjectStore>,
    prefix: Path,
    /// Where the objects are, if they are files.
    folder: Option<PathBuf>,
    patience: Duration,
    /// For messages.
    pub url: String,
}

/// An object store's error has the words of its causes already. S3's own are lifted out of the XML at its end.
fn flat(error: Error) -> anyhow::Error {
    let words = error.to_string();
    let element = |name| Some(words.split_once(&format!("<{name}>"))?.1.split_once('<')?.0);
    match element("Code").zip(element("Message")) {
        Some((code, message)) => anyhow!("the S3 server answers {code}: {message}"),
        None => anyhow!("{words}"),
    }
}

impl Bucket {
    pub fn at(text: &str) -> anyhow::Result<Self> {
        const FORMS: &str = "a backup's address is file:///FOLDER, with the folder's whole path, or s3://BUCKET/PREFIX";
        let url = Url::parse(text.trim()).ok().filter(|_| text.contains("://")).context(FORMS)?;
        let is_plain = url.username().is_empty() && url.password().is_none() && url.port().is_none();
        ensure!(
            is_plain && url.query().is_none() && url.fragment().is_none(),
            "{FORMS}, and has nothing more. S3's keys and server go in AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and \
             AWS_ENDPOINT_URL"
        );
        let (objects, folder): (Arc<dyn ObjectStore>, _) = match (url.scheme(), url.host_str()) {
            ("file", None) => (Arc::new(LocalFileSystem::new().with_fsync(true)), url.to_file_path().ok()),
            ("s3", Some(bucket)) => (s3(bucket)?, None),
            _ => bail!(FORMS),
        };
        let prefix = Path::from_url_path(url.path()).map_err(|error| anyhow!("{FORMS}: {error}"))?;
        Ok(Self { objects, prefix, folder, patience: PATIENCE, url: url.as_str().trim_end_matches('/').into() })
    }

    pub fn within(objects: Arc<dyn ObjectStore>) -> Self {
        Self { url: objects.to_string(), objects, prefix: Path::default(), folder: None, patience: PATIENCE }
    }

    /// The objects whose names start with `name/`.
    pub fn under(&self, name: &str) -> Self {
        let (folder, url) = (self.folder.as_ref().map(|folder| folder.join(name)), format!("{}/{name}", self.url));
        Self { prefix: self.path(name), folder, url, ..self.clone() }
    }

    /// The same, with a shorter wait for each answer.
    pub fn in_haste(&self) -> Self {
        Self { patience: HASTE, ..self.clone() }
    }

    async fn patiently<T>(&self, size: u64, request: impl Future<Output = T>) -> anyhow::Result<T> {
        let patience = self.patience + Duration::from_secs(size / SLOWEST);
        timeout(patience, request).await.map_err(|_| anyhow!("it has not answered in {} seconds", patience.as_secs()))
    }

    fn path(&self, name: &str) -> Path {
        self.prefix.parts().chain(Path::from(name).parts()).collect()
    }

    /// Makes the folder, which only its owner may read.
    pub fn prepare(&self) -> anyhow::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        Ok(self.folder.iter().try_for_each(|folder| builder.recursive(true).create(folder))?)
    }

    /// Stores an object, unless its name is taken. Says whether it did. After an error it may still arrive.
    pub async fn create(&self, name: &str, content: Bytes) -> anyhow::Result<bool> {
        // A folder that is no longer mounted would otherwise be made again, on the wrong disk.
        if let Some(folder) = self.folder.clone() {
            ensure!(self.patiently(0, blocking(move || Ok(folder.is_dir()))).await??, "its folder is not there");
        }
        let (path, size) = (self.path(name), content.len() as u64);
        match self.patiently(size, self.objects.put_opts(&path, content.into(), PutMode::Create.into())).await? {
            Err(Error::AlreadyExists { .. }) => Ok(false),
            stored => stored.map(|_| true).map_err(flat),
        }
    }

    pub async fn has(&self, name: &str) -> anyhow::Result<bool> {
        match self.patiently(0, self.objects.head(&self.path(name))).await? {
            Err(Error::NotFound { .. }) => Ok(false),
            found => found.map(|_| true).map_err(flat),
        }
    }

    pub async fn get(&self, name: &str) -> anyhow::Result<Bytes> {
        let object = match self.patiently(0, self.objects.get(&self.path(name))).await? {
            Err(Error::NotFound { .. }) => bail!("{}/{name} is missing", self.url),
            found => found.map_err(flat)?,
        };
        self.patiently(object.meta.size, object.bytes()).await?.map_err(flat)
    }

    /// The objects in a folder whose own names come after this one, sorted.
    pub async fn list(&self, folder: &str, after: &str) -> anyhow::Result<Vec<ObjectMeta>> {
        let (offset, mut all) = (self.path(&format!("{folder}/{after}")), Vec::new());
        let mut listing = self.objects.list_with_offset(Some(&self.path(folder)), &offset);
        while let Some(object) = self.patiently(0, listing.next()).await? {
            all.push(object.map_err(flat)?);
        }
        all.sort_unstable_by(|one, other| one.location.cmp(&other.location));
        Ok(all)
    }

    /// The names that [`under`](Self::under) would find something for.
    pub async fn folders(&self) -> anyhow::Result<Vec<String>> {
        let listing = self.patiently(0, self.objects.list_with_delimiter(Some(&self.prefix))).await?.map_err(flat)?;
        Ok(listing.common_prefixes.iter().filter_map(|folder| Some(folder.filename()?.into())).collect())
    }

    pub async fn delete(&self, objects: Vec<ObjectMeta>) -> anyhow::Result<()> {
        let paths = stream::iter(objects).map(|object| Ok(object.location));
        let mut deletions = self.objects.delete_stream(paths.boxed());
        // One request deletes up to a thousand.
        while let Some(deleted) = self.patiently(60 * SLOWEST, deletions.next()).await? {
            deleted.map_err(flat)?;
        }
        Ok(())
    }
}

/// Keys, region and server are in the variables that AWS's own tools read.
fn s3(bucket: &str) -> anyhow::Result<Arc<dyn ObjectStore>> {
    tls::prepare();
    let retry = RetryConfig { max_retries: 3, retry_timeout: HASTE, ..RetryConfig::default() };
    let builder = AmazonS3Builder::from_env().with_bucket_name(bucket).with_retry(retry);
    // Whoever writes http:// has chosen it. The time that a request may take goes by its size.
    let builder = builder.with_allow_http(true).with_config(AmazonS3ConfigKey::Client(ClientConfigKey::Timeout), "1h");
    Ok(Arc::new(builder.build().map_err(flat)?))
}
