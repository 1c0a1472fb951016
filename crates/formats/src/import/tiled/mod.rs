//! Maps of the Tiled editor, as TMX or JSON. Either is read into a [`Drawing`].
//!
//! The `tiled` crate (0.16) would not keep our limits or our messages: it unpacks a layer with no bound on its size,
//! gives an error no line, and refuses a map whose tileset is missing. Nor does it read JSON maps.

mod data;
mod frame;
mod json;
mod table;
mod tileset;
mod tmx;

use std::collections::BTreeMap;

use daymarch_engine::model::BoardKind;
use daymarch_engine::model::{Shape, Tiling};

use self::frame::Frame;
use self::tileset::Tileset;
use super::xml::{Element, Xml};
use super::{Context, some_of, tiles};
use crate::defect::excerpt;
use crate::draft::Sketch;
use crate::limits::{TILES, TILESETS};
use crate::{Defects, Source};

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

pub(super) fn from_xml(context: &mut Context<'_>, map: Element<'_>) -> Result<Sketch, Defects> {
    sketch(context, tmx::read(map)?)
}

pub(super) fn from_json(context: &mut Context<'_>) -> Result<Sketch, Defects> {
    sketch(context, json::read(context.map)?)
}

fn sketch(context: &mut Context<'_>, mut drawing: Drawing) -> Result<Sketch, Defects> {
    let frame = Frame::around(&drawing).map_err(|why| context.refuse(why))?;
    context.need_board(BoardKind::of(&Shape::Grid(frame.grid)))?;
    if !drawing.hidden.is_empty() {
        let names = some_of(drawing.hidden.iter().map(|name| format!("`{}`", excerpt(name))));
        context.warn(format!("Hidden layers are left out: {names}."));
    }
    if let [left, top] = frame.origin
        && frame.origin != [0, 0]
    {
        context.warn(format!("Places count from the corner of what is drawn: Tiled's {left},{top} is the place 0,0."));
    }
    if drawing.tilesets.len() > TILESETS {
        return Err(context.refuse(format!("A map may have {TILESETS} tilesets at most.")));
    }
    drawing.tilesets.iter_mut().for_each(|tileset| read_external(context, tileset));
    let mut counts = BTreeMap::new();
    for (_, tile) in drawing.tiles() {
        *counts.entry(tile).or_default() += 1;
        if counts.len() > TILES {
            return Err(context.refuse(format!("A map may have {TILES} different tiles at most.")));
        }
    }
    let meanings = table::meanings(context, &counts, &drawing.tilesets)?;
    let laid = drawing.tiles().filter_map(|(position, tile)| Some((frame.place(position)?, meanings[&tile])));
    Ok(tiles::sketch(frame.grid, context.setup, laid))
}

/// Reads the file that a tileset is in. Without it the map is still whole, so a failure is a warning.
fn read_external(context: &mut Context<'_>, tileset: &mut Tileset) {
    let Some(path) = &tileset.source else { return };
    let clues = |file: &Source| -> Result<_, Defects> {
        let is_json = file.text.trim_start().starts_with('{');
        Ok(if is_json { json::clues(&json::parse(file)?) } else { tmx::clues(Xml::parse(file)?.root()) })
    };
    match context.beside(path).and_then(|file| clues(&file).map_err(|defects| defects.to_string())) {
        Ok(clues) => tileset.clues = clues,
        Err(why) => {
            context.warn(format!("The tileset `{}` was not read, so its tiles have no names. {why}", excerpt(path)))
        }
    }
}
