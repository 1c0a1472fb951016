//! Sheets of territories, factions and forces, as people keep them. `docs/spreadsheets.md` is the reference.
//!
//! A [`table`] is known by its [`headings`], and its rows are [`record`]s. A [`roll`] gives them ids, and finds them by
//! their names. What they say is gathered into a [`Position`], which is written and checked as a scenario.

mod atlas;
mod factions;
mod forces;
mod headings;
mod muster;
mod places;
mod record;
mod remarks;
mod roll;
mod settings;
mod table;

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::model::{BoardKind, Shape, Tags};

use self::atlas::{Atlas, Chart};
use self::factions::Factions;
use self::headings::Glossary;
use self::remarks::Remarks;
use self::roll::Roll;
use self::settings::Cartography;
use self::table::Table;
use super::terrain_grid::{self, Legend};
use super::{Imported, fitting_board, some_of};
use crate::draft::Setup;
use crate::position::columns::{Column, Kind, key};
use crate::position::{Origin, Position, Post, Start};
use crate::spreadsheet::Sheet;
use crate::spreadsheet::workbook::Worksheet;
use crate::{Defect, Defects, Source};

const NO_TABLE: &str = "It has no headings of territories, forces or factions, such as `Territory, Owner, Borders`, \
    `Unit, Faction, Location` or `Faction, At war with`";

/// The sheets of some files, sorted by what they hold.
pub(super) struct Book<'s> {
    glossary: Glossary,
    headed: Vec<Sheet<'s>>,
    others: Vec<Sheet<'s>>,
    hidden: Vec<Sheet<'s>>,
}

impl<'s> Book<'s> {
    pub fn new(texts: &'s [Source], worksheets: &'s [Worksheet], setup: &Setup) -> Self {
        let glossary = Glossary::new(&setup.rules.vocabulary);
        let (hidden, shown): (Vec<_>, Vec<_>) =
            worksheets.iter().filter(|sheet| !sheet.rows.is_empty()).partition(|sheet| sheet.is_hidden);
        let sheets = texts.iter().map(|text| table::sheet_of(text, &glossary));
        let sheets = sheets.chain(shown.into_iter().map(Sheet::Worksheet));
        let (headed, others) = sheets.partition(|sheet| table::has_table(*sheet, &glossary));
        Self { glossary, headed, others, hidden: hidden.into_iter().map(Sheet::Worksheet).collect() }
    }

    pub fn has_tables(&self) -> bool {
        !self.headed.is_empty()
    }

    /// With no tables: the sheet that is likeliest to be a grid, and warnings that the others are passed over.
    pub fn lone_grid(&self, legend: &Legend<'_>) -> Option<(Sheet<'s>, Vec<Defect>)> {
        let (remarks, first) = (Remarks::default(), self.others.first().copied());
        let grid = self.others.iter().copied().find(|sheet| legend.is_map(*sheet)).or(first)?;
        self.pass_over(Some(grid), false, &remarks);
        Some((grid, remarks.finish().ok()?))
    }

    /// `file` is what a remark on all of the sheets is laid to.
    pub fn import(&self, file: &str, mut legend: Legend<'_>, start: &Start) -> Result<Imported, Defects> {
        let (setup, remarks, whole) = (legend.setup, &Remarks::default(), Origin { file: file.into(), line: 0 });
        let vocabulary = &setup.rules.vocabulary;
        let mut tables: Vec<_> =
            self.headed.iter().flat_map(|sheet| table::read(*sheet, &self.glossary, remarks)).collect();
        let named_places = roll::mentions(&tables, &[Column::Location, Column::Borders, Column::Owns]);
        let mut named_factions = roll::mentions(&tables, &[Column::Faction, Column::Wars, Column::Alliances]);
        named_factions.extend(tables.iter().map(|table| key(&table.label)));
        let [forces, places, factions, settings] =
            Kind::ALL.map(|kind| Vec::from_iter(tables.extract_if(.., |table| table.kind == kind)));
        let (settings, cartography) = settings::read(&settings, start, whole.clone(), setup);
        legend.is_exact = cartography.is_exact;

        let grid = self.others.iter().copied().find(|sheet| legend.is_map(*sheet));
        let has_all = !(forces.is_empty() || factions.is_empty() || places.is_empty() && grid.is_none());
        self.pass_over(grid, !has_all, remarks);

        let gives_traits = |table: &Table<'_>| table.has(|column| matches!(column, Column::Traits | Column::Trait(_)));
        let (has_traits, has_forces, is_listed) =
            (factions.iter().any(gives_traits), !forces.is_empty(), !factions.is_empty());
        let mut factions = Factions { roll: Roll::read("faction", factions, &named_factions, remarks), is_listed };
        let atlas = match grid {
            Some(sheet) => grid_atlas(sheet, &legend, &cartography).map(|mut atlas| {
                places::of_grid(&places, &mut atlas, &mut factions, setup, remarks);
                atlas
            }),
            None => territory_atlas(places, &named_places, &whole, setup, remarks).map(|mut atlas| {
                places::territories(&mut atlas, &mut factions, &legend, remarks);
                atlas
            }),
        };
        let mut atlas = atlas.map_err(|fatal| remarks.give_up(fatal))?;
        let units = forces::read(forces, &mut atlas, &mut factions, vocabulary, remarks);
        let sides = factions.sides(&mut atlas, vocabulary);
        if !is_listed && !sides.is_empty() {
            let ids = some_of(sides.iter().map(|side| side.entry.id.clone()));
            remarks.warn(&whole, format!("There is no sheet of factions, so these are all at peace: {ids}."));
        }

        let grid = match atlas.chart {
            Chart::Grid { grid, terrain, .. } => Some((grid, terrain)),
            Chart::Territories(_) => None,
        };
        let (rules, ruleset) = (&*setup.rules, setup.name.clone());
        let mut position = Position { rules, ruleset, settings, grid, places: atlas.sites, factions: sides, units };
        if !has_forces && !remarks.has_defects() {
            muster::muster(&mut position, setup, remarks);
        }
        if !has_traits {
            deal_traits(&mut position, setup, remarks);
        }
        if setup.garrisoned && !cartography.is_exact {
            note_ungarrisoned(&position, remarks);
        }
        let scenario = position.scenario();
        scenario.check(rules).map_or_else(|defects| remarks.refuse(defects.0), |warnings| remarks.warn_of(warnings));
        Ok(Imported { warnings: remarks.finish()?, scenario: scenario.text, table: None })
    }

    /// A file that was named by itself is refused if something `is_lacking`, since it may be just that.
    fn pass_over(&self, grid: Option<Sheet<'_>>, is_lacking: bool, remarks: &Remarks) {
        let whole = |sheet: &Sheet<'_>| Origin { file: sheet.name().into(), line: 0 };
        for sheet in self.others.iter().filter(|sheet| grid.is_none_or(|grid| grid.name() != sheet.name())) {
            match sheet {
                Sheet::Text(..) if is_lacking => {
                    remarks.defect(&whole(sheet), format!("This sheet is not understood. {NO_TABLE}."));
                }
                _ => remarks.warn(&whole(sheet), format!("This sheet is passed over. {NO_TABLE}.")),
            }
        }
        self.hidden.iter().for_each(|sheet| remarks.warn(&whole(sheet), "This sheet is passed over. It is hidden."));
    }
}

fn grid_atlas<'r>(sheet: Sheet<'_>, legend: &Legend<'_>, cartography: &Cartography) -> Result<Atlas<'r>, Defects> {
    let (mut sketch, _) = terrain_grid::sketch(sheet, legend, cartography.layout)?;
    fitting_board(BoardKind::of(&Shape::Grid(sketch.grid)), legend.setup)
        .map_err(|why| Defects::one(sheet.name(), 0, why))?;
    sketch.pave(legend.setup);
    sketch.grid.wrap = cartography.wrap.unwrap_or(sketch.grid.wrap);
    let mut atlas = Atlas::new(Chart::Grid { grid: sketch.grid, terrain: sketch.terrain, sites: BTreeMap::new() });
    for (from, to) in sketch.roads.pairs() {
        if let Some((from, to)) = atlas.site(from).zip(atlas.site(to)) {
            atlas.sites[from].roads.push(to);
        }
    }
    Ok(atlas)
}

fn territory_atlas<'r>(
    tables: Vec<Table<'r>>,
    mentions: &BTreeSet<String>,
    whole: &Origin,
    setup: &Setup,
    remarks: &Remarks,
) -> Result<Atlas<'r>, Defects> {
    let no_map =
        "There is no map. Give a sheet with headings such as `Territory, Borders`, or a grid of terrain names.";
    let origin = tables.first().ok_or_else(|| whole.remark(no_map))?.origin.clone();
    fitting_board(BoardKind::Territories, setup).map_err(|why| origin.remark(why))?;
    let roll = Roll::read("territory", tables, mentions, remarks);
    if roll.members.is_empty() {
        return Err(origin.remark("There is no territory under these headings.").into());
    }
    Ok(Atlas::new(Chart::Territories(roll)))
}

/// In a game whose factions must each be of some people, deals those out as for any other map.
fn deal_traits(position: &mut Position<'_>, setup: &Setup, remarks: &Remarks) {
    let (vocabulary, needed) = (&setup.rules.vocabulary, factions::needed_traits(&setup.rules.vocabulary));
    for (side, dealt) in position.factions.iter_mut().zip(setup.faction_traits.iter().cycle()) {
        let (entry, dealt) = (&mut side.entry, *dealt & needed);
        if dealt != Tags::NONE {
            entry.traits |= dealt;
            let words = Vec::from_iter(vocabulary.tag_words(dealt)).join(", ");
            remarks.warn(&entry.origin, format!("No column gives `Traits`, so `{}` is given: {words}.", entry.id));
        }
    }
}

fn note_ungarrisoned(position: &Position<'_>, remarks: &Remarks) {
    let posts = position.units.iter().filter_map(|force| match force.post {
        Post::At(place) => Some((place, force.faction)),
        Post::Aboard(_) => None,
    });
    let held: BTreeSet<_> = posts.collect();
    let is_bare = |at: &usize| position.places[*at].owner.is_some_and(|owner| !held.contains(&(*at, owner)));
    let bare: Vec<_> = (0..position.places.len()).filter(is_bare).map(|at| &position.places[at].entry).collect();
    if let Some(first) = bare.first() {
        let ids = some_of(bare.iter().map(|entry| entry.id.clone()));
        let message =
            format!("In this game a place is lost unless its owner has a unit there. These have none: {ids}.");
        let origin = if position.grid.is_some() { &position.settings.origin } else { &first.origin };
        remarks.warn(origin, message);
    }
}
