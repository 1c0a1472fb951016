//! Reach and route in each grid game, against a peer, and routes to places that cannot be reached.

use std::hint::black_box;

use anyhow::{Context, ensure};
use daymarch_bench_engine::fields::{begin, generated};
use daymarch_bench_engine::figures::{Target, heading, judge, median, show};
use daymarch_engine::play::{Mover, Waypoint, reach, route};
use daymarch_engine::{Fact, Lens, Place, Reason, UnitId, World};
use fastrand::Rng;

use crate::gauge::{allocating, cpu};
use crate::peer::Peer;

/// Each with a terrain that its first unit cannot cross.
const GAMES: [(&str, &str); 4] =
    [("medokh", "sea"), ("peoples-tactics", "sea"), ("old-world", "mountain"), ("conquer", "water")];
const ROUNDS: usize = 9;
const ROUTES: usize = 40;
/// How far off a route's goal is, as the crow flies.
const FAR: u32 = 40;

fn world(game: &str, side: u32, units: u32, fog: bool) -> anyhow::Result<World> {
    Ok(begin(&format!("fog = {fog}\n{}", generated(game, side, 8, units)?))?.0)
}

fn peer<'w>(world: &'w World, mover: &'w Mover) -> Peer<'w> {
    Peer { lens: Lens::of(world, mover.faction), mover }
}

/// Times all the queries by the engine and by the peer in turn, and counts what the engine allocates.
fn race<Q, A>(queries: &[Q], ours: impl Fn(&Q) -> Vec<Waypoint>, theirs: impl Fn(&Q) -> A) {
    let each = |query: &dyn Fn(&Q)| cpu(|| queries.iter().for_each(query)).1 * 1e6 / queries.len() as f64;
    let round = |_| (each(&|query| drop(black_box(ours(query)))), each(&|query| drop(black_box(theirs(query)))));
    let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
    show("the engine", median(rounds.iter().map(|(ours, _)| *ours)), "µs");
    show("pathfinding", median(rounds.iter().map(|(_, theirs)| *theirs)), "µs");
    judge("as fast", median(rounds.iter().map(|(ours, theirs)| theirs / ours)), "times", Target::AtLeast(4.0));
    let (answers, allocated) = allocating(|| queries.iter().map(|query| size_of_val(&ours(query)[..])).sum::<usize>());
    judge("allocated besides the answers", (allocated - answers) as f64, "bytes", Target::AtMost(0.0));
}

/// Of every unit, through its faction's fog.
pub fn reaches() -> anyhow::Result<()> {
    for (game, _) in GAMES {
        let world = world(game, 256, 2_000, true)?;
        let movers: Vec<_> = world.units().map(|(unit, _)| Mover::new(&world, unit, None)).collect();
        let peers: Vec<_> = movers.iter().map(|mover| peer(&world, mover)).collect();
        let mut places = 0;
        for peer in &peers {
            let (ours, mut theirs) = (reach(peer.lens, peer.mover), peer.reach());
            theirs.sort_unstable_by_key(|(place, cost)| (*cost, *place));
            ensure!(ours.iter().map(|stop| (stop.place, stop.cost)).eq(theirs), "Two reaches in {game} differ.");
            places += ours.len();
        }
        heading(format_args!("Reach in {game}: {} units, {} places each", peers.len(), places / peers.len()));
        race(&peers, |peer| reach(peer.lens, peer.mover), Peer::reach);
    }
    Ok(())
}

/// With no fog, since a faction has not yet explored so far. Fliers, who go from base to base, are left out.
pub fn routes() -> anyhow::Result<()> {
    for (game, _) in GAMES {
        let (world, mut rng) = (world(game, 256, 2_000, false)?, Rng::with_seed(1));
        let mut movers: Vec<_> = world.units().map(|(unit, _)| Mover::new(&world, unit, None)).collect();
        movers.retain(|mover| !flies(&world, mover));
        rng.shuffle(&mut movers);
        let (mut queries, mut steps) = (Vec::new(), 0);
        for mover in &movers {
            let (peer, mut ring) = (peer(&world, mover), world.board().disc(world.unit(mover.unit).at, FAR));
            ring.retain(|(_, distance)| *distance == FAR);
            let (goal, _) = rng.choice(ring).context("The map is too small.")?;
            let Ok(way) = route(peer.lens, mover, goal) else { continue };
            ensure!(way.last().map(|end| end.cost) == peer.route(goal), "Two routes in {game} differ in cost.");
            steps += way.len();
            queries.push((peer, goal));
            if queries.len() == ROUTES {
                break;
            }
        }
        heading(format_args!("Route in {game}: {} routes, {} steps each", queries.len(), steps / ROUTES));
        let ours = |(peer, goal): &(Peer<'_>, Place)| route(peer.lens, peer.mover, *goal).unwrap_or_default();
        race(&queries, ours, |(peer, goal)| peer.route(*goal));
    }
    Ok(())
}

fn flies(world: &World, mover: &Mover) -> bool {
    world.rules().vocabulary.tag_words(mover.profile.tags).any(|word| ["air", "flier"].contains(&word))
}

/// A goal that could be reached is cut off in three ways, on a million places with no fog.
pub fn unreachable() -> anyhow::Result<()> {
    for (game, barrier) in GAMES {
        heading(format_args!("No route in {game}, on 1,000 x 1,000 places"));
        let open = world(game, 1_000, 2_000, false)?;
        let (board, start) = (open.board(), open.unit(UnitId(0)).at);
        let ask = |world: &World, goal| {
            let mover = Mover::new(world, UnitId(0), None);
            cpu(|| route(Lens::of(world, mover.faction), &mover, goal).err().map(|refusal| refusal.reason))
        };
        let column = |place: Place| place.0 % 1_000;
        let mut goals = (120..200).map(|columns| Place(start.0 + columns));
        let goal = goals.find(|goal| ask(&open, *goal).0.is_none()).context("No goal can be reached.")?;
        let barriers: [(_, &dyn Fn(Place) -> bool); 3] = [
            ("the goal is walled in, three places out", &|place| board.distance(place, goal) == 3),
            ("a barrier runs from north to south", &|place| column(place) == column(start) + 100),
            ("the unit is walled in, a hundred places out", &|place| board.distance(place, start) == 100),
        ];
        for (what, is_barred) in barriers {
            let (mut world, places) = (open.clone(), board.places().filter(|place| is_barred(*place)).collect());
            let terrain = open.rules().vocabulary.word(barrier).context("The game has no such terrain.")?;
            world.apply(&Fact::TerrainSet { places, terrain });
            let (reasons, times): (Vec<_>, Vec<_>) = (0..ROUNDS).map(|_| ask(&world, goal)).unzip();
            ensure!(reasons.iter().all(|reason| *reason == Some(Reason::NoRoute)), "In {game}, {what}: {reasons:?}");
            judge(what, median(times) * 1e3, "ms", Target::AtMost(5.0));
        }
    }
    Ok(())
}
