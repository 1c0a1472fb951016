//! Reviews, re-runs, edits, and the record of them.

use daymarch_api::v1::change::{FactionChange, OwnerChange, Subject, UnitChange};
use daymarch_api::v1::*;

use super::campaign::{outcome, when};
use super::{battles, counted, seats, section, verdicts};

/// So many lines of an entry of the audit log are printed.
const LONGEST_ENTRY: usize = 12;

fn changes(changes: &[Change]) -> Vec<String> {
    let owner = |owner: &str| if owner.is_empty() { "nobody".into() } else { owner.to_owned() };
    let lines = changes.iter().filter_map(|change| match change.subject.as_ref()? {
        Subject::Owner(OwnerChange { place, before, after }) => {
            Some(format!("  {place}: {} → {}", owner(before), owner(after)))
        }
        Subject::Unit(UnitChange { before, after }) => {
            let Unit { id, faction, .. } = after.as_ref().or(before.as_ref())?;
            let difference = contrast(unit_details(before.as_ref()), unit_details(after.as_ref()));
            Some(format!("  {id} of {faction}: {difference}"))
        }
        Subject::Faction(FactionChange { before, after }) => Some(format!(
            "  {}: {}",
            after.as_ref()?.id,
            contrast(faction_details(before.as_ref()), faction_details(after.as_ref()))
        )),
    });
    lines.collect()
}

/// Two descriptions, without what they have in common.
fn contrast(before: Vec<String>, after: Vec<String>) -> String {
    let own = |one: &[String], other: &[String]| {
        let own: Vec<_> = one.iter().filter(|part| !other.contains(part)).map(String::as_str).collect();
        if own.is_empty() { "nothing".into() } else { own.join(" ") }
    };
    format!("{} → {}", own(&before, &after), own(&after, &before))
}

/// What can change about a faction, in words.
fn faction_details(faction: Option<&Faction>) -> Vec<String> {
    let Some(faction) = faction else { return vec!["no such faction".into()] };
    let stances = faction.stances.iter().map(|(toward, stance)| format!("{stance} toward {toward}"));
    let shares = faction.shares.iter().map(|with| format!("shares with {with}"));
    let values = faction.values.iter().map(|(value, figure)| format!("{value}={figure}"));
    stances.chain(shares).chain(values).chain(faction.traits.iter().cloned()).collect()
}

/// What can change about a unit, in words.
fn unit_details(unit: Option<&Unit>) -> Vec<String> {
    let Some(unit) = unit else { return vec!["no such unit".into()] };
    let named = [("at", &unit.at), ("aboard", &unit.aboard), ("under", &unit.leader), ("with", &unit.standing)];
    let named = named.into_iter().filter(|(_, what)| !what.is_empty()).map(|(word, what)| format!("{word} {what}"));
    let troops = unit.troops.iter().map(|(troop, count)| format!("{troop}={count}"));
    let values = unit.values.iter().map(|(value, figure)| format!("{value}={figure}"));
    let locked = unit.locked.then(|| "locked in battle".to_owned());
    named.chain(troops).chain(values).chain(unit.traits.iter().cloned()).chain(locked).collect()
}

pub fn review(review: &ReviewTurnResponse) -> Vec<String> {
    let sections = [
        vec![format!("Turn {}, which nobody else has seen. Hash: {}", review.turn, review.hash)],
        Vec::from_iter(super::reminders::open_petitions(review.open_petitions)),
        section("Orders", verdicts(&review.orders)),
        section("Battles", review.battles.iter().flat_map(battles::record).collect()),
        section("What publishing it changes", changes(&review.changes)),
    ];
    sections.concat()
}

pub fn published(published: &PublishTurnResponse) -> Vec<String> {
    outcome(published.turn, published.state(), &published.hash, &[])
}

pub fn rerun(rerun: &RerunTurnResponse, is_trial: bool) -> Vec<String> {
    let same = (rerun.changes.is_empty() && rerun.questions.is_empty())
        .then(|| "  No unit, owner or faction differs.".to_owned());
    let sections = [
        match is_trial {
            true => vec![format!("Turn {} was tried again, and nothing has changed.", rerun.turn)],
            false => outcome(rerun.turn, rerun.state(), &rerun.hash, &rerun.questions),
        },
        section("The mended orders", verdicts(&rerun.orders)),
        super::unread(&rerun.passed_over),
        section(
            "A re-run would ask these questions, and may end otherwise. The trial took their defaults",
            rerun.defaulted.iter().map(|question| format!("  {}: {}", question.id, question.text)).collect(),
        ),
        section("The difference, from before to now", changes(&rerun.changes).into_iter().chain(same).collect()),
        section("Orders for the next turn that no longer stand", verdicts(&rerun.dropped)),
    ];
    sections.concat()
}

pub fn edited(EditWorldResponse { edits, seats, dropped, .. }: &EditWorldResponse, is_trial: bool) -> Vec<String> {
    let done = if is_trial { "checked, and nothing changed" } else { "made" };
    let sections = [
        vec![format!("{} {done}.", counted(edits.len(), "edit"))],
        edits.iter().map(|edit| format!("  {edit}")).collect(),
        section("Orders that no longer stand", verdicts(dropped)),
        section("Give each new faction's player their token now: the server keeps no copy.", seats::tokens(seats)),
    ];
    sections.concat()
}

pub fn audit(audit: &ListAuditResponse) -> Vec<String> {
    let lines = audit.entries.iter().flat_map(|AuditEntry { number, time, turn, actor, action, detail }| {
        let heading = format!("{number:>4}  {}  turn {turn}  {actor}: {action}", time.map(when).unwrap_or_default());
        let more = detail.lines().nth(LONGEST_ENTRY).map(|_| "… --json gives the rest.");
        [heading]
            .into_iter()
            .chain(detail.lines().take(LONGEST_ENTRY).chain(more).map(|line| format!("        {line}")))
    });
    lines.collect()
}

pub fn verified(VerifyCampaignResponse { turns, .. }: &VerifyCampaignResponse) -> Vec<String> {
    let (sound, faulty): (Vec<_>, Vec<_>) = turns.iter().partition(|turn| turn.fault.is_empty());
    let replayed = sound.iter().filter(|turn| turn.replayed).count();
    let heading = format!(
        "Of {}, {} verified: {replayed} from their orders, and all from their events.",
        counted(turns.len(), "turn"),
        sound.len()
    );
    let faults =
        faulty.iter().map(|turn| format!("  Turn {} was published as {}. {}", turn.turn, turn.hash, turn.fault));
    [heading].into_iter().chain(faults).collect()
}
