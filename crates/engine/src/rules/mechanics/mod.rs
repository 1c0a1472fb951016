//! The parameters of the mechanics that need an algorithm. A game has those that its file names.

mod campaigning;
mod carrying;
mod fighting;
mod marching;

pub use self::campaigning::*;
pub use self::carrying::*;
pub use self::fighting::*;
pub use self::marching::*;
use super::When;

#[derive(Clone, Debug, Default)]
pub struct Mechanics {
    pub movement: Movement,
    pub towing: Option<Towing>,
    pub occupancy: Option<Occupancy>,
    pub stacking: Option<Stacking>,
    pub contact: Option<Contact>,
    pub pursuit: Option<Pursuit>,
    pub flanking: Option<Flanking>,
    pub carriage: Option<Carriage>,
    pub airlift: Option<Airlift>,
    pub combat: Option<Combat>,
    pub attack: Option<Attack>,
    pub encounters: Option<Encounters>,
    pub ambush: Option<Ambush>,
    pub rout: Option<Rout>,
    pub conquest: Option<Conquest>,
    pub supply: Option<Supply>,
    pub fatigue: Option<Fatigue>,
    pub scouting: Option<Scouting>,
    /// For each of the vocabulary's links, what both places of a step must be. Here `edge` asks
    /// about any border of the place.
    pub links: Vec<When>,
    pub formulas: Vec<Formula>,
    pub order_pool: Option<OrderPool>,
    pub zones: Option<Zones>,
    pub anchorage: Option<Anchorage>,
    pub duel: Option<Duel>,
    pub changes: Option<Changes>,
    pub groups: Option<Groups>,
    pub blockade: Option<Blockade>,
    pub flight: Option<Flight>,
    pub teleport: Option<Teleport>,
    pub stowage: Option<Stowage>,
    pub migration: Option<Migration>,
    pub occupation: Option<Occupation>,
    pub building: Option<Building>,
    pub swaps: Option<Swaps>,
    pub retreat: Option<Retreat>,
    pub neutrals: Option<Neutrals>,
    pub pitched: Option<Pitched>,
    pub siege: Option<Siege>,
    pub holding: Option<Holding>,
}
