//! Tiled's XML: maps (TMX) and tilesets (TSX).

use super::data::{Chunks, Data};
use super::tileset::{Clues, Tileset};
use super::{Drawing, frame};
use crate::Defects;
use crate::defect::excerpt;
use crate::import::xml::Element;

pub(super) fn read(map: Element<'_>) -> Result<Drawing, Defects> {
    let tiling = frame::tiling(|key| map.get(key)).map_err(|why| map.fail(why))?;
    let size = if map.get("infinite") == Some("1") { None } else { Some(size(map)?) };
    let tileset = |tileset: Element<'_>| {
        let source = tileset.get("source").map(str::to_owned);
        Ok(Tileset { first: tileset.number("firstgid")?, source, clues: clues(tileset) })
    };
    let tilesets = map.each("tileset").map(tileset).collect::<Result<_, Defects>>()?;
    let (mut chunks, mut hidden) = (Chunks::default(), Vec::new());
    layers(map, true, &mut chunks, &mut hidden)?;
    Ok(Drawing { tiling, size, tilesets, chunks: chunks.all, hidden })
}

fn size(element: Element<'_>) -> Result<[u32; 2], Defects> {
    Ok([element.number("width")?, element.number("height")?])
}

fn layers(group: Element<'_>, shows: bool, chunks: &mut Chunks, hidden: &mut Vec<String>) -> Result<(), Defects> {
    for child in group.children() {
        let shows = shows && child.get("visible") != Some("0");
        match child.name() {
            "group" => layers(child, shows, chunks, hidden)?,
            "layer" if shows => layer(child, chunks)?,
            "layer" => hidden.push(child.get("name").unwrap_or_default().to_owned()),
            _ => {}
        }
    }
    Ok(())
}

fn layer(layer: Element<'_>, chunks: &mut Chunks) -> Result<(), Defects> {
    let name = layer.get("name").unwrap_or_default();
    let data =
        layer.each("data").next().ok_or_else(|| layer.fail(format!("Layer `{}` has no data.", excerpt(name))))?;
    let mut add = |holder: Element<'_>, corner, size| {
        let text = holder.text();
        let id = |tile: Element<'_>| tile.get("gid").map_or(Ok(0), |_| tile.number("gid"));
        let tiles = match data.get("encoding") {
            None => Data::Listed(holder.each("tile").map(id).collect::<Result<_, _>>()?),
            Some("csv") => Data::Csv(&text),
            Some("base64") => Data::Base64 { text: &text, compression: data.get("compression").unwrap_or_default() },
            Some(other) => {
                return Err(data.fail(format!("The encoding must be csv or base64; found `{}`.", excerpt(other))));
            }
        };
        chunks.add(name, corner, size, tiles).map_err(|why| holder.fail(why))
    };
    // An infinite layer with nothing on it has no chunks either.
    if data.each("tile").next().is_some() || !data.text().trim().is_empty() {
        return add(data, [0, 0], size(layer)?);
    }
    data.each("chunk").try_for_each(|chunk| add(chunk, [chunk.number("x")?, chunk.number("y")?], size(chunk)?))
}

/// What a tileset says of its tiles. Anything amiss in it only costs a clue.
pub(super) fn clues(tileset: Element<'_>) -> Clues {
    let mut clues = Clues::default();
    let names = |parent: Element<'_>, child| -> Vec<String> {
        parent.within(child).map(|child| child.get("name").unwrap_or_default().to_owned()).collect()
    };
    let terrains = names(tileset, "terrain");
    let number = |element: Element<'_>, key| element.get(key).and_then(|id| id.parse().ok());
    for tile in tileset.each("tile") {
        let Some(id) = number(tile, "id") else { continue };
        ["class", "type"].into_iter().filter_map(|key| tile.get(key)).for_each(|class| clues.class(id, class));
        for property in tile.each("properties").flat_map(|properties| properties.within("property")) {
            let (name, value) = (property.get("name").unwrap_or_default(), property.get("value").unwrap_or_default());
            match property.get("type").unwrap_or("string") {
                "string" => clues.property(id, name, value),
                "bool" if value == "true" => clues.flag(id, name),
                _ => {}
            }
        }
        tile.each("image").filter_map(|image| image.get("source")).for_each(|image| clues.image(id, image));
        let corners = tile.get("terrain").unwrap_or_default().split(',');
        clues.painted(id, corners.filter_map(|corner| terrains.get(corner.parse::<usize>().ok()?)));
    }
    for set in tileset.within("wangset") {
        let colours = names(set, "wangcolor");
        for tile in set.each("wangtile") {
            let Some(id) = number(tile, "tileid") else { continue };
            let parts = tile.get("wangid").unwrap_or_default().split(',');
            clues.painted(id, parts.filter_map(|part| colours.get(part.parse::<usize>().ok()?.checked_sub(1)?)));
        }
    }
    clues
}
