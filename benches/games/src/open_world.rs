//! Whether an open world keeps room: bots join, play and leave for 300 turns, with the edits that a server would make.

use daymarch_engine::mechanics::defeat::is_out;
use daymarch_engine::model::{BoardKind, Throw};
use daymarch_engine::{Dice, FactionId, Id, World};
use daymarch_formats::games::Game;
use daymarch_formats::open_world::{self, Newcomer};
use daymarch_formats::{Source, edits, ruleset};

use crate::trials;

const TURNS: u32 = 300;
const FOUNDERS: u32 = 4;
/// So many ask to join in each turn, while fewer than `ALIVE` are in the game.
const JOINS: usize = 3;
const ALIVE: usize = 100;
/// A player stays for 31 to 120 turns.
const LASTING: u32 = 30;
const LONGEST_STAY: u32 = 120;
const LATE: u32 = 250;
/// The server's defaults.
const PROTECTION: u32 = 10;
const FADE_AFTER: u32 = 5;

/// By faction.
struct Player {
    joined: u32,
    leaves: u32,
    fell: Option<u32>,
}

struct Campaign {
    world: World,
    dice: Dice,
    players: Vec<Player>,
    refused: usize,
}

pub fn table(games: &[&Game]) -> anyhow::Result<()> {
    println!(
        "| Game | Joined | Found no start | In the game at the end | Lasted | Of those from turn {LATE} | Still held back |"
    );
    println!("|---|{}", "--:|".repeat(6));
    for game in games {
        let Campaign { world, players, refused, .. } = Campaign::play(game)?;
        let lasted = |from: u32| {
            let judged = Vec::from_iter(players.iter().filter(|one| (from..=TURNS - LASTING).contains(&one.joined)));
            let lasted = judged.iter().filter(|one| one.fell.is_none_or(|turn| turn >= one.joined + LASTING));
            format!("{} of {}", lasted.count(), judged.len())
        };
        let (joined, alive) = (players.len() - FOUNDERS as usize, living(&world));
        let held = 100 * world.sparse().held_back.iter().count() / world.board().places().count();
        println!("| `{}` | {joined} | {refused} | {alive} | {} | {} | {held}% |", game.id, lasted(1), lasted(LATE));
    }
    Ok(())
}

fn living(world: &World) -> usize {
    world.factions().filter(|faction| !is_out(world, *faction)).count()
}

impl Campaign {
    fn play(game: &Game) -> anyhow::Result<Self> {
        let rules = ruleset::read(&game.ruleset()).map_err(|defects| anyhow::anyhow!("{defects}"))?;
        let side = if rules.boards.first() == Some(&BoardKind::Territories) { 100 } else { 300 };
        let world = trials::world(game.id, [side, side], FOUNDERS, 1)?;
        let mut campaign = Self { world, dice: Dice::from_seed(1), players: Vec::new(), refused: 0 };
        (0..FOUNDERS).for_each(|_| campaign.seat(0));
        campaign.edit(&open_world::hold_back(&campaign.world, true))?;
        while campaign.world.turn() <= TURNS {
            campaign.fade()?;
            for _ in 0..JOINS.min(ALIVE.saturating_sub(living(&campaign.world))) {
                campaign.admit()?;
            }
            let (turn, players) = (campaign.world.turn(), &campaign.players);
            let plan = |world: &World, faction: FactionId| match players[faction.index()].leaves > turn {
                true if !is_out(world, faction) => daymarch_bots::plan(world, faction),
                _ => Vec::new(),
            };
            campaign.world = daymarch_bots::play_turn_by(campaign.world, campaign.dice, plan).world;
            for (faction, player) in campaign.world.factions().zip(&mut campaign.players) {
                player.fell = player.fell.or(is_out(&campaign.world, faction).then_some(turn));
            }
        }
        Ok(campaign)
    }

    fn seat(&mut self, joined: u32) {
        let throw =
            Throw { turn: joined, purpose: "stay", subject: "", object: "", attempt: self.players.len() as u32 };
        let leaves = joined + LASTING + 1 + self.dice.roll(throw, LONGEST_STAY - LASTING);
        self.players.push(Player { joined, leaves, fell: None });
    }

    fn admit(&mut self) -> anyhow::Result<()> {
        let newcomer = Newcomer {
            id: Id::new(&format!("bot{}", self.players.len())),
            name: String::new(),
            protection: PROTECTION,
        };
        match open_world::settle(&self.world, self.dice, &newcomer) {
            Some(edits) => self.edit(&edits).map(|()| self.seat(self.world.turn()))?,
            None => self.refused += 1,
        }
        Ok(())
    }

    fn fade(&mut self) -> anyhow::Result<()> {
        let gone = self.world.factions().zip(&self.players).filter(|(faction, player)| {
            let since = player.fell.map_or(player.leaves, |fell| player.leaves.min(fell + 1));
            !self.world.faction(*faction).is_removed && self.world.turn() >= since + FADE_AFTER
        });
        let edits: String =
            gone.map(|(faction, _)| format!("remove faction {}\n", self.world.faction(faction).id)).collect();
        self.edit(&edits)
    }

    fn edit(&mut self, text: &str) -> anyhow::Result<()> {
        if !text.is_empty() {
            let edited = edits::apply(self.world.clone(), &Source::new("open world", text), self.dice);
            self.world = edited.map_err(|defects| anyhow::anyhow!("{defects}"))?.world;
        }
        Ok(())
    }
}
