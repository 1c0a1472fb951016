//! Whether the built-in games can be won: bots play generated worlds, and a table counts the outcomes.
//! With no argument every game is played, and with ids only those.

mod trials;

use daymarch_formats::games::{GAMES, Game};

use self::trials::{SEEDS, Table};

fn main() -> anyhow::Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let games: Result<Vec<_>, _> = wanted.iter().map(|id| Game::find(id).map_err(anyhow::Error::msg)).collect();
    let games = if wanted.is_empty() { GAMES.iter().collect() } else { games? };
    println!("Of {SEEDS} seeds:\n");
    println!("| Game | Beats an idle player | Two bots decide | Six keep moving | Nobody hoards |");
    println!("|---|--:|--:|--:|--:|");
    for game in games {
        let Table { idle, duel, moving, spending } = Table::of(game.id)?;
        println!("| `{}` | {idle} | {duel} | {moving} | {spending} |", game.id);
    }
    Ok(())
}
