//! The terrain of each territory: as the game master's table says, or else as the file suggests.

use daymarch_engine::model::Words;

use super::board::Board;
use crate::Defects;
use crate::buffer::Buffer;
use crate::document::{self, Node};
use crate::draft::{Landscape, quoted, terrain_words};
use crate::import::Context;

pub(super) fn terrain(
    context: &mut Context<'_>,
    board: &Board<'_>,
    kinds: &[Landscape],
) -> Result<Vec<Words>, Defects> {
    let setup = context.setup;
    let mut terrain: Vec<_> = kinds.iter().map(|kind| setup.words(*kind)).collect();
    if let Some(table) = context.table {
        let mut enter = |node: Node<'_>| {
            let words = terrain_words(node, &setup.rules.vocabulary)?;
            let place = board.find(node.key).or_else(|| node.fail(board.unknown(node.key)))?;
            terrain[place.index()] = setup.upon(setup.words(Landscape::Open), words);
            Some(())
        };
        document::read(table, |root| Some(root.entries().into_iter().filter_map(&mut enter).count()))?;
        return Ok(terrain);
    }

    if !board.territories.iter().any(|territory| territory.is_water) {
        context.warn("No territory is marked as water, so all are land. A terrain table can say which are sea.");
    }
    let mut table = Buffer::default();
    writeln!(table, "# Terrain for each territory of the map. Edit it, and import again with `--terrain`.");
    writeln!(table, "# Words: {}\n", setup.glossary());
    for (territory, words) in board.territories.iter().zip(&terrain) {
        writeln!(table, "{} = \"{}\"", quoted(territory.name), setup.spell(Some(*words)));
    }
    context.guessed = Some(table.0);
    Ok(terrain)
}
