//! Building: replacing what is lost, up to a strength that the faction's income sets.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::force::Arm;
use super::planner::Planner;

use daymarch_engine::mechanics::building::{BUILD, Building};
use daymarch_engine::model::{Situation, Troop, TroopId, Troops};
use daymarch_engine::{FactionId, Lens, Place};

/// A bot stops building when its troops are worth this many turns of income.
const FULL_STRENGTH: u64 = 20;
/// It saves up this many turns of income for a unit, or the price of its largest army if that is less.
const SAVING: u64 = 3;
/// The most units that it builds in a turn, and the most sites that it tries for them.
const MOST_BUILDS: u64 = 8;
const SITES: usize = 24;

/// What a faction has to build with.
pub(super) struct Budget {
    income: u64,
    /// What it can pay this turn.
    cash: u64,
    /// What its troops fall short of full strength by.
    wanted: u64,
}

impl Budget {
    pub fn of(lens: Lens<'_>, rules: &Building, faction: FactionId) -> Self {
        let (world, vocabulary, income) = (lens.world(), &lens.rules().vocabulary, rules.income(lens, faction));
        let cash = rules.funds(lens, faction);
        let units = world.units_of(faction).map(|unit| world.unit(unit).troops.total(vocabulary, |troop| troop.price));
        let worth = units.fold(0, u64::saturating_add);
        // With no income there are only savings, which spending cannot make grow.
        // Upkeep sets a limit of its own.
        let wanted =
            if income == 0 || rules.upkeep > 0 { cash } else { (income * FULL_STRENGTH).saturating_sub(worth) };
        Self { income, cash, wanted }
    }

    pub fn spendable(&self) -> u64 {
        self.cash.min(self.wanted)
    }
}

/// Builds armies at the sites that are nearest to where the faction is headed.
pub(super) fn recruit(planner: &mut Planner<'_>) {
    let (lens, faction) = (planner.lens(), planner.faction);
    let Some(rules) = lens.rules().get::<Building>() else { return };
    let Some((troop, largest)) = main_troop(lens, faction) else { return };
    let (budget, price) = (Budget::of(lens, rules, faction), u64::from(troop.price));

    let usual = largest.min(budget.income * SAVING / price).max(budget.spendable() / MOST_BUILDS / price);
    let size = usual.clamp(1, rules.most.into());
    // A faction that has nothing left builds one unit, however small its full strength.
    let is_bare = lens.world().units_of(faction).next().is_none();
    let money = if is_bare { budget.cash.min(budget.wanted.max(size * price)) } else { budget.spendable() };
    let mut builds = (money / (size * price)).min(MOST_BUILDS);
    if builds == 0 {
        return;
    }
    let troops = vec![(troop.word.clone(), size as u32)];
    for site in sites(planner, rules) {
        if builds > 0 && planner.build(BUILD.with("at", planner.place_ref(site)).with("troops", troops.clone())) {
            builds -= 1;
        }
    }
}

fn sites(planner: &Planner<'_>, rules: &Building) -> Vec<Place> {
    let (lens, faction) = (planner.lens(), planner.faction);
    let mut sites = rules.sites(lens, faction);
    if let Some(unit) = lens.world().units_of(faction).min_by_key(|unit| &lens.world().unit(*unit).id) {
        let goal = planner.goal(unit);
        sites.sort_by_cached_key(|site| planner.distance(*site, goal));
    }
    sites.truncate(SITES);
    sites
}

/// The troop on which the faction's armies rely most, and the most of it that one army has. With no armies it is
/// the one that gives most attack for its price.
fn main_troop(lens: Lens<'_>, faction: FactionId) -> Option<(&Troop, u64)> {
    let (world, vocabulary) = (lens.world(), &lens.rules().vocabulary);
    let mut counts = BTreeMap::<TroopId, (u64, u64)>::new();
    for (troop, count) in world.units_of(faction).flat_map(|unit| world.unit(unit).troops.iter()) {
        let (all, largest) = counts.entry(troop).or_default();
        (*all, *largest) = (*all + u64::from(count), (*largest).max(count.into()));
    }
    // Rulesets list their ordinary troops first, and ships or wings later.
    let first = vocabulary.troops.first()?.element;
    let marches = |troop: &Troop| {
        let is_army = Arm::for_situation(lens, &Situation::of(troop.element | troop.class)) == Arm::Army;
        is_army && troop.element == first && troop.moves.0 > 0
    };
    let fit = (0..).map(TroopId).zip(&vocabulary.troops);
    let fit = fit.filter(|(_, troop)| troop.price > 0 && troop.attack > 0 && marches(troop));
    let (id, troop) = fit.max_by_key(|(id, troop)| {
        let fielded = counts.get(id).map_or(0, |(all, _)| all.saturating_mul(troop.attack.into()));
        (fielded, u64::from(troop.attack) * 1000 / u64::from(troop.price), Reverse(*id))
    })?;
    Some((troop, counts.get(&id).map_or(Troops::MAX.into(), |(_, largest)| *largest)))
}
