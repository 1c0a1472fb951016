//! Whole Medokh turns, and the checking of their orders.

use anyhow::ensure;
use daymarch_bench_engine::fields::{ARMIES, FACTIONS, Field, SIDE, commands};
use daymarch_bench_engine::figures::{Target, heading, judge, median, show};
use daymarch_engine::model::Answers;
use daymarch_engine::state::witnesses;
use daymarch_engine::turn;
use daymarch_engine::turn::{Resolution, Task};
use daymarch_engine::{Fact, Outcome};

use crate::gauge::{cpu, heap};

const RUNS: usize = 3;

#[derive(Clone, Copy)]
pub struct Cost {
    seconds: f64,
    mebibytes: f64,
}

/// Keeps the cost of the spread-out turn, which the others are compared with.
#[derive(Default)]
pub struct Turns(Option<Cost>);

impl Turns {
    pub fn spread(&mut self) -> anyhow::Result<Cost> {
        let measure =
            || turn("100,000 armies of 100 factions, spread over 548 x 548", || Field::spread(SIDE, FACTIONS, ARMIES));
        Ok(*self.0.insert(self.0.map_or_else(measure, Ok)?))
    }

    pub fn crowded(&mut self) -> anyhow::Result<()> {
        self.at_war("the same armies crowded together, all at war", Field::crowded)
    }

    pub fn heaped(&mut self) -> anyhow::Result<()> {
        self.at_war("the same armies, all at war, and 1,000 in one hex", Field::heaped)
    }

    fn at_war(&mut self, title: &str, field: fn() -> anyhow::Result<Field>) -> anyhow::Result<()> {
        let (spread, cost) = (self.spread()?, turn(title, field)?);
        judge("time, against the spread-out turn", cost.seconds / spread.seconds, "times", Target::AtMost(3.0));
        Ok(())
    }

    pub fn million(&mut self) -> anyhow::Result<()> {
        let field = || Field::spread(1_732, 2_000, 1_000_000);
        let (spread, cost) = (self.spread()?, turn("1,000,000 armies of 2,000 factions, on 1,732 x 1,732", field)?);
        judge("time, against 100,000 armies", cost.seconds / spread.seconds, "times", Target::AtMost(12.0));
        judge("heap, against 100,000 armies", cost.mebibytes / spread.mebibytes, "times", Target::AtMost(12.0));
        Ok(())
    }
}

fn turn(title: &str, field: impl FnOnce() -> anyhow::Result<Field>) -> anyhow::Result<Cost> {
    heading(format_args!("The bare engine's turn: {title}"));
    let empty = heap();
    let field = Field { scenario: String::new(), ..field()? };
    let before = heap() - empty;
    let play = || {
        let job = field.job();
        cpu(|| job.play(field.world.clone(), field.dice))
    };
    let earlier: Vec<_> = (1..RUNS).map(|_| play().1).collect();
    let (played, last) = play();
    let cost = Cost { seconds: median(earlier.into_iter().chain([last])), mebibytes: heap() - empty };

    let count = |is: fn(&Fact) -> bool| played.events.iter().filter(|event| is(&event.fact)).count();
    let (marches, battles) =
        (count(|fact| matches!(fact, Fact::Moved { .. })), count(|fact| matches!(fact, Fact::Fought(_))));
    let orders: usize = field.orders.iter().map(|text| text.lines().count()).sum();
    ensure!(played.verdicts.len() == orders, "{orders} orders got {} verdicts.", played.verdicts.len());
    ensure!(played.verdicts.iter().all(|verdict| verdict.ruling.outcome != Outcome::Refused), "A march was refused.");
    println!("  {orders} orders, {marches} marches, {battles} battles, {} events", played.events.len());
    show("playing it", cost.seconds, "s");
    phases(&field);
    follow(&field, &played)?;
    show("heap: the world and the order text", before, "MiB");
    show("heap: with the next world, the events and the verdicts", cost.mebibytes, "MiB");
    Ok(cost)
}

fn phases(field: &Field) {
    let (mut job, mut world) = (field.job(), field.world.clone());
    while let Some(Task { phase, commands }) = job.task() {
        let (played, seconds) = cpu(|| phase.play(world, commands, field.dice, &Answers::default()));
        show(format_args!("  {}", phase.word()), seconds * 1e3, "ms");
        world = played.world;
        job.advance(played.then);
    }
}

/// Does what a replica does with a turn, which must give the world that playing it gave.
fn follow(field: &Field, played: &Resolution) -> anyhow::Result<()> {
    let (mut folded, mut reported) = (field.world.clone(), field.world.clone());
    let ((), folding) = cpu(|| played.events.iter().for_each(|event| folded.apply(&event.fact)));
    let ((), reporting) = cpu(|| {
        for event in &played.events {
            std::hint::black_box(witnesses(&reported, event));
            reported.apply(&event.fact);
        }
    });
    let (hash, hashing) = cpu(|| folded.hash());
    ensure!(hash == played.world.hash(), "The events give another world than the turn did.");
    show("folding its events", folding * 1e3, "ms");
    show("folding them, and finding the witnesses of each", reporting * 1e3, "ms");
    show("hashing the world", hashing * 1e3, "ms");
    Ok(())
}

/// Reads and checks the orders of the spread-out turn, a faction's at a time.
pub fn check() -> anyhow::Result<()> {
    heading("The bare engine: checking the orders of 100,000 armies, in 100 batches");
    let Field { world, orders, .. } = Field::spread(SIDE, FACTIONS, ARMIES)?;
    let given: usize = orders.iter().map(|text| text.lines().count()).sum();
    let mut runs = Vec::new();
    for _ in 0..RUNS {
        let (commands, reading) = cpu(|| commands(&world, &orders));
        let batches = commands.chunk_by(|a, b| a.faction == b.faction);
        let (verdicts, checking) =
            cpu(|| batches.flat_map(|batch| turn::check(&world, batch.to_vec())).collect::<Vec<_>>());
        let accepted = verdicts.iter().filter(|verdict| verdict.ruling.outcome == Outcome::Accepted).count();
        ensure!(accepted == given, "Of {given} sound orders, {accepted} were accepted.");
        runs.push((reading, checking));
    }
    show("reading the text", median(runs.iter().map(|(reading, _)| *reading)), "s");
    let both = median(runs.iter().map(|(reading, checking)| reading + checking));
    judge("reading and checking", both, "s", Target::AtMost(1.0));
    Ok(())
}
