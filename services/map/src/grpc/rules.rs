//! A game as data, for a client that knows none.

use daymarch_api::v1;
use daymarch_convert::shown;
use daymarch_engine::mechanics::aircraft::Aircraft;
use daymarch_engine::mechanics::attack::{ATTACK, Attack};
use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::carriage::{Carriage, UNLOAD};
use daymarch_engine::mechanics::encounters::Encounters;
use daymarch_engine::mechanics::flight::Flight;
use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::mechanics::pitched::Pitched;
use daymarch_engine::mechanics::spell::Spell;
use daymarch_engine::mechanics::teleport::Teleport;
use daymarch_engine::model::{BattleKind, Condition, Pace, Season, TagKind, Tags, Troop, Value, ValueId, When};
use daymarch_engine::{Ruleset, World};
use daymarch_formats::rulebook;

use super::{geometry, tariffs};

pub(super) fn of(world: &World) -> v1::GetRulesResponse {
    let (rules, vocabulary) = (world.rules(), &world.rules().vocabulary);
    let flight = rules.get::<Flight>().map(|flight| spell(rules, "flight", &flight.spell, false));
    let teleport = rules.get::<Teleport>().map(|teleport| spell(rules, "teleport", &teleport.spell, true));
    let unit_value = |value: Option<ValueId>| {
        value.map(|value| vocabulary.unit_values[value.index()].word.clone()).unwrap_or_default()
    };
    let order_pool = rules.get::<OrderPool>().map(|pool| vocabulary.faction_values[pool.orders.index()].word.clone());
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
        tariffs: tariffs::of(rules),
        triggers: rules.features.started.iter().filter_map(|kind| trigger(rules, *kind)).collect(),
        health: unit_value(rules.features.health),
        morale: unit_value(rules.features.morale.as_ref().map(|(value, _)| *value)),
        fatigue: unit_value(rules.features.fatigue.as_ref().map(|(value, _)| *value)),
        order_pool: order_pool.unwrap_or_default(),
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

fn trigger(rules: &Ruleset, kind: BattleKind) -> Option<v1::Trigger> {
    let anyone = || (String::new(), Vec::new());
    let who = |mechanic, key, when: Option<&When>| {
        let tagged = when.iter().flat_map(|when| &when.0).filter_map(|condition| match condition {
            Condition::Tagged(tags) => Some(*tags),
            _ => None,
        });
        let traits = tagged.collect::<Tags>() & rules.vocabulary.tags_of(TagKind::UnitTrait);
        (rulebook::conditions(rules, mechanic, key), shown::tags(rules, traits))
    };
    let (rule, order, range, (started_by, traits)) = match kind {
        BattleKind::Attack => (&rules.get::<Attack>()?.rule, ATTACK.name, 0, anyone()),
        BattleKind::Strike => {
            let attack = rules.get::<Attack>()?;
            let fliers = rules.get::<Aircraft>().map(|aircraft| who("aircraft", "fliers", Some(&aircraft.fliers)));
            let strikers = attack.strikers.as_ref().map(|strikers| who("attack", "strikers", Some(strikers)));
            let (words, traits): (Vec<_>, Vec<_>) = strikers.into_iter().chain(fliers).unzip();
            (&attack.strike_rule, ATTACK.name, 0, (words.join("; or "), traits.concat()))
        }
        BattleKind::Assault => {
            let carriage = rules.get::<Carriage>()?;
            (&carriage.landing_rule, UNLOAD.name, 0, who("carriage", "passengers", Some(&carriage.passengers)))
        }
        BattleKind::Encounter | BattleKind::Ambush => {
            let encounters = rules.get::<Encounters>()?;
            (&encounters.rule, "", encounters.range, who("encounters", "started-by", encounters.started_by.as_ref()))
        }
        BattleKind::Skirmish | BattleKind::Table => (&rules.get::<Pitched>()?.rule, "", 0, anyone()),
    };
    let resolver = rules.resolver_of(kind).unwrap_or_default().into();
    Some(v1::Trigger {
        kind: kind.word().into(),
        rule: rule.to_string(),
        order: order.into(),
        range,
        started_by,
        resolver,
        traits,
    })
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
