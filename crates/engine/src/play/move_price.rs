//! The hook for games in which each move is paid for.

use super::stage::Stage;
use super::step::Obstacle;
use crate::model::UnitId;
use crate::state::World;

/// With this hook a unit may make several moves in a turn, each with its whole allowance. A game has one at most.
pub(crate) trait MovePrice: Send + Sync {
    /// How many of its faction's orders so many more moves take.
    fn price(&self, world: &World, unit: UnitId, moves: u32) -> u32;

    /// What keeps a unit from another move, after some that it has not yet paid for, while so many of its faction's
    /// orders are `promised` to others.
    fn next_move(&self, world: &World, unit: UnitId, unpaid: u32, promised: u32) -> Result<(), Obstacle<'_>>;

    fn pay(&self, stage: &mut Stage, unit: UnitId, moves: u32);
}
