//! A whole turn in which bots play every faction.

use daymarch_engine::model::Origin;
use daymarch_engine::turn::Resolution;
use daymarch_engine::{Command, Dice, FactionId, Job, Order, World};

use crate::plan;

/// Plays the open turn to its end. In a live game each faction plans on what the last has left.
pub fn play_turn(world: World, dice: Dice) -> Resolution {
    play_turn_by(world, dice, plan)
}

/// The same, with each faction's orders from some other planner.
pub fn play_turn_by(world: World, dice: Dice, plan: impl Fn(&World, FactionId) -> Vec<Order>) -> Resolution {
    let rules = world.rules().turn.clone();
    let mut turn = Resolution::new(world);
    let (mut sealed, mut given) = (Vec::new(), 0);
    for faction in turn.world.factions() {
        let commands = commands(&turn.world, faction, plan(&turn.world, faction), given);
        given += commands.len() as u32;
        if rules.mode.is_live() {
            turn = follow(turn, Job::live(commands), dice);
        } else {
            sealed.extend(commands);
        }
    }
    follow(turn, Job::turn_end(&rules, sealed), dice)
}

/// The faction's plan, numbered to come after the orders that have been `given`.
fn commands(world: &World, faction: FactionId, orders: Vec<Order>, given: u32) -> Vec<Command> {
    let origin = Origin { file: "bot".into(), ..Origin::default() };
    let commands = (0..).zip(orders).map(|(position, order)| Command {
        faction: Some(world.faction(faction).id.clone()),
        order,
        origin: Origin { line: position + 1, ordinal: given + position, ..origin.clone() },
    });
    commands.collect()
}

fn follow(
    Resolution { world, mut events, mut verdicts, mut questions }: Resolution,
    job: Job,
    dice: Dice,
) -> Resolution {
    let played = job.play(world, dice);
    events.extend(played.events);
    verdicts.extend(played.verdicts);
    questions.extend(played.questions);
    Resolution { world: played.world, events, verdicts, questions }
}
