//! The API's messages as the templates read them.

use daymarch_api::time;
use daymarch_api::v1::{
    Article, CampaignState, Gazette, GetPublicCampaignResponse, PublicFaction, PublicSummary, Standing,
};
use minijinja::{Value, context};

pub fn each<T>(items: &[T], view: impl Fn(&T) -> Value) -> Value {
    items.iter().map(view).collect::<Vec<_>>().into()
}

/// A name as XML can hold it, or else the id.
fn title(name: &str, id: &str) -> String {
    plain(if name.is_empty() { id } else { name })
}

fn plain(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t') || matches!(c, '\u{fffe}' | '\u{ffff}'), "")
}

pub fn summary(summary: &PublicSummary) -> Value {
    let state = match summary.state() {
        CampaignState::Ended | CampaignState::Archived => "over",
        CampaignState::Paused | CampaignState::Held => "paused",
        _ => "",
    };
    let deadline = summary.deadline.map(|due| time::instant(due).strftime("%a %Y-%m-%d %H:%M UTC").to_string());
    context! {
        name => summary.name.as_str(),
        ruleset => summary.ruleset.as_str(),
        turn => summary.turn,
        state => state,
        deadline => deadline.unwrap_or_default(),
        open => summary.open,
        factions => summary.factions,
    }
}

pub fn campaign(campaign: &GetPublicCampaignResponse) -> Value {
    let faction = |one: &PublicFaction| context! { name => title(&one.name, &one.id), id => one.id.as_str(), out => one.out, abandoned => one.abandoned };
    let standing = |one: &Standing| {
        context! {
            rank => one.rank,
            name => title(&one.name, &one.faction),
            places => one.places,
            units => one.units,
            troops => one.troops,
        }
    };
    let ending = campaign.ending.as_ref().map(|ending| {
        let winners = if ending.winner_names.is_empty() { &ending.winners } else { &ending.winner_names };
        context! { turn => ending.turn, winners => winners.join(", "), because => ending.because.as_str() }
    });
    context! {
        summary => summary(&campaign.summary.clone().unwrap_or_default()),
        has_mail => campaign.takes_address,
        briefing => campaign.briefing.as_str(),
        schedule => campaign.schedule.as_str(),
        ways_to_win => each(&campaign.ways_to_win, |way| way.as_str().into()),
        factions => each(&campaign.factions, faction),
        standings => each(&campaign.standings, standing),
        standings_turn => campaign.standings_turn,
        opening_turn => campaign.opening_turn,
        has_maps => campaign.maps_through.is_some(),
        maps_through => campaign.maps_through.unwrap_or_default(),
        ending => ending.unwrap_or_default(),
    }
}

pub fn issue(issue: &Gazette) -> Value {
    let article = |one: &Article| {
        context! {
            title => one.title.as_str(),
            text => one.text.as_str(),
            signature => plain(&one.signature),
            by_game_master => one.by_game_master,
        }
    };
    context! {
        turn => issue.turn,
        published => format!("{:.0}", time::instant(issue.published.unwrap_or_default())),
        news => each(&issue.news, |item| context! { turn => item.turn, message => plain(&item.message) }),
        articles => each(&issue.articles, article),
    }
}
