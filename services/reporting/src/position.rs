//! Serving the position as a scenario or a workbook.

use daymarch_api::Failure;
use daymarch_api::v1::get_position_response::Part;
use daymarch_api::v1::{GetPositionResponse, PositionFormat};
use daymarch_chassis::grpc::{Streamed, frames, in_pieces};
use daymarch_chassis::{Caller, Growth};
use daymarch_convert::victory;
use daymarch_engine::Id;
use daymarch_formats::position::{self, Format, Written};
use daymarch_formats::scenario::Aim;

use crate::Reports;

/// The memory that writing takes, and reading the result again to check it.
const UNIT: usize = 4 << 10;
const PLACE: usize = 512;

pub async fn get(service: &Reports, caller: Caller, format: PositionFormat) -> Streamed<GetPositionResponse> {
    let context = service.contexts.ask_for(&caller, None, true).await?;
    let status = context.status.unwrap_or_default();
    let picture = status.picture.map(|picture| {
        (format!("{}-map.{}", status.name, picture.media_type.trim_start_matches("image/")), picture.for_all)
    });
    let world = service.replica.world_of(&caller).await?;
    let size = world.next_slot().index() * UNIT + world.board().slots() * PLACE;
    let charge = service.memory.charge(&caller.0.holder, Growth::WithWorld, size)?;
    let aim = Aim {
        briefing: status.briefing,
        faction_briefings: status.faction_briefings.into_iter().map(|(id, text)| (Id::new(&id), text)).collect(),
        victory: status.settings.and_then(|settings| settings.victory).map(victory::read),
    };
    let format = match format {
        PositionFormat::Unspecified | PositionFormat::Scenario => Format::Scenario,
        PositionFormat::Workbook => Format::Workbook,
    };
    let answer = service.replica.query(caller, move |_| {
        let (_charge, stem) = (charge, format!("{}-turn-{}", status.name, world.turn()));
        let picture_file = picture.as_ref().map(|(name, _)| (name.clone(), context.picture.into()));
        let Written { files, notes } =
            position::write_out(&world, &aim, &stem, picture, format).map_err(|why| Failure::TooLarge.because(why))?;
        let parts = files.into_iter().chain(picture_file).flat_map(|(name, data)| {
            frames(data.into()).map(move |(data, _)| Part { name: name.clone(), data: data.into() })
        });
        in_pieces(GetPositionResponse { parts: parts.collect(), notes })
    });
    answer.await
}
