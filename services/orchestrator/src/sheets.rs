//! `ConvertSheets`: what `daymarch import` does, for those who have no command line.

use daymarch_api::Failure;
use daymarch_api::v1::{ConvertSheetsRequest, ConvertSheetsResponse, File};
use daymarch_chassis::{Caller, Growth, blocking};
use daymarch_convert::defect;
use daymarch_formats::games::Game;
use daymarch_formats::import::{Files, Imported};
use daymarch_formats::limits::{FIGURE, SHEET_FILES, WORKBOOK_BYTES};
use daymarch_formats::position::Start;
use daymarch_formats::{Defects, RulesetChoice};
use tonic::Status;

use crate::Orchestrator;

/// The answer has either a scenario or defects.
pub async fn convert(
    cx: &Orchestrator,
    host: &Caller,
    request: ConvertSheetsRequest,
) -> Result<ConvertSheetsResponse, Status> {
    let ConvertSheetsRequest { sheets, game, ruleset, first_turn, known, picture } = request;
    if !(1..=SHEET_FILES).contains(&sheets.len()) {
        return Err(Failure::BadRequest.because(format_args!("Give from 1 to {SHEET_FILES} files as `sheets`.")));
    }
    if first_turn > FIGURE {
        return Err(Failure::BadRequest.because(format_args!("`first_turn` may be {FIGURE} at most.")));
    }
    let _permit = cx.creations.take("").await?;
    let ruleset = match (game.as_str(), ruleset) {
        ("", Some(file)) => cx.requests().source(host, file).await?.0,
        (game, None) if !game.is_empty() => Game::find(game).map_err(|why| Failure::BadRequest.because(why))?.ruleset(),
        _ => return Err(Failure::BadRequest.because("Give just one of `game` and `ruleset`.")),
    };

    // A small workbook may unpack to this much before anything tells that it does.
    let mut charge = cx.memory.charge(Caller::HOST, Growth::Unshared, WORKBOOK_BYTES as usize)?;
    let mut files = Files::default();
    for File { name, content } in sheets {
        let ((data, _sent), before) = (cx.requests().data(host, content).await?, files.memory());
        files = blocking(move || {
            files.add(&name, &data, None);
            Ok(files)
        })
        .await?;
        charge.add(files.memory() - before)?;
    }
    let picture = Some(picture).filter(|name| !name.is_empty());
    let start = Start { turn: (first_turn > 0).then_some(first_turn), known, picture };
    blocking(move || {
        let (_charge, mut answer) = (charge, ConvertSheetsResponse::default());
        match RulesetChoice::read(&ruleset, None).and_then(|ruleset| files.import(ruleset, None, &start)) {
            Ok(Imported { scenario, warnings, .. }) => {
                answer.lines = scenario.lines().map(String::from).collect();
                answer.warnings = warnings.into_iter().map(defect).collect();
            }
            Err(Defects(defects)) => answer.defects = defects.into_iter().map(defect).collect(),
        }
        Ok(answer)
    })
    .await
}
