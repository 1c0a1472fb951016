//! Vehicles that carry a unit's own slower troops.

use super::prelude::*;

pub struct Towing {
    pub vehicles: Tags,
    /// The classes to be carried, each whole or not at all, the most pressing first.
    pub loads: Vec<Tags>,
    /// The tag of a unit that has vehicles, and nobody left to walk.
    pub tag: Tags,
}

impl Mechanic for Towing {
    const KEY: &str = "towing";
    const RULEBOOK: &[(&str, &str)] = &[
        ("vehicles", "classes that carry others: {}"),
        ("loads", "classes that are carried, the most pressing first: {}"),
        ("makes", "a unit in which nobody walks is {}"),
    ];
    const DECLARES: &[(&str, TagKind)] = &[("makes", TagKind::Mover)];
    const READS: &[&str] = &["troops.carries", "troops.weight"];
    const HOOKS: &[Hook<Self>] = hooks![ProfileRule];

    fn read(params: &Params<'_>) -> Self {
        Self {
            vehicles: params.tags("vehicles", TagKind::Class),
            loads: params.list("loads", |class| Some(class.tags(TagKind::Class))),
            tag: params.tags("makes", TagKind::Mover),
        }
    }

    fn reads_of(&self, rules: &Ruleset, key: &str, troop: TroopId) -> bool {
        let classes = if key == "troops.weight" { self.loads.iter().copied().collect() } else { self.vehicles };
        rules.vocabulary.troop(troop).class.meets(classes)
    }
}

impl ProfileRule for Towing {
    fn compose(&self, vocabulary: &Vocabulary, troops: &Troops, tags: &mut Tags) -> Tags {
        if !tags.meets(self.vehicles) {
            return Tags::NONE;
        }
        let mut room =
            troops.total(vocabulary, |troop| if troop.class.meets(self.vehicles) { troop.carries } else { 0 });
        let fits = |class: &Tags| {
            let weight = troops.total(vocabulary, |troop| if troop.class.meets(*class) { troop.weight } else { 0 });
            room.checked_sub(weight).map(|left| room = left).is_some()
        };
        let carried: Tags = self.loads.iter().copied().take_while(fits).collect();
        if troops.iter().all(|(troop, _)| vocabulary.troop(troop).class.meets(carried | self.vehicles)) {
            *tags |= self.tag;
        }
        carried
    }
}
