//! What helps a player to write orders: the forecast of a check, and its battles.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::v1::{self, check_orders_response as checked};
use daymarch_engine::mechanics::odds::odds_of;
use daymarch_engine::mechanics::prospects;
use daymarch_engine::turn;
use daymarch_engine::turn::{Forecast, Position, Warning};
use daymarch_engine::{Command, Fact, Id, Lens, Outcome, Refusal, World};
use daymarch_formats::wording::Worded;

use super::battles::{MOST_TRIALS, chances};
use super::own_unit;
use crate::orders;

/// The most battles of one check whose odds are worked out.
const MOST_PROSPECTS: usize = 20;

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
        battles: Vec::new(),
    }
}

/// The battles that some orders would bring about. Each faction's are judged by themselves, on what it knows.
pub fn prospects(world: &World, commands: &[Command]) -> Vec<checked::Prospect> {
    let (mut by_faction, mut found) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for command in commands {
        if let Some(faction) = command.faction.as_ref().and_then(|id| world.find_faction(id)) {
            by_faction.entry(faction).or_default().push(command.clone());
        }
    }
    for (faction, commands) in by_faction {
        let expected = turn::rehearse(world.clone(), faction, commands.clone());
        let standing = expected.verdicts.iter().filter(|verdict| verdict.ruling.outcome != Outcome::Refused);
        let standing: BTreeSet<_> = standing.map(|verdict| verdict.origin.ordinal).collect();
        let (lens, mut met) = (Lens::of(&expected.world, faction), BTreeSet::new());
        for Command { order, origin, .. } in commands.iter().filter(|one| standing.contains(&one.origin.ordinal)) {
            for (kind, matchup) in prospects::of_order(lens, order) {
                if found.len() == MOST_PROSPECTS {
                    return found;
                }
                // All who meet one enemy fight one battle, where each attack is a battle of its own.
                if (kind.is_ordered() || met.insert(matchup.at))
                    && let Ok(odds) = odds_of(lens, kind, &matchup, MOST_TRIALS)
                {
                    let odds = Some(chances(lens, &odds));
                    found.push(checked::Prospect { file: origin.file.to_string(), line: origin.line, odds });
                }
            }
        }
    }
    found
}

/// The odds of the battles that a unit would start, if it stood at the end of a route with its group.
pub fn route_odds(caller: Lens<'_>, unit: &str, to: &str) -> Result<Vec<v1::GetOddsResponse>, Refusal> {
    let (lens, unit) = own_unit(caller, unit)?;
    let (at, mut world) = (lens.find_place(&orders::reference(to)?)?, lens.world().clone());
    for unit in lens.world().party(unit) {
        world.apply(&Fact::Placed { unit, at, carrier: None });
    }
    let lens = Lens::new(&world, lens.faction());
    let odds = |(kind, matchup)| Some(chances(lens, &odds_of(lens, kind, &matchup, MOST_TRIALS).ok()?));
    Ok(prospects::of_position(lens, unit).into_iter().filter_map(odds).collect())
}
