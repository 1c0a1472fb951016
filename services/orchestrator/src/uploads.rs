//! Large files, which arrive in parts. One is held in memory until it expires, so that a request can be sent again.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use daymarch_api::Failure;
use daymarch_api::internal::{UploadedReply, UploadedRequest};
use daymarch_api::v1::UploadRequest;
use daymarch_chassis::{Caller, random_id};
use parking_lot::Mutex;
use prost::bytes::{Bytes, BytesMut};
use tokio::time::Instant;
use tonic::Status;

const LIFE: Duration = Duration::from_secs(600);
/// Room for an order for each of a million units.
const LARGEST_OF_SEAT: usize = 128 << 20;
/// What all uploads together may hold beyond the largest of the host's.
const SPARE: usize = 1536 << 20;
/// A holder's oldest upload makes way for one more than this.
const MOST_EACH: usize = 4;

pub struct Uploads {
    held: Mutex<HashMap<String, Upload>>,
    largest_of_host: usize,
}

struct Upload {
    holder: String,
    data: Bytes,
    touched: Instant,
}

fn unknown() -> Status {
    Failure::UnknownUpload
        .because("That upload is not held: it has expired, or the server has restarted. Send the file again.")
}

impl Uploads {
    pub fn new(largest_of_host: usize) -> Self {
        Self { held: Mutex::default(), largest_of_host }
    }

    /// Adds a part, and gives the upload's id.
    pub fn add(
        &self,
        caller: &Caller,
        UploadRequest { upload_id, offset, data, .. }: UploadRequest,
    ) -> Result<String, Status> {
        let (holder, mut uploads) = (&caller.0.holder, self.held.lock());
        let id = if upload_id.is_empty() { begin(&mut uploads, holder) } else { upload_id };
        let held: usize = uploads.values().map(|upload| upload.data.len()).sum();
        let upload = uploads.get_mut(&id).filter(|upload| upload.holder == *holder).ok_or_else(unknown)?;

        let offset = usize::try_from(offset).ok().filter(|offset| *offset <= upload.data.len());
        let gap = || Failure::BadRequest.because(format_args!("The next part starts at offset {}.", upload.data.len()));
        let (offset, largest) =
            (offset.ok_or_else(gap)?, if caller.is_host() { self.largest_of_host } else { LARGEST_OF_SEAT });
        let (end, room) = (offset + data.len(), self.largest_of_host + SPARE);
        if end > largest {
            let remedy = if caller.is_host() { " The server's --max-upload sets that." } else { "" };
            return Err(
                Failure::TooLarge.because(format_args!("A file may have {} MiB at most.{remedy}", largest >> 20))
            );
        }
        if held + end.saturating_sub(upload.data.len()) > room {
            return Err(Failure::Overloaded.because(format_args!(
                "The server may hold {} MiB of uploads at most. Try again in ten minutes.",
                room >> 20
            )));
        }
        // This copies nothing, unless a request is reading the upload.
        let mut whole = BytesMut::from(std::mem::take(&mut upload.data));
        whole.resize(end.max(whole.len()), 0);
        whole[offset..end].copy_from_slice(&data);
        (upload.data, upload.touched) = (whole.freeze(), Instant::now());
        Ok(id)
    }

    pub fn get(&self, UploadedRequest { upload_id, holder }: &UploadedRequest) -> Result<UploadedReply, Status> {
        let uploads = self.held.lock();
        let upload = uploads.get(upload_id).filter(|upload| upload.holder == *holder).ok_or_else(unknown)?;
        Ok(UploadedReply { data: upload.data.clone() })
    }

    pub async fn expire(self: Arc<Self>) {
        loop {
            tokio::time::sleep(LIFE / 10).await;
            self.held.lock().retain(|_, upload| upload.touched.elapsed() < LIFE);
        }
    }
}

fn begin(uploads: &mut HashMap<String, Upload>, holder: &str) -> String {
    let own = uploads.iter().filter(|(_, upload)| upload.holder == holder);
    let own: Vec<_> = own.map(|(id, upload)| (upload.touched, id.clone())).collect();
    if let Some((_, oldest)) = own.iter().min().filter(|_| own.len() >= MOST_EACH) {
        uploads.remove(oldest);
    }
    let id = random_id();
    uploads.insert(id.clone(), Upload { holder: holder.into(), data: Bytes::new(), touched: Instant::now() });
    id
}
