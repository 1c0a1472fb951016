//! Units that move when their leader does.

use super::changes::fixed_traits;
use super::flight::Flight;
use super::prelude::*;

pub const GROUP: &Verb = &Verb::new("group", Phase::Muster)
    .takes(&[("leader", Slot::Unit("the leader"))])
    .feature("groups")
    .usage("UNIT group LEADER", "follow a leader");

pub struct Groups {
    pub rule: RuleId,
    pub leaders: When,
    pub members: When,
    /// What a member gains by being led.
    pub bonus: Points,
}

causes! {
    enum Why {
        NoLeader { unit: UnitId, leader: UnitId } = "{unit} cannot follow {leader}: that is no free leader.",
        NoFollower { unit: UnitId, leader: UnitId } = "{unit} cannot follow {leader}: it cannot be led.",
        DugIn { unit: UnitId, leader: UnitId } = "{unit} cannot follow {leader}: its status does not let it move.",
        Apart { unit: UnitId, leader: UnitId } = "{unit} cannot follow {leader}: they are not in the same place.",
        Follows { unit: UnitId, leader: UnitId } = "{unit} follows {leader}.",
    }
}

impl Mechanic for Groups {
    const KEY: &str = "groups";
    const RULEBOOK: &[(&str, &str)] = &[
        ("leaders", "a unit can lead if {}"),
        ("members", "a unit can follow if {}"),
        ("bonus", "points that a follower gains: {}"),
    ];
    const NEEDS: &[Need] = &[Need::LiveTurns];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(GROUP, Self::group)];
    const HOOKS: &[Hook<Self>] = hooks![StepRule, MarchRule];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            leaders: params.who("leaders"),
            members: params.who("members"),
            bonus: params.points("bonus"),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.features.leaders = true;
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        for leader in menu.companions(unit) {
            menu.offer(GROUP.with("leader", menu.id(leader)));
        }
    }
}

impl Groups {
    fn group(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let unit = stage.at_rest(stage.subject(command)?)?;
        let (known, world, rule) = (stage.known(unit), &stage.world, &self.rule);
        let leader = known.own_unit(command.order.reference("leader"))?;
        known.ashore(leader)?;
        stage.at_rest(leader)?;
        if unit == leader || !Profile::of(world, leader).is(&self.leaders) || world.leader_of(leader).is_some() {
            return known.refuse(Reason::Unfit, rule, Why::NoLeader { unit, leader });
        }
        if !Profile::of(world, unit).is(&self.members) || world.members(unit).next().is_some() {
            return known.refuse(Reason::Unfit, rule, Why::NoFollower { unit, leader });
        }
        if world.unit(unit).traits.meets(fixed_traits(world.rules())) {
            return known.refuse(Reason::Immobile, rule, Why::DugIn { unit, leader });
        }
        if world.unit(unit).at != world.unit(leader).at {
            return known.refuse(Reason::NotAdjacent, rule, Why::Apart { unit, leader });
        }
        stage.record(Fact::Grouped { unit, leader: Some(leader) }, rule, Reason::Ordered);
        Ok(stage.done(Why::Follows { unit, leader }))
    }

    /// Whether a passenger is a leader, who takes its group along, or finds one of its faction's ashore.
    pub(super) fn leads_ashore(&self, world: &World, passenger: UnitId, at: Place) -> bool {
        let own = world.standing(at).filter(|unit| world.unit(*unit).faction == world.unit(passenger).faction);
        own.chain([passenger]).any(|unit| Profile::of(world, unit).is(&self.leaders))
    }
}

impl StepRule for Groups {
    /// A leader with its group is as slow as the slowest, as tired as the most tired, and on foot if any of them is.
    fn prepare(&self, world: &World, Mover { unit, profile, .. }: &mut Mover) {
        let (mut share, rules, tags) = (profile.share(), world.rules(), profile.tags);
        let flies = |profile: &Profile| rules.get::<Flight>().is_some_and(|flight| flight.lifts(profile));
        for member in world.members(*unit).map(|member| Profile::of(world, member)) {
            (profile.allowance, share) =
                (profile.allowance.min(member.allowance + self.bonus), share.least(member.share()));
            if flies(profile) && !flies(&member) && !tags.meets(fixed_traits(rules)) {
                (profile.tags, profile.tariff) = (member.tags, member.tariff);
            }
        }
        profile.unspent = share.of(profile.allowance);
        let is_halted = world.members(*unit).chain([*unit]).any(|unit| world.halt(unit).is_some());
        profile.left = if is_halted { Points::ZERO } else { profile.unspent };
    }
}

impl MarchRule for Groups {
    fn sets_out(&self, stage: &mut Stage, unit: UnitId) {
        stage.leave_group(unit, &self.rule, Reason::Marched);
    }
}
