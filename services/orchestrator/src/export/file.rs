//! The export file: a line that names its format, gzipped records, and a checksum of both.

use std::io::{BufRead, BufReader, Read, Write};

use daymarch_api::Failure;
use daymarch_api::internal::Exported;
use daymarch_api::internal::exported::Record;
use daymarch_chassis::store::FORMAT;
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use prost::Message;
use prost::bytes::buf::Reader;
use prost::bytes::{Buf, Bytes};
use tonic::Status;

/// The first line is this and the format's number.
const HEADING: &str = "daymarch export ";

pub struct Packer {
    zip: GzEncoder<Vec<u8>>,
    sum: blake3::Hasher,
}

impl Packer {
    pub fn new() -> Self {
        let heading = format!("{HEADING}{FORMAT}\n").into_bytes();
        Self { zip: GzEncoder::new(heading, Compression::fast()), sum: blake3::Hasher::new() }
    }

    pub fn add(&mut self, record: Record) -> Result<(), Status> {
        let encoded = Exported { record: Some(record) }.encode_to_vec();
        self.zip.write_all(&(encoded.len() as u64).to_le_bytes())?;
        Ok(self.zip.write_all(&encoded)?)
    }

    /// The part of the file that has been made since the last call.
    pub fn take(&mut self) -> Vec<u8> {
        let made = std::mem::take(self.zip.get_mut());
        self.sum.update(&made);
        made
    }

    /// The rest of the file.
    pub fn finish(mut self) -> Result<Vec<u8>, Status> {
        self.zip.try_finish()?;
        let mut rest = self.take();
        rest.extend(self.sum.finalize().as_bytes());
        Ok(rest)
    }
}

pub fn damaged(why: impl std::fmt::Display) -> Status {
    Failure::BadExport.because(format_args!("The export is damaged, and nothing was imported: {why}"))
}

/// The records of a file whose checksum holds.
pub struct Unpacker(BufReader<GzDecoder<Reader<Bytes>>>);

impl Unpacker {
    pub fn open(file: Bytes) -> Result<Self, Status> {
        let heading = file.split(|byte| *byte == b'\n').next().unwrap_or_default();
        let format =
            str::from_utf8(heading).ok().and_then(|line| line.strip_prefix(HEADING)?.trim().parse::<u32>().ok());
        match format {
            None => return Err(Failure::BadExport.because("That file is not an export of a campaign.")),
            Some(format) if format > FORMAT => {
                let why =
                    format_args!("The export has format {format}, and this Daymarch knows up to {FORMAT}: upgrade.");
                return Err(Failure::BadExport.because(why));
            }
            Some(_) => {}
        }
        match file.split_last_chunk() {
            Some((rest, sum)) if rest.len() > heading.len() && blake3::hash(rest) == *sum => {
                Ok(Self(BufReader::new(GzDecoder::new(file.slice(heading.len() + 1..rest.len()).reader()))))
            }
            _ => Err(damaged("its checksum is wrong, so it has been cut short or changed.")),
        }
    }

    pub fn next(&mut self) -> Result<Option<Record>, Status> {
        if self.0.fill_buf().map_err(damaged)?.is_empty() {
            return Ok(None);
        }
        let (mut length, mut encoded) = ([0; 8], Vec::new());
        self.0.read_exact(&mut length).map_err(damaged)?;
        self.0.by_ref().take(u64::from_le_bytes(length)).read_to_end(&mut encoded).map_err(damaged)?;
        let record = Exported::decode(Bytes::from(encoded)).map_err(damaged)?.record;
        record.map(Some).ok_or_else(|| damaged("it has a record of an unknown kind."))
    }
}
