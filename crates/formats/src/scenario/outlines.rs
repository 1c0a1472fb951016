//! The `outline` of a territory: polygons, each a text of corners such as `"10,10 40,10 25,30"`.

use std::sync::Arc;

use daymarch_engine::model::Polygon;

use crate::document::{Node, Table};
use crate::limits::{FIGURE, OUTLINE_CORNERS};

/// `corners` counts those of the whole map.
pub(super) fn read(territory: Table<'_>, corners: &mut usize) -> Arc<[Polygon]> {
    territory.each("outline").into_iter().filter_map(|node| polygon(node, corners)).collect()
}

fn polygon(node: Node<'_>, total: &mut usize) -> Option<Polygon> {
    let (written, before) = (node.text()?.split_whitespace(), *total);
    *total += written.clone().count();
    if *total > OUTLINE_CORNERS {
        if before <= OUTLINE_CORNERS {
            node.defect(format!("A map's outlines may have {OUTLINE_CORNERS} corners in all."));
        }
        return None;
    }
    let corners: Option<Polygon> = written.map(corner).collect();
    corners
        .filter(|corners| corners.len() >= 3)
        .or_else(|| node.fail("An outline has three or more corners, as in \"10,10 40,10 25,30\"."))
}

/// A polygon as a scenario has it.
pub(crate) fn written(polygon: &[[i32; 2]]) -> String {
    polygon.iter().map(|[x, y]| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

/// Reads `x,y`.
pub(crate) fn corner(text: &str) -> Option<[i32; 2]> {
    let (x, y) = text.split_once(',')?;
    Some([coordinate(x)?, coordinate(y)?])
}

pub(crate) fn coordinate(text: &str) -> Option<i32> {
    text.trim().parse().ok().filter(|number: &i32| number.unsigned_abs() <= FIGURE)
}
