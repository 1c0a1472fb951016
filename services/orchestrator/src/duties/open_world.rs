//! What an open or public campaign does by itself: holding land back, fading, admitting newcomers, and the gazette.

use daymarch_api::internal::input::Kind;
use daymarch_api::internal::make_room_request::{Newcomer, Task};
use daymarch_api::internal::{ApplicantRecord, Census, Chronicle, Correction, MakeRoomRequest};
use daymarch_api::time;
use daymarch_chassis::Retry;
use daymarch_chassis::store::{Key, Rows};
use tonic::Status;

use crate::campaign::gazette::{self, Publicity};
use crate::campaign::notification::Notification;
use crate::campaign::{Campaign, Change, SERVER, Sender, jobs, joining};
use crate::tables::{ARTICLES, CENSUSES, CHRONICLES};
use crate::transaction::Transaction;

pub async fn hold_land(tx: &mut Transaction, is_held: bool) -> Result<(), Status> {
    let edits = plan(tx, Task::HoldBack(is_held), Retry::Endless).await?;
    tx.progress.holds_land = is_held;
    if let Some(edits) = edits {
        begin_edit(tx, edits, if is_held { "hold-land" } else { "open-land" }, String::new());
    }
    Ok(())
}

/// One that cannot be removed yet, as while it has a battle on the table, is tried again in the next turn.
pub async fn fade(tx: &mut Transaction) -> Result<(), Status> {
    let census = tx.ask_map(tx.judgement(None), Retry::Endless).await?.census.unwrap_or_default();
    let mut faded = joining::fading(tx, &census.factions);
    tx.progress.has_faded = true;
    joining::drop_unconfirmed(tx);
    while !faded.is_empty() {
        let text = faded.iter().map(|faction| format!("remove faction {faction}\n")).collect();
        let edits = Correction { file: "open world".into(), text, ..Correction::default() };
        match tx.ask_map(tx.trial(edits.clone()), Retry::Endless).await?.defects.first() {
            Some(defect) => _ = faded.remove((defect.line as usize).clamp(1, faded.len()) - 1),
            None => _ = begin_edit(tx, edits, "fade", std::mem::take(&mut faded).join(", ")),
        }
    }
    Ok(())
}

pub async fn admit(tx: &mut Transaction, at: usize) -> Result<(), Status> {
    let mut applicant = tx.config.applicants[at].clone();
    if applicant.name.is_empty() {
        joining::take_over(tx, at);
        return Ok(());
    }
    // The game master may have given its id to another meanwhile.
    if tx.roster().position(&applicant.faction).is_ok() {
        applicant.faction = joining::free_id(tx, &applicant.name);
    }
    let has_place = joining::living(tx.agenda()) < tx.settings().most_factions;
    match if has_place { start_for(tx, &applicant, Retry::Endless).await? } else { None } {
        Some(edits) => {
            let input = begin_edit(tx, edits, "admit", applicant.faction.clone());
            tx.config.applicants[at] = ApplicantRecord { input, ..applicant };
        }
        None => tx.progress.is_full = true,
    }
    Ok(())
}

/// The edits that would settle an applicant, if there is room.
pub async fn start_for(
    tx: &Transaction,
    applicant: &ApplicantRecord,
    retry: Retry,
) -> Result<Option<Correction>, Status> {
    let (faction, name) = (applicant.faction.clone(), applicant.name.clone());
    plan(tx, Task::Newcomer(Newcomer { faction, name, protection: tx.settings().protection }), retry).await
}

async fn plan(tx: &Transaction, task: Task, retry: Retry) -> Result<Option<Correction>, Status> {
    let (campaign, head, seed) = (tx.reference(), tx.progress.head, tx.config.seed.clone());
    let edits = tx.ask_map(MakeRoomRequest { campaign, head, seed, task: Some(task) }, retry).await?;
    Ok(Some(edits).filter(|edits| !edits.text.is_empty()))
}

fn begin_edit(campaign: &mut Campaign, edits: Correction, action: &str, detail: String) -> u64 {
    campaign.audit(SERVER, action, detail);
    campaign.progress.built_on = true;
    jobs::begin(campaign, &Sender::server(), campaign.progress.turn, Kind::Correct(edits))
}

/// Writes the last turn's chronicle. With no census of the turn before, as at the start, it has no news.
pub async fn chronicle(tx: &mut Transaction, mut census: Census, is_new_turn: bool) -> Result<(), Status> {
    let publicity = Publicity::of(tx.agenda());
    let (turn, late_turn) = (publicity.last_turn, publicity.late_turn(publicity.last_turn));
    let stored = tx.read(move |rows, id| {
        let at = |turn: u32| Key::of(id).number(turn);
        let before = turn.checked_sub(1).map(|before| rows.get(&CENSUSES, &at(before))).transpose()?.flatten();
        let late = late_turn.map(|late| rows.get(&CHRONICLES, &at(late))).transpose()?.flatten();
        Ok((before, late.unwrap_or_default(), rows.all(&ARTICLES, &at(turn))?))
    });
    let (before, late, articles) = stored.await?;
    let news = before.map(|before| gazette::news(turn, &before, &census)).unwrap_or_default();
    if is_new_turn {
        let told = publicity.news(news.clone(), if late_turn == Some(turn) { news.clone() } else { late.news });
        let titles = articles.into_iter().map(|article| format!("Article: {}", article.title));
        let lines = told.into_iter().map(|item| item.message).chain(titles).collect();
        tx.notifications.push(Notification::GazettePublished { turn, lines });
    }
    let (published, standings) = (Some(time::stamp(tx.now())), std::mem::take(&mut census.standings));
    let chronicle = Chronicle { published, news, standings, has_fog: census.has_fog };
    tx.changes.push(Change::Chronicle { turn, chronicle, census });
    tx.progress.chronicled = Some(turn);
    Ok(())
}
