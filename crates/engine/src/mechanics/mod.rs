//! The mechanics: each file or folder has one's parameters, needs, verbs, hooks and rulebook text.
//!
//! Nothing else in the engine names one. They may use each other, but not in a circle.

pub mod aircraft;
pub mod airlift;
pub mod ambush;
pub mod anchorage;
pub mod attack;
mod benefit;
pub mod blockade;
pub mod boons;
pub mod building;
pub mod carriage;
pub mod changes;
pub mod combat;
pub mod conquest;
pub mod contact;
pub mod defeat;
pub mod diplomacy;
pub mod duel;
pub mod encounters;
pub mod fatigue;
pub mod flanking;
pub mod flight;
pub mod formula;
pub mod giving;
pub mod groups;
pub mod holding;
pub mod losses;
pub mod market;
pub mod migration;
pub mod movement;
pub mod neutrals;
pub mod occupancy;
pub mod occupation;
pub mod odds;
pub mod odds_table;
pub mod order_pool;
pub mod pitched;
mod prelude;
pub mod prospects;
pub mod pursuit;
pub mod regrouping;
pub mod retreat;
pub mod rout;
pub mod scouting;
pub mod siege;
pub mod spell;
pub mod stacking;
pub mod stowage;
pub mod supply;
pub mod support;
pub mod swaps;
pub mod teleport;
pub mod towing;
pub mod traits;
pub mod troop_dice;
pub mod works;
pub mod zones;

use std::sync::LazyLock;

use crate::model::{Movement, Verb};
use crate::play::{Registration, register};

/// Every mechanic. Those that share a hook, a phase or a verb take their turns in this sequence, which therefore
/// decides the sequence of events: add to it, but move nothing.
pub const ALL: &[Registration] = &[
    register::<Movement>(),
    register::<towing::Towing>(),
    register::<formula::Formula>(),
    register::<aircraft::Aircraft>(),
    register::<occupancy::Occupancy>(),
    register::<contact::Contact>(),
    register::<flanking::Flanking>(),
    register::<zones::Zones>(),
    register::<blockade::Blockade>(),
    register::<swaps::Swaps>(),
    register::<pursuit::Pursuit>(),
    register::<combat::Combat>(),
    register::<odds_table::OddsTable>(),
    register::<troop_dice::TroopDice>(),
    register::<attack::Attack>(),
    register::<duel::Duel>(),
    register::<support::Support>(),
    register::<losses::Losses>(),
    register::<ambush::Ambush>(),
    register::<encounters::Encounters>(),
    register::<pitched::Pitched>(),
    register::<siege::Siege>(),
    register::<retreat::Retreat>(),
    register::<neutrals::Neutrals>(),
    register::<carriage::Carriage>(),
    register::<airlift::Airlift>(),
    register::<stowage::Stowage>(),
    register::<stacking::Stacking>(),
    register::<flight::Flight>(),
    register::<teleport::Teleport>(),
    register::<regrouping::Regrouping>(),
    register::<groups::Groups>(),
    register::<traits::Traits>(),
    register::<changes::Changes>(),
    register::<order_pool::OrderPool>(),
    register::<anchorage::Anchorage>(),
    register::<conquest::Conquest>(),
    register::<occupation::Occupation>(),
    register::<holding::Holding>(),
    register::<supply::Supply>(),
    register::<fatigue::Fatigue>(),
    register::<rout::Rout>(),
    register::<scouting::Scouting>(),
    register::<building::Building>(),
    register::<migration::Migration>(),
    register::<diplomacy::Diplomacy>(),
    register::<boons::Boon>(),
    register::<defeat::Defeat>(),
    register::<works::Works>(),
    register::<market::Market>(),
    register::<giving::Giving>(),
];

/// Every verb that any game can have.
pub fn verbs() -> &'static [&'static Verb] {
    static VERBS: LazyLock<Vec<&Verb>> = LazyLock::new(|| {
        let mut verbs: Vec<_> = ALL.iter().flat_map(|mechanic| (mechanic.verbs)()).collect();
        verbs.dedup();
        verbs
    });
    &VERBS
}
