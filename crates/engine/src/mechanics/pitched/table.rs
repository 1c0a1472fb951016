//! Battles on the table: asking the game master, and checking the result against the forces present.

use super::sides::is_landing;
use crate::mechanics::prelude::*;

const BY_DIE: &str = "die";

causes! {
    enum Why<'a> {
        Attacks { attacker: FactionId, defender: FactionId, at: Place, form: Cause } =
            "{attacker} attacks {defender} at {at}. {form}",
        Lands { attacker: FactionId, defender: FactionId, at: Place, form: Cause } =
            "{attacker} attacks {defender} at {at}, from the sea. {form}",
        Form =
            "Answer `die`; or `winner=FACTION` or `draw`, then any losses as `UNIT:TROOP=N`, and `retreat=PLACE` if you wish.",
        Absent { id: &'a str } = "`{id}` is not in this battle.",
        NoTroop { word: &'a str } = "This game has no troop `{word}`.",
        TooMany { id: &'a str, troops: &'a Troops } = "{id} has only {troops}.",
        NoSurvivors = "The winner must have troops left.",
        NoRefuge { unit: UnitId, place: Place } = "{unit} cannot retreat to {place}.",
    }
}

pub(super) struct Table {
    pub rule: RuleId,
    /// The most troops for which nobody is asked, unless the campaign has its own figure.
    pub above: Option<u64>,
}

impl Umpire for Table {
    fn ask(&self, stage: &mut Stage, sheet: &Battle, aftermath: &Aftermath, attempt: u32) -> Option<Entered> {
        let (world, at, size) =
            (stage.world.clone(), sheet.at, sheet.fighters().map(|fighter| fighter.troops.size()).sum::<u64>());
        // A live order is answered at once.
        if size <= stage.answers.table_above.or(self.above)?
            || world.rules().turn.mode.is_live() && sheet.kind.is_ordered()
        {
            return None;
        }
        let battle = &Battle { kind: BattleKind::Table, ..sheet.clone() };
        let (lens, name) = (Lens::truth(&world), world.board().name(at));
        let [attacker, defender] = [&battle.attackers, &battle.defenders].map(|side| world.unit(side[0].unit).faction);
        let about = if attempt == 0 { name.to_string() } else { format!("{name}-{}", attempt + 1) };
        let form = Why::Form.explain(lens);
        let cause = match is_landing(&world, battle.attackers.iter().map(|fighter| fighter.unit)) {
            true => Why::Lands { attacker, defender, at, form },
            false => Why::Attacks { attacker, defender, at, form },
        };
        let question = Question {
            id: stage.question_id("battle", &about),
            faction: None,
            cause: cause.explain(lens),
            choices: vec![BY_DIE.into()],
            sheet: Some(Box::new(battle.clone())),
            objection: None,
        };
        let read = |answer: &str| {
            (!answer.eq_ignore_ascii_case(BY_DIE)).then(|| read(lens, sheet.clone(), aftermath, answer)).transpose()
        };
        let (battle, retreat_to) = stage.ask(question, read).flatten()?;
        Some(Entered { battle: Battle { kind: BattleKind::Table, ..battle }, retreat_to, rule: self.rule.clone() })
    }
}

/// The battle with its result, and where the beaten are to go.
fn read(
    lens: Lens<'_>,
    mut battle: Battle,
    aftermath: &Aftermath,
    answer: &str,
) -> Result<(Battle, Option<Place>), Cause> {
    let (world, mut victor, mut retreat_to) = (lens.world(), None, None);
    let object = |why: Why<'_>| why.explain(lens);
    for word in answer.to_lowercase().split_whitespace() {
        match word.split_once('=') {
            None if word == "draw" && victor.is_none() => victor = Some(Victor::Neither),
            Some(("winner", id)) if victor.is_none() => {
                let has = |side: &[Fighter]| {
                    side.iter().any(|one| world.faction(world.unit(one.unit).faction).id == Id::new(id))
                };
                if !has(&battle.attackers) && !has(&battle.defenders) {
                    return Err(object(Why::Absent { id }));
                }
                victor = Some(Victor::attacker_if(has(&battle.attackers)));
            }
            Some(("retreat", place)) => {
                retreat_to = Some(world.board().find(place).ok_or_else(|| world.board().no_such_place(place))?)
            }
            Some((loss, count)) => {
                let ((id, word), count) =
                    loss.split_once(':').zip(count.parse::<u32>().ok()).ok_or_else(|| object(Why::Form))?;
                let mut fighters = battle.attackers.iter_mut().chain(&mut battle.defenders);
                let fighter = fighters.find(|one| world.unit(one.unit).id == Id::new(id));
                let fighter = fighter.ok_or_else(|| object(Why::Absent { id }))?;
                let troop = world.rules().vocabulary.find_troop(word).ok_or_else(|| object(Why::NoTroop { word }))?;
                fighter.lost = fighter.lost.plus(&[(troop, count)].into_iter().collect());
                if !fighter.lost.minus(&fighter.troops).is_empty() {
                    return Err(object(Why::TooMany { id, troops: &fighter.troops }));
                }
            }
            None => return Err(object(Why::Form)),
        }
    }
    battle.victor = victor.ok_or_else(|| object(Why::Form))?;
    if battle.victor != Victor::Neither && battle.winners().iter().all(|one| one.lost == one.troops) {
        return Err(object(Why::NoSurvivors));
    }
    let leaving = Aftermath::yielding(battle.kind, battle.victor).unwrap_or(Side::Attackers);
    let enemy_at = front(world, &battle, leaving.other());
    let mut survivors = battle.side(leaving).iter().filter(|one| one.lost != one.troops);
    if let Some(place) = retreat_to
        && let Some(barred) = survivors.find(|one| !aftermath.ways_out(lens, one.unit, enemy_at).contains(&place))
    {
        return Err(object(Why::NoRefuge { unit: barred.unit, place }));
    }
    Ok((battle, retreat_to))
}
