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
/// What one record of a file may unpack to.
const LARGEST_RECORD: u64 = 1 << 30;
/// Any file may unpack to this much, and a large one to so many times its size.
const LARGEST_IN_ALL: u64 = 16 << 30;
const LARGEST_RATIO: u64 = 32;

pub struct Packer {
    zip: GzEncoder<Vec<u8>>,
    sum: blake3::Hasher,
    unpacked: u64,
}

impl Packer {
    pub fn new() -> Self {
        let heading = format!("{HEADING}{FORMAT}\n").into_bytes();
        Self { zip: GzEncoder::new(heading, Compression::fast()), sum: blake3::Hasher::new(), unpacked: 0 }
    }

    pub fn add(&mut self, record: Record) -> Result<(), Status> {
        let encoded = Exported { record: Some(record) }.encode_to_vec();
        self.unpacked += (size_of::<u64>() + encoded.len()) as u64;
        if encoded.len() as u64 > LARGEST_RECORD {
            return Err(unimportable());
        }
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
        if self.unpacked > most_unpacked(self.sum.count() as usize) {
            return Err(unimportable());
        }
        rest.extend(self.sum.finalize().as_bytes());
        Ok(rest)
    }
}

fn unimportable() -> Status {
    Failure::TooLarge.because("The campaign is too large for an export that could be imported. Back up the stores.")
}

pub fn damaged(why: impl std::fmt::Display) -> Status {
    Failure::BadExport.because(format_args!("The export is damaged, and nothing was imported: {why}"))
}

/// The records of a file whose checksum holds.
pub struct Unpacker {
    records: BufReader<GzDecoder<Reader<Bytes>>>,
    unpacked: u64,
    most: u64,
}

fn most_unpacked(packed: usize) -> u64 {
    LARGEST_IN_ALL.max(packed as u64 * LARGEST_RATIO)
}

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
                let zipped = file.slice(heading.len() + 1..rest.len()).reader();
                Ok(Self {
                    records: BufReader::new(GzDecoder::new(zipped)),
                    unpacked: 0,
                    most: most_unpacked(file.len()),
                })
            }
            _ => Err(damaged("its checksum is wrong, so it has been cut short or changed.")),
        }
    }

    /// How many bytes the records so far have had.
    pub fn unpacked(&self) -> u64 {
        self.unpacked
    }

    pub fn next(&mut self) -> Result<Option<Record>, Status> {
        if self.records.fill_buf().map_err(damaged)?.is_empty() {
            return Ok(None);
        }
        let (mut length, mut encoded) = ([0; 8], Vec::new());
        self.records.read_exact(&mut length).map_err(damaged)?;
        let length = u64::from_le_bytes(length);
        self.unpacked = self.unpacked.saturating_add(length).saturating_add(size_of::<u64>() as u64);
        if length > LARGEST_RECORD || self.unpacked > self.most {
            let (each, all) = (LARGEST_RECORD >> 30, self.most >> 30);
            let why =
                format_args!("This export may unpack to {all} GiB, and each of its records to {each} GiB, at most.");
            return Err(Failure::BadExport.because(why));
        }
        self.records.by_ref().take(length).read_to_end(&mut encoded).map_err(damaged)?;
        let record = Exported::decode(Bytes::from(encoded)).map_err(damaged)?.record;
        record.map(Some).ok_or_else(|| damaged("it has a record of an unknown kind."))
    }
}

#[cfg(test)]
mod tests {
    use daymarch_api::internal::exported::Row;

    use super::*;

    fn unpack(file: Vec<u8>) -> Result<Vec<Record>, Status> {
        let mut unpacker = Unpacker::open(file.into())?;
        std::iter::from_fn(|| unpacker.next().transpose()).collect()
    }

    #[test]
    fn a_file_reads_back_whole_or_is_refused_even_with_its_checksum_mended() {
        for seed in 0..500 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let row = |_| Row { value: vec![rng.u8(..); rng.usize(..300)].into(), ..Row::default() };
            let (records, mut packer): (Vec<_>, _) = ((0..seed % 5).map(row).map(Record::Row).collect(), Packer::new());
            records.iter().for_each(|record| packer.add(record.clone()).unwrap());
            let file = packer.finish().unwrap();
            assert_eq!(unpack(file.clone()).unwrap(), records, "seed {seed}");

            let (body, sum) = file.split_at(file.len() - blake3::OUT_LEN);
            let (mut body, at) = (body.to_vec(), rng.usize(..body.len()));
            if rng.bool() {
                body.truncate(at)
            } else {
                body[at] ^= rng.u8(1..)
            }
            assert!(unpack([&body, sum].concat()).is_err(), "seed {seed}");
            // Some of gzip's bytes, such as its time, mean nothing here.
            let mended = unpack([&body[..], blake3::hash(&body).as_bytes()].concat());
            assert!(mended.ok().is_none_or(|read| read == records), "seed {seed}");
        }
    }

    #[test]
    fn the_limit_on_all_grows_with_a_file_that_is_larger_than_the_default_upload() {
        assert_eq!([1, 512 << 20, 1 << 30].map(most_unpacked), [16 << 30, 16 << 30, 32 << 30]);
    }

    #[test]
    fn small_records_add_up_to_the_limit_on_all() {
        let mut packer = Packer::new();
        for _ in 0..2 {
            packer.add(Record::Row(Row { value: vec![0; 1000].into(), ..Row::default() })).unwrap();
        }
        let mut unpacker = Unpacker::open(packer.finish().unwrap().into()).unwrap();
        unpacker.unpacked = LARGEST_IN_ALL - 1500;
        assert!(unpacker.next().unwrap().is_some());
        assert!(unpacker.next().unwrap_err().message().contains("unpack to 16 GiB"));
    }
}
