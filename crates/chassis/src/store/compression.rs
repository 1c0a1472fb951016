//! Compression for whatever is stored. Verdicts and events repeat themselves, and LZ4 costs less than the disk.

use daymarch_api::Failure;
use tonic::Status;

/// The last byte says how the others are to be read.
const PLAIN: u8 = 0;
const LZ4: u8 = 1;
/// Anything shorter is not worth the trouble.
const SHORTEST: usize = 512;
/// Anything longer stays plain, so that no record from outside can ask for more memory than this.
const LONGEST: usize = 1 << 30;
/// No block of LZ4 grows more than this many times.
const BEST_RATIO: usize = 255;

pub fn compress(plain: &[u8]) -> Vec<u8> {
    let packed = (SHORTEST..=LONGEST).contains(&plain.len()).then(|| lz4_flex::compress_prepend_size(plain));
    match packed.filter(|packed| packed.len() < plain.len()) {
        Some(packed) => [&packed[..], &[LZ4]].concat(),
        None => [plain, &[PLAIN]].concat(),
    }
}

pub fn decompress(compressed: &[u8]) -> Result<Vec<u8>, Status> {
    let plain = match compressed.split_last() {
        Some((&PLAIN, plain)) => Some(plain.to_vec()),
        Some((&LZ4, packed)) if lz4_flex::block::uncompressed_size(packed).is_ok_and(|(size, _)| size > LONGEST) => {
            return Err(Failure::Damaged.because(format_args!("A record may unpack to {} GiB at most.", LONGEST >> 30)));
        }
        Some((&LZ4, packed)) => lz4_flex::block::uncompressed_size(packed)
            .ok()
            .filter(|(size, block)| *size <= block.len() * BEST_RATIO)
            .and_then(|(size, block)| lz4_flex::decompress(block, size).ok()),
        _ => None,
    };
    plain.ok_or_else(|| Failure::Damaged.because("A record cannot be decompressed."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_repeats_shrinks_and_everything_comes_back() {
        let mut noise = vec![0; 10_000];
        blake3::Hasher::new().finalize_xof().fill(&mut noise);
        for (plain, most) in [(vec![], 1), (vec![7; 10], 11), (vec![7; 1 << 20], 5000), (noise, 10_001)] {
            let compressed = compress(&plain);
            assert!(compressed.len() <= most && decompress(&compressed).unwrap() == plain, "{} bytes", plain.len());
        }
    }

    #[test]
    fn a_size_that_the_block_cannot_have_is_not_allocated() {
        assert!(decompress(&[0xFF, 0xFF, 0xFF, 0x3F, 0, LZ4]).is_err());
    }
}
