//! Questions, with the sheets of battles for the table, and what came of a battle that had waited.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::internal::{QuestionCopy, WaitingQuestions};
use daymarch_api::v1;
use daymarch_engine::mechanics::pitched::Pitched;
use daymarch_engine::model::{Battle, Question, Side, Victor, WaysOut};
use daymarch_engine::state::witnesses;
use daymarch_engine::turn::waiting_questions;
use daymarch_engine::{Event, FactionId, Lens, World};
use daymarch_formats::wording::Worded;

use super::events::{event, notice};
use super::{battles, faction_id};

pub fn question(lens: Lens<'_>, question: &Question) -> v1::Question {
    let (world, battle) = (lens.world(), question.sheet.as_deref());
    let waiting =
        battle.and_then(|battle| world.waiting_at(battle.at)).filter(|waiting| waiting.question == question.id);
    let ways_out = question.ways_out.iter().filter(|ways| ways.viewer == lens.faction());
    v1::Question {
        id: question.id.clone(),
        faction: question.faction.as_ref().map(ToString::to_string).unwrap_or_default(),
        text: question.cause.words(),
        choices: question.choices.clone(),
        sheet: battle
            .map(|battle| v1::Battle { turn: waiting.map_or(world.turn(), |since| since.turn), ..sheet(lens, battle) }),
        put_off: waiting.is_some(),
        retreats: ways_out.filter_map(|ways| Some(retreat(lens, battle?, ways))).collect(),
        proposals: Vec::new(),
    }
}

/// It gives each alias beside its id, so that all who meet at the table can tell which unit is which.
fn sheet(lens: Lens<'_>, battle: &Battle) -> v1::Battle {
    let table = lens.rules().get::<Pitched>().map(|rules| rules.table_rule.clone()).unwrap_or_default();
    let aliased = battle.fighters().filter_map(|one| Some((lens.id(one.unit).as_str(), lens.own_alias(one.unit)?)));
    let (aliases, mut sheet) = (aliased.collect::<BTreeMap<_, _>>(), battles::sheet(lens, battle, &table));
    for fighter in sheet.attackers.iter_mut().chain(&mut sheet.defenders) {
        fighter.alias = aliases.get(fighter.unit.as_str()).map(ToString::to_string).unwrap_or_default();
    }
    sheet
}

fn retreat(
    lens: Lens<'_>,
    battle: &Battle,
    WaysOut { viewer, victor, side, places }: &WaysOut,
) -> v1::question::Retreat {
    let (world, board) = (lens.world(), lens.board());
    let leader = |side: Side| world.unit(battle.side(side)[0].unit).faction;
    let (result, condition) = match (*victor, world.faction(leader(side.other()))) {
        (Victor::Neither, _) => ("draw".to_owned(), "After a draw".to_owned()),
        (Victor::Attacker | Victor::Defender, winner) => {
            (format!("winner={}", winner.id), format!("If {} wins", winner.title()))
        }
    };
    let who = world.faction(viewer.unwrap_or(leader(*side))).title();
    let titles: Vec<String> = places.iter().map(|place| board.title(*place).into()).collect();
    let message = match titles.is_empty() {
        true => format!("{condition}, no retreat is open to all the units of {who}. One that has none is destroyed."),
        false => format!("{condition}, {who} can retreat to {}.", titles.join(" or ")),
    };
    v1::question::Retreat { result, places: places.iter().map(|place| board.name(*place).into()).collect(), message }
}

/// A battle's question as each faction that fights in it is shown it.
pub fn copies(world: &World, asked: &Question) -> Vec<QuestionCopy> {
    let fighters = asked.sheet.iter().flat_map(|sheet| sheet.fighters());
    let factions: BTreeSet<_> = fighters.map(|fighter| world.unit(fighter.unit).faction).collect();
    let copy = |faction| QuestionCopy {
        faction: faction_id(world, faction),
        question: Some(question(Lens::of(world, faction), asked)),
    };
    factions.into_iter().map(copy).collect()
}

/// The questions of the battles that have been put off.
pub fn waiting(world: &World) -> WaitingQuestions {
    let asked = waiting_questions(world);
    WaitingQuestions {
        questions: asked.iter().map(|asked| question(Lens::truth(world), asked)).collect(),
        copies: asked.iter().flat_map(|asked| copies(world, asked)).collect(),
    }
}

/// The events of a result in sentences: all for the game master, who has no faction, and for each faction its own.
pub fn outcome(mut world: World, events: &[Event]) -> BTreeMap<Option<FactionId>, Vec<String>> {
    let mut sentences = BTreeMap::<_, Vec<_>>::new();
    for happened in events {
        let seen = witnesses(&world, happened).into_iter();
        let told = seen.map(|(faction, seen)| (Some(faction), notice(Lens::of(&world, faction), &seen)));
        for (reader, news) in told.chain([(None, event(Lens::truth(&world), happened))]) {
            sentences.entry(reader).or_default().extend(news.filter(|news| !news.routine).map(|news| news.message));
        }
        world.apply(&happened.fact);
    }
    sentences
}
