//! The game master's table of terrain and of types of unit, and the one that is written if there is none.

use std::collections::BTreeMap;

use daymarch_engine::Place;
use daymarch_engine::model::Words;

use super::board::Board;
use super::counterparts::Counterparts;
use crate::Defects;
use crate::buffer::Buffer;
use crate::document::{self, Node};
use crate::draft::{Landscape, Setup, UNIT_TYPES, UnitTypes, quoted, terrain_words, unit_types};
use crate::import::Context;

#[derive(Default)]
pub(super) struct Table {
    terrain: BTreeMap<Place, Words>,
    pub unit_types: UnitTypes,
}

impl Table {
    pub fn read(context: &Context<'_>, board: &Board<'_>) -> Result<Self, Defects> {
        let (mut table, vocabulary) = (Self::default(), &context.setup.rules.vocabulary);
        let Some(source) = context.table else { return Ok(table) };
        let mut enter = |node: Node<'_>| {
            if node.key == UNIT_TYPES && node.is_table() {
                table.unit_types = unit_types(node, vocabulary);
                return Some(());
            }
            let words = terrain_words(node, vocabulary)?;
            table.terrain.insert(board.find(node.key).or_else(|| node.fail(board.unknown(node.key)))?, words);
            Some(())
        };
        document::read(source, |root| Some(root.entries().into_iter().filter_map(&mut enter).count()))?;
        Ok(table)
    }

    /// The terrain of each territory: as the table says, or else as its landscape suggests.
    pub fn terrain(
        &self,
        context: &mut Context<'_>,
        board: &Board<'_>,
        kinds: &[Landscape],
        counterparts: &Counterparts<'_>,
    ) -> Vec<Words> {
        let (setup, open) = (context.setup, context.setup.words(Landscape::Open));
        let mut terrain: Vec<_> = kinds.iter().map(|kind| setup.words(*kind)).collect();
        self.terrain.iter().for_each(|(place, words)| terrain[place.index()] = setup.upon(open, *words));
        if context.table.is_some() {
            return terrain;
        }

        if !board.territories.iter().any(|territory| territory.is_water) {
            context.warn("No territory is marked as water, so all are land. A terrain table can say which are sea.");
        }
        for (kind, what) in [(Landscape::Sea, "sea"), (Landscape::Impassable, "impassable land")] {
            if kinds.contains(&kind) && setup.words(kind) == open {
                context
                    .warn(format!("The game has no terrain for {what}, which becomes `{}`.", setup.spell(Some(open))));
            }
        }
        context.guessed = Some(write(setup, board, &terrain, counterparts));
        terrain
    }
}

fn write(setup: &Setup, board: &Board<'_>, terrain: &[Words], counterparts: &Counterparts<'_>) -> String {
    let mut out = Buffer::default();
    writeln!(out, "# Terrain for each territory of the map. Edit it, and import again with `--terrain`.");
    writeln!(out, "# Words: {}\n", setup.glossary());
    for (territory, words) in board.territories.iter().zip(terrain) {
        writeln!(out, "{} = \"{}\"", quoted(territory.name), setup.spell(Some(*words)));
    }
    if !counterparts.types.is_empty() && board.find(UNIT_TYPES).is_none() {
        let troops: Vec<_> = setup.rules.vocabulary.troops.iter().map(|troop| troop.word.as_str()).collect();
        writeln!(
            out,
            "\n# What each type of unit becomes: a troop, or terrain that is added where it stands. \"\" leaves it out."
        );
        writeln!(out, "# Troops: {}\n[{UNIT_TYPES}]", troops.join(" "));
        for (name, kind) in &counterparts.types {
            let entry = format!("{} = \"{}\"", quoted(name), kind.spell(setup));
            writeln!(out, "{entry:32} # {} on the map", kind.count);
        }
    }
    out.0
}
