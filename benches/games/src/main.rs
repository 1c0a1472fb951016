//! Whether the built-in games can be won: bots play generated worlds, and a table counts the outcomes.
//! With no argument every game is played, and with ids only those. After `open-world`, they are played as open worlds.

mod horde;
mod open_world;
mod trials;

use daymarch_formats::games::{GAMES, Game};

use self::trials::{COLUMNS, SEEDS, passes};

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1).peekable();
    let is_open = arguments.next_if_eq("open-world").is_some();
    let wanted: Vec<_> = arguments.collect();
    let games: Result<Vec<_>, _> = wanted.iter().map(|id| Game::find(id).map_err(anyhow::Error::msg)).collect();
    let games = if wanted.is_empty() { GAMES.iter().collect() } else { games? };
    if is_open {
        return open_world::table(&games);
    }
    println!("Of {} seeds:\n", SEEDS.count());
    println!("| Game | {} |\n|---|{}", COLUMNS.join(" | "), "--:|".repeat(COLUMNS.len()));
    for game in games {
        let results = SEEDS.map(|seed| passes(game.id, seed)).collect::<anyhow::Result<Vec<_>>>()?;
        let counts =
            (0..COLUMNS.len()).map(|column| results.iter().filter(|passed| passed[column]).count().to_string());
        println!("| `{}` | {} |", game.id, Vec::from_iter(counts).join(" | "));
    }
    Ok(())
}
