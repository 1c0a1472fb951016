//! The results that players propose for their battles.
//!
//! A proposal is judged against its faction's sheet alone, so a refusal tells nothing else. It is kept with each unit
//! under the id that other factions know, which is on every sheet, and each reader gets it in the ids of their own.

use daymarch_api::internal::{self, Progress};
use daymarch_api::v1::battle::Fighter;
use daymarch_api::v1::{Battle, Proposal, Question};
use daymarch_engine::Id;
use daymarch_engine::model::{BY_DIE, Casualties, TableResult};
use daymarch_formats::english::{self, listed};

const FORM: &str =
    "Propose `die`; or `winner=FACTION` or `draw`, then any losses as `UNIT:TROOP=N`, and `retreat=PLACE` if you wish.";

fn fighters(sheet: &Battle) -> impl Iterator<Item = &Fighter> {
    sheet.attackers.iter().chain(&sheet.defenders)
}

fn find<'s>(sheet: &'s Battle, unit: &Id) -> Option<&'s Fighter> {
    fighters(sheet).find(|one| Id::new(&one.unit) == *unit || !one.alias.is_empty() && Id::new(&one.alias) == *unit)
}

fn known_to_others(fighter: &Fighter) -> &str {
    if fighter.alias.is_empty() { &fighter.unit } else { &fighter.alias }
}

fn faction_name(fighter: &Fighter) -> &str {
    if fighter.faction_name.is_empty() { &fighter.faction } else { &fighter.faction_name }
}

/// The same result with each of the sheet's units under another of its ids.
fn renamed(mut result: TableResult, sheet: &Battle, id: impl Fn(&Fighter) -> &str) -> TableResult {
    for Casualties { unit, .. } in &mut result.losses {
        if let Some(fighter) = find(sheet, unit) {
            *unit = Id::new(id(fighter));
        }
    }
    result
}

/// An answer with the sheet's own ids in place of any aliases, on which nothing that is stored may depend.
pub fn without_aliases(sheet: &Battle, answer: String) -> String {
    let Some(result) = TableResult::parse(&answer) else { return answer };
    let own = renamed(result.clone(), sheet, |fighter| &fighter.unit);
    if own == result { answer } else { own.to_string() }
}

/// Says a result in words, or why it does not fit a sheet. Whether the retreat is open only the world can tell.
fn describe(result: &TableResult, sheet: &Battle) -> Result<String, String> {
    let absent = |id: &Id| format!("`{id}` is not in this battle.");
    let mut left: Vec<Fighter> = fighters(sheet).cloned().collect();
    let mut losses = Vec::new();
    for Casualties { unit, troop, count } in &result.losses {
        let fighter = find(sheet, unit).ok_or_else(|| absent(unit))?;
        let had = left.iter_mut().find(|one| one.unit == fighter.unit).and_then(|one| one.troops.get_mut(troop));
        let Some(had) = had.filter(|had| **had >= *count) else {
            return Err(format!("{unit} has only {}.", english::troops(&fighter.troops)));
        };
        *had -= count;
        losses.push(format!("{} loses {}", fighter.title, english::counted((*count).into(), troop)));
    }
    let outcome = match &result.winner {
        None => "a draw".to_owned(),
        Some(id) => {
            let is_winner = |one: &&Fighter| Id::new(&one.faction) == *id;
            let sides: [&[Fighter]; 2] = left.split_at(sheet.attackers.len()).into();
            let winners = sides.into_iter().find_map(|side| Some((side.iter().find(is_winner)?, side)));
            let (winner, side) = winners.ok_or_else(|| absent(id))?;
            if side.iter().flat_map(|one| one.troops.values()).all(|count| *count == 0) {
                return Err("The winner must have troops left.".into());
            }
            format!("that {} wins", faction_name(winner))
        }
    };
    let losses = if losses.is_empty() { "Nobody loses any troops".into() } else { listed(losses) };
    let retreat = result.retreat.as_ref().map(|place| format!(" The losers retreat to {place}."));
    Ok(format!("{outcome}. {losses}.{}", retreat.unwrap_or_default()))
}

/// A faction's proposal as it is kept, or why it will not do.
pub fn check(sheet: &Battle, answer: &str) -> Result<String, String> {
    if answer.eq_ignore_ascii_case(BY_DIE) {
        return Ok(BY_DIE.into());
    }
    let is_place = |place: &String| place.splitn(2, ',').all(|part| Id::new(part).is_well_formed());
    let mut result = TableResult::parse(answer).filter(|result| result.retreat.iter().all(is_place)).ok_or(FORM)?;
    describe(&result, sheet)?;
    result.losses.retain(|loss| loss.count > 0);
    Ok(renamed(result, sheet, known_to_others).to_string())
}

/// Nothing, if it no longer fits the sheet, as after an edit.
fn shown(internal::Proposal { faction, answer, .. }: &internal::Proposal, sheet: &Battle) -> Option<Proposal> {
    let who = faction_name(fighters(sheet).find(|one| one.faction == *faction)?);
    let (answer, words) = match TableResult::parse(answer).map(|result| renamed(result, sheet, |one| &one.unit)) {
        Some(result) => (result.to_string(), describe(&result, sheet).ok()?),
        None => (BY_DIE.into(), "to let the dice decide.".into()),
    };
    Some(Proposal { faction: faction.clone(), answer, message: format!("{who} proposes {words}") })
}

/// A reader's copy of a question, with its proposals in that reader's ids.
pub fn attach(progress: &Progress, question: &Question) -> Question {
    let own = progress.proposals.iter().filter(|proposal| proposal.question == question.id);
    let proposals = own.filter_map(|proposal| shown(proposal, question.sheet.as_ref()?)).collect();
    Question { proposals, ..question.clone() }
}

/// Keeps only those for the battles that have been put off. Call it when no turn is waiting for answers.
pub fn drop_settled(Progress { proposals, waiting, .. }: &mut Progress) {
    let open = || waiting.iter().flat_map(|waiting| &waiting.questions);
    proposals.retain(|proposal| open().any(|question| question.id == proposal.question));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Red's 1 against a part of blue's 2, whose alias is `b4cd5f`, as a reader is shown it.
    fn sheet(defender: &str, alias: &str) -> Battle {
        let fighter = |unit: &str, alias: &str, faction: &str| Fighter {
            unit: unit.into(),
            alias: alias.into(),
            title: unit.into(),
            faction: faction.into(),
            troops: [("infantry".into(), 5)].into(),
            ..Fighter::default()
        };
        let (attackers, defenders) = (vec![fighter("1", "", "red")], vec![fighter(defender, alias, "blue")]);
        Battle { attackers, defenders, ..Battle::default() }
    }

    #[test]
    fn each_reader_gets_a_proposal_in_the_ids_of_their_own_sheet() {
        let (reds, blues) = (sheet("b4cd5f", ""), sheet("2-a", "b4cd5f"));
        let answer = check(&blues, "2-a:infantry=3 winner=red").unwrap();
        let proposal = internal::Proposal { faction: "blue".into(), answer, ..Default::default() };
        assert_eq!(shown(&proposal, &blues).unwrap().answer, "winner=red 2-a:infantry=3");
        let Proposal { answer, message, .. } = shown(&proposal, &reds).unwrap();
        assert_eq!(message, "blue proposes that red wins. b4cd5f loses 3 infantry.");
        assert_eq!(without_aliases(&blues, answer), "winner=red 2-a:infantry=3");
    }

    #[test]
    fn a_proposal_must_fit_its_factions_sheet() {
        let refusal = |answer| check(&sheet("b4cd5f", ""), answer).unwrap_err();
        assert_eq!(refusal("draw 2-a:infantry=1"), "`2-a` is not in this battle.");
        assert_eq!(refusal("winner=green"), "`green` is not in this battle.");
        assert_eq!(refusal("draw 1:infantry=3 1:infantry=3"), "1 has only 5 infantry.");
        assert_eq!(refusal("winner=red 1:infantry=5"), "The winner must have troops left.");
        assert_eq!([refusal("later"), refusal("draw retreat=<b>")], [FORM; 2]);
    }
}
