//! A layer's tile ids, from each of the ways that Tiled stores them.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::Chunk;
use super::frame::area;
use crate::defect::excerpt;
use crate::limits::TILED_CELLS;

/// The top four bits of an id flip and turn the tile's picture.
const FLAGS: u32 = 0xf000_0000;

pub(super) enum Data<'t> {
    Listed(Vec<u32>),
    Csv(&'t str),
    Base64 { text: &'t str, compression: &'t str },
}

/// The chunks that have been read so far.
#[derive(Default)]
pub(super) struct Chunks {
    pub all: Vec<Chunk>,
    cells: usize,
}

impl Chunks {
    /// Fails with a sentence that names the layer and the cause.
    pub fn add(&mut self, layer: &str, corner: [i32; 2], size: [u32; 2], data: Data<'_>) -> Result<(), String> {
        let tiles = self.unpack(size, data).map_err(|why| format!("Layer `{}`: {why}", excerpt(layer)))?;
        self.all.push(Chunk { corner, width: size[0], tiles });
        Ok(())
    }

    fn unpack(&mut self, [width, height]: [u32; 2], data: Data<'_>) -> Result<Vec<u32>, String> {
        let cells = area(width.into(), height.into())?;
        self.cells += cells;
        if self.cells > TILED_CELLS {
            return Err(format!("The map is too large: its layers may have {TILED_CELLS} cells in all."));
        }
        let mut tiles = match data {
            Data::Listed(tiles) => tiles,
            Data::Csv(text) => csv(text)?,
            Data::Base64 { text, compression } => packed(text, compression, cells)?,
        };
        if tiles.len() != cells {
            return Err(format!("The data has {} tiles, where {width}x{height} needs {cells}.", tiles.len()));
        }
        tiles.iter_mut().for_each(|tile| *tile &= !FLAGS);
        Ok(tiles)
    }
}

fn csv(text: &str) -> Result<Vec<u32>, String> {
    let ids = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|id| !id.is_empty());
    ids.map(|id| id.parse().map_err(|_| format!("`{}` is no tile id.", excerpt(id)))).collect()
}

fn packed(text: &str, compression: &str, cells: usize) -> Result<Vec<u32>, String> {
    let bytes = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
    let bytes = bytes.map_err(|_| "The data is not valid base64.")?;
    let damaged = |error: &dyn ToString| format!("The {compression} data is damaged: {}.", excerpt(&error.to_string()));
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&bytes[..]),
        "gzip" => Box::new(GzDecoder::new(&bytes[..])),
        "zlib" => Box::new(ZlibDecoder::new(&bytes[..])),
        "zstd" => Box::new(StreamingDecoder::new(&bytes[..]).map_err(|error| damaged(&error))?),
        other => return Err(format!("The compression must be gzip, zlib or zstd; found `{}`.", excerpt(other))),
    };
    let (mut plain, needed) = (Vec::new(), cells * 4);
    reader.take(needed as u64 + 1).read_to_end(&mut plain).map_err(|error| damaged(&error))?;
    if plain.len() > needed {
        return Err(format!("The data unpacks to more than the {cells} tiles that there is room for."));
    }
    Ok(plain.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
