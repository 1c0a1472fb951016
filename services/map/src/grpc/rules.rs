//! A game as data, for a client that knows none.

use daymarch_api::v1;
use daymarch_convert::shown;
use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::flight::Flight;
use daymarch_engine::mechanics::spell::Spell;
use daymarch_engine::mechanics::teleport::Teleport;
use daymarch_engine::model::{Pace, Season, TagKind, Troop, Value};
use daymarch_engine::{Ruleset, World};
use daymarch_formats::rulebook;

use super::geometry;

pub(super) fn of(world: &World) -> v1::GetRulesResponse {
    let (rules, vocabulary) = (world.rules(), &world.rules().vocabulary);
    let flight = rules.get::<Flight>().map(|flight| spell(rules, "flight", &flight.spell, false));
    let teleport = rules.get::<Teleport>().map(|teleport| spell(rules, "teleport", &teleport.spell, true));
    v1::GetRulesResponse {
        id: rules.id.clone(),
        name: rules.name.clone(),
        scale: rules.scale,
        mode: shown::mode(rules.turn.mode).into(),
        orders: rules.verbs().into_iter().map(|verb| verb.name.into()).collect(),
        terrain: shown::terrain(rules),
        troops: vocabulary.troops.iter().map(|kind| troop(rules, kind)).collect(),
        unit_traits: traits(rules, TagKind::UnitTrait),
        faction_traits: traits(rules, TagKind::FactionTrait),
        unit_values: vocabulary.unit_values.iter().map(value).collect(),
        faction_values: vocabulary.faction_values.iter().map(value).collect(),
        place_values: vocabulary.place_values.iter().map(value).collect(),
        paces: vocabulary.paces.iter().map(pace).collect(),
        spells: flight.into_iter().chain(teleport).collect(),
        building: rules.get::<Building>().map(|params| building(rules, params)),
        clauses: rulebook::clauses(rules).into_iter().map(shown::clause).collect(),
        board: Some(shown::board(world.board())),
        geometry: world.board().grid().map(|grid| geometry::of(grid.tiling)),
        seasons: vocabulary.seasons.iter().map(|one| season(rules, one)).collect(),
        mixes: vocabulary.mixes.iter().map(|mix| v1::Mix { elements: shown::tags(rules, *mix) }).collect(),
    }
}

fn troop(rules: &Ruleset, troop: &Troop) -> v1::Troop {
    v1::Troop {
        word: troop.word.clone(),
        element: rules.vocabulary.tag_words(troop.element).collect(),
        classes: shown::tags(rules, troop.class),
        moves: shown::points(rules, troop.moves),
        weight: troop.weight,
        carries: troop.carries,
        attack: troop.attack,
        defence: troop.defence,
        toughness: troop.toughness,
        stamina: troop.stamina,
        price: troop.price,
        misses: rules
            .vocabulary
            .troops
            .iter()
            .filter(|other| !troop.can_hit(other))
            .map(|other| other.word.clone())
            .collect(),
    }
}

fn traits(rules: &Ruleset, kind: TagKind) -> Vec<v1::TraitGroup> {
    let groups = rules.vocabulary.trait_groups.iter().filter(|group| group.tags.meets(rules.vocabulary.tags_of(kind)));
    let groups = groups.map(|group| v1::TraitGroup {
        words: shown::tags(rules, group.tags),
        exclusive: group.exclusive,
        defaults: shown::tags(rules, group.default),
        chosen: group.chosen,
    });
    groups.collect()
}

fn value(value: &Value) -> v1::ValueRange {
    v1::ValueRange { word: value.word.clone(), initial: value.default, least: value.min, most: value.max }
}

fn pace(pace: &Pace) -> v1::Pace {
    v1::Pace {
        word: pace.word.clone(),
        rule: pace.rule.to_string(),
        percent: pace.percent,
        fatigue: pace.fatigue,
        hard: pace.hard,
        turncard: pace.turncard.unwrap_or(0).into(),
    }
}

fn season(rules: &Ruleset, season: &Season) -> v1::Season {
    let turns = season.turns.iter().map(|turns| v1::season::Turns {
        first: *turns.start(),
        last: Some(*turns.end()).filter(|last| *last < u32::MAX),
    });
    v1::Season {
        word: rules.vocabulary.tag_words(season.tag).collect(),
        turns: turns.collect(),
        every: season.every.unwrap_or(0),
    }
}

fn spell(rules: &Ruleset, word: &str, spell: &Spell, by_distance: bool) -> v1::Spell {
    v1::Spell {
        word: word.into(),
        rule: spell.rule.to_string(),
        power: rules.vocabulary.unit_values[spell.power.index()].word.clone(),
        troops_a_point: spell.troops_a_point as u32,
        by_distance,
        percent: spell.chance,
    }
}

fn building(rules: &Ruleset, building: &Building) -> v1::Building {
    let income = building.income.iter().map(|(word, pays)| (rules.vocabulary.terrain_words(*word).collect(), *pays));
    v1::Building {
        rule: building.rule.to_string(),
        treasury: rules.vocabulary.faction_values[building.treasury.index()].word.clone(),
        income: income.collect(),
        most: building.most,
        waits: building.waits,
        upkeep: building.upkeep,
    }
}
