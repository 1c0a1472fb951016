//! The picture that a scenario names for its map.

use std::path::Path;

use daymarch_engine::state::Parts;

use crate::document::Table;
use crate::english::counted;
use crate::picture::Picture;

#[derive(Clone)]
pub struct Backdrop {
    /// As the scenario has it.
    pub path: String,
    /// Nothing, if the scenario was not read from a file. Such text can refer to none.
    pub picture: Option<Picture>,
    /// Whether the factions get it.
    pub for_all: bool,
}

/// `folder` is the scenario's.
pub(super) fn read(map: Table<'_>, parts: &Parts, folder: Option<&Path>) -> Option<Backdrop> {
    let for_all = map.flag("picture_for_all") || !parts.fog || parts.sparse.chart.is_some();
    let node = map.get("picture")?;
    let path = node.text()?;
    let picture = folder.and_then(|folder| node.check(Picture::open(folder, path)));
    if !for_all {
        node.warn(
            "The picture shows geography that the fog hides, so only the game master gets it. For the players to get \
             it, set `known = true`, or `picture_for_all = true`.",
        );
    }
    if let Some([width, height]) = picture.as_ref().map(Picture::size) {
        let is_on =
            |[x, y]: [i32; 2]| (0..=width.cast_signed()).contains(&x) && (0..=height.cast_signed()).contains(&y);
        let territories = parts.board.places().map_while(|place| parts.board.territory(place));
        let astray: Vec<_> = territories.filter(|territory| !territory.position.is_some_and(is_on)).collect();
        if let Some(first) = astray.first() {
            node.warn(format!(
                "The picture is {width} by {height} pixels, and there is no `position` on it for {}, such as `{}`. The \
                 game master's page can place them.",
                counted(astray.len() as u64, "place"),
                first.id
            ));
        }
    }
    Some(Backdrop { path: path.into(), picture, for_all })
}
