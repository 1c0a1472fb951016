//! A game's players: what they own, and how they stand toward each other.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::Place;

use super::attachments::Attachments;
use super::board::Board;
use super::{kept, remark};
use crate::Defects;
use crate::draft::{Atlas, Landscape, Power, faction_id};
use crate::import::naming::Ids;
use crate::import::xml::Element;
use crate::import::{Job, starts};
use crate::limits::TRIPLEA_PLAYERS;

/// The players that own land. If none does, each gets a capital, far from the others.
pub(super) fn powers(
    job: &mut Job<'_>,
    game: Element<'_>,
    board: &Board<'_>,
    attached: &Attachments,
    atlas: &mut Atlas,
) -> Result<Vec<Power>, Defects> {
    let setup = job.setup;
    let mut players = Vec::new();
    for player in game.each("playerList").flat_map(|list| list.each("player")) {
        let name = player.need("name")?;
        if players.len() == TRIPLEA_PLAYERS {
            return Err(player.fail(format!("A game may have {TRIPLEA_PLAYERS} players at most.")));
        } else if !players.contains(&name) {
            players.push(name);
        }
    }
    let mut holdings = holdings(job, game, board, &players);
    for (player, holds) in players.iter().zip(&mut holdings) {
        holds.retain(|place| !atlas.at(*place).terrain.meets(setup.closed));
        let capital = attached.capitals.get(*player);
        holds.sort_by_key(|place| (Some(place) != capital, Reverse(atlas.at(*place).value)));
    }
    if holdings.iter().all(Vec::is_empty) {
        let capitals = starts::spread_over(atlas, setup, players.len());
        for capital in &capitals {
            let terrain = &mut atlas.territories[capital.index()].terrain;
            *terrain = setup.cover(*terrain, Landscape::Capital);
        }
        holdings = capitals.into_iter().map(|capital| vec![capital]).collect();
        holdings.resize(holdings.len().max(players.len()), Vec::new());
    }

    let sides = holdings.into_iter().enumerate().map(|(at, holds)| (players.get(at).copied(), holds));
    let (sides, landless): (Vec<_>, Vec<_>) = sides.partition(|(_, holds)| !holds.is_empty());
    remark(job, "Players that own no land get no faction", landless.into_iter().filter_map(|(player, _)| player));
    let names: Vec<_> = sides.iter().map(|(player, _)| *player).collect();
    let (relations, mut ids) = (Relations::read(game, attached), Ids::default());
    let power = |(index, (player, holds)): (usize, (Option<&str>, _))| {
        let stance = |other: usize| player.zip(names[other]).map_or("war", |(a, b)| relations.between(a, b));
        let toward = |wanted| (0..names.len()).filter(|other| *other != index && stance(*other) == wanted).collect();
        let id = player.map_or_else(|| faction_id(index), |player| ids.coin(player, "side"));
        Power { id, name: player.map(kept), holds, allies: toward("allied"), enemies: toward("war") }
    };
    Ok(sides.into_iter().enumerate().map(power).collect())
}

/// The territories of each player. Of two owners for one, the later stands.
fn holdings(job: &mut Job<'_>, game: Element<'_>, board: &Board<'_>, players: &[&str]) -> Vec<Vec<Place>> {
    let (mut owners, mut strays) = (BTreeMap::new(), BTreeSet::new());
    for entry in game.within("territoryOwner") {
        let [territory, owner] = ["territory", "owner"].map(|key| entry.get(key).unwrap_or_default());
        match (board.find(territory), players.iter().position(|player| *player == owner)) {
            (Some(place), Some(player)) => drop(owners.insert(place, player)),
            (None, _) => drop(strays.insert(territory)),
            (_, None) => drop(strays.insert(owner)),
        }
    }
    remark(job, "Owners are left out where the territory or the player is unknown", strays);
    let mut holdings = vec![Vec::new(); players.len()];
    owners.into_iter().for_each(|(place, player)| holdings[player].push(place));
    holdings
}

struct Relations<'x> {
    /// For pairs of players, the lesser name first.
    stated: BTreeMap<(&'x str, &'x str), String>,
    alliances: BTreeMap<&'x str, BTreeSet<&'x str>>,
}

impl<'x> Relations<'x> {
    fn read(game: Element<'x>, attached: &Attachments) -> Self {
        let stated = |entry: Element<'x>| {
            let (a, b, kind) = (entry.get("player1")?, entry.get("player2")?, entry.get("type")?);
            Some(((a.min(b), a.max(b)), attached.archetypes.get(kind).map_or(kind, String::as_str).to_lowercase()))
        };
        let mut alliances = BTreeMap::<_, BTreeSet<_>>::new();
        for (player, alliance) in
            game.within("alliance").filter_map(|entry| entry.get("player").zip(entry.get("alliance")))
        {
            alliances.entry(player).or_default().insert(alliance);
        }
        Self { stated: game.within("relationship").filter_map(stated).collect(), alliances }
    }

    /// As the file states it. Otherwise those of one alliance are `allied`, and the rest at `war`.
    fn between<'r>(&'r self, a: &'r str, b: &'r str) -> &'r str {
        match (self.stated.get(&(a.min(b), a.max(b))), self.alliances.get(a).zip(self.alliances.get(b))) {
            (Some(stated), _) => stated,
            (None, Some((ours, theirs))) if !ours.is_disjoint(theirs) => "allied",
            (None, _) => "war",
        }
    }
}
