//! What is public, joining, and articles.

use daymarch_api::time;
use daymarch_api::v1::*;
use daymarch_pages::text::{quotation, section, table, ways_to_win};

use super::invitation;

pub fn joined(
    JoinCampaignResponse { seat, waits_for }: &JoinCampaignResponse,
    page: &str,
    campaign: &str,
    has_address: bool,
) -> Vec<String> {
    let Seat { faction, token, .. } = seat.clone().unwrap_or_default();
    let mut lines = vec![format!("Your faction is {faction}. {waits_for}")];
    lines.extend(match token.is_empty() {
        true => vec!["Its token is in use, and stays.".into()],
        false => vec![
            format!("Keep this token, since the server has no copy: {token}"),
            format!("To play in a browser: {}", invitation(page, campaign, &token)),
        ],
    });
    lines.extend(has_address.then(|| "A mail is on its way, which asks you to confirm your address.".into()));
    lines
}

fn summary(one: &PublicSummary) -> [String; 6] {
    let deadline = one.deadline.map(|due| time::instant(due).strftime("due %a %Y-%m-%d %H:%M UTC").to_string());
    [
        one.name.clone(),
        one.ruleset.clone(),
        if one.state() == CampaignState::Ended { "ended".into() } else { format!("turn {}", one.turn) },
        format!("factions: {}", one.factions),
        deadline.unwrap_or_default(),
        if one.open { "open to newcomers" } else { "" }.into(),
    ]
}

pub fn campaigns(ListPublicCampaignsResponse { campaigns }: &ListPublicCampaignsResponse) -> Vec<String> {
    if campaigns.is_empty() { vec!["No campaign here is public.".into()] } else { table(campaigns.iter().map(summary)) }
}

pub fn campaign(campaign: &GetPublicCampaignResponse) -> Vec<String> {
    let needs = [
        (campaign.needs_invitation_code, "Joining takes an invitation code."),
        (campaign.needs_address, "Joining takes a mail address, which you must confirm."),
        (campaign.needs_approval, "The game master approves each newcomer."),
    ];
    let faction = |one: &PublicFaction| {
        let state = match one {
            PublicFaction { out: true, .. } => "out",
            PublicFaction { abandoned: true, .. } => "free to take over",
            _ => "",
        };
        [one.id.clone(), one.name.clone(), state.into()]
    };
    let standing = |one: &Standing| {
        let name = if one.name.is_empty() { &one.faction } else { &one.name };
        [one.rank.to_string(), name.clone(), format!("places {}", one.places), format!("troops {}", one.troops)]
    };
    let sections = [
        table(campaign.summary.iter().map(summary)),
        needs.into_iter().filter(|(is_needed, _)| *is_needed).map(|(_, need)| need.into()).collect(),
        quotation("Briefing", &campaign.briefing),
        ways_to_win(&campaign.ways_to_win),
        section("Factions", table(campaign.factions.iter().map(faction))),
        section(
            &format!("Standings after turn {}", campaign.standings_turn),
            table(campaign.standings.iter().map(standing)),
        ),
    ];
    sections.concat()
}

fn article(article: &Article) -> Vec<String> {
    let byline = match article {
        Article { by_game_master: true, .. } => "From the game master".into(),
        Article { signature, .. } if signature.is_empty() => "By a player, unsigned".into(),
        Article { signature, .. } => format!("Signed by the faction {signature}"),
    };
    let seat = if article.author.is_empty() { String::new() } else { format!(", from the seat {}", article.author) };
    quotation(&format!("{byline} ({}{seat}): {}", article.id, article.title), &article.text)
}

pub fn gazette(ReadGazetteResponse { issues }: &ReadGazetteResponse) -> Vec<String> {
    let Some(Gazette { turn, news, articles, .. }) = issues.first() else {
        return vec!["That turn has no issue.".into()];
    };
    let late =
        |item: &gazette::Item| if item.turn == *turn { String::new() } else { format!("In turn {}: ", item.turn) };
    let mut lines = vec![format!("The gazette of turn {turn}")];
    lines.extend(news.iter().map(|item| format!("  {}{}", late(item), item.message)));
    lines.extend((news.is_empty() && articles.is_empty()).then(|| "  No news.".into()));
    lines.extend(articles.iter().flat_map(article));
    lines
}

pub fn submitted(SubmitArticleResponse { article }: &SubmitArticleResponse) -> Vec<String> {
    Vec::from_iter(
        article.iter().map(|one| format!("Article {} comes out when turn {} is published.", one.id, one.turn)),
    )
}

pub fn articles(ListArticlesResponse { articles }: &ListArticlesResponse) -> Vec<String> {
    if articles.is_empty() { vec!["No articles.".into()] } else { articles.iter().flat_map(article).skip(1).collect() }
}

/// As `--show` takes it.
pub fn disclosure(Disclosure { standings, wars, captures, map }: Disclosure) -> String {
    let all = [(standings, "standings"), (wars, "wars"), (captures, "captures"), (map, "map")];
    Vec::from_iter(all.into_iter().filter(|(is_shown, _)| *is_shown).map(|(_, word)| word)).join(",")
}

/// For `campaign status`.
pub fn applicants(applicants: &[Applicant]) -> Vec<String> {
    let row = |one: &Applicant| {
        let name = if one.name.is_empty() { "(a takeover)" } else { &one.name };
        let approval = if one.approved { "approved" } else { "needs `seat approve`" };
        let address = if one.unconfirmed { "has yet to confirm an address" } else { "" };
        [one.faction.clone(), name.into(), approval.into(), address.into()]
    };
    section("Waiting to join", table(applicants.iter().map(row)))
}
