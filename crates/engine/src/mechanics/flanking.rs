//! Commanders seldom march in between two foreign forces.

use super::prelude::*;

/// No commander is sure to risk it.
const LIKELIEST: u32 = CERTAIN * 19 / 20;

/// Chances are in percent.
pub struct Flanking {
    pub rule: RuleId,
    /// The settlements that count as a force.
    pub posts: Words,
    pub post_strength: u64,
    pub chance: u32,
    /// How many times the rivals' strength makes an army huge.
    pub huge: u64,
    pub huge_chance: u32,
}

causes! {
    enum Why<'a> {
        Enter { place: Place } = "enter {place}",
        MayNotEnter { place: Place, rule: &'a RuleId, chance: Thousandths } =
            "{place} lies between foreign forces: the commander may not enter ({rule}). The chance of entering is {chance}.",
    }
}

impl Mechanic for Flanking {
    const KEY: &str = "flanking";
    const RULEBOOK: &[(&str, &str)] = &[
        ("posts", "terrain that counts as a force: {}"),
        ("post-strength", "troops that it counts as: {}"),
        ("chance", "chance of marching between two forces: {}%"),
        ("huge", "a unit is huge with {} times their troops"),
        ("huge-chance", "chance for a huge unit: {}%"),
    ];
    const READS: &[&str] = &["rule.daring"];
    const HOOKS: &[Hook<Self>] = hooks![StepRule, MarchRule];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            posts: params.terrain("posts"),
            post_strength: params.number("post-strength", 0, 1_000_000),
            chance: params.percent("chance"),
            huge: params.number("huge", 1, 1000),
            huge_chance: params.percent("huge-chance"),
        }
    }
}

impl StepRule for Flanking {
    fn prepare(&self, _: &World, mover: &mut Mover) {
        (mover.scope.neighbours, mover.scope.risks) = (true, true);
        mover.scope.posts |= self.posts;
    }

    fn is_risky(&self, lens: Lens<'_>, mover: &Mover, place: Place) -> bool {
        self.daring(lens, mover, place).is_some()
    }
}

impl MarchRule for Flanking {
    fn dares(
        &self,
        stage: &mut Stage,
        lens: Lens<'_>,
        mover: &Mover,
        nth: u32,
        place: Place,
    ) -> Result<Option<Cause>, Refusal> {
        let (Some(chance), rule) = (self.daring(lens, mover, place), &self.rule) else { return Ok(None) };
        match stage.test(Purpose::Flank, mover.unit, nth, chance) {
            Some(true) => Ok(None),
            Some(false) => Err(Obstacle { reason: Reason::Flanked, rule }.forbids(lens, Why::Enter { place })),
            None => Ok(Some(Why::MayNotEnter { place, rule, chance: Thousandths(chance) }.explain(lens))),
        }
    }
}

impl Flanking {
    /// The chance, in thousandths, that the commander enters a place, if it lies between rivals.
    pub fn daring(&self, lens: Lens<'_>, mover: &Mover, place: Place) -> Option<u32> {
        let (world, board) = (lens.world(), lens.board());
        let is_rival =
            |other: FactionId| other != mover.faction && world.faction(mover.faction).stance(other) != Stance::Allied;
        let is_posted = |at: Place| board.terrain(at).meets(self.posts) && lens.owner(at).is_some_and(is_rival);
        let mut rivals = board.around(place);
        if rivals.iter().filter(|at| mover.may_hold_force(lens, **at)).count() < 2 {
            return None;
        }
        let threatens = |at: Place| {
            let troops = &world.unit(mover.unit).troops;
            lens.standing(at)
                .any(|(_, unit)| is_rival(unit.faction) && are_in_touch(lens, (troops, place), (&unit.troops, at)))
        };
        let is_uniform = all_touch(&lens.rules().vocabulary);
        rivals.retain(|at| lens.sees_any(*at, is_rival) && (is_uniform || threatens(*at)) || is_posted(*at));
        if rivals.len() < 2 {
            return None;
        }
        let flanks = |at: &Place| {
            let beside = board.around(*at);
            rivals.iter().any(|other| other != at && !beside.contains(other))
        };
        let mut flanking = rivals.iter().copied().filter(flanks).peekable();
        flanking.peek()?;

        // Counting stops once the rivals are too many, however large their stacks are.
        let (size, mut strength) = (world.unit(mover.unit).troops.size(), 0u64);
        let mut forces = flanking.flat_map(|at| {
            let armies = lens.standing(at).filter(|(_, unit)| is_rival(unit.faction));
            armies.map(|(_, unit)| unit.troops.size()).chain(is_posted(at).then_some(self.post_strength))
        });
        let huge = forces.all(|force| {
            strength += force;
            size >= strength.saturating_mul(self.huge)
        });
        let percent = if huge { self.huge_chance } else { self.chance };
        Some((percent.saturating_mul(mover.profile.tariff.daring) / 10).min(LIKELIEST))
    }
}
