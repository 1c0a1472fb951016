//! Large files, which arrive in parts. One is held in memory until it expires, so that a request can be sent again.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use daymarch_api::Failure;
use daymarch_api::internal::{UploadedReply, UploadedRequest};
use daymarch_api::v1::UploadRequest;
use daymarch_chassis::{Caller, Charge, Growth, Memory, random_id};
use parking_lot::Mutex;
use prost::bytes::{Bytes, BytesMut};
use tokio::time::Instant;
use tonic::Status;

const LIFE: Duration = Duration::from_secs(600);
/// For all of one seat's uploads together: room for an order for each of a million units.
const LARGEST_OF_SEAT: usize = 128 << 20;
/// A holder's oldest upload makes way for one more than this.
const MOST_EACH: usize = 4;

pub struct Uploads {
    held: Mutex<HashMap<String, Upload>>,
    largest_of_host: usize,
    memory: Memory,
}

struct Upload {
    holder: String,
    data: Bytes,
    touched: Instant,
    charge: Charge,
}

fn unknown() -> Status {
    Failure::UnknownUpload
        .because("That upload is not held: it has expired, or the server has restarted. Send the file again.")
}

impl Uploads {
    pub fn new(largest_of_host: usize, memory: Memory) -> Self {
        Self { held: Mutex::default(), largest_of_host, memory }
    }

    /// Adds a part, and gives the upload's id.
    pub fn add(&self, caller: &Caller, request: UploadRequest) -> Result<String, Status> {
        let UploadRequest { upload_id, offset, data, .. } = request;
        let (holder, mut uploads) = (&caller.0.holder, self.held.lock());
        let id = if upload_id.is_empty() { self.begin(&mut uploads, holder) } else { upload_id };
        let length = uploads.get(&id).filter(|upload| upload.holder == *holder).ok_or_else(unknown)?.data.len();
        let offset = usize::try_from(offset).ok().filter(|offset| *offset <= length);
        let gap = || Failure::BadRequest.because(format_args!("The next part starts at offset {length}."));
        let (offset, largest) =
            (offset.ok_or_else(gap)?, if caller.is_host() { self.largest_of_host } else { LARGEST_OF_SEAT });
        let (end, more) = (offset + data.len(), (offset + data.len()).saturating_sub(length));
        if end > largest {
            let remedy = if caller.is_host() { " The server's --max-upload sets that." } else { "" };
            return Err(
                Failure::TooLarge.because(format_args!("A file may have {} MiB at most.{remedy}", largest >> 20))
            );
        }
        if !caller.is_host() {
            while size(&uploads, |other| other == holder) + more > largest && drop_oldest(&mut uploads, holder, &id) {}
            if size(&uploads, |other| other != Caller::HOST) + more > self.memory.shared() {
                return Err(Failure::Overloaded.because(format_args!(
                    "The server may hold {} MiB of the seats' uploads at most. Try again in ten minutes.",
                    self.memory.shared() >> 20
                )));
            }
        }
        let upload = uploads.get_mut(&id).ok_or_else(unknown)?;
        upload.charge.add(more)?;
        // This copies nothing, unless a request is reading the upload.
        let mut whole = BytesMut::from(std::mem::take(&mut upload.data));
        whole.resize(end.max(whole.len()), 0);
        whole[offset..end].copy_from_slice(&data);
        (upload.data, upload.touched) = (whole.freeze(), Instant::now());
        Ok(id)
    }

    pub fn get(&self, request: &UploadedRequest) -> Result<UploadedReply, Status> {
        let uploads = self.held.lock();
        let upload =
            uploads.get(&request.upload_id).filter(|upload| upload.holder == request.holder).ok_or_else(unknown)?;
        let data = if request.size_only { Bytes::new() } else { upload.data.clone() };
        Ok(UploadedReply { size: upload.data.len() as u64, data })
    }

    pub async fn expire(self: Arc<Self>) {
        loop {
            tokio::time::sleep(LIFE / 10).await;
            self.held.lock().retain(|_, upload| upload.touched.elapsed() < LIFE);
        }
    }

    fn begin(&self, uploads: &mut HashMap<String, Upload>, holder: &str) -> String {
        let id = random_id();
        if uploads.values().filter(|upload| upload.holder == holder).count() >= MOST_EACH {
            drop_oldest(uploads, holder, &id);
        }
        let charge = self.memory.open(holder, Growth::Unshared);
        uploads
            .insert(id.clone(), Upload { holder: holder.into(), data: Bytes::new(), touched: Instant::now(), charge });
        id
    }
}

/// Of the uploads of some holders.
fn size(uploads: &HashMap<String, Upload>, is_meant: impl Fn(&str) -> bool) -> usize {
    uploads.values().filter(|upload| is_meant(&upload.holder)).map(|upload| upload.data.len()).sum()
}

/// Drops a holder's oldest upload but for one, and says whether it had any.
fn drop_oldest(uploads: &mut HashMap<String, Upload>, holder: &str, kept: &str) -> bool {
    let own = uploads.iter().filter(|(id, upload)| upload.holder == holder && *id != kept);
    let oldest = own.min_by_key(|(_, upload)| upload.touched).map(|(id, _)| id.clone());
    oldest.and_then(|id| uploads.remove(&id)).is_some()
}
