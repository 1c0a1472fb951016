//! A modifier: troops of one class make those of another stronger, as guns do infantry.

use super::prelude::*;

pub struct Support {
    rule: RuleId,
    givers: Tags,
    takers: Tags,
    /// How many troops each giver supports.
    each: u32,
    /// By side: what is added to the figure of each.
    bonus: [u32; 2],
}

impl Mechanic for Support {
    const KEY: &str = "support";
    const PRESENCE: Presence = Presence::Repeated;
    const RULEBOOK: &[(&str, &str)] = &[
        ("by", "the class that gives support: {}"),
        ("for", "the class that gets it: {}"),
        ("each", "troops that each one supports: {}"),
        ("attack", "it adds {} to their attack"),
        ("defence", "it adds {} to their defence"),
    ];
    const KEY_NEEDS: &[(&str, Need)] = &[("", BATTLES)];
    const HOOKS: &[Hook<Self>] = hooks![BattleRule];

    fn read(params: &Params<'_>) -> Self {
        let defence = params.maybe_number("defence", 1, 1_000_000);
        let attack = match defence {
            Some(_) => params.maybe_number("attack", 1, 1_000_000).unwrap_or(0),
            None => params.number("attack", 1, 1_000_000),
        };
        Self {
            rule: params.rule("rule"),
            givers: params.tags("by", TagKind::Class),
            takers: params.tags("for", TagKind::Class),
            each: params.maybe_number("each", 1, 1_000_000).unwrap_or(1),
            bonus: [attack, defence.unwrap_or(0)],
        }
    }
}

impl BattleRule for Support {
    fn modify(&self, _: &World, _: &Engagement, _: Option<Dice>, forces: &mut [Force<'_>; 2]) {
        let &Self { givers, takers, each, .. } = self;
        for (force, bonus) in forces.iter_mut().zip(self.bonus).filter(|(_, bonus)| *bonus > 0) {
            force.aid.push(Aid { rule: self.rule.clone(), givers, takers, each, bonus, reserve: 0 });
        }
    }
}
