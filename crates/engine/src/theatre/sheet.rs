//! Battles on the table: asking the game master, and checking the result against the forces present.

use super::battle::is_landing;
use super::retreat::refuges;
use crate::combat::{Battle, Fighter, Victor};
use crate::question::Question;
use crate::stage::Stage;
use crate::{Id, Lens, Place, World};

const BY_DIE: &str = "die";
const FORM: &str =
    "Answer `die`; or `winner=FACTION` or `draw`, then any losses as `UNIT:TROOP=N`, and `retreat=PLACE` if you wish.";

pub(super) struct Entered {
    pub battle: Battle,
    pub retreat_to: Option<Place>,
}

/// Who must leave the field: the losers, or after a draw the attackers.
pub(super) fn leaving(battle: &Battle) -> &[Fighter] {
    if battle.victor == Victor::Attacker { &battle.defenders } else { &battle.attackers }
}

/// The result from the table; nothing if the die is to decide.
pub(super) fn ask(stage: &mut Stage, battle: &Battle, attempt: u32) -> Option<Entered> {
    let (world, name) = (stage.world.clone(), stage.world.board().name(battle.at));
    let [attacker, defender] =
        [&battle.attackers, &battle.defenders].map(|side| &world.faction(world.unit(side[0].unit).faction).id);
    let about = if attempt == 0 { name.to_string() } else { format!("{name}-{}", attempt + 1) };
    let how = if is_landing(&world, battle) { ", from the sea" } else { "" };
    let question = Question {
        id: stage.question_id("battle", &about),
        faction: None,
        text: format!("{attacker} attacks {defender} at {name}{how}. {FORM}"),
        choices: vec![BY_DIE.into()],
        sheet: Some(Box::new(battle.clone())),
        objection: None,
    };
    let read =
        |answer: &str| (!answer.eq_ignore_ascii_case(BY_DIE)).then(|| read(&world, battle.clone(), answer)).transpose();
    stage.ask(question, read).flatten()
}

fn read(world: &World, mut battle: Battle, answer: &str) -> Result<Entered, String> {
    let (mut victor, mut retreat_to, vocabulary) = (None, None, &world.rules().vocabulary);
    for word in answer.to_lowercase().split_whitespace() {
        match word.split_once('=') {
            None if word == "draw" && victor.is_none() => victor = Some(Victor::Neither),
            Some(("winner", faction)) if victor.is_none() => {
                let has = |side: &[Fighter]| {
                    side.iter().any(|one| world.faction(world.unit(one.unit).faction).id == Id::new(faction))
                };
                if !has(&battle.attackers) && !has(&battle.defenders) {
                    return Err(format!("`{faction}` is not in this battle."));
                }
                victor = Some(Victor::attacker_if(has(&battle.attackers)));
            }
            Some(("retreat", place)) => {
                retreat_to = Some(world.board().find(place).ok_or_else(|| world.board().no_such_place(place))?)
            }
            Some((loss, count)) => {
                let ((unit, troop), count) = loss.split_once(':').zip(count.parse::<u32>().ok()).ok_or(FORM)?;
                let mut fighters = battle.attackers.iter_mut().chain(&mut battle.defenders);
                let fighter = fighters
                    .find(|one| world.unit(one.unit).id == Id::new(unit))
                    .ok_or(format!("`{unit}` is not in this battle."))?;
                let troop = vocabulary.find_troop(troop).ok_or(format!("This game has no troop `{troop}`."))?;
                fighter.lost = fighter.lost.plus(&[(troop, count)].into_iter().collect());
                if !fighter.lost.minus(&fighter.troops).is_empty() {
                    return Err(format!("{unit} has only {}.", fighter.troops.show(vocabulary)));
                }
            }
            None => return Err(FORM.into()),
        }
    }
    battle.victor = victor.ok_or(FORM)?;
    if battle.victor != Victor::Neither && battle.winners().iter().all(|one| one.lost == one.troops) {
        return Err("The winner must have troops left.".into());
    }
    let mut survivors = leaving(&battle).iter().filter(|one| one.lost != one.troops);
    if let Some(place) = retreat_to
        && let Some(barred) = survivors.find(|one| !refuges(Lens::truth(world), one.unit).contains(&place))
    {
        return Err(format!("{} cannot retreat to {}.", world.unit(barred.unit).id, world.board().name(place)));
    }
    Ok(Entered { battle, retreat_to })
}
