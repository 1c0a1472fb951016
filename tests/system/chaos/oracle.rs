//! A seed's campaign, played by the engine alone. What is done, and what comes of it, is written down as steps.

use std::collections::BTreeMap;

use daymarch_convert::orders;
use daymarch_engine::model::{BoardKind, Mode, Question};
use daymarch_engine::turn::Resolution;
use daymarch_engine::{Command, Dice, Fact, FactionId, Job, Outcome, Verdict, World};
use daymarch_formats::games::Game;
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::orders::{Author, Intake};
use daymarch_formats::{Scenario, Source, edits, ruleset};
use fastrand::Rng;

use super::steps::{Act, Step, Told};
use crate::rig::never_out;

pub struct Plan {
    pub scenario: String,
    /// Each turn's steps.
    pub turns: Vec<Vec<Step>>,
    /// What must hold at the end.
    pub reckoning: Vec<Step>,
    pub battles: usize,
}

/// What goes into a turn before its end.
#[derive(Clone)]
enum Input {
    Orders { seat: usize, lines: Vec<String> },
    Edit(String),
}

/// A turn, as far as it has got.
#[derive(Clone)]
struct Turn {
    world: World,
    inputs: Vec<Input>,
    sealed: Vec<Command>,
    verdicts: Vec<Verdict>,
    battles: usize,
}

impl Turn {
    fn on(world: World) -> Self {
        Self { world, inputs: Vec::new(), sealed: Vec::new(), verdicts: Vec::new(), battles: 0 }
    }

    fn faction(&self, seat: usize) -> FactionId {
        self.world.factions().nth(seat).unwrap()
    }

    /// Gives nothing if it is an edit that does not apply.
    fn after(mut self, input: Input, dice: Dice) -> Option<Self> {
        match &input {
            Input::Edit(text) => self.world = edits::apply(self.world, &Source::new("edit", text), dice).ok()?.world,
            Input::Orders { seat, lines } => {
                let author = Author::Faction(self.world.faction(self.faction(*seat)).id.clone());
                let mut intake = Intake::new(None, self.world.turn(), author);
                intake.add_text(&Source::new("orders", &lines.join("\n")));
                if self.world.rules().turn.mode.is_live() {
                    self.note(Job::live(intake.commands).play(self.world.clone(), dice));
                } else {
                    self.sealed.extend(intake.commands);
                    (0..).zip(&mut self.sealed).for_each(|(ordinal, command)| command.origin.ordinal = ordinal);
                }
            }
        }
        self.inputs.push(input);
        Some(self)
    }

    fn note(&mut self, Resolution { world, events, verdicts, .. }: Resolution) {
        self.battles += events.iter().filter(|event| matches!(event.fact, Fact::Fought(_))).count();
        self.verdicts.extend(verdicts);
        self.world = world;
    }

    fn verdicts_of(&self, seat: usize) -> impl Iterator<Item = &Verdict> {
        let id = &self.world.faction(self.faction(seat)).id;
        self.verdicts.iter().filter(move |verdict| verdict.faction.as_ref() == Some(id))
    }
}

struct Oracle<'c> {
    chance: &'c mut Rng,
    dice: Dice,
    steps: Vec<Step>,
    /// Each seat's revision: the turns and re-runs that were published, and its own submissions.
    revisions: Vec<u64>,
    /// What has become of each seat's orders.
    told: Vec<Vec<Told>>,
    hashes: Vec<String>,
    battles: usize,
    edits: usize,
    reruns: usize,
}

pub fn plan(game: &Game, seed: u64, chance: &mut Rng) -> Plan {
    // Small worlds, in which the factions meet at once. A territory takes a whole turn to cross.
    let has_territories = ruleset::read(&game.ruleset()).unwrap().boards == [BoardKind::Territories];
    let (width, height) = if has_territories { (4, 3) } else { (7, 6) };
    let recipe = Recipe { ruleset: game.id.into(), width, height, factions: chance.u32(2..=3), units: 6, seed };
    let text = format!("seed = {seed}\n{}", never_out(&generate(&recipe).unwrap()));
    let scenario = Scenario::read(&Source::new("world", &text), &|_| Ok(game.ruleset())).unwrap();
    // A few campaigns go on past their first checkpoint.
    let (dice, length) = (scenario.dice(None), if chance.u8(..8) == 0 { 7 } else { 3 });
    let (mut world, seats) = (scenario.begin(dice), recipe.factions as usize);

    let (revisions, told) = (vec![0; seats], vec![Vec::new(); seats]);
    let (steps, hashes, battles, edits, reruns) = Default::default();
    let mut oracle = Oracle { chance, dice, steps, revisions, told, hashes, battles, edits, reruns };
    let mut turns = Vec::new();
    for _ in 0..length {
        world = oracle.play_turn(world);
        turns.push(std::mem::take(&mut oracle.steps));
    }
    oracle.reckon(world.turn());
    Plan { scenario: text, turns, reckoning: oracle.steps, battles: oracle.battles }
}

impl Oracle<'_> {
    fn seats(&self) -> std::ops::Range<usize> {
        0..self.revisions.len()
    }

    /// `turn` is the one that is open.
    fn act(&mut self, turn: u32, act: Act) {
        self.steps.push(Step { turn, act });
    }

    fn play_turn(&mut self, start: World) -> World {
        let (number, mut turn) = (start.turn(), Turn::on(start.clone()));
        for seat in self.seats() {
            if self.chance.u8(..7) == 0 {
                turn = self.edit(turn);
            }
            turn = self.give_orders(turn, seat);
        }
        self.act(number, Act::Resolve);
        turn = self.end(turn, number);
        if self.chance.u8(..4) == 0 {
            turn = self.rerun(start, &turn).unwrap_or(turn);
        }

        for seat in self.seats() {
            self.told[seat].extend(turn.verdicts_of(seat).map(|one| Told::of(orders::verdict(one.clone()))));
            self.told[seat].sort();
        }
        self.battles += turn.battles;
        self.hashes.push(turn.world.hash());
        let seat = self.chance.usize(self.seats());
        self.act(number + 1, Act::ReadFeed { seat, told: self.told[seat].clone() });
        turn.world
    }

    /// Gives some unit a twin, if there is room for one. Such an edit cannot be made twice.
    fn edit(&mut self, turn: Turn) -> Turn {
        let (world, units) = (&turn.world, Vec::from_iter(turn.world.units()));
        let Some((_, unit)) = self.chance.choice(units) else { return turn };
        let (faction, at) = (&world.faction(unit.faction).id, world.board().name(unit.at));
        // The twin's upkeep might undo a build that is on file, which would then never reach the feed.
        let builds = |input: &Input| {
            matches!(input, Input::Orders { seat, lines }
                if turn.faction(*seat) == unit.faction && lines.iter().any(|line| line.starts_with("build ")))
        };
        if !world.rules().turn.mode.is_live() && turn.inputs.iter().any(builds) {
            return turn;
        }
        let troops = unit.troops.show(&world.rules().vocabulary);
        let text = format!("add unit twin{} faction {faction} at {at} troops {troops}", self.edits);
        let Some(edited) = turn.clone().after(Input::Edit(text.clone()), self.dice) else { return turn };
        self.edits += 1;
        self.act(world.turn(), Act::Edit { text });
        edited
    }

    fn give_orders(&mut self, mut turn: Turn, seat: usize) -> Turn {
        let lines: Vec<_> =
            daymarch_bots::plan(&turn.world, turn.faction(seat)).iter().map(ToString::to_string).collect();
        if !lines.is_empty() {
            self.revisions[seat] += 1;
            let submit = Act::Submit { seat, lines: lines.clone(), revision: self.revisions[seat] };
            self.act(turn.world.turn(), submit);
            turn = turn.after(Input::Orders { seat, lines }, self.dice).unwrap();
        }
        if turn.world.rules().turn.mode == Mode::InSequence {
            self.act(turn.world.turn(), Act::Ready { seat });
        }
        turn
    }

    /// Plays a turn's end again and again, with one more question answered each time.
    fn end(&mut self, mut turn: Turn, open: u32) -> Turn {
        let (job, mut given) = (Job::turn_end(&turn.world.rules().turn, turn.sealed.clone()), BTreeMap::new());
        let resolution = loop {
            let resolution = job.clone().play_answered(turn.world.clone(), self.dice, given.clone()).unwrap();
            let Some(asked) = resolution.questions.first() else { break resolution };
            let seat = asked.faction.as_ref().map(|id| turn.world.find_faction(id).unwrap().index());
            let answer = self.answer(asked);
            given.insert(asked.id.clone(), answer.clone());
            self.act(open, Act::Answer { seat, question: asked.id.clone(), answer });
        };
        turn.note(resolution);
        self.revisions.iter_mut().for_each(|revision| *revision += 1);
        self.act(turn.world.turn(), Act::ReadStatus { hash: turn.world.hash() });
        turn
    }

    fn answer(&mut self, asked: &Question) -> String {
        match asked.sheet {
            Some(_) if self.chance.bool() => "draw".into(),
            _ => self.chance.choice(&asked.choices).unwrap().clone(),
        }
    }

    /// Takes back the later half of some faction's orders, unless the game master would be refused that.
    fn rerun(&mut self, start: World, played: &Turn) -> Option<Turn> {
        let (mut inputs, open) = (played.inputs.clone(), played.world.turn());
        let Input::Orders { seat, lines } = self.chance.choice(&mut inputs)? else { return None };
        lines.truncate(lines.len().div_ceil(2));
        let (seat, orders) = (*seat, lines.join("\n"));
        let turn = inputs.into_iter().try_fold(Turn::on(start), |turn, input| turn.after(input, self.dice))?;

        let (steps, revisions) = (self.steps.len(), self.revisions.clone());
        let text = format!("faction {}\n{orders}", turn.world.faction(turn.faction(seat)).id);
        self.act(open, Act::Rerun { text });
        let turn = self.end(turn, open);
        if turn.verdicts_of(seat).all(|verdict| verdict.ruling.outcome == Outcome::Refused) {
            self.steps.truncate(steps);
            self.revisions = revisions;
            return None;
        }
        self.reruns += 1;
        Some(turn)
    }

    fn reckon(&mut self, open: u32) {
        for seat in self.seats() {
            self.act(open, Act::ReadFeed { seat, told: self.told[seat].clone() });
            self.act(open, Act::ReadRevision { seat, revision: self.revisions[seat] });
        }
        self.act(open, Act::CountBattles { battles: self.battles });
        self.act(open, Act::ReadAudit { edits: self.edits, reruns: self.reruns });
        self.act(open, Act::Verify { hashes: self.hashes.clone() });
    }
}
