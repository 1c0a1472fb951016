//! The outcome of turns played offline.

use std::collections::BTreeMap;

use daymarch_api::v1::{Event, Resolution};
use daymarch_pages::names::Names;
use daymarch_pages::{news, status};

use super::{battles, counted, forces, section, verdicts};

/// `events` are the last turn's.
pub fn resolution(resolution: &Resolution, events: &[Event], names: &Names) -> Vec<String> {
    let mut holdings = BTreeMap::<_, usize>::new();
    resolution.owners.values().for_each(|owner| *holdings.entry(owner).or_default() += 1);
    let owners =
        holdings.iter().map(|(owner, count)| format!("  {}: {}", names.faction(owner), counted(*count, "place")));
    let sentences = news::sentences(&Vec::from_iter(events)).into_iter().flatten();
    let sections = [
        vec![format!("Played {}. Hash: {}", counted(resolution.turns as usize, "turn"), resolution.hash)],
        resolution.ending.iter().map(|ending| format!("The game is over. {}", status::ending(ending, names))).collect(),
        section("The last turn's orders", verdicts(&resolution.orders)),
        super::unread(&resolution.passed_over),
        section("The last turn's battles", resolution.battles.iter().flat_map(battles::record).collect()),
        section("The last turn's news", sentences.map(|sentence| format!("  {sentence}")).collect()),
        section("Questions that got their default", super::questions::lines(&resolution.questions)),
        super::questions::put_off(&resolution.waiting),
        section("Units", forces::units(&resolution.units, names)),
        section("Owners", owners.collect()),
    ];
    sections.concat()
}
