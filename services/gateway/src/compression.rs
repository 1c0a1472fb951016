//! Compressing a message or a body, and undoing that. Each protocol names the encodings in headers of its own.

use std::io::{self, Read};

use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_chassis::blocking;
use flate2::Compression;
use flate2::bufread::{GzEncoder, MultiGzDecoder, ZlibDecoder, ZlibEncoder};
use http::{HeaderMap, HeaderValue};
use tonic::Status;

/// What a client may use, as a header lists it.
pub const SUPPORTED: HeaderValue = HeaderValue::from_static("gzip,deflate");
/// Anything shorter fits into a packet as it is.
const SHORTEST: usize = 1 << 10;

/// The better known comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Encoding {
    Gzip,
    /// With zlib's wrapper, in HTTP and gRPC alike.
    Deflate,
}

impl Encoding {
    fn named(name: &str) -> Option<Self> {
        [Self::Gzip, Self::Deflate].into_iter().find(|encoding| encoding.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Deflate => "deflate",
        }
    }

    /// The one that a header says is in use.
    pub fn used(headers: &HeaderMap, header: &str) -> Result<Option<Self>, Status> {
        match listed(headers, header).filter(|name| !name.eq_ignore_ascii_case("identity")).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [name] if let Some(encoding) = Self::named(name) => Ok(Some(encoding)),
            ref names => Err(Failure::UnknownEncoding.because(format_args!(
                "The server does not know the encoding `{}`. Use gzip, deflate or identity.",
                names.join(", ")
            ))),
        }
    }

    /// The best of those that a header accepts.
    pub fn accepted(headers: &HeaderMap, header: &str) -> Option<Self> {
        let known = listed(headers, header).filter_map(|entry| {
            let (name, weight) = entry.split_once(';').unwrap_or((entry, ""));
            let is_refused = weight.split_once('=').is_some_and(|(_, weight)| weight.trim().parse() == Ok(0.0));
            Self::named(name.trim()).filter(|_| !is_refused)
        });
        known.min()
    }

    /// Stops after `most` bytes and one more, however many there are.
    pub fn inflate(self, packed: &[u8], most: usize) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => drain(MultiGzDecoder::new(packed).take(most as u64 + 1)),
            Self::Deflate => drain(ZlibDecoder::new(packed).take(most as u64 + 1)),
        }
    }

    fn deflate(self, plain: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => drain(GzEncoder::new(plain, Compression::fast())),
            Self::Deflate => drain(ZlibEncoder::new(plain, Compression::fast())),
        }
    }
}

/// Compresses what is long enough to gain by it, and says in which encoding the result is.
pub async fn compressed(plain: Bytes, accepted: Option<Encoding>) -> Result<(Bytes, Option<Encoding>), Status> {
    let Some(encoding) = accepted.filter(|_| plain.len() >= SHORTEST) else { return Ok((plain, None)) };
    let packed = blocking(move || encoding.deflate(&plain).map_err(|error| Failure::Internal.because(error))).await?;
    Ok((packed.into(), Some(encoding)))
}

fn listed<'h>(headers: &'h HeaderMap, header: &str) -> impl Iterator<Item = &'h str> + use<'h> {
    let lists = headers.get_all(header).into_iter().map(|list| list.to_str().unwrap_or("?"));
    lists.flat_map(|list| list.split(',')).map(str::trim).filter(|entry| !entry.is_empty())
}

fn drain(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut all = Vec::new();
    reader.read_to_end(&mut all).map(|_| all)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(value: &'static str) -> HeaderMap {
        HeaderMap::from_iter([(http::header::ACCEPT_ENCODING, HeaderValue::from_static(value))])
    }

    #[test]
    fn gzip_is_chosen_before_deflate_unless_it_is_refused() {
        for (list, chosen) in [
            ("br, GZIP, deflate", Some(Encoding::Gzip)),
            ("identity,deflate,gzip", Some(Encoding::Gzip)),
            ("gzip;q=0, deflate; q=0.5", Some(Encoding::Deflate)),
            ("gzip ; q=0.000", None),
            ("zstd", None),
        ] {
            assert_eq!(Encoding::accepted(&header(list), "accept-encoding"), chosen, "{list}");
        }
    }

    #[test]
    fn inflating_stops_just_past_the_limit() {
        for encoding in [Encoding::Gzip, Encoding::Deflate] {
            let packed = encoding.deflate(&[7; 100_000]).unwrap();
            assert_eq!(encoding.inflate(&packed, 100_000).unwrap(), [7; 100_000]);
            assert_eq!(encoding.inflate(&packed, 10).unwrap().len(), 11);
            assert!(encoding.inflate(&packed[..packed.len() / 2], 100_000).is_err());
        }
    }
}
