//! Maps of the Tiled editor, as TMX or JSON. Either is read into a [`Drawing`].

mod data;
mod frame;
mod json;
mod table;
mod tileset;
mod tmx;

use std::collections::BTreeMap;

use daymarch_engine::board::{Shape, Tiling};
use daymarch_engine::rules::BoardKind;

use self::frame::Frame;
use self::tileset::Tileset;
use super::xml::Element;
use super::{Job, some_of, tiles};
use crate::Defects;
use crate::defect::excerpt;
use crate::draft::Sketch;
use crate::limits::{TILES, TILESETS};

/// A map as Tiled has it.
struct Drawing {
    /// At Tiled's own origin.
    tiling: Tiling,
    /// `None` for an infinite map.
    size: Option<[u32; 2]>,
    tilesets: Vec<Tileset>,
    /// Those that show, out of their groups, and the lowest first.
    chunks: Vec<Chunk>,
    /// The names of the tile layers that do not show.
    hidden: Vec<String>,
}

/// A rectangle of one layer, which in a finite map is the whole of it.
struct Chunk {
    corner: [i32; 2],
    width: u32,
    /// Row by row, without flags. 0 is no tile.
    tiles: Vec<u32>,
}

impl Drawing {
    /// Each tile with its column and row, the lowest layer first.
    fn tiles(&self) -> impl Iterator<Item = ([i64; 2], u32)> {
        self.chunks.iter().flat_map(|chunk| {
            let ([left, top], width) = (chunk.corner.map(i64::from), i64::from(chunk.width));
            let drawn = (0..).zip(&chunk.tiles).filter(|(_, tile)| **tile != 0);
            drawn.map(move |(at, tile)| ([left + at % width, top + at / width], *tile))
        })
    }
}

pub(super) fn from_xml(job: &mut Job<'_>, map: Element<'_>) -> Result<Sketch, Defects> {
    sketch(job, tmx::read(map)?)
}

pub(super) fn from_json(job: &mut Job<'_>) -> Result<Sketch, Defects> {
    sketch(job, json::read(job.map)?)
}

fn sketch(job: &mut Job<'_>, mut drawing: Drawing) -> Result<Sketch, Defects> {
    let frame = Frame::around(&drawing).map_err(|why| job.refuse(why))?;
    job.need_board(BoardKind::of(&Shape::Grid(frame.grid)))?;
    if !drawing.hidden.is_empty() {
        let names = some_of(drawing.hidden.iter().map(|name| format!("`{}`", excerpt(name))));
        job.warn(format!("Hidden layers are left out: {names}."));
    }
    if let [left, top] = frame.origin
        && frame.origin != [0, 0]
    {
        job.warn(format!("Places count from the corner of what is drawn: Tiled's {left},{top} is the place 0,0."));
    }
    if drawing.tilesets.len() > TILESETS {
        return Err(job.refuse(format!("A map may have {TILESETS} tilesets at most.")));
    }
    drawing.tilesets.iter_mut().for_each(|tileset| tileset.fetch(job));
    let mut counts = BTreeMap::new();
    for (_, tile) in drawing.tiles() {
        *counts.entry(tile).or_default() += 1;
        if counts.len() > TILES {
            return Err(job.refuse(format!("A map may have {TILES} different tiles at most.")));
        }
    }
    let meanings = table::meanings(job, &counts, &drawing.tilesets)?;
    let laid = drawing.tiles().filter_map(|(position, tile)| Some((frame.place(position)?, meanings[&tile])));
    Ok(tiles::sketch(frame.grid, job.setup, laid))
}
