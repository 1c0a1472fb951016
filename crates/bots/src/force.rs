//! What units are, and what they are worth in battle, as far as that shows.

use std::iter::Sum;

use daymarch_engine::mechanics::airlift::Airlift;
use daymarch_engine::mechanics::attack::Attack;
use daymarch_engine::mechanics::carriage::Carriage;
use daymarch_engine::model::{Situation, Tags, When};
use daymarch_engine::play::Profile;
use daymarch_engine::{Lens, UnitId};

/// The part that a unit plays, going by the mechanics that apply to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arm {
    Army,
    Fleet,
    Wing,
}

impl Arm {
    pub fn of(lens: Lens<'_>, unit: UnitId) -> Self {
        Self::for_situation(lens, &Situation::of(tags(lens, unit)))
    }

    pub fn for_situation(lens: Lens<'_>, situation: &Situation) -> Self {
        let rules = lens.rules();
        let is = |who: Option<&When>| who.is_some_and(|who| who.holds(situation));
        if is(rules.get::<Attack>().and_then(|rules| rules.strikers.as_ref()))
            || is(rules.get::<Airlift>().map(|rules| &rules.carriers))
        {
            Self::Wing
        } else if is(rules.get::<Carriage>().map(|rules| &rules.carriers)) {
            Self::Fleet
        } else {
            Self::Army
        }
    }
}

fn tags(lens: Lens<'_>, unit: UnitId) -> Tags {
    let unit = lens.world().unit(unit);
    Profile::composition(lens.rules(), &unit.troops).0 | lens.traits(unit)
}

/// The strength of a unit or a stack, where it stands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Force {
    pub attack: u64,
    pub defence: u64,
}

impl Force {
    /// Morale and fatigue are left out, since an enemy's do not show.
    pub fn of(lens: Lens<'_>, id: UnitId) -> Self {
        let (unit, vocabulary) = (lens.world().unit(id), &lens.rules().vocabulary);
        let cover = lens
            .world()
            .tariff(tags(lens, id))
            .footing(lens.board().kind(unit.at), lens.tenure(unit.faction, unit.at))
            .defence;
        Self {
            attack: unit.troops.total(vocabulary, |troop| troop.attack),
            defence: percent(unit.troops.total(vocabulary, |troop| troop.defence), cover),
        }
    }

    /// The force with which the unit would storm a shore.
    pub fn landing(lens: Lens<'_>, unit: UnitId) -> Self {
        let (force, rules) = (Self::of(lens, unit), lens.rules().get::<Carriage>());
        Self { attack: percent(force.attack, rules.and_then(|rules| rules.assault).unwrap_or(100)), ..force }
    }
}

impl Sum for Force {
    fn sum<I: Iterator<Item = Self>>(forces: I) -> Self {
        forces.fold(Self::default(), |a, b| Self {
            attack: a.attack.saturating_add(b.attack),
            defence: a.defence.saturating_add(b.defence),
        })
    }
}

/// The enemies that are seen in one place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Foe {
    pub force: Force,
    /// The attack strength of all the faction's units that are near it.
    pub opposed_by: u64,
}

impl Foe {
    /// Whether to attack it: at about even odds, or at worse ones with enough friends at hand.
    pub fn is_beaten_by(&self, force: Force) -> bool {
        let outnumbered = self.opposed_by >= percent(self.force.defence, 130);
        force.attack > percent(self.force.defence, if outnumbered { 65 } else { 90 })
    }

    /// Whether to keep out of its reach.
    pub fn threatens(&self, force: Force) -> bool {
        !self.is_beaten_by(force) && self.force.attack > percent(force.defence, 120)
    }
}

fn percent(figure: u64, percent: u32) -> u64 {
    figure.saturating_mul(percent.into()) / 100
}
