//! The setup of a ruleset that has nothing but its rules.

use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::holding::Holding;
use daymarch_engine::model::{Condition, Effect, TagKind, Tags, TraitGroup};
use daymarch_engine::{Points, Ruleset};

use super::ground::Ground;
use super::{Detachment, FactionValues, Roads, Setup, roster, scenery};
use crate::draft::{Landscape, keywords};

/// An imported faction gets each detachment once, within these bounds.
const FEWEST_UNITS: usize = 4;
const MOST_UNITS: usize = 12;

/// The ruleset has a terrain word and a troop.
pub(super) fn setup(rules: Ruleset) -> Setup {
    let mut setup = Setup::blank(rules);
    let rules = setup.rules.clone();
    setup.roads = roads(&setup);
    setup.rivers = asks(&rules, |condition| matches!(condition, Condition::River));
    setup.garrisoned = rules.get::<Holding>().is_some();
    setup.faction_traits = faction_traits(&rules);

    let (mainstay, open) = roster::mainstay(&setup);
    let is_wanted =
        |troop: &_| mainstay.troops.count(*troop) == 0 && rules.vocabulary.troop(*troop).moves > Points::ZERO;
    let mut others: Vec<_> = roster::each_troop(&rules).filter(is_wanted).collect();
    others.sort_by_key(|troop| rules.vocabulary.troop(*troop).price == 0);
    setup.landscape[Landscape::Open as usize] = open;
    setup.detachments.push(Detachment::single(mainstay));
    roster::enlist(&mut setup, &others);
    Ground::survey(&setup).apply(&mut setup);
    scenery::fill(&mut setup);
    roster::dismiss_homeless(&mut setup);
    Ground::survey(&setup).apply(&mut setup);

    setup.starting_units =
        setup.detachments.iter().map(Detachment::size).sum::<usize>().clamp(FEWEST_UNITS, MOST_UNITS);
    setup.faction_values = treasury(&setup);
    setup
}

fn roads(setup: &Setup) -> Roads {
    if asks(&setup.rules, |condition| matches!(condition, Condition::Road)) {
        return Roads::Links;
    }
    let is_road = |word: &_| keywords::is_road(&Vec::from_iter(setup.spell(Some(*word)).split('-')));
    setup.each_word().find(is_road).map_or(Roads::None, Roads::Paved)
}

/// Whether any rule or link has such a condition, or its opposite.
fn asks(rules: &Ruleset, is_such: impl Fn(&Condition) -> bool) -> bool {
    let mut whens = rules.rules.iter().map(|rule| &rule.when).chain(&rules.links);
    whens.any(|when| when.asks(&is_such))
}

/// A word in turn from each group that offers a choice, such as of a race: it is exclusive, or has tables of costs.
fn faction_traits(rules: &Ruleset) -> Vec<Tags> {
    let tables = rules.rules.iter().filter(|rule| matches!(rule.effect, Effect::Base(_))).flat_map(|rule| &rule.when.0);
    let priced: Tags = tables
        .filter_map(|condition| if let Condition::Tagged(tags) = condition { Some(*tags) } else { None })
        .collect();
    let choices = |group: &TraitGroup| {
        let dealt = if group.exclusive { group.tags } else { group.tags & priced };
        Vec::from_iter((dealt & rules.vocabulary.tags_of(TagKind::FactionTrait)).indexes().map(Tags::only))
    };
    let groups: Vec<_> = rules.vocabulary.trait_groups.iter().map(choices).filter(|words| !words.is_empty()).collect();
    let hand = |turn: usize| groups.iter().map(|words| words[turn % words.len()]).collect();
    (0..groups.iter().map(Vec::len).max().unwrap_or(0)).map(hand).collect()
}

/// The price of one more plain unit, unless the ruleset gives the treasury a default.
fn treasury(setup: &Setup) -> FactionValues {
    let vocabulary = &setup.rules.vocabulary;
    let price = setup.mainstay().troops.total(vocabulary, |troop| troop.price).try_into().unwrap_or(i32::MAX);
    let treasury = setup.rules.get::<Building>().map(|building| building.treasury.index());
    let empty = treasury.filter(|value| vocabulary.faction_values[*value].default == 0 && price > 0);
    empty.map(|value| (value, price.min(vocabulary.faction_values[value].max))).into_iter().collect()
}
