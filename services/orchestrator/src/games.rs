//! The built-in games, as a source of scenarios for those who have no file.

use daymarch_api::Failure;
use daymarch_api::v1::{self, ListGamesResponse, list_games_response};
use daymarch_formats::games::{GAMES, Game};
use daymarch_formats::generate::{self, Recipe};
use daymarch_formats::{Scenario, Source};
use tonic::Status;

pub fn list() -> Result<ListGamesResponse, Status> {
    let games = GAMES.iter().map(|game| {
        let demo =
            Scenario::read(&game.demo(), &|_| Ok(game.ruleset())).map_err(|why| Failure::Internal.because(why))?;
        let dice = demo.dice(None);
        let world = demo.begin(dice);
        Ok(list_games_response::Game {
            id: game.id.into(),
            name: world.rules().name.clone(),
            mode: daymarch_convert::shown::mode(world.rules().turn.mode).into(),
            demo_factions: world.factions().map(|faction| world.faction(faction).id.to_string()).collect(),
        })
    });
    Ok(ListGamesResponse { games: games.collect::<Result<_, Status>>()? })
}

pub fn demo(game: &str) -> Result<Source, Status> {
    Game::find(game).map(Game::demo).map_err(|why| Failure::BadRequest.because(why))
}

pub fn generated(v1::Recipe { ruleset, width, height, factions, units, seed }: v1::Recipe) -> Result<Source, Status> {
    // The server reads no paths, so the ruleset must be one of its own.
    let ruleset = Game::find(&ruleset).map_err(|why| Failure::BadRequest.because(why))?.id.into();
    let scenario = generate::generate(&Recipe { ruleset, width, height, factions, units, seed });
    Ok(Source::new("the generated world", &scenario.map_err(|why| Failure::BadRequest.because(why))?))
}
