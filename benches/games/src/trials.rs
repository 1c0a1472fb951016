//! The trials that a game is put through, each in a world for every seed.

use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::defeat::is_defeated;
use daymarch_engine::{Dice, FactionId, Lens, World};
use daymarch_formats::games::Game;
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::{Scenario, Source};

pub const SEEDS: u64 = 10;

/// The number of seeds that pass each trial.
#[derive(Default)]
pub struct Table {
    /// A bot conquers a player who gives no order, within 120 turns.
    pub idle: u32,
    /// One of two bots conquers the other within 200 turns.
    pub duel: u32,
    /// Among six bots, a twentieth of the owned places changes hands from turn 60 to turn 100, or one has won.
    pub moving: u32,
    /// None of those six then holds ten turns of income.
    pub spending: u32,
}

impl Table {
    pub fn of(game: &str) -> anyhow::Result<Self> {
        let mut table = Self::default();
        for seed in 1..=SEEDS {
            let (dice, small) = (Dice::from_seed(seed), world(game, [22, 16], 2, seed)?);
            let bot = small.factions().next();
            let idle = play(small.clone(), dice, 120, |faction| Some(faction) == bot);
            table.idle += u32::from(standing(&idle).eq(bot));
            table.duel += u32::from(is_won(&play(small, dice, 200, |_| true)));

            let early = play(world(game, [40, 28], 6, seed)?, dice, 60, |_| true);
            let late = play(early.clone(), dice, 40, |_| true);
            table.moving += u32::from(is_won(&late) || has_moved(&early, &late));
            table.spending += u32::from(!standing(&late).any(|faction| hoards(&late, faction)));
        }
        Ok(table)
    }
}

fn world(game: &str, [width, height]: [u32; 2], factions: u32, seed: u64) -> anyhow::Result<World> {
    let recipe = Recipe { ruleset: game.into(), width, height, factions, units: 8 * factions, seed };
    let source = Source::new("generated", &generate(&recipe).map_err(anyhow::Error::msg)?);
    let scenario = Scenario::read(&source, &|id| Game::find(id).map(Game::ruleset));
    Ok(scenario.map_err(|defects| anyhow::anyhow!("{defects}"))?.begin(Dice::from_seed(seed)))
}

/// Plays so many turns, or until the game is won. Only the factions that pass the test give orders.
fn play(mut world: World, dice: Dice, turns: u32, is_bot: impl Fn(FactionId) -> bool) -> World {
    for _ in 0..turns {
        if is_won(&world) {
            break;
        }
        world = daymarch_bots::play_turn_of(world, dice, &is_bot).world;
    }
    world
}

fn standing(world: &World) -> impl Iterator<Item = FactionId> {
    world.factions().filter(|faction| !is_defeated(world, *faction))
}

fn is_won(world: &World) -> bool {
    standing(world).count() == 1
}

fn has_moved(early: &World, late: &World) -> bool {
    let owned = || early.board().places().filter(|place| early.owner(*place).is_some());
    let taken = owned().filter(|place| late.owner(*place).is_some_and(|owner| Some(owner) != early.owner(*place)));
    taken.count() * 20 >= owned().count()
}

fn hoards(world: &World, faction: FactionId) -> bool {
    world.rules().get::<Building>().is_some_and(|building| {
        let (saved, income) =
            (world.faction(faction).values[building.treasury.index()], building.income(Lens::truth(world), faction));
        income > 0 && u64::from(saved.unsigned_abs()) >= 10 * income
    })
}
