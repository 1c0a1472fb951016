//! The orders that need no unit: building, moving people, stances, and sharing sight.

use std::collections::BTreeMap;

use super::{Choice, Limit, Menu};
use crate::phase::{Recruit, funds, may_build_at};
use crate::rules::{Troop, TroopId};
use crate::world::{Stance, Troops};
use crate::{FactionId, Order, World};

pub fn for_faction(world: &World, faction: FactionId) -> Vec<Choice> {
    let mut menu = Menu::new(world, faction, None);
    menu.builds();
    menu.migrations();
    for other in world.factions().filter(|other| *other != faction) {
        let stances = Stance::WORDS.into_iter().filter(|(_, stance)| *stance != world.faction(faction).stance(other));
        let toward = &world.faction(other).id;
        menu.choices.extend(stances.map(|(_, stance)| Choice::of(Order::Stance { toward: toward.clone(), stance })));
        let shares = !world.ties().shares.contains(&(faction, other));
        menu.choices.push(Choice::of(Order::Share { with: toward.clone(), shares }));
    }
    menu.choices
}

impl Menu<'_> {
    /// One choice for each kind of troop that can be afforded, since those of a kind can stand in the same places.
    fn builds(&mut self) {
        let (lens, faction) = (self.lens(), self.faction);
        let Some(rules) = &lens.rules().mechanics.building else { return };
        let own = lens.known_places().filter(|place| lens.owner(*place) == Some(faction));
        let sites: Vec<_> = own.filter(|place| may_build_at(lens, rules, faction, *place).is_ok()).collect();
        let (Some(&first), funds) = (sites.first(), funds(lens, rules, faction)) else { return };

        let mut kinds = BTreeMap::<_, Vec<(TroopId, &Troop)>>::new();
        for (id, troop) in (0..).map(TroopId).zip(&lens.rules().vocabulary.troops) {
            if (1..=funds).contains(&troop.price.into()) {
                kinds.entry((troop.element, troop.class)).or_default().push((id, troop));
            }
        }
        for troops in kinds.into_values() {
            let (id, troop) = troops[0];
            let recruit = Recruit::new(self.world, faction, first, Troops::from_iter([(id, 1)]));
            let places = sites.iter().copied().filter(|site| recruit.berth(rules, *site).is_ok()).collect();
            let limits = troops.iter().map(|(_, troop)| Limit {
                word: troop.word.clone(),
                least: 0,
                most: (funds / u64::from(troop.price)).min(rules.most.into()) as i32,
            });
            if let Some(choice) = self.offer_at(places, |at| Order::Build { at, troops: vec![(troop.word.clone(), 1)] })
            {
                choice.limits = limits.collect();
            }
        }
    }

    fn migrations(&mut self) {
        let (lens, world) = (self.lens(), self.world);
        let Some(rules) = &lens.rules().mechanics.migration else { return };
        let word = &lens.rules().vocabulary.place_values[rules.value.index()].word;
        for (&(from, value), &stock) in &world.ties().stocks {
            if value != rules.value || lens.owner(from) != Some(self.faction) {
                continue;
            }
            let (around, from) = (world.board().disc(from, rules.range).into_iter().map(|(to, _)| to), self.name(from));
            if let Some(choice) = self.try_at(around, |to| Order::MovePeople { from: from.clone(), to, count: 1 }) {
                choice.limits = vec![Limit { word: word.clone(), least: 1, most: stock }];
            }
        }
    }
}
