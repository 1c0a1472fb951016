//! Planning the edits that an open world makes by itself.

use daymarch_api::Failure;
use daymarch_api::internal::make_room_request::Task;
use daymarch_api::internal::{Correction, MakeRoomRequest};
use daymarch_chassis::blocking;
use daymarch_engine::{Dice, Id};
use daymarch_formats::open_world::{self, Newcomer};
use daymarch_formats::{Source, edits};
use daymarch_worker::Replica;
use tonic::Status;

const FILE: &str = "open world";

/// The edits are tried, so that none is recorded that would be refused.
pub async fn make(replica: Replica, request: MakeRoomRequest) -> Result<Correction, Status> {
    let MakeRoomRequest { campaign, head, seed, task } = request;
    let seed = seed.as_ref().try_into().map_err(|_| Failure::BadRequest.because("A seed has 32 bytes."))?;
    let (world, dice) = (replica.published(&campaign.unwrap_or_default(), head).await?, Dice::from_key(seed));
    blocking(move || {
        let mut text = match task {
            Some(Task::Newcomer(new)) => {
                let newcomer = Newcomer { id: Id::new(&new.faction), name: new.name, protection: new.protection };
                open_world::settle(&world, dice, &newcomer).unwrap_or_default()
            }
            Some(Task::HoldBack(is_held)) => open_world::hold_back(&world, is_held),
            None => String::new(),
        };
        if !text.is_empty()
            && let Err(defects) = edits::apply(world, &Source::new(FILE, &text), dice)
        {
            tracing::warn!(%defects, "the edits of an open world do not fit its rules");
            text.clear();
        }
        Ok(Correction { file: FILE.into(), text, ..Correction::default() })
    })
    .await
}
