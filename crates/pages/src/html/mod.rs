//! A report as one HTML page, which has no script and loads nothing.
//!
//! The template escapes all that it is given, but for the pictures, which escape their own text.

mod maps;
mod parts;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use daymarch_api::v1::GetReportResponse;
use daymarch_engine::Lens;
use minijinja::{Environment, Value, context};
use sha2::{Digest as _, Sha256};

use self::maps::Maps;
use crate::bulletin;
use crate::digest::Digest;
use crate::text::tame;

const PAGE: &str = include_str!("report.html");
const STYLE: &str = include_str!("report.css");

/// The page's lines. `lens` is the one that the report was made through.
pub fn report(report: &GetReportResponse, lens: Lens<'_>) -> Result<Vec<String>, minijinja::Error> {
    let (digest, maps) = (Digest::of(report), Maps::new(lens, &report.events));
    // The page's policy admits this style sheet and no other, so it is hashed just as it will be sent.
    let style = lines(STYLE).join("\n");
    let page = context! {
        style_hash => Value::from_safe_string(STANDARD.encode(Sha256::digest(&style))),
        style => Value::from_safe_string(style),
        game => &lens.rules().name,
        campaign => &report.campaign,
        faction => &report.faction,
        turn => report.turn,
        revised => report.revised.then_some(bulletin::REVISED),
        ending => bulletin::ending(report),
        deadline => bulletin::deadline(report.deadline, &report.schedule),
        notes => parts::list(report.notes.iter().map(String::as_str), Value::from),
        questions => parts::list(&report.questions, parts::question),
        messages => parts::list(&report.messages, |message| parts::list(message.text.lines(), Value::from)),
        factions => parts::factions(&digest, &maps),
        tally => parts::tally(&digest),
        map => maps.known(),
        battles => parts::list(&digest.battles, |battle| parts::battle(battle, &report.faction)),
        orders => parts::list(&report.orders, parts::verdict),
        moves => parts::list(digest.moves.iter().copied(), parts::movement),
        rolls => parts::list(&digest.rolls, parts::line),
        news => parts::list(&digest.news, parts::line),
        own => parts::list(digest.own.iter().copied(), parts::unit),
        foreign => parts::list(digest.foreign.iter().copied(), parts::unit),
        assets => digest.faction().map(parts::assets),
        stances => parts::list(digest.stances(), |(faction, says)| context!(faction, says)),
        marches => parts::list(digest.marches().iter().enumerate(), |(at, march)| parts::march(march, maps.of_march(at, march))),
        clauses => parts::list(&report.clauses, parts::clause),
        words => Value::from_pairs(report.clauses.iter().map(|clause| (&clause.id, parts::clause(clause)))),
    };
    let mut templates = Environment::new();
    templates.add_template("report.html", PAGE)?;
    Ok(lines(&templates.get_template("report.html")?.render(page)?))
}

fn lines(text: &str) -> Vec<String> {
    text.lines().map(tame).filter(|line| !line.is_empty()).collect()
}
