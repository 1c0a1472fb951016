//! The setup of a ruleset that extends a built-in game: the game's, less what is dropped and plus what is added.

use daymarch_engine::Ruleset;
use daymarch_engine::mechanics::building::Building;
use daymarch_engine::model::{TagKind, Tags, TroopId, Vocabulary, Words};

use super::file::MOST_STARTING_UNITS;
use super::ground::{Ground, waters};
use super::{Detachment, FactionValues, Recruit, Setup, derive, roster, scenery};
use crate::draft::Landscape;
use crate::scenario::soundness;

/// Starts from the derived setup, and puts the parent's choices in wherever they still fit.
pub(super) fn setup(parent: &Setup, rules: Ruleset) -> Setup {
    let mut setup = derive::setup(rules);
    let rules = setup.rules.clone();
    let words = Translation { from: &parent.rules.vocabulary, to: &rules.vocabulary };
    if rules.boards == parent.rules.boards {
        setup.board = parent.board;
    }
    setup.map_forces = parent.map_forces;
    if parent.rules.get::<Building>().is_some() {
        setup.faction_values.clear();
    }
    setup.faction_values.extend(words.faction_values(&parent.faction_values));
    let known = words.tags(parent.rules.vocabulary.tags_of(TagKind::FactionTrait));
    if setup.faction_traits.iter().all(|dealt| dealt.without(known) == Tags::NONE) {
        let dealt = parent.faction_traits.iter().map(|traits| words.tags(*traits));
        setup.faction_traits = dealt.filter(|traits| *traits != Tags::NONE).collect();
    }

    landscape(parent, &mut setup, words);
    detachments(parent, &mut setup, words);
    let before = Ground::survey(parent).map(|set| words.terrain(set));
    Ground::of(parent).map(|set| words.terrain(set)).apply(&mut setup);
    Ground::survey(&setup).apply_changes(before, &mut setup);
    setup
}

/// The parent's words for a landscape stay, unless they are gone, a new word fits better, or units have to stand on
/// them and no longer can.
fn landscape(parent: &Setup, setup: &mut Setup, words: Translation<'_>) {
    let (mobility, known) = (setup.mobility(), words.terrain(parent.each_word().collect()));
    let derived = setup.landscape;
    for (kind, inherited) in parent.landscape.into_iter().enumerate() {
        let (kept, is_open) = (words.terrain(inherited), kind == Landscape::Open as usize);
        let terrain = if is_open {
            setup.overlay(setup.bare(derived[kind]), kept)
        } else {
            setup.upon(setup.words(Landscape::Open), kept)
        };
        let is_whole = kept.indexes().count() == inherited.indexes().count()
            && soundness::terrain(words.to, terrain, Some("")).is_empty();
        if is_open && is_whole && mobility.stands(setup.mainstay(), terrain) {
            setup.landscape[kind] = terrain;
        } else if !is_open
            && is_whole
            && derived[kind].without(known | derived[Landscape::Open as usize]) == Words::NONE
        {
            setup.landscape[kind] = kept;
        }
    }
    scenery::equip_capital(setup);
}

fn detachments(parent: &Setup, setup: &mut Setup, words: Translation<'_>) {
    let (mobility, open) = (setup.mobility(), setup.words(Landscape::Open));
    let kept = |recruits: &[Recruit], fits: &dyn Fn(&Recruit) -> bool| {
        recruits.iter().filter_map(|recruit| words.recruit(recruit)).filter(fits).collect()
    };
    let translated = |detachment: &Detachment| Detachment {
        ashore: kept(&detachment.ashore, &|recruit| mobility.stands(recruit, open)),
        afloat: kept(&detachment.afloat, &|ship| waters(setup, &mobility, ship) != Words::NONE),
    };
    let mut detachments: Vec<_> = parent.detachments.iter().map(translated).filter(|left| left.size() > 0).collect();
    if !detachments.first().is_some_and(Detachment::is_single) {
        detachments.insert(0, Detachment::single(setup.mainstay().clone()));
    }
    setup.detachments = detachments;

    // A troop that can no longer start where it did is placed afresh, like a new one.
    let is_added = |id: &TroopId| {
        let old = words.from.find_troop(&words.to.troop(*id).word);
        !starts_with(setup, *id) && old.is_none_or(|old| starts_with(parent, old))
    };
    let added: Vec<_> = roster::each_troop(&setup.rules).filter(is_added).collect();
    let units = |setup: &Setup| setup.detachments.iter().map(Detachment::size).sum::<usize>();
    let inherited = units(setup);
    roster::enlist(setup, &added);
    setup.starting_units = (parent.starting_units + units(setup) - inherited).min(MOST_STARTING_UNITS);
    roster::dismiss_homeless(setup);
}

fn starts_with(setup: &Setup, troop: TroopId) -> bool {
    let mut recruits =
        setup.detachments.iter().flat_map(|detachment| detachment.ashore.iter().chain(&detachment.afloat));
    recruits.any(|recruit| recruit.troops.count(troop) > 0)
}

/// From one ruleset's words to those of the same names in another. What the other lacks is lost.
#[derive(Clone, Copy)]
struct Translation<'r> {
    from: &'r Vocabulary,
    to: &'r Vocabulary,
}

impl Translation<'_> {
    fn terrain(self, words: Words) -> Words {
        self.from.terrain_words(words).filter_map(|word| self.to.word(word)).collect()
    }

    fn tags(self, tags: Tags) -> Tags {
        tags.indexes().map(|tag| &self.from.tags[tag]).filter_map(|tag| self.to.tag(tag.kind, &tag.word)).collect()
    }

    fn faction_values(self, values: &FactionValues) -> FactionValues {
        let value = |(index, figure): (&usize, &i32)| {
            let mut declared = self.to.faction_values.iter().enumerate();
            let (index, value) = declared.find(|(_, value)| value.word == self.from.faction_values[*index].word)?;
            Some((index, (*figure).clamp(value.min, value.max)))
        };
        // A ruleset that changes a value's default means its factions to start with that.
        let is_unchanged = |(index, _): &(usize, i32)| {
            let new = &self.to.faction_values[*index];
            self.from.faction_values.iter().any(|old| old.word == new.word && old.default == new.default)
        };
        values.iter().filter_map(value).filter(is_unchanged).collect()
    }

    /// What is left of it, if that still makes a unit.
    fn recruit(self, recruit: &Recruit) -> Option<Recruit> {
        let line = |(troop, count)| Some((self.to.find_troop(&self.from.troop(troop).word)?, count));
        let troops = recruit.troops.iter().filter_map(line).collect();
        soundness::troops(self.to, &troops).ok()?;
        Some(Recruit { troops, traits: self.tags(recruit.traits) })
    }
}
