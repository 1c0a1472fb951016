//! The trials that a game is put through, each in a world for every seed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use daymarch_bots::plan;
use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::defeat::is_defeated;
use daymarch_engine::model::{Fighter, Means};
use daymarch_engine::{Dice, Fact, FactionId, Lens, Order, World};
use daymarch_formats::games::Game;
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::{Scenario, Source};

use crate::horde;

pub const SEEDS: RangeInclusive<u64> = 1..=10;
/// `docs/performance.md` says what each trial is.
pub const COLUMNS: [&str; 6] = ["Idle", "One stack", "Duel", "Moving", "Spending", "Deciding"];

/// A battle repeats without effect if it is fought in so many turns running, with nobody lost, hurt or moved.
const REPEATS: u32 = 3;

/// Whether the game passes each trial, in the worlds of one seed.
pub fn passes(game: &str, seed: u64) -> anyhow::Result<[bool; COLUMNS.len()]> {
    let (dice, small) = (Dice::from_seed(seed), world(game, [22, 16], 2, seed)?);
    // The bot takes each side in turn.
    let bot = small.factions().nth(seed as usize % 2);
    let beats = |rival: fn(&World, FactionId) -> Vec<Order>, turns| {
        let players =
            |world: &World, faction| if Some(faction) == bot { plan(world, faction) } else { rival(world, faction) };
        standing(&play(small.clone(), dice, turns, players).0).eq(bot)
    };
    let (idle, stack) = (beats(|_, _| Vec::new(), 120), beats(horde::plan, 200));
    let duel = is_won(&play(small, dice, 200, plan).0);

    let (early, _) = play(world(game, [40, 28], 6, seed)?, dice, 60, plan);
    let (late, repeats) = play(early.clone(), dice, 40, plan);
    let (moving, spending) = (has_moved(&early, &late), !standing(&late).any(|faction| hoards(&late, faction)));
    Ok([idle, stack, duel, is_won(&late) || moving, spending, repeats < REPEATS])
}

pub fn world(game: &str, [width, height]: [u32; 2], factions: u32, seed: u64) -> anyhow::Result<World> {
    let recipe = Recipe { ruleset: game.into(), width, height, factions, units: 8 * factions, seed };
    let source = Source::new("generated", &generate(&recipe).map_err(anyhow::Error::msg)?);
    let scenario = Scenario::read(&source, &|id| Game::find(id).map(Game::ruleset));
    Ok(scenario.map_err(|defects| anyhow::anyhow!("{defects}"))?.begin(Dice::from_seed(seed)))
}

/// Plays so many turns, or until the game is won. Gives the most turns running in which one battle had no effect.
fn play(mut world: World, dice: Dice, turns: u32, plan: impl Fn(&World, FactionId) -> Vec<Order>) -> (World, u32) {
    let (mut vain, mut most) = (BTreeMap::<_, u32>::new(), 0);
    for _ in 0..turns {
        if is_won(&world) {
            break;
        }
        let turn = daymarch_bots::play_turn_by(world, dice, &plan);
        let battles = turn
            .events
            .iter()
            .filter_map(|event| if let Fact::Fought(battle) = &event.fact { Some(battle) } else { None });
        let retreats =
            turn.events.iter().filter(|event| matches!(event.fact, Fact::Moved { means: Means::Retreat, .. }));
        let driven_off: BTreeSet<_> = retreats.filter_map(|event| event.fact.subject()).collect();
        let is_unharmed = |one: &Fighter| {
            one.lost.is_empty() && one.wound.is_none() && !one.destroyed && !driven_off.contains(&one.unit)
        };
        let again = battles.filter(|battle| battle.fighters().all(is_unharmed)).map(|battle| {
            let key = (battle.at, BTreeSet::from_iter(battle.fighters().map(|fighter| fighter.unit)));
            (key.clone(), vain.get(&key).map_or(1, |turns| turns + 1))
        });
        vain = again.collect();
        (world, most) = (turn.world, vain.values().copied().fold(most, u32::max));
    }
    (world, most)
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
