//! A report as one HTML page, which has no script and loads nothing.
//!
//! The template escapes all that it is given, but for the pictures, which escape their own text.

mod maps;
mod parts;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use daymarch_api::v1::GetReportResponse;
use daymarch_engine::Lens;
use daymarch_formats::picture::Picture;
use minijinja::{Environment, Value, context};
use sha2::{Digest, Sha256};

use self::maps::Maps;
use crate::outline::{Headings, Outline, reinforcements};
use crate::text::sanitize;
use crate::{correspondence, phrases, remarks, status};

const PAGE: &str = include_str!("report.html");
const STYLE: &str = include_str!("report.css");

/// The page's lines. The maps are drawn through `lens`: the report's own, or once the campaign has ended the truth.
pub fn report(
    report: &GetReportResponse,
    lens: Lens<'_>,
    picture: Option<&Picture>,
) -> Result<Vec<String>, minijinja::Error> {
    let (outline, maps) = (Outline::of(report), Maps::new(lens, picture, &report.events));
    let (names, Headings { orders, units, due, faction, map }) = (&outline.names, outline.headings());
    // The page's policy admits this style sheet and no other, so it is hashed just as it will be sent.
    let style = lines(STYLE).join("\n");
    let page = context! {
        style_hash => Value::from_safe_string(STANDARD.encode(Sha256::digest(&style))),
        style => Value::from_safe_string(style),
        game => &lens.rules().name,
        campaign => &report.campaign,
        faction => &report.faction,
        headings => context!(orders, units, due, faction, map),
        turn => report.turn,
        opening => report.opening,
        has_picture => picture.is_some(),
        revised => report.revised.then_some(status::REVISED),
        ending => report.ending.as_ref().map(|ending| status::ending(ending, names)),
        alarm => outline.alarm(),
        budget => report.budget.as_ref().map(status::budget),
        out => report.out.then_some(status::OUT),
        briefing => list(report.briefing.lines().chain(report.faction_briefing.lines()), Value::from),
        ways_to_win => list(report.ways_to_win.iter().map(String::as_str), Value::from),
        deadline => status::deadline(report.deadline, &report.schedule),
        seasons => phrases::seasons(report.turn + 1, &report.seasons),
        notes => list(report.notes.iter().map(String::as_str), Value::from),
        questions => list(report.questions.iter().filter(|asked| asked.sheet.is_none()), parts::question),
        battle_sheets => list(report.questions.iter().filter_map(parts::battle_sheet), |sheet| sheet),
        messages => list(correspondence::of(report, names), |one| context!(heading => one.heading, lines => list(one.text.lines(), Value::from))),
        factions => parts::factions(&outline, &maps),
        tally => parts::tally(&outline),
        map => maps.known(),
        battles => list(&outline.battles, |battle| parts::battle(battle, &report.faction)),
        orders => list(&report.orders, parts::verdict),
        moves => list(outline.moves.iter().copied(), |event| parts::movement(event, names)),
        rolls => list(&outline.rolls, parts::line),
        news => list(&outline.news, parts::line),
        own => list(outline.own.iter().copied(), |unit| parts::unit(unit, names)),
        due => list(reinforcements(outline.factions()), |(turn, unit)| context!(turn, unit => parts::unit(unit, names))),
        foreign => list(outline.foreign.iter().copied(), |unit| parts::unit(unit, names)),
        remarks => list(remarks::of(&report.units, &report.factions, &report.places, names), parts::remark),
        stocks => list(phrases::stocks(&report.places), |(place, held)| context!(at => names.place(&place.id), owner => &place.owner, held)),
        assets => list(outline.factions(), parts::assets),
        stances => list(outline.stances(), |(faction, says)| context!(faction, says)),
        marches => list(outline.marches().iter().enumerate(), |(at, march)| parts::march(march, maps.of_march(at, march), names)),
        clauses => list(&report.clauses, parts::clause),
        words => Value::from_pairs(report.clauses.iter().map(|clause| (&clause.id, parts::clause(clause)))),
    };
    let mut templates = Environment::new();
    templates.add_template("report.html", PAGE)?;
    Ok(lines(&templates.get_template("report.html")?.render(page)?))
}

fn list<T>(items: impl IntoIterator<Item = T>, part: impl FnMut(T) -> Value) -> Value {
    items.into_iter().map(part).collect::<Vec<_>>().into()
}

fn lines(text: &str) -> Vec<String> {
    text.lines().map(sanitize).filter(|line| !line.is_empty()).collect()
}
