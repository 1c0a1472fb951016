//! Choosing a unit's traits, in any game that has some for players to choose.

use super::changes::Changes;
use super::prelude::*;
use super::regrouping::{cap_points, left_if_moved};

pub const SET: &Verb = &Verb::new("set", Phase::Muster)
    .takes(&[("word", Slot::Word("a trait"))])
    .rank(3)
    .in_sequence()
    .usage("UNIT set TRAIT", "take a trait");

pub struct Traits;

causes! {
    enum Why<'a> {
        NotChosen { word: &'a str, hint: Nearest } = "`{word}` is no trait that a player may set.{hint}",
        Is { unit: UnitId, word: &'a str } = "{unit} has the trait {word}.",
    }
}

impl Mechanic for Traits {
    const KEY: &str = "chosen-traits";
    const PRESENCE: Presence = Presence::Implied;
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(SET, Self::set)];

    fn read(_: &Params<'_>) -> Self {
        Self
    }

    fn advertises(&self, rules: &Ruleset, _: &Verb) -> bool {
        rules.vocabulary.trait_groups.iter().any(|group| group.chosen)
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        let (vocabulary, traits) = (&menu.lens.rules().vocabulary, menu.lens.world().unit(unit).traits);
        for word in
            vocabulary.tag_words(vocabulary.chosen_traits().without(traits) & vocabulary.tags_of(TagKind::UnitTrait))
        {
            menu.offer(SET.with("word", word.to_owned()));
        }
    }
}

impl Traits {
    fn set(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (unit, word, rules) =
            (stage.at_rest(stage.subject(command)?)?, command.order.word("word"), stage.world.shared_rules());
        let (vocabulary, before) = (&rules.vocabulary, stage.world.unit(unit).traits);
        let tag = vocabulary.tag(TagKind::UnitTrait, word).unwrap_or_default();
        let Some(group) = vocabulary.trait_groups.iter().find(|group| group.chosen && group.tags.meets(tag)) else {
            let hint = nearest(word, vocabulary.tag_words(vocabulary.chosen_traits()));
            return stage.lens().refuse(Reason::UnknownWord, &RuleId::ORDERS, Why::NotChosen { word, hint });
        };
        let traits = before.without(if group.exclusive { group.tags } else { Tags::NONE }) | tag;
        match rules.get::<Changes>() {
            _ if traits == before => {}
            Some(changes) => changes.change(stage, unit, traits, tag)?,
            None => {
                let left = left_if_moved(&stage.world, unit);
                stage.set_traits(unit, traits, &RuleId::ORDERS, Reason::Ordered);
                cap_points(stage, unit, left);
            }
        }
        Ok(stage.done(Why::Is { unit, word }))
    }
}
