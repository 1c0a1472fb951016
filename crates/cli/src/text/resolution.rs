//! The outcome of turns played offline.

use std::collections::BTreeMap;

use daymarch_api::v1::Resolution;
use daymarch_pages::status;

use super::{battles, counted, forces, section, verdicts};

pub fn resolution(resolution: &Resolution) -> Vec<String> {
    let mut holdings = BTreeMap::<_, usize>::new();
    resolution.owners.values().for_each(|owner| *holdings.entry(owner).or_default() += 1);
    let owners = holdings.iter().map(|(owner, count)| format!("  {owner}: {}", counted(*count, "place")));
    let sections = [
        vec![format!("Played {}. Hash: {}", counted(resolution.turns as usize, "turn"), resolution.hash)],
        resolution.ending.iter().map(|ending| format!("The game is over. {}", status::ending(ending))).collect(),
        section("The last turn's orders", verdicts(&resolution.orders)),
        super::orders::unread(&resolution.passed_over),
        section("The last turn's battles", resolution.battles.iter().flat_map(battles::record).collect()),
        section("Questions that got their default", super::questions::lines(&resolution.questions)),
        section("Units", forces::units(&resolution.units)),
        section("Owners", owners.collect()),
    ];
    sections.concat()
}
