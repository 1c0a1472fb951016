//! What changing a chosen trait costs, in percent of the allowance. The share that is left is kept.

use super::prelude::*;

pub struct Changes {
    pub rule: RuleId,
    pub cost: u32,
    /// The traits that dig a unit in: they cost more, and take it out of its group.
    pub fixed: Tags,
    pub fixed_cost: u32,
    /// The traits that a unit can take only with so much of its movement left.
    needs: Vec<(Tags, u32)>,
}

causes! {
    enum Why {
        TooLate { unit: UnitId, percent: u32 } = "{unit} needs {percent}% of its movement left for that.",
    }
}

impl Mechanic for Changes {
    const KEY: &str = "changes";
    const TITLE: &str = "Changing speed or status";
    const RULEBOOK: &[(&str, &str)] = &[
        ("cost", "a change costs {}% of a unit's movement"),
        ("fixed", "these dig a unit in: {}"),
        ("fixed-cost", "they cost {}%"),
        ("needs", "the percentage of its movement that a unit must have left, to become: {}"),
    ];

    const KEY_NEEDS: &[(&str, Need)] =
        &[("", Need::That(|rules| rules.vocabulary.chosen_traits() != Tags::NONE, "traits that are `chosen`"))];

    fn read(params: &Params<'_>) -> Self {
        let needs = |table: &dyn Field| table.figures(|entry, word| entry.tag(TagKind::UnitTrait, word), 1, 100);
        Self {
            needs: params.get("needs").map(needs).unwrap_or_default(),
            rule: params.rule("rule"),
            cost: params.percent("cost"),
            fixed: params.tags("fixed", TagKind::UnitTrait),
            fixed_cost: params.percent("fixed-cost"),
        }
    }
}

impl Changes {
    /// Gives a unit new traits, of which it has just chosen one.
    pub(super) fn change(&self, stage: &mut Stage, unit: UnitId, traits: Tags, chosen: Tags) -> Result<(), Refusal> {
        let (share, digs_in) = (Profile::of(&stage.world, unit).share(), chosen.meets(self.fixed));
        let is_short = |(tag, percent): &&(Tags, u32)| chosen.meets(*tag) && share.of(Points(100)).0 < *percent;
        if let Some(&(_, percent)) = self.needs.iter().find(is_short) {
            return stage.lens().refuse(Reason::OutOfPoints, &self.rule, Why::TooLate { unit, percent });
        }
        stage.set_traits(unit, traits, &self.rule, Reason::Ordered);
        stage.leave_share(unit, share.less_percent(if digs_in { self.fixed_cost } else { self.cost }), &self.rule);
        if digs_in {
            stage.leave_group(unit, &self.rule, Reason::Immobile);
        }
        Ok(())
    }
}

/// The traits that dig a unit in.
pub fn fixed_traits(rules: &Ruleset) -> Tags {
    rules.get::<Changes>().map_or(Tags::NONE, |changes| changes.fixed)
}

/// The unit as something else moves it, which no status prevents.
pub(super) fn carried(world: &World, mut mover: Mover) -> Mover {
    let tags = mover.profile.tags.without(fixed_traits(world.rules()));
    if tags != mover.profile.tags {
        (mover.profile.tags, mover.profile.tariff) = (tags, world.tariff(tags));
    }
    mover
}
