//! Making up a playable world. `docs/maps.md` is the reference.
//!
//! A recipe gives the same text on every machine: chance comes from one hash, and the floating
//! point is only of the kinds that IEEE 754 defines exactly.

mod capitals;
mod fitting;
mod noise;
mod relief;
mod rivers;
mod roads;
mod territories;
mod towns;

use daymarch_engine::model::{BoardKind, Grid, Tiling, Wrap};

use self::noise::Noise;
use crate::RulesetChoice;
use crate::draft::{Edges, Landscape, Setup, Sketch, Start, Strength};
use crate::limits::{CELLS, FACTIONS, FILE_BYTES, TERRITORIES, UNITS};

/// How far apart things are, in places.
struct Scale {
    /// Between capitals that have few units: a few turns' march.
    rivals: u32,
    /// The side of the square in which there is one settlement at most.
    parish: u32,
}

const ON_A_GRID: Scale = Scale { rivals: 15, parish: 7 };
/// A force takes a whole turn to cross a territory.
const IN_TERRITORIES: Scale = Scale { rivals: 5, parish: 3 };

#[derive(Clone, Debug)]
pub struct Recipe {
    pub ruleset: RulesetChoice,
    pub width: u32,
    pub height: u32,
    pub factions: u32,
    /// Of all factions together.
    pub units: u32,
    pub seed: u64,
}

/// A scenario as TOML, or a sentence that says why the recipe cannot be made.
pub fn generate(recipe: &Recipe) -> Result<String, String> {
    let setup = recipe.ruleset.setup()?;
    let (tiling, scale) = match setup.board {
        BoardKind::FlatHex => (Tiling::OddQ, ON_A_GRID),
        BoardKind::PointyHex => (Tiling::OddR, ON_A_GRID),
        BoardKind::Square => (Tiling::Square, ON_A_GRID),
        BoardKind::Territories => (Tiling::OddQ, IN_TERRITORIES),
    };
    let grid = Grid { tiling, wrap: Wrap::None, width: recipe.width, height: recipe.height };
    check(recipe, &setup)?;
    let (noise, units) = (Noise::new(recipe.seed), recipe.units as usize);

    let (capitals, spacing) =
        capitals::place(&grid, recipe.factions, recipe.units, scale.rivals, noise.fork("capitals"));
    let needed = units.div_ceil(setup.stack()).max(capitals.len());
    let (mut ground, heights) = relief::shape(&grid, &capitals, spacing, needed, noise.fork("relief"));
    fitting::widen_lakes(&grid, &mut ground, &setup);
    fitting::make_room(&mut ground, &setup, needed);
    let towns = towns::found(&grid, &ground, &capitals, scale.parish, noise.fork("towns"));
    let roads = roads::lay(&grid, &mut ground, &capitals, &towns, noise.fork("roads"));
    fitting::open_passes(&mut ground, &setup, &roads);
    relief::mark_coasts(&grid, &mut ground);
    let rivers = if setup.rivers && tiling != Tiling::Square {
        rivers::trace(&grid, &ground, &heights, noise.fork("rivers"))
    } else {
        Edges::default()
    };

    let mut terrain: Vec<_> = ground.iter().map(|kind| Some(setup.words(*kind))).collect();
    for (place, kind) in towns {
        terrain[place.index()] = terrain[place.index()].map(|ground| setup.cover(ground, kind));
        ground[place.index()] = kind;
    }
    capitals.iter().for_each(|capital| ground[capital.index()] = Landscape::Capital);
    let starts = capitals.into_iter().map(|at| Start { at, name: None }).collect();
    let sketch = Sketch { grid, terrain, roads, rivers, starts };
    let (radius, strength) = ((spacing * 3).div_ceil(5), Strength::Total(units));
    let text = if setup.board == BoardKind::Territories {
        let territory_map =
            |sketch: &Sketch| territories::territory_map(sketch, &ground, &setup, noise.fork("territories"));
        sketch.into_territories(&setup, radius, strength, territory_map)
    } else {
        sketch.into_scenario(&setup, radius, strength)
    };
    if text.len() as u64 > FILE_BYTES {
        return Err(format!("This world's file would be too large: a file may have {} MiB at most.", FILE_BYTES >> 20));
    }
    Ok(text)
}

fn check(recipe: &Recipe, setup: &Setup) -> Result<(), String> {
    let Recipe { width, height, factions, units, .. } = *recipe;
    let cells = u64::from(width) * u64::from(height);
    let room = cells.saturating_mul(setup.stack() as u64);
    let most = if setup.board == BoardKind::Territories { TERRITORIES } else { CELLS };
    let world = format!("A world of {width}x{height}");
    Err(if cells == 0 {
        format!("{world} has no places: the width and the height must each be 1 or more.")
    } else if cells > most as u64 {
        format!("{world} has {cells} places, and the most is {most}.")
    } else if !(1..=FACTIONS).contains(&(factions as usize)) {
        format!("A world has from 1 to {FACTIONS} factions, not {factions}.")
    } else if u64::from(factions) > cells {
        format!("{world} is too small for {factions} factions: each needs a place of its own.")
    } else if units < factions {
        format!("Each faction needs a unit, so the total must be {factions} or more, not {units}.")
    } else if u64::from(units) > room {
        format!("{world} holds {room} units at most, {} to a place, not {units}.", setup.stack())
    } else if units as usize > UNITS {
        format!("A world may have {UNITS} units at most, not {units}.")
    } else {
        return Ok(());
    })
}
