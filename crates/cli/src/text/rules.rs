//! A hosted campaign's rules, which its game master may have revised.

use daymarch_api::v1::season::Turns;
use daymarch_api::v1::{GetRulesResponse, Season, Troop};

use super::{points, section, table};

pub fn rules(rules: &GetRulesResponse) -> Vec<String> {
    let heading = ["", "", "moves", "attack", "defence", "toughness", "weight", "carries", "price"].map(String::from);
    let troops = rules.troops.iter().map(|troop @ Troop { word, element, moves, .. }| {
        let figures = [troop.attack, troop.defence, troop.toughness, troop.weight, troop.carries, troop.price];
        let [attack, defence, toughness, weight, carries, price] = figures.map(|figure| figure.to_string());
        [word.clone(), element.clone(), points(*moves), attack, defence, toughness, weight, carries, price]
    });
    let clauses = rules.clauses.iter().map(|clause| [clause.id.clone(), clause.says.clone()]);
    let sections = [
        vec![format!("{} ({})", rules.name, rules.id)],
        section("Orders", vec![format!("  {}", rules.orders.join(", "))]),
        section("Troops", table([heading].into_iter().chain(troops))),
        section("Elements that mix", table(rules.mixes.iter().map(|mix| [mix.elements.join(" and ")]))),
        section("Seasons", table(rules.seasons.iter().map(season))),
        section("Clauses", table(clauses)),
    ];
    sections.concat()
}

fn season(Season { word, turns, every }: &Season) -> [String; 2] {
    let spans = turns.iter().map(|Turns { first, last }| match last {
        Some(last) if last == first => first.to_string(),
        Some(last) => format!("{first} to {last}"),
        None => format!("{first} onward"),
    });
    let year = if *every > 0 { format!(" of every {every}") } else { String::new() };
    [word.clone(), format!("turns {}{year}", spans.collect::<Vec<_>>().join(", "))]
}
