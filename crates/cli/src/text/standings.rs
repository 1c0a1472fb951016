//! The factions by rank, now and turn by turn.

use daymarch_api::v1::{Faction, GetStandingsResponse, Standing, TurnStandings};
use daymarch_pages::names::{Names, called};
use daymarch_pages::status;

use super::{section, table};

pub fn standings(GetStandingsResponse { turn, standings, history, ending }: &GetStandingsResponse) -> Vec<String> {
    let faction = |one: &Standing| Faction { id: one.faction.clone(), name: one.name.clone(), ..Faction::default() };
    let names = Names::of(&Vec::from_iter(standings.iter().map(faction)), &[], &[]);
    let heading = match ending {
        Some(ending) => format!("The campaign ended after turn {}. {}", ending.turn, status::ending(ending, &names)),
        None => format!("Standings in turn {turn}"),
    };
    let if_any = |has: fn(&Standing) -> bool, heading| if standings.iter().any(has) { heading } else { "" };
    let (bases, income) = (if_any(|one| one.bases.is_some(), "Bases"), if_any(|one| one.income.is_some(), "Income"));
    let columns = ["Rank", "Faction", "Places", bases, income, "Units", "Troops", ""].map(String::from);
    let as_known = if_any(|one| one.partial, ", as you knew them then");
    let fog = "  Of other factions, only the places that you remember and the units that you see are counted.";
    let sections = [
        vec![heading],
        table([columns].into_iter().chain(standings.iter().map(row))),
        Vec::from_iter(standings.iter().any(|one| one.partial).then(|| fog.to_owned())),
        section(&format!("Turn by turn, in places/troops{as_known}"), table(history.iter().map(past))),
    ];
    sections.concat()
}

fn row(Standing { faction, name, rank, places, bases, income, units, troops, out, .. }: &Standing) -> [String; 8] {
    let who = if name.is_empty() { faction.clone() } else { format!("{name} ({faction})") };
    let fate = if *out { "out" } else { "" };
    let [bases, income] =
        [bases.map(u64::from), *income].map(|figure| figure.map(|n| n.to_string()).unwrap_or_default());
    [rank.to_string(), who, places.to_string(), bases, income, units.to_string(), troops.to_string(), fate.into()]
}

fn past(TurnStandings { turn, standings }: &TurnStandings) -> [String; 2] {
    let figures = standings
        .iter()
        .map(|Standing { faction, name, places, troops, .. }| format!("{} {places}/{troops}", called(name, faction)));
    [if *turn == 0 { "Start".into() } else { turn.to_string() }, Vec::from_iter(figures).join(", ")]
}
