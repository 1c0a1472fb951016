//! What the rules make of each terrain word: where a setup's units can stand, and what is worth owning.

use daymarch_engine::Ruleset;
use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::conquest::Conquest;
use daymarch_engine::mechanics::holding::Holding;
use daymarch_engine::mechanics::occupation::Occupation;
use daymarch_engine::mechanics::siege::Siege;
use daymarch_engine::mechanics::supply::Supply;
use daymarch_engine::model::{BoardKind, Condition, Relation, Situation, Tags, Words};

use super::{Mobility, Recruit, Setup};
use crate::draft::{Landscape, keywords};

/// The sets of words that a [`Setup`] has under the same names.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub closed: Words,
    pub unfit: Words,
    pub navigable: Words,
    pub owned: Words,
}

impl Ground {
    /// As the setup has them.
    pub fn of(setup: &Setup) -> Self {
        Self { closed: setup.closed, unfit: setup.unfit, navigable: setup.navigable, owned: setup.owned }
    }

    /// As they follow from the rules, for the setup's open ground and its detachments.
    pub fn survey(setup: &Setup) -> Self {
        let mobility = setup.mobility();
        let ashore = || setup.detachments.iter().flat_map(|detachment| &detachment.ashore);
        let ships = setup.detachments.iter().flat_map(|detachment| &detachment.afloat);
        let closed = barred(setup, &mobility, setup.mainstay());
        let land = setup.each_word().collect::<Words>().without(closed);
        let open = setup.words(Landscape::Open);
        let is_all_owned = setup.rules.boards.contains(&BoardKind::Territories)
            || setup.rules.get::<Occupation>().is_some()
            || is_site(&setup.rules, open)
            || ashore().any(|recruit| mobility.heeds_owner(recruit, open));
        let settlements = named(setup, Landscape::is_settlement) | prized(&setup.rules) | paying(&setup.rules);
        Self {
            closed,
            unfit: ashore().map(|recruit| barred(setup, &mobility, recruit)).collect(),
            navigable: ships.map(|ship| waters(setup, &mobility, ship)).reduce(|a, b| a & b).unwrap_or_default(),
            owned: match setup.rules.get::<Holding>() {
                Some(holding) => holding.land,
                None if is_all_owned || !settlements.meets(land) => land,
                None => settlements & land,
            },
        }
    }

    pub fn map(self, change: impl Fn(Words) -> Words) -> Self {
        let [closed, unfit, navigable, owned] = [self.closed, self.unfit, self.navigable, self.owned].map(change);
        Self { closed, unfit, navigable, owned }
    }

    pub fn apply(self, setup: &mut Setup) {
        (setup.closed, setup.unfit) = (self.closed, self.closed | self.unfit);
        (setup.navigable, setup.owned) = (self.navigable, self.owned);
    }

    /// Changes the setup only in the words on which this survey differs from an earlier one, so that what a setup
    /// file has said of the others stands.
    pub fn apply_changes(self, before: Self, setup: &mut Setup) {
        let changed = |set: fn(Self) -> Words| {
            set(Self::of(setup)).without(set(before).without(set(self))) | set(self).without(set(before))
        };
        let (closed, unfit) = (changed(|ground| ground.closed), changed(|ground| ground.unfit));
        let (navigable, owned) = (changed(|ground| ground.navigable), changed(|ground| ground.owned));
        Self { closed, unfit, navigable, owned }.apply(setup);
    }
}

/// What a landscape of this word has to name. That is the rest of open ground too, where land cannot be walked without.
pub(super) fn landscape_of(setup: &Setup, mobility: &Mobility, word: Words) -> Words {
    let open = setup.words(Landscape::Open);
    let (alone, laid) = (setup.upon(open, word), setup.overlay(open, word));
    let stands = |terrain| mobility.stands(setup.mainstay(), terrain);
    if !stands(alone) && stands(laid) { laid } else { word }
}

/// The words that keep a unit off ground that is otherwise open.
fn barred(setup: &Setup, mobility: &Mobility, recruit: &Recruit) -> Words {
    let open = setup.words(Landscape::Open);
    let is_barred = |word: &Words| !mobility.stands(recruit, setup.upon(open, landscape_of(setup, mobility, *word)));
    setup.each_word().filter(is_barred).collect::<Words>().without(open)
}

/// Where a ship can be and land units cannot. If some of that is called water, the rest does not count.
pub(super) fn waters(setup: &Setup, mobility: &Mobility, ship: &Recruit) -> Words {
    let waters = barred(setup, mobility, setup.mainstay()).without(barred(setup, mobility, ship));
    Some(waters & named(setup, Landscape::is_water)).filter(|wet| *wet != Words::NONE).unwrap_or(waters)
}

/// The landscape that a word's name suggests.
pub(super) fn suggested(setup: &Setup, word: Words) -> Option<Landscape> {
    setup.rules.vocabulary.terrain_words(word).find_map(keywords::declared)
}

/// The words whose names suggest such a landscape.
pub(super) fn named(setup: &Setup, is_such: impl Fn(Landscape) -> bool) -> Words {
    setup.each_word().filter(|word| suggested(setup, *word).is_some_and(&is_such)).collect()
}

/// The words that mechanics treat as settlements.
pub(super) fn prized(rules: &Ruleset) -> Words {
    let sites = rules.get::<Building>().into_iter().flat_map(|building| &building.sites.0);
    let sites =
        sites.filter_map(|condition| if let Condition::Terrain(words) = condition { Some(*words) } else { None });
    sites
        .chain(rules.get::<Supply>().map(|supply| supply.sources | supply.depots))
        .chain(rules.get::<Conquest>().map(|conquest| conquest.settlements))
        .chain(rules.get::<Siege>().map(|siege| siege.fortress))
        .collect()
}

/// The words that pay their owner.
pub(super) fn paying(rules: &Ruleset) -> Words {
    let income = rules.get::<Building>().into_iter().flat_map(|building| &building.income);
    income.filter(|(_, pays)| *pays > 0).map(|(word, _)| *word).collect()
}

/// Whether the owner of such a place can build there.
pub(super) fn is_site(rules: &Ruleset, terrain: Words) -> bool {
    let situation = Situation { terrain, owner: Relation::Own, ..Situation::of(Tags::NONE) };
    rules.get::<Building>().is_some_and(|building| building.sites.holds(&situation))
}
