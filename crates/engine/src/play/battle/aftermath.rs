//! What a trigger does with the two sides once the losses have fallen.

use super::retreat::{fall_back, give_ground, refuges, ways_back};
use crate::model::{
    Battle, BattleKind, Engagement, Link, Means, Place, Reason, RuleId, Ruleset, Side, UnitId, Victor, When,
};
use crate::play::cargo::Destination;
use crate::play::mechanic::Need;
use crate::play::params::Params;
use crate::play::profile::Profile;
use crate::play::stage::Stage;
use crate::play::step::{Mover, Obstacle};
use crate::state::{Lens, World};

#[derive(Clone)]
pub(crate) struct Aftermath {
    pub beaten: Beaten,
    pub retreat_rule: RuleId,
    pub advance: Advancing,
    pub advanced_by: When,
    pub advance_rule: RuleId,
}

/// What becomes of a beaten unit. One that has nowhere to go is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Beaten {
    Stay,
    /// A step to any place that it could enter.
    Retreat,
    /// A step to a [refuge](refuges).
    Withdraw,
    Destroyed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Advancing {
    Never,
    /// By an order of its own, after the battle.
    Optional,
    Always,
}

/// A mechanic that starts battles, and says what follows them.
pub(crate) trait HasAftermath: 'static {
    fn aftermath(&self) -> &Aftermath;
}

/// A hook by which a battle that has waited finds its trigger again.
pub(crate) trait StartsBattles: Send + Sync {
    /// What follows a kind of battle. Nothing, if the kind is another trigger's.
    fn aftermath_of(&self, rules: &Ruleset, kind: BattleKind) -> Option<Aftermath>;
}

/// What its clause on retreats needs.
pub(crate) const fn retreats<M: HasAftermath>() -> Need {
    Need::That(
        |rules| rules.get::<M>().is_some_and(|own| own.aftermath().beaten != Beaten::Stay) || rules.has("odds-table"),
        "`beaten` other than `stay`, or an `[odds-table]`",
    )
}

/// What its keys on advances need.
pub(crate) const fn advances<M: HasAftermath>() -> Need {
    Need::That(|rules| rules.get::<M>().is_some_and(|own| own.aftermath().advance != Advancing::Never), "`advance`")
}

impl Beaten {
    pub const WORDS: [(&str, Self); 4] = [
        ("stay", Self::Stay),
        ("retreat", Self::Retreat),
        ("withdraw", Self::Withdraw),
        ("destroyed", Self::Destroyed),
    ];

    /// The key `beaten`. A trigger whose battles must clear a place does not allow them to stay.
    pub fn read(params: &Params<'_>, may_stay: bool, usual: Self) -> Self {
        params.get("beaten").and_then(|word| word.choice(&Self::WORDS[usize::from(!may_stay)..])).unwrap_or(usual)
    }
}

impl Aftermath {
    /// One with no advance.
    pub fn new(beaten: Beaten, rule: &RuleId) -> Self {
        let (retreat_rule, advance_rule) = (rule.clone(), rule.clone());
        Self { beaten, retreat_rule, advance: Advancing::Never, advanced_by: When::default(), advance_rule }
    }

    pub fn read(params: &Params<'_>, usual: Beaten, advances: &[(&str, Advancing)]) -> Self {
        Self {
            beaten: Beaten::read(params, true, usual),
            retreat_rule: params.rule_or("retreat-rule", "rule"),
            advance: params.get("advance").and_then(|word| word.choice(advances)).unwrap_or(Advancing::Never),
            advanced_by: params.maybe_who("advanced-by").unwrap_or_default(),
            advance_rule: params.rule_or("advance-rule", "rule"),
        }
    }

    /// The side that gives way, if one does. An ordered attack that fails is only beaten off. Enemies cannot both stay
    /// in one place, so there the attackers go unless they have won.
    pub fn yielding(kind: BattleKind, victor: Victor) -> Option<Side> {
        match victor {
            Victor::Attacker => Some(Side::Defenders),
            _ if kind == BattleKind::Skirmish => Some(Side::Attackers),
            Victor::Defender if !kind.is_ordered() => Some(Side::Attackers),
            _ => None,
        }
    }

    /// Where a beaten unit could go, the best first.
    pub fn ways_out(&self, lens: Lens<'_>, unit: UnitId, enemy_at: Place) -> Vec<Place> {
        match self.beaten {
            Beaten::Retreat => ways_back(lens, unit, enemy_at).iter().map(|way| way.at).collect(),
            Beaten::Withdraw => refuges(lens, unit),
            Beaten::Stay | Beaten::Destroyed => Vec::new(),
        }
    }

    /// Moves those that have lost, and those to whom the resolver has given `steps` to retreat.
    pub(super) fn drive_off(
        &self,
        stage: &mut Stage,
        engagement: &Engagement,
        battle: &Battle,
        steps: [u32; 2],
        wanted: Option<Place>,
    ) {
        let (rule, yielding) = (&self.retreat_rule, Self::yielding(engagement.kind, battle.victor));
        let fronts = Side::BOTH.map(|side| front(&stage.world, battle, side));
        for side in Side::BOTH {
            let (steps, enemy_at) = (steps[side as usize], fronts[side.other() as usize]);
            let fate = match self.beaten {
                Beaten::Stay | Beaten::Destroyed if steps > 0 => Beaten::Retreat,
                fate if steps > 0 || yielding == Some(side) => fate,
                _ => continue,
            };
            for unit in battle.side(side).iter().map(|fighter| fighter.unit) {
                let own = stage.world.unit(unit);
                match fate {
                    _ if own.is_gone() || own.carrier.is_some() || engagement.afar.contains(&unit) => {}
                    Beaten::Stay => {}
                    Beaten::Retreat => {
                        let origin = stage
                            .world
                            .this_turn
                            .origins
                            .get(&unit)
                            .filter(|_| side == Side::Attackers && own.at == battle.at);
                        give_ground(stage, unit, enemy_at, steps.max(1), wanted.or(origin.copied()), rule);
                    }
                    Beaten::Withdraw => {
                        fall_back(stage, unit, &refuges(stage.lens(), unit), wanted, rule, Reason::Defeat)
                    }
                    Beaten::Destroyed => stage.destroy(unit, rule, Reason::Defeat),
                }
            }
        }
    }

    /// Moves victorious attackers in, as many as there is room for. Passengers that joined an attack land.
    pub(super) fn press_on(&self, stage: &mut Stage, engagement: &Engagement, battle: &Battle) {
        // The `landing` phase sets down an assault's passenger.
        if battle.victor != Victor::Attacker || engagement.kind == BattleKind::Assault {
            return;
        }
        for &unit in engagement.attackers.iter().filter(|unit| !engagement.afar.contains(unit)) {
            let own = stage.world.unit(unit);
            let is_due =
                own.carrier.is_some() || self.advance == Advancing::Always && self.may_advance(stage.lens(), unit);
            if is_due && !own.is_gone() && own.at != battle.at {
                _ = self.advance(stage, unit, battle.at);
            }
        }
    }

    pub fn may_advance(&self, lens: Lens<'_>, unit: UnitId) -> bool {
        Profile::of(lens.world(), unit).is(&self.advanced_by)
    }

    /// An advance costs no points, and heeds nothing beside the place.
    pub fn entry<'w>(lens: Lens<'w>, unit: UnitId, at: Place) -> Result<Destination, Obstacle<'w>> {
        let (mover, own) = (Mover::new(lens.world(), unit, None), lens.world().unit(unit));
        let link = if own.carrier.is_some() { Some(Link::onto(at)) } else { lens.board().link(own.at, at) };
        let link = link.ok_or(Obstacle::general(Reason::NotAdjacent))?;
        if lens.sees_enemy(own.faction, at) {
            return Err(Obstacle::general(Reason::Occupied));
        }
        let step =
            mover.among_units(lens, Link::onto(at), mover.over_ground(lens, link, lens.tenure(own.faction, at))?)?;
        step.no_stop.map_or(Ok(step.into()), Err)
    }

    /// Fails with the reason and its clause.
    pub fn advance(&self, stage: &mut Stage, unit: UnitId, at: Place) -> Result<(), (Reason, RuleId)> {
        let destination = Self::entry(stage.lens(), unit, at).map_err(|why| (why.reason, why.rule.clone()))?;
        let means = if stage.world.unit(unit).carrier.is_some() { Means::Landing } else { Means::Advance };
        destination.set_down(stage, unit, means, &self.advance_rule, Reason::Battle);
        Ok(())
    }
}

/// Where a side is, or if its attack has taken it into the defenders' place, where it came from.
pub(crate) fn front(world: &World, battle: &Battle, side: Side) -> Place {
    let (leader, at) = (battle.side(side)[0].unit, world.unit(battle.side(side)[0].unit).at);
    world.this_turn.origins.get(&leader).copied().filter(|_| side == Side::Attackers && at == battle.at).unwrap_or(at)
}
