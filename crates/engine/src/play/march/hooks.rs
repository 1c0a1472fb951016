//! The hooks by which mechanics take part in marches.

use crate::model::{Cause, FactionId, PaceId, Place, Ref, Refusal, UnitId};
use crate::play::profile::Profile;
use crate::play::stage::Stage;
use crate::play::step::{Mover, Step};
use crate::state::{Lens, World};

/// A hook for the moments of a march. A search sees none of these: what decides where a unit can go is a [`StepRule`].
pub(crate) trait MarchRule: Send + Sync {
    /// Whether a unit makes its whole sealed march before the others begin theirs.
    fn starts_early(&self, _profile: &Profile) -> bool {
        false
    }

    /// Whether a unit goes through with its `nth` step, which is open to it. A preview may warn instead.
    fn dares(
        &self,
        _stage: &mut Stage,
        _lens: Lens<'_>,
        _mover: &Mover,
        _nth: u32,
        _to: Place,
    ) -> Result<Option<Cause>, Refusal> {
        Ok(None)
    }

    /// Those of a sealed round's steps that keep each other from being made, by position, and why.
    fn holds_back(&self, _stage: &mut Stage, _steps: &mut dyn Iterator<Item = Advance>) -> Vec<(usize, Refusal)> {
        Vec::new()
    }

    /// What keeps a unit out of a place that was open when the round began. `field` has the units where they are now.
    fn clashes(&self, _stage: &mut Stage, _field: &World, _step: Advance, _crowd: &Crowd) -> Option<Refusal> {
        None
    }

    /// Comes just before a unit's march is recorded.
    fn sets_out(&self, _stage: &mut Stage, _unit: UnitId) {}

    /// Whether those who have followed a leader are safe wherever the leader is.
    fn shelters_followers(&self, _world: &World, _leader: UnitId) -> bool {
        false
    }

    /// Follows a live move, for each unit that has made it and survives.
    fn comes_to_rest(&self, _stage: &mut Stage, _unit: UnitId) {}
}

/// A step that a unit tries in a round of a sealed march.
#[derive(Clone, Copy)]
pub(crate) struct Advance {
    pub unit: UnitId,
    pub faction: FactionId,
    pub from: Place,
    pub to: Place,
    /// Whether a march may end there.
    pub can_stop: bool,
}

/// The factions whose units try to enter one place in a round, each once.
#[derive(Default)]
pub(crate) struct Crowd {
    pub entering: Vec<FactionId>,
    /// Those of them with a unit that could stop there.
    pub stopping: Vec<FactionId>,
}

/// A hook for following a unit as it moves. Without one, a standing pursuit makes for where its target stood.
pub(crate) trait Pursuer: Send + Sync {
    /// The farthest that a target may be.
    fn range(&self) -> u32;

    fn begin(&self, lens: Lens<'_>, unit: UnitId, target: &Ref) -> Result<(PaceId, Chase), Refusal>;

    fn intend<'w>(&self, chase: &mut Chase, stage: &mut Stage, lens: Lens<'w>, mover: &Mover, at: Place) -> Intent<'w>;
}

#[derive(Clone, Debug)]
pub(crate) struct Chase {
    pub target: UnitId,
    /// Where the target stood at first, until it has had its one chance to throw the pursuer off.
    pub unevaded_at: Option<Place>,
    /// Whether to wait beside the target for it to come. Of two friends who pursue each other
    /// one must, or they would swap places for ever.
    pub gives_way: bool,
}

impl Chase {
    /// Whether the pursuer is with a friendly target, or beside any other.
    pub fn has_caught_up(&self, lens: Lens<'_>, mover: &Mover, at: Place) -> bool {
        let target = lens.world().unit(self.target);
        let friendly = lens.world().relation(mover.faction, Some(target.faction)).is_friendly();
        !target.is_gone() && lens.board().distance(at, target.at) <= u32::from(!friendly)
    }
}

/// What a marcher wants to do in a round.
pub(crate) enum Intent<'w> {
    Step(Step<'w>),
    /// Nothing for now: it has arrived, or is as near its target as it wants to be.
    Wait,
    /// Its cause is worded as a clause, which the verdict puts after where the unit stopped.
    Halt(Refusal),
}
