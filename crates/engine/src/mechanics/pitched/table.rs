//! Battles on the table: asking the game master, and checking the result against the forces present.

use std::collections::BTreeSet;

use super::sides::is_landing;
use crate::mechanics::prelude::*;

causes! {
    enum Why<'a> {
        Attacks { attacker: FactionId, defender: FactionId, at: Place, form: Cause } =
            "{attacker} attacks {defender} at {at}. {form}",
        Lands { attacker: FactionId, defender: FactionId, at: Place, form: Cause } =
            "{attacker} attacks {defender} at {at}, from the sea. {form}",
        Form { otherwise: Cause } =
            "Answer `die`; or `winner=FACTION` or `draw`, then any losses as `UNIT:TROOP=N`, and `retreat=PLACE` if you wish. {otherwise}",
        OrLater = "`later` puts the battle off.",
        OrCancel = "`cancel` calls the battle off.",
        Waits { since: u32, form: Cause } = "The battle has waited since turn {since}. {form}",
        Absent { id: &'a str } = "`{id}` is not in this battle.",
        NoTroop { word: &'a str } = "This game has no troop `{word}`.",
        TooMany { id: &'a str, troops: &'a Troops } = "{id} has only {troops}.",
        NoSurvivors = "The winner must have troops left.",
        NoRefuge { unit: UnitId, place: Place, rule: &'a RuleId, open: Vec<String> } =
            "{unit} cannot retreat to {place}. {rule} leaves it only: {open}.",
        NoWayOut { unit: UnitId, place: Place, rule: &'a RuleId } =
            "{unit} cannot retreat to {place}. {rule} gives it no retreat from this battle.",
    }
}

pub(super) struct Table {
    pub rule: RuleId,
    /// The most troops for which nobody is asked, unless the campaign has its own figure.
    pub above: Option<u64>,
}

impl Umpire for Table {
    fn ask(&self, stage: &mut Stage, meeting: Meeting<'_>, attempt: u32) -> Option<Call> {
        let (id, otherwise) = match &stage.resumed {
            Some(battle) => (battle.question.clone(), Why::OrCancel),
            None => (self.question_id(stage, meeting.sheet, attempt)?, Why::OrLater),
        };
        if stage.answers.put_off && !stage.answers.given.contains_key(&id) {
            return Some(Call::Later { question: id });
        }
        let world = stage.world.clone();
        let lens = Lens::truth(&world);
        let form = Why::Form { otherwise: otherwise.explain(lens) }.explain(lens);
        let understand = |answer: &str| match answer.to_lowercase().as_str() {
            BY_DIE => Ok(None),
            LATER => Ok(Some(Call::Later { question: id.clone() })),
            written => {
                let (battle, retreat_to) =
                    read(lens, meeting, TableResult::parse(written).ok_or_else(|| form.clone())?)?;
                Ok(Some(Call::Entered(Box::new(Entered { battle, retreat_to, rule: self.rule.clone() }))))
            }
        };
        stage.ask(question(lens, meeting, id.clone(), form.clone(), &[BY_DIE, LATER]), understand).flatten()
    }

    fn remind(&self, world: &World, meeting: Meeting<'_>, id: String, since: u32) -> Question {
        let lens = Lens::truth(world);
        let form = Why::Form { otherwise: Why::OrCancel.explain(lens) }.explain(lens);
        question(lens, meeting, id, Why::Waits { since, form }.explain(lens), &[LATER, BY_DIE, CANCEL])
    }
}

impl Table {
    /// Nothing, if the battle is not for the table: it is small, or a live order's, which is answered at once.
    fn question_id(&self, stage: &Stage, sheet: &Battle, attempt: u32) -> Option<String> {
        let size: u64 = sheet.fighters().map(|fighter| fighter.troops.size()).sum();
        if size <= stage.answers.table_above.or(self.above)?
            || stage.world.rules().turn.mode.is_live() && sheet.kind.is_ordered()
        {
            return None;
        }
        let name = stage.world.board().name(sheet.at);
        let about = if attempt == 0 { name.to_string() } else { format!("{name}-{}", attempt + 1) };
        Some(stage.question_id("battle", &about))
    }
}

fn question(lens: Lens<'_>, meeting: Meeting<'_>, id: String, form: Cause, choices: &[&str]) -> Question {
    let (world, sheet, at) = (lens.world(), meeting.sheet, meeting.sheet.at);
    let [attacker, defender] = Side::BOTH.map(|side| world.unit(sheet.side(side)[0].unit).faction);
    let cause = match is_landing(world, sheet.attackers.iter().map(|fighter| fighter.unit)) {
        true => Why::Lands { attacker, defender, at, form },
        false => Why::Attacks { attacker, defender, at, form },
    };
    let outcomes = [Victor::Attacker, Victor::Defender, Victor::Neither];
    Question {
        id,
        faction: None,
        cause: cause.explain(lens),
        choices: choices.iter().map(|choice| (*choice).into()).collect(),
        sheet: Some(Box::new(Battle { kind: BattleKind::Table, ..sheet.clone() })),
        ways_out: outcomes.into_iter().flat_map(|victor| ways_out(world, meeting, victor)).collect(),
        objection: None,
    }
}

/// Those of a side that retreat with it. Passengers stay aboard, and strikers where they are.
fn on_foot<'b>(world: &World, engagement: &Engagement, side: &'b [Fighter]) -> Vec<&'b Fighter> {
    side.iter().filter(|one| world.unit(one.unit).carrier.is_none() && !engagement.afar.contains(&one.unit)).collect()
}

/// Where those who give way after one outcome could go: for the game master, and for each of their factions.
fn ways_out(world: &World, Meeting { engagement, sheet, aftermath }: Meeting<'_>, victor: Victor) -> Vec<WaysOut> {
    let Some(side) = Aftermath::yielding(sheet.kind, victor).filter(|_| aftermath.beaten != Beaten::Stay) else {
        return Vec::new();
    };
    let (leaving, enemy_at) = (on_foot(world, engagement, sheet.side(side)), front(world, sheet, side.other()));
    let factions: BTreeSet<_> = leaving.iter().map(|one| world.unit(one.unit).faction).collect();
    let known_to = |viewer: Option<FactionId>| {
        let own = leaving.iter().filter(|one| viewer.is_none_or(|viewer| viewer == world.unit(one.unit).faction));
        let each = own.map(|one| aftermath.ways_out(Lens::new(world, viewer), one.unit, enemy_at));
        let places = each.reduce(|all, own| all.into_iter().filter(|place| own.contains(place)).collect())?;
        Some(WaysOut { viewer, victor, side, places })
    };
    factions.into_iter().map(Some).chain([None]).filter_map(known_to).collect()
}

/// The battle with its result, and where the beaten are to go.
fn read(lens: Lens<'_>, meeting: Meeting<'_>, result: TableResult) -> Result<(Battle, Option<Place>), Cause> {
    let (world, board, mut battle) = (lens.world(), lens.board(), meeting.sheet.clone());
    let object = |why: Why<'_>| why.explain(lens);
    if let Some(id) = &result.winner {
        let has =
            |side: &Side| battle.side(*side).iter().any(|one| world.faction(world.unit(one.unit).faction).id == *id);
        let side = Side::BOTH.into_iter().find(has).ok_or_else(|| object(Why::Absent { id: id.as_str() }))?;
        battle.victor = Victor::attacker_if(side == Side::Attackers);
    }
    for Casualties { unit, troop: word, count } in &result.losses {
        let (id, mut fighters) = (unit.as_str(), battle.attackers.iter_mut().chain(&mut battle.defenders));
        let fighter =
            fighters.find(|one| world.unit(one.unit).id == *unit).ok_or_else(|| object(Why::Absent { id }))?;
        let troop = world.rules().vocabulary.find_troop(word).ok_or_else(|| object(Why::NoTroop { word }))?;
        fighter.lost = fighter.lost.plus(&[(troop, *count)].into_iter().collect());
        if !fighter.lost.minus(&fighter.troops).is_empty() {
            return Err(object(Why::TooMany { id, troops: &fighter.troops }));
        }
    }
    if battle.victor != Victor::Neither && battle.winners().iter().all(|one| one.lost == one.troops) {
        return Err(object(Why::NoSurvivors));
    }
    let retreat_to = result.retreat.map(|place| board.find(&place).ok_or_else(|| board.no_such_place(&place)));
    let retreat_to = retreat_to.transpose()?;
    retreat_to.map_or(Ok(()), |place| may_retreat(lens, meeting, &battle, place))?;
    Ok((Battle { kind: BattleKind::Table, ..battle }, retreat_to))
}

fn may_retreat(lens: Lens<'_>, meeting: Meeting<'_>, battle: &Battle, place: Place) -> Result<(), Cause> {
    let (world, rule) = (lens.world(), &meeting.aftermath.retreat_rule);
    let side = Aftermath::yielding(battle.kind, battle.victor).unwrap_or(Side::Attackers);
    let (leaving, enemy_at) =
        (on_foot(world, meeting.engagement, battle.side(side)), front(world, battle, side.other()));
    for unit in leaving.into_iter().filter(|one| one.lost != one.troops).map(|one| one.unit) {
        let ways = meeting.aftermath.ways_out(lens, unit, enemy_at);
        if !ways.contains(&place) {
            let open: Vec<String> = ways.into_iter().map(|way| lens.board().name(way).into()).collect();
            let why = if open.is_empty() {
                Why::NoWayOut { unit, place, rule }
            } else {
                Why::NoRefuge { unit, place, rule, open }
            };
            return Err(why.explain(lens));
        }
    }
    Ok(())
}
