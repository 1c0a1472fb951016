//! Files for requests. Each is about a campaign, or with an empty name about none.

use std::io::Read;
use std::path::Path;

use anyhow::Context;
use daymarch_api::v1::File;
use daymarch_api::v1::file::Content;

use super::progress;
use super::retry::unary;
use super::server::{Server, about};
use crate::input;

/// A file larger than this goes up in parts of this size. A request with two such files is within the 1 MiB that proxies
/// commonly allow.
const PART: usize = 500 << 10;

pub async fn attach_path(server: &Server, campaign: &str, path: &Path) -> anyhow::Result<Option<File>> {
    let (name, data) = input::named(path)?;
    attach(server, campaign, name, data).await.map(Some)
}

/// A small file travels in its request. A large one is uploaded now.
pub async fn attach(server: &Server, campaign: &str, name: String, data: Vec<u8>) -> anyhow::Result<File> {
    if data.len() <= PART {
        return Ok(File { name, content: Some(Content::Data(data)) });
    }
    upload(server, campaign, name, data.len(), data.as_slice()).await
}

/// Sends a file of about this size in parts, and holds only one at a time.
pub async fn upload(
    server: &Server,
    campaign: &str,
    name: String,
    size: usize,
    mut file: impl Read,
) -> anyhow::Result<File> {
    let (mut upload_id, bar) = (String::new(), progress::sending(&name, size));
    for offset in (0..).step_by(PART) {
        let mut data = Vec::with_capacity(PART);
        let read = file.by_ref().take(PART as u64).read_to_end(&mut data);
        let length = read.with_context(|| format!("cannot read {name}"))?;
        let request = about!(server, campaign.to_owned(), UploadRequest { upload_id, offset, data });
        upload_id = unary!(server.campaigns().upload(request)).await?.upload_id;
        bar.inc(length as u64);
        if length < PART {
            break;
        }
    }
    Ok(File { name, content: Some(Content::UploadId(upload_id)) })
}
