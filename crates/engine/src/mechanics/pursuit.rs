//! Pursuit: each round, one step straight toward where the target is now.

use super::movement::{march, offer_pursuits};
use super::prelude::*;

pub const PURSUE: &Verb = &Verb::new("pursue", Phase::March)
    .takes(&[("target", Slot::Target("the army to pursue"))])
    .feature("pursuit")
    .usage("UNIT pursue TARGET", "follow an army, for this turn");

pub struct Pursuit {
    /// Cited when a target is refused.
    pub rule: RuleId,
    /// Cited when the chase ends early.
    pub chase_rule: RuleId,
    pub pace: PaceId,
    pub range: u32,
    /// The chance, in percent, that a fleeing enemy who saw the pursuer throws it off.
    pub evasion: u32,
}

causes! {
    enum Why {
        NotScouted { unit: UnitId, range: u32 } =
            "{unit} can pursue only another army that its own scouts last saw within {range} places.",
        NoStep { reason: Reason } = "no step leads straight toward its target, for {reason}",
    }
}

impl Mechanic for Pursuit {
    const KEY: &str = "pursuit";
    const RULEBOOK: &[(&str, &str)] = &[
        ("chase-rule", "clause on the chase: {}"),
        ("range", "farthest target: {}"),
        ("evasion", "chance of being thrown off: {}%"),
    ];

    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(PURSUE, march)];
    const HOOKS: &[Hook<Self>] = hooks![Pursuer];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            chase_rule: params.rule("chase-rule"),
            pace: params.pace("pace"),
            range: params.number("range", 1, 16),
            evasion: params.percent("evasion"),
        }
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        offer_pursuits(menu, unit, PURSUE, self.range);
    }
}

impl Pursuer for Pursuit {
    fn range(&self) -> u32 {
        self.range
    }

    /// Checks the target against the pursuer's latest report.
    fn begin(&self, lens: Lens<'_>, unit: UnitId, target: &Ref) -> Result<(PaceId, Chase), Refusal> {
        let (world, pursuer, range) = (lens.world(), lens.world().unit(unit), self.range);
        let needs_report = world.has_fog() && lens.rules().features.reported_units;
        let was_reported = |id: &UnitId| {
            let target = world.unit(*id);
            let seen = match world.has_fog() && target.faction != pursuer.faction {
                true if needs_report => world.knowledge(pursuer.faction).saw(unit, *id),
                true => lens.sees(target.at) && target.carrier.is_none(),
                false => true,
            };
            let existed = !target.is_gone() || world.this_turn.merged.contains_key(id);
            *id != unit && seen && existed && lens.board().distance(pursuer.at, target.at) <= range
        };
        let Some(target) = lens.ever_unit(target).filter(was_reported) else {
            return lens.refuse(Reason::TargetNotScouted, &self.rule, Why::NotScouted { unit, range });
        };
        let quarry = world.unit(target);
        let noticed = !needs_report || world.knowledge(quarry.faction).saw(target, unit);
        let unevaded_at = (noticed && world.are_enemies(pursuer.faction, quarry.faction)).then_some(quarry.at);
        Ok((self.pace, Chase { target, unevaded_at, gives_way: false }))
    }

    fn intend<'w>(&self, chase: &mut Chase, stage: &mut Stage, lens: Lens<'w>, mover: &Mover, at: Place) -> Intent<'w> {
        let (board, target) = (lens.board(), lens.world().unit(chase.target));
        let lost = |reason| Intent::Halt(Obstacle { reason, rule: &self.chase_rule }.clause(lens));
        if target.is_gone() {
            return lost(Reason::TargetGone);
        }
        let distance = board.distance(at, target.at);
        if chase.has_caught_up(lens, mover, at) || chase.gives_way && distance == 1 {
            return Intent::Wait;
        }
        // In a live game the target cannot move while it is pursued, so it has its chance at once.
        let is_live = lens.rules().turn.mode.is_live();
        if chase.unevaded_at.take_if(|start| is_live || *start != target.at).is_some()
            && stage.test(Purpose::Evade, mover.unit, 0, self.evasion * 10) == Some(true)
        {
            return lost(Reason::ThrownOff);
        }
        let nearer = board.links(at).into_iter().filter(|link| board.distance(link.to, target.at) < distance);
        let (open, closed): (Vec<_>, Vec<_>) = nearer.map(|link| mover.step(lens, link)).partition(Result::is_ok);
        if let Some(step) = open.into_iter().flatten().min_by_key(|step| step.cost) {
            return Intent::Step(step);
        }
        let reason = closed.into_iter().find_map(Result::err).map_or(Reason::OffMap, |obstacle| obstacle.reason);
        Intent::Halt(lens.refusal(reason, &self.chase_rule, Why::NoStep { reason }))
    }
}
