//! The `<map>` of a game: territories and their connections.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::Place;
use daymarch_text::did_you_mean;

use super::remark;
use crate::Defects;
use crate::defect::excerpt;
use crate::import::Context;
use crate::import::xml::Element;
use crate::limits::TERRITORIES;

/// After so many defects the rest would tell nothing new.
const MOST_DEFECTS: usize = 50;

pub(super) struct Board<'x> {
    /// In the file's sequence, which a [`Place`] counts.
    pub territories: Vec<Named<'x>>,
    places: BTreeMap<&'x str, Place>,
}

pub(super) struct Named<'x> {
    pub name: &'x str,
    pub is_water: bool,
    pub borders: BTreeSet<Place>,
}

impl<'x> Board<'x> {
    pub fn read(context: &mut Context<'_>, game: Element<'x>) -> Result<Self, Defects> {
        let mut board = Self { territories: Vec::new(), places: BTreeMap::new() };
        let listed = |name| game.each("map").flat_map(move |map| map.each(name));
        let (mut repeated, mut looped, mut defects) = (Vec::new(), Vec::new(), Vec::new());
        for territory in listed("territory") {
            let name = territory.need("name")?;
            if board.find(name).is_some() {
                repeated.push(name);
                continue;
            }
            if board.territories.len() == TERRITORIES {
                return Err(territory.fail(format!("A map may have {TERRITORIES} territories at most.")));
            }
            board.places.insert(name, Place(board.territories.len() as u32));
            let is_water = territory.get("water").is_some_and(|water| water.eq_ignore_ascii_case("true"));
            board.territories.push(Named { name, is_water, borders: BTreeSet::new() });
        }
        if board.territories.is_empty() {
            return Err(game.fail("This TripleA game has no `<territory>` in its `<map>`."));
        }
        for connection in listed("connection") {
            match ["t1", "t2"].map(|end| board.end(connection, end)) {
                [Ok(a), Ok(b)] if a == b => looped.push(board.territories[a.index()].name),
                [Ok(a), Ok(b)] => {
                    board.territories[a.index()].borders.insert(b);
                    board.territories[b.index()].borders.insert(a);
                }
                ends => defects.extend(ends.into_iter().filter_map(Result::err).flat_map(|defects| defects.0)),
            }
            if defects.len() >= MOST_DEFECTS {
                break;
            }
        }
        if !defects.is_empty() {
            return Err(Defects(defects));
        }
        remark(context, "Territories that are declared twice are taken once", repeated);
        remark(context, "Connections from a territory to itself are left out", looped);
        let isolated = board.territories.iter().filter(|territory| territory.borders.is_empty());
        remark(context, "Territories that border no other are kept", isolated.map(|territory| territory.name));
        Ok(board)
    }

    pub fn find(&self, name: &str) -> Option<Place> {
        self.places.get(name).copied()
    }

    /// A sentence on a name that is not found.
    pub fn unknown(&self, name: &str) -> String {
        format!("Unknown territory `{}`.{}", excerpt(name), did_you_mean(name, self.places.keys()))
    }

    fn end(&self, connection: Element<'_>, end: &str) -> Result<Place, Defects> {
        let name = connection.need(end)?;
        self.find(name).ok_or_else(|| connection.fail(self.unknown(name)))
    }
}
