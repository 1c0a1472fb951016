//! What helps a player to write orders: the forecast of a check, and the orders that could be given.

use daymarch_api::v1::{self, check_orders_response as checked};
use daymarch_engine::play::{Choice, Limit};
use daymarch_engine::turn;
use daymarch_engine::turn::{Forecast, Position, Warning};
use daymarch_engine::{Id, Lens, Order, Reason, Refusal, World};
use daymarch_formats::wording::Worded;

use super::own_unit;
use crate::orders;

pub fn forecast(
    world: &World,
    Forecast { verdicts, standing, positions, warnings }: Forecast,
) -> v1::CheckOrdersResponse {
    let (name, id) = (|place| world.board().name(place).into(), |id: Id| id.to_string());
    let positions = positions.into_iter().map(|Position { unit, from, at, aboard }| checked::Position {
        unit: id(unit),
        from: from.map(name).unwrap_or_default(),
        at: name(at),
        aboard: aboard.map(id).unwrap_or_default(),
    });
    let warnings = warnings.into_iter().map(|Warning { concern, unit, origin, cause }| {
        let (file, line) = origin.map(|origin| (origin.file.to_string(), origin.line)).unwrap_or_default();
        checked::Warning {
            code: concern.code().into(),
            unit: unit.map(id).unwrap_or_default(),
            file,
            line,
            message: cause.words(),
        }
    });
    v1::CheckOrdersResponse {
        dropped: Vec::new(),
        turn: world.turn(),
        orders: verdicts.into_iter().map(orders::verdict).collect(),
        standing: standing.into_iter().map(orders::verdict).collect(),
        positions: positions.collect(),
        warnings: warnings.collect(),
        passed_over: Vec::new(),
    }
}

/// Those of a unit, or if none is named of the caller's faction, that the caller's seat `may_give`.
pub fn actions(
    caller: Lens<'_>,
    unit: &str,
    may_give: impl Fn(&Order) -> bool,
) -> Result<v1::ListActionsResponse, Refusal> {
    let world = caller.world();
    let (faction, choices) = match (unit, caller.faction()) {
        ("", Some(faction)) => (faction, turn::faction_choices(world, faction)),
        ("", None) => return Err(Refusal::general(Reason::FactionNeeded, "Name a unit, or act as a faction.")),
        (unit, _) => {
            let (lens, unit) = own_unit(caller, unit)?;
            lens.ashore(unit)?;
            (world.unit(unit).faction, turn::unit_choices(world, unit))
        }
    };
    let choices = choices.into_iter().filter(|choice| may_give(&choice.example));
    let actions = choices.map(|Choice { example, template, places, anywhere, limits }| v1::Action {
        kind: example.verb.name.into(),
        example: Some(orders::write(Some(&world.faction(faction).id), &example)),
        template,
        places: places.into_iter().map(|place| world.board().name(place).into()).collect(),
        anywhere,
        limits: limits.into_iter().map(|Limit { word, least, most }| v1::action::Limit { word, least, most }).collect(),
    });
    Ok(v1::ListActionsResponse { actions: actions.collect() })
}
