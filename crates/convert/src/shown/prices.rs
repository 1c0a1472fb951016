//! An order's price and its chance, in words.

use daymarch_engine::Ruleset;
use daymarch_engine::mechanics::building::{BUILD, Building};
use daymarch_engine::play::{Choice, Limit, Payment, Price};
use daymarch_formats::english::{counted, listed};

/// Empty for an order that is free and certain.
pub(super) fn terms(rules: &Ruleset, choice: &Choice) -> String {
    if let Some(building) = rules.get::<Building>().filter(|_| choice.example.verb == BUILD) {
        return of_troops(rules, building, &choice.limits);
    }
    let Price { payments, orders, movement, exhausts } = &choice.price;
    let payment = |Payment { word, amount, by_distance }: &Payment| {
        format!("{amount} {word}{}", if *by_distance { " for each step of the distance" } else { "" })
    };
    let mut parts: Vec<_> = payments.iter().filter(|payment| payment.amount > 0).map(payment).collect();
    parts.extend((*orders > 0).then(|| counted((*orders).into(), "order")));
    match exhausts {
        true => parts.push("the rest of its movement".into()),
        false => parts.extend((*movement > 0).then(|| format!("{movement}% of its movement"))),
    }
    let price = (!parts.is_empty()).then(|| format!("Costs {}.", listed(parts)));
    let chance = choice.chance.map(|percent| format!("Works {percent}% of the time."));
    let gain = choice.gain.as_ref().map(|gain| format!("Gives {}.", payment(gain)));
    Vec::from_iter(price.into_iter().chain(gain).chain(chance)).join(" ")
}

fn of_troops(rules: &Ruleset, building: &Building, limits: &[Limit]) -> String {
    let troops = limits.iter().filter_map(|limit| rules.vocabulary.find_troop(&limit.word));
    let prices =
        troops.map(|id| rules.vocabulary.troop(id)).map(|troop| format!("{} for each {}", troop.price, troop.word));
    let upkeep = (building.upkeep > 0).then(|| format!(" Upkeep is {}% of that each turn.", building.upkeep));
    format!("Costs {}.{}", listed(prices), upkeep.unwrap_or_default())
}
