//! A campaign's seats and state.

use daymarch_api::v1::{
    CampaignState, CreateCampaignResponse, GetCampaignResponse, MarkReadyResponse, Mode, ResolveTurnResponse,
};

use super::table;

pub fn created(created: &CreateCampaignResponse) -> Vec<String> {
    let seats = created
        .seats
        .iter()
        .map(|seat| [seat.faction.clone(), if seat.bot { "(a bot)".into() } else { seat.token.clone() }]);
    let heading = format!("Created {}. Give each player their token now: the server keeps no copy.", created.name);
    [vec![heading], table(seats)].concat()
}

pub fn status(status: &GetCampaignResponse) -> Vec<String> {
    let GetCampaignResponse { name, ruleset, turn, go, hash, .. } = status;
    let state = match status.state() {
        CampaignState::Resolving => "is being played".into(),
        CampaignState::Waiting => "is waiting for answers".into(),
        _ if status.mode() == Mode::Sealed => "is open for sealed orders".into(),
        _ if go.is_empty() => "is open".into(),
        _ => format!("is open, and it is the go of {go}"),
    };
    let seats = status.seats.iter().map(|seat| {
        let who = [(seat.bot, "bot"), (seat.faction == status.faction, "you")].into_iter().find(|(is, _)| *is);
        [seat.faction.clone(), if seat.ready { "ready" } else { "not ready" }.into(), who.unwrap_or_default().1.into()]
    });
    let hash = Vec::from_iter((!hash.is_empty()).then(|| format!("Hash of turn {}: {hash}", turn - 1)));
    [vec![format!("{name} ({ruleset}): turn {turn} {state}.")], table(seats), hash].concat()
}

pub fn resolved(ResolveTurnResponse { turn, hash, questions, .. }: &ResolveTurnResponse) -> Vec<String> {
    if questions.is_empty() {
        return vec![format!("Turn {turn} is published. Hash: {hash}")];
    }
    [
        vec![format!("Turn {turn} is waiting for answers; `--defaults` goes on without them.")],
        super::questions::lines(questions),
    ]
    .concat()
}

pub fn ready(MarkReadyResponse { turn, open_turn, go }: &MarkReadyResponse) -> Vec<String> {
    let state = if open_turn == turn {
        format!("Ready for turn {turn}.")
    } else {
        format!("Turn {turn} is over, and its report is out.")
    };
    vec![if go.is_empty() { state } else { format!("{state} It is the go of {go}.") }]
}
