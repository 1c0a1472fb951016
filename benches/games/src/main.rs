//! Whether the built-in games can be won: bots play generated worlds, and a table counts the outcomes.
//! With no argument every game is played, and with ids only those.

mod horde;
mod trials;

use daymarch_formats::games::{GAMES, Game};

use self::trials::{COLUMNS, SEEDS, passes};

fn main() -> anyhow::Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let games: Result<Vec<_>, _> = wanted.iter().map(|id| Game::find(id).map_err(anyhow::Error::msg)).collect();
    let games = if wanted.is_empty() { GAMES.iter().collect() } else { games? };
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
