//! Tiled's JSON: maps and tilesets.

use serde_json::Value;

use super::data::{Chunks, Data};
use super::tileset::{Clues, Tileset};
use super::{Drawing, frame};
use crate::defect::excerpt;
use crate::limits::JSON_NESTING;
use crate::{Defects, Source};

pub(super) fn parse(source: &Source) -> Result<Value, Defects> {
    serde_json::from_str(&source.text).map_err(|error| {
        let message = match error.to_string() {
            _ if error.is_eof() => "This is not valid JSON: the file is cut short.".to_owned(),
            cause if cause.contains("recursion") => format!("This JSON nests more than {JSON_NESTING} deep."),
            cause => format!("This is not valid JSON: {cause}."),
        };
        Defects::one(&source.name, error.line() as u32, message)
    })
}

pub(super) fn read(source: &Source) -> Result<Drawing, Defects> {
    drawing(&parse(source)?).map_err(|why| Defects::one(&source.name, 0, why))
}

fn drawing(map: &Value) -> Result<Drawing, String> {
    if map["type"] == "tileset" {
        return Err("This is a tileset, not a map.".to_owned());
    }
    let tiling = frame::tiling(|key| map[key].as_str())?;
    let size = if map["infinite"] == true { None } else { Some(size(map)?) };
    let tileset = |tileset: &Value| {
        let source = tileset["source"].as_str().map(str::to_owned);
        Ok(Tileset { first: number(tileset, "firstgid")?, source, clues: clues(tileset) })
    };
    let tilesets = each(map, "tilesets").map(tileset).collect::<Result<_, String>>()?;
    let (mut chunks, mut hidden) = (Chunks::default(), Vec::new());
    layers(map, true, &mut chunks, &mut hidden)?;
    Ok(Drawing { tiling, size, tilesets, chunks: chunks.all, hidden })
}

fn each<'v>(object: &'v Value, key: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
    object[key].as_array().into_iter().flatten()
}

fn text<'v>(object: &'v Value, key: &str) -> &'v str {
    object[key].as_str().unwrap_or_default()
}

fn whole<N: TryFrom<i64>>(value: &Value) -> Option<N> {
    value.as_i64()?.try_into().ok()
}

fn number<N: TryFrom<i64>>(object: &Value, key: &str) -> Result<N, String> {
    let found = || object.get(key).map_or("nothing".to_owned(), |value| format!("`{}`", excerpt(&value.to_string())));
    whole(&object[key]).ok_or_else(|| format!("`{key}` must be a whole number within range; found {}.", found()))
}

fn size(object: &Value) -> Result<[u32; 2], String> {
    Ok([number(object, "width")?, number(object, "height")?])
}

fn layers(group: &Value, shows: bool, chunks: &mut Chunks, hidden: &mut Vec<String>) -> Result<(), String> {
    for child in each(group, "layers") {
        let shows = shows && child["visible"] != false;
        match text(child, "type") {
            "group" => layers(child, shows, chunks, hidden)?,
            "tilelayer" if shows => layer(child, chunks)?,
            "tilelayer" => hidden.push(text(child, "name").to_owned()),
            _ => {}
        }
    }
    Ok(())
}

fn layer(layer: &Value, chunks: &mut Chunks) -> Result<(), String> {
    let name = text(layer, "name");
    let mut add = |holder: &Value, corner| {
        let stray = |id: &Value| format!("Layer `{}`: `{}` is no tile id.", excerpt(name), excerpt(&id.to_string()));
        let data = match &holder["data"] {
            Value::Array(ids) => {
                Data::Listed(ids.iter().map(|id| whole(id).ok_or_else(|| stray(id))).collect::<Result<_, _>>()?)
            }
            Value::String(packed) => Data::Base64 { text: packed, compression: text(layer, "compression") },
            _ => return Err(format!("Layer `{}` has no data.", excerpt(name))),
        };
        chunks.add(name, corner, size(holder)?, data)
    };
    if !layer["chunks"].is_array() {
        return add(layer, [0, 0]);
    }
    each(layer, "chunks").try_for_each(|chunk| add(chunk, [number(chunk, "x")?, number(chunk, "y")?]))
}

/// What a tileset says of its tiles. Anything amiss in it only costs a clue.
pub(super) fn clues(tileset: &Value) -> Clues {
    let mut clues = Clues::default();
    let names = |parent, key| -> Vec<String> { each(parent, key).map(|item| text(item, "name").to_owned()).collect() };
    let terrains = names(tileset, "terrains");
    for tile in each(tileset, "tiles") {
        let Some(id) = whole(&tile["id"]) else { continue };
        ["class", "type"].into_iter().for_each(|key| clues.class(id, text(tile, key)));
        for entry in each(tile, "properties").filter(|entry| !["file", "color"].contains(&text(entry, "type"))) {
            property(&mut clues, id, text(entry, "name"), &entry["value"]);
        }
        clues.image(id, text(tile, "image"));
        clues.painted(id, each(tile, "terrain").filter_map(|corner| terrains.get(whole::<usize>(corner)?)));
    }
    for set in each(tileset, "wangsets") {
        let colours = names(set, "colors");
        for tile in each(set, "wangtiles") {
            let Some(id) = whole(&tile["tileid"]) else { continue };
            clues.painted(
                id,
                each(tile, "wangid").filter_map(|part| colours.get(whole::<usize>(part)?.checked_sub(1)?)),
            );
        }
    }
    clues
}

fn property(clues: &mut Clues, id: u32, name: &str, value: &Value) {
    match value {
        Value::String(value) => clues.property(id, name, value),
        Value::Bool(true) => clues.flag(id, name),
        Value::Object(members) => members.iter().for_each(|(name, value)| property(clues, id, name, value)),
        _ => {}
    }
}
