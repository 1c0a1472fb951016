//! The factions: their wars and alliances, their land, and their colours.

use std::collections::BTreeMap;

use daymarch_engine::model::{Stance, Tags, Vocabulary};

use super::atlas::Atlas;
use super::record::{Cell, is_nothing};
use super::roll::Roll;
use crate::defect::excerpt;
use crate::position::Side;
use crate::position::columns::{Column, Kind, key};

/// What people write for a place that has no owner.
const NOBODY: [&str; 6] = ["neutral", "neutrals", "nobody", "noone", "unowned", "independent"];
/// Each has the stance that it gives, and whether the other side has it too.
const STANCES: [(Column, Stance, bool); 4] = [
    (Column::Wars, Stance::War, true),
    (Column::Alliances, Stance::Allied, true),
    (Column::DeclaredWars, Stance::War, false),
    (Column::OfferedAlliances, Stance::Allied, false),
];
/// As in CSS.
const COLOURS: [(&str, &str); 20] = [
    ("black", "000000"),
    ("white", "ffffff"),
    ("grey", "808080"),
    ("gray", "808080"),
    ("red", "ff0000"),
    ("maroon", "800000"),
    ("pink", "ffc0cb"),
    ("orange", "ffa500"),
    ("brown", "a52a2a"),
    ("yellow", "ffff00"),
    ("gold", "ffd700"),
    ("olive", "808000"),
    ("green", "008000"),
    ("dark green", "006400"),
    ("teal", "008080"),
    ("cyan", "00ffff"),
    ("light blue", "add8e6"),
    ("blue", "0000ff"),
    ("navy", "000080"),
    ("purple", "800080"),
];

pub(super) struct Factions<'r> {
    pub roll: Roll<'r>,
    /// With no table of them, there is one for each that is named.
    pub is_listed: bool,
}

impl<'r> Factions<'r> {
    pub fn is_nobody(&self, cell: &Cell<'_>) -> bool {
        let may_be = is_nothing(&cell.text) || NOBODY.contains(&key(&cell.text).as_str());
        may_be && self.roll.matches(&cell.text).is_empty()
    }

    /// The faction that a cell names, if it names any.
    pub fn find(&mut self, cell: &Cell<'r>) -> Option<usize> {
        match self.roll.matches(&cell.text)[..] {
            [] if self.is_nobody(cell) => None,
            [] if !self.is_listed => Some(self.roll.declare(cell)),
            _ => self.roll.find(cell),
        }
    }

    /// Also gives the places that a faction `Owns` to it.
    pub fn sides(&self, atlas: &mut Atlas<'_>, vocabulary: &Vocabulary) -> Vec<Side> {
        let mut sides = Vec::new();
        for (faction, (member, stances)) in self.roll.members.iter().zip(self.stances()).enumerate() {
            let record = &member.record;
            for cell in record.each(Column::Owns) {
                for place in atlas.find_all(cell) {
                    let site = &mut atlas.sites[place];
                    if let Some(rival) = site.owner.replace(faction).filter(|rival| *rival != faction) {
                        let rival = &self.roll.members[rival].id;
                        cell.fail::<()>(format!("{} already belongs to `{rival}`.", site.entry.id));
                    }
                }
            }
            sides.push(Side {
                entry: record.entry(&member.id, &member.name, Kind::Factions, vocabulary),
                colour: record.get(Column::Colour).and_then(colour).unwrap_or_default(),
                briefing: record.text(Column::Briefing),
                stances,
                shares: record.each(Column::Shares).flat_map(|cell| self.roll.find_all(cell)).collect(),
            });
        }
        sides
    }

    /// A war or an alliance need be listed on only one side.
    fn stances(&self) -> Vec<BTreeMap<usize, Stance>> {
        let members = &self.roll.members;
        let mut all = vec![BTreeMap::new(); members.len()];
        for (own, member) in members.iter().enumerate() {
            let cells = STANCES.iter().flat_map(|kind| member.record.each(kind.0).map(move |cell| (cell, kind)));
            for (cell, &(_, stance, is_mutual)) in cells {
                for other in self.roll.find_all(cell) {
                    let mut clashes = |from: usize, to| all[from].insert(to, stance).is_some_and(|was| was != stance);
                    if clashes(own, other) | (is_mutual && clashes(other, own)) {
                        let (own, other) = (&member.id, &members[other].id);
                        cell.fail::<()>(format!("`{own}` and `{other}` are listed both as allies and as at war."));
                    }
                }
            }
        }
        all
    }
}

/// As `#rrggbb`.
fn colour(cell: &Cell<'_>) -> Option<String> {
    let written = key(&cell.text);
    let is_hex = written.bytes().all(|digit| digit.is_ascii_hexdigit());
    let digits = match COLOURS.iter().find(|(name, _)| key(name) == written) {
        Some((_, digits)) => (*digits).to_owned(),
        None if is_nothing(&cell.text) => return None,
        None if is_hex && written.len() == 6 => written,
        None if is_hex && written.len() == 3 && cell.text.starts_with('#') => {
            written.chars().flat_map(|digit| [digit; 2]).collect()
        }
        None => {
            return cell.fail(format!("`{}` is no colour. Write one such as #1f4e9e, or navy.", excerpt(&cell.text)));
        }
    };
    Some(format!("#{digits}"))
}

/// The traits of which every faction must have one, and which have no default.
pub(super) fn needed_traits(vocabulary: &Vocabulary) -> Tags {
    let needed = vocabulary.trait_groups.iter().filter(|group| group.exclusive && group.default == Tags::NONE);
    needed.map(|group| group.tags).collect::<Tags>() & Kind::Factions.traits(vocabulary)
}
