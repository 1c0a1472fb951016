//! Working out the two forces of a battle, once, for whichever resolver.

use super::force::{Force, Member};
use super::resolver::{Clash, Decision, Luck, Resolver};
use crate::model::{
    Account, Battle, Dice, Edge, Effect, Engagement, ModifierKind, Side, Situation, Tags, TroopId, Troops, UnitId,
    Victor,
};
use crate::play::profile::Profile;
use crate::play::stage::Stage;
use crate::state::{Lens, World};

/// A hook for what a mechanic does to every battle, whatever starts it and whatever settles it.
pub(crate) trait BattleRule: Send + Sync {
    /// `dice` are the campaign's. Odds have none.
    fn modify(&self, _world: &World, _engagement: &Engagement, _dice: Option<Dice>, _forces: &mut [Force<'_>; 2]) {}

    /// Follows the losses and the retreats.
    fn after_battle(&self, _stage: &mut Stage, _battle: &Battle) {}
}

/// What a unit is worth in an attack on open ground, in hundredths.
pub(crate) fn might(world: &World, unit: UnitId) -> u128 {
    fresh(world, unit).worth(world.unit(unit).troops.total(&world.rules().vocabulary, |troop| troop.attack).into())
}

/// A unit with its morale and fatigue. Each point of fatigue takes off half a percent.
fn fresh(world: &World, id: UnitId) -> Member<'_> {
    let (unit, features) = (world.unit(id), &world.rules().features);
    let mut member = Member::new(id, &unit.troops);
    if let Some((value, rule)) = &features.morale {
        member.morale = unit.value(*value).max(1).cast_unsigned();
        member.modify(ModifierKind::Morale, rule, member.morale);
    }
    if let Some((value, rule)) = &features.fatigue {
        let rested = 200 - unit.value(*value).clamp(0, 150).cast_unsigned();
        member.note(ModifierKind::Fatigue, rule, rested / 2);
        member.multiply(rested, 200);
    }
    member
}

/// What lies on the border over which an attacker comes.
fn crossing(lens: Lens<'_>, engagement: &Engagement, unit: UnitId) -> Edge {
    let (world, at) = (lens.world(), lens.world().unit(unit).at);
    let from = if at == engagement.at { world.this_turn.origins.get(&unit).copied() } else { Some(at) };
    let from = from.filter(|_| !engagement.afar.contains(&unit));
    from.map(|from| lens.board().edge(from, engagement.at)).unwrap_or_default()
}

/// A unit with the rules' `attack` or `defence` on the battle's ground, and their `exposure` on its own.
fn member<'w>(lens: Lens<'w>, engagement: &Engagement, side: Side, id: UnitId, edge: Edge, foes: Tags) -> Member<'w> {
    let (world, mut member) = (lens.world(), fresh(lens.world(), id));
    let (unit, tags) = (world.unit(id), Profile::of(world, id).tags);
    let [contested, own] = [engagement.at, unit.at].map(|place| Situation {
        terrain: lens.board().terrain(place),
        owner: lens.tenure(unit.faction, place),
        edge,
        foes,
        ..Situation::of(tags)
    });
    let mut strength = 100u32;
    for rule in &lens.rules().rules {
        let (kind, percent, total, ground) = match (&rule.effect, side) {
            (Effect::Attack(percent), Side::Attackers) => (ModifierKind::Attack, percent, &mut strength, &contested),
            (Effect::Defence(percent), Side::Defenders) => (ModifierKind::Defence, percent, &mut strength, &contested),
            (Effect::Exposure(percent), _) => (ModifierKind::Exposure, percent, &mut member.exposure, &own),
            _ => continue,
        };
        if rule.when.holds(ground) {
            *total = total.saturating_mul(*percent).min(100_000_000) / 100;
            member.note(kind, &rule.id, *percent);
        }
    }
    member.multiply(strength, 100);
    member
}

/// Notes the types that have nothing to hit, and those that nothing can hit.
fn aim(forces: &mut [Force<'_>; 2]) {
    let vocabulary = forces[0].vocabulary;
    if vocabulary.troops.iter().all(|troop| troop.hits.is_none()) {
        return;
    }
    let types = forces.each_ref().map(|force| force.lines().map(|line| (line.troop, 1)).collect::<Troops>());
    let hits = |own: TroopId, other: TroopId| vocabulary.troop(own).can_hit(vocabulary.troop(other));
    for side in Side::BOTH {
        let [ours, theirs] = [side, side.other()]
            .map(|side| &types[side as usize])
            .map(|types| move || types.iter().map(|(troop, _)| troop));
        let enemy = &forces[side.other() as usize];
        let armed: Vec<_> = theirs().filter(|troop| enemy.figure(vocabulary.troop(*troop)) > 0).collect();
        let force = &mut forces[side as usize];
        force.idle = ours().filter(|own| !theirs().any(|other| hits(*own, other))).collect();
        force.immune =
            ours().filter(|own| !armed.is_empty() && !armed.iter().any(|other| hits(*other, *own))).collect();
    }
}

impl<'w> Clash<'w> {
    pub(super) fn new(lens: Lens<'w>, engagement: &Engagement, resolver: &dyn Resolver, dice: Option<Dice>) -> Self {
        let (world, vocabulary, terms) = (lens.world(), &lens.rules().vocabulary, resolver.terms());
        let crossed = |unit: &UnitId| crossing(lens, engagement, *unit);
        let crossings = engagement.attackers.iter().map(crossed);
        let by_all = crossings.reduce(|a, b| Edge { road: a.road && b.road, river: a.river && b.river });
        let mut forces = Side::BOTH.map(|side| {
            let edge = |unit| if side == Side::Attackers { crossed(unit) } else { by_all.unwrap_or_default() };
            let foes = engagement.side(side.other()).iter().flat_map(|unit| world.unit(*unit).troops.iter());
            let foes =
                foes.map(|(troop, _)| vocabulary.troop(troop)).map(|troop| troop.element | troop.class).collect();
            let members =
                engagement.side(side).iter().map(|unit| member(lens, engagement, side, *unit, edge(unit), foes));
            Force::new(side, vocabulary, members.collect())
        });
        world.rules().all::<dyn BattleRule>().iter().for_each(|rule| rule.modify(world, engagement, dice, &mut forces));
        aim(&mut forces);
        if terms.has_one_target {
            forces[Side::Defenders as usize].single_out();
            aim(&mut forces);
        }
        if engagement.is_unanswered {
            forces[0].immune = forces[0].lines().map(|line| line.troop).collect();
        }
        for force in &mut forces {
            force.note_figures(&terms.rule);
            let steady = if terms.has_breaking_point { 100 } else { 100 - force.shock };
            force.members.iter_mut().for_each(|member| member.multiply(steady, 100));
        }
        Self { world, forces, break_off: engagement.break_off, is_unanswered: engagement.is_unanswered }
    }

    /// The record of it, with nothing decided.
    pub(super) fn sheet(&self, engagement: &Engagement) -> Decision {
        let [attackers, defenders] = self.forces.each_ref().map(Force::fighters);
        let (at, kind, account) = (engagement.at, engagement.kind, Account::default());
        Decision {
            battle: Battle { at, kind, attackers, defenders, victor: Victor::Neither, account },
            retreats: [0; 2],
        }
    }

    /// Has a resolver fill in the sheet. Whatever it says, nobody wins with nothing left.
    pub(super) fn decide(&self, resolver: &dyn Resolver, luck: Luck<'_>, mut decision: Decision) -> Decision {
        decision.account().resolver = resolver.terms().key.into();
        resolver.resolve(self, luck, &mut decision);
        let battle = &mut decision.battle;
        battle.victor = match Side::BOTH.map(|side| battle.is_wiped_out(side)) {
            [true, true] => Victor::Neither,
            [true, false] => Victor::Defender,
            [false, true] => Victor::Attacker,
            [false, false] => battle.victor,
        };
        decision
    }
}
