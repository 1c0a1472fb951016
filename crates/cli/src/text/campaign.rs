//! A campaign's state.

use daymarch_api::time;
use daymarch_api::v1::*;
use daymarch_chassis::time_zones;
use daymarch_formats::english::listed;
use daymarch_pages::names::Names;
use daymarch_pages::status::{OUT, winners};
use daymarch_pages::text::{quotation, ways_to_win};

use super::{seats, section, table};

/// In the reader's own time zone.
pub(super) fn when(stamp: pbjson_types::Timestamp) -> String {
    time::instant(stamp).to_zoned_datetime(time_zones::local()).strftime("%a %Y-%m-%d %H:%M:%S %Z").to_string()
}

fn deadline(deadline: Option<pbjson_types::Timestamp>) -> Vec<String> {
    Vec::from_iter(deadline.map(|deadline| format!("Deadline: {}", when(deadline))))
}

fn seed(proof: Option<&SeedProof>) -> Vec<String> {
    let Some(SeedProof { commitment, salt, seed }) = proof else { return Vec::new() };
    let revealed = (!seed.is_empty()).then(|| format!("To check it: printf %s {salt} {seed} | sha256sum"));
    [format!("Salted hash of the seed: {commitment}")].into_iter().chain(revealed).collect()
}

pub fn created(created: &CreateCampaignResponse) -> Vec<String> {
    let heading = format!("Created {}. Give each player their token now: the server keeps no copy.", created.name);
    let (tokens, notes) = (seats::tokens(&created.seats), created.notes.clone());
    [vec![heading], tokens, deadline(created.deadline), notes, seed(created.seed.as_ref())].concat()
}

pub fn imported(ImportCampaignResponse { name, seats, turn }: &ImportCampaignResponse) -> Vec<String> {
    let heading = format!("Imported {name}, at turn {turn}. Give out the new tokens, and then `campaign resume` it.");
    [vec![heading], seats::tokens(seats)].concat()
}

pub fn campaigns(list: &ListCampaignsResponse) -> Vec<String> {
    table(list.campaigns.iter().map(|one| {
        if one.state() == CampaignState::Unspecified {
            return [one.name.as_str(), "", "", "not served: `campaign status` says why", ""].map(String::from);
        }
        let state = one.state().as_str_name().trim_start_matches("CAMPAIGN_STATE_").to_lowercase();
        let deadline = one.deadline.map(when).unwrap_or_default();
        [one.name.clone(), one.ruleset.clone(), format!("turn {}", one.turn), state, deadline]
    }))
}

/// The state, the deadline and the notes.
pub fn headline(status: &CampaignStatus) -> Vec<String> {
    let CampaignStatus { name, ruleset, turn, go, held_because, .. } = status;
    let go = if go.is_empty() { String::new() } else { format!(", and it is the go of {go}") };
    let state = match status.state() {
        CampaignState::Resolving => format!("turn {turn} is being played."),
        CampaignState::Waiting => "the turn is waiting for answers.".into(),
        CampaignState::Review => "the turn has been played, and waits for the game master's review.".into(),
        CampaignState::Paused if status.mode() == Mode::InSequence && go.is_empty() => {
            format!("turn {turn} is paused, and every faction has had its go.")
        }
        CampaignState::Paused => format!("turn {turn} is paused{go}. It takes orders, but the clock is stopped."),
        CampaignState::Held => format!("turn {turn} is held for the game master. {held_because}"),
        CampaignState::Ended => format!("ended after turn {}.", turn - 1),
        CampaignState::Archived => format!("archived after turn {}.", turn - 1),
        _ if status.mode() == Mode::Sealed => format!("turn {turn} is open for sealed orders."),
        _ => format!("turn {turn} is open{go}."),
    };
    let ending = status.ending.iter().map(|ending| match ending.winners.is_empty() {
        true => format!("Nobody has won. {}", ending.because),
        false => format!("Won by {}. {}", listed(winners(ending, &Names::default())), ending.because),
    });
    let defeat = status.out.contains(&status.faction).then(|| OUT.to_owned());
    [
        vec![format!("{name} ({ruleset}): {state}")],
        ending.chain(defeat).collect(),
        deadline(status.deadline),
        status.notes.clone(),
        super::reminders::waiting(status),
    ]
    .concat()
}

pub fn status(status @ CampaignStatus { turn, hash, .. }: &CampaignStatus) -> Vec<String> {
    let sections = [
        headline(status),
        status.new_rules_from.iter().map(|first| format!("New rules are to hold from turn {first}.")).collect(),
        quotation("Briefing", &status.briefing),
        status.faction_briefings.iter().flat_map(|(id, text)| quotation(&format!("For {id} alone"), text)).collect(),
        ways_to_win(&status.ways_to_win),
        section("Seats", seats::attendance(&status.seats, status)),
        super::open_world::applicants(&status.applicants),
        section("Letters", status.mailbox.iter().map(|mailbox| format!("  {}", mailbox.readers)).collect()),
        section("Settings", status.settings.as_ref().map(settings).unwrap_or_default()),
        vec![String::new()],
        Vec::from_iter((!hash.is_empty()).then(|| format!("Hash of turn {}: {hash}", turn - 1))),
        seed(status.seed.as_ref()),
    ];
    sections.concat()
}

/// Those that have been set, by the names of their options.
fn settings(settings: &Settings) -> Vec<String> {
    let length = |length| format!("{:#}", time::length(length));
    let number = |number: u32| number.to_string();
    let fallback = settings.fallback().as_str_name().trim_start_matches("FALLBACK_").to_lowercase().replace('_', "-");
    let all = [
        ("schedule", settings.schedule.clone()),
        ("resolve-when-ready", settings.resolve_when_ready.map(|on| on.to_string())),
        ("review", settings.review.map(|on| on.to_string())),
        ("courier", settings.courier.map(|on| on.to_string())),
        ("open-letters", settings.open_letters.map(|on| on.to_string())),
        ("fallback", settings.fallback.map(|_| fallback)),
        ("fallback-after", settings.fallback_after.map(number)),
        ("hold-above", settings.hold_above.map(number)),
        ("grace", settings.grace.map(length)),
        ("reminder", settings.reminder.map(length)),
        ("answer-within", settings.answer_within.map(length)),
        ("table-above", settings.table_above.map(number)),
        ("put-off-battles", settings.put_off_battles.map(|on| on.to_string())),
        ("victory", settings.victory.as_ref().map(victory)),
        ("open", settings.open.map(|on| on.to_string())),
        ("invitation-code", settings.invitation_code.clone()),
        ("approval", settings.approval.map(|on| on.to_string())),
        ("confirm-address", settings.confirm_address.map(|on| on.to_string())),
        ("most-factions", settings.most_factions.map(number)),
        ("joins-per-hour", settings.joins_per_hour.map(number)),
        ("protection", settings.protection.map(number)),
        ("fade-after", settings.fade_after.map(number)),
        ("hold-land", settings.hold_land.map(|on| on.to_string())),
        ("public", settings.public.map(|on| on.to_string())),
        ("show", settings.show.map(super::open_world::disclosure)),
        ("show-after", settings.show_after.map(number)),
    ];
    table(all.into_iter().filter_map(|(name, value)| Some([name.into(), value.filter(|value| !value.is_empty())?])))
}

fn victory(Victory { conquest, places, own, last_turn }: &Victory) -> String {
    let conditions = [
        conquest.then(|| "conquest".to_owned()),
        (*places > 0).then(|| format!("places={places}")),
        (!own.is_empty()).then(|| format!("own={}", own.join("+"))),
        (*last_turn > 0).then(|| format!("last-turn={last_turn}")),
    ];
    conditions.into_iter().flatten().collect::<Vec<_>>().join(" or ")
}

/// What has become of a turn that has been played.
pub(super) fn outcome(turn: u32, state: CampaignState, hash: &str, questions: &[Question]) -> Vec<String> {
    match state {
        _ if !questions.is_empty() => {
            let waiting =
                format!("Turn {turn} is waiting for answers; `campaign resolve --defaults` goes on without them.");
            [vec![waiting], daymarch_pages::text::questions::lines(questions)].concat()
        }
        CampaignState::Review => {
            vec![format!("Turn {turn} is played: see `campaign review`, and then `campaign publish` it.")]
        }
        _ if hash.is_empty() => vec![format!("Turn {turn} has been discarded since.")],
        CampaignState::Ended => vec![format!("Turn {turn} is published, and the campaign has ended. Hash: {hash}")],
        _ => vec![format!("Turn {turn} is published. Hash: {hash}")],
    }
}

pub fn resolved(resolved @ ResolveTurnResponse { turn, hash, questions, .. }: &ResolveTurnResponse) -> Vec<String> {
    // A turn that has a hash is published, whatever the next one is doing.
    let state = Some(resolved.state()).filter(|state| hash.is_empty() || *state != CampaignState::Review);
    [outcome(*turn, state.unwrap_or_default(), hash, questions), super::questions::put_off(&resolved.waiting)].concat()
}

pub fn ready(MarkReadyResponse { turn, open_turn, go }: &MarkReadyResponse, undone: bool) -> Vec<String> {
    let state = match open_turn == turn {
        true if undone => format!("Not ready for turn {turn}."),
        true => format!("Ready for turn {turn}."),
        false => format!("Turn {turn} is over, and its report is out."),
    };
    vec![if go.is_empty() { state } else { format!("{state} It is the go of {go}.") }]
}
