//! Reading petitions. A faction is told of another's just what it is told of one that does not exist.

use daymarch_api::v1::{ListPetitionsRequest, ListPetitionsResponse, Petition};
use daymarch_chassis::Caller;
use daymarch_chassis::store::{Key, Reader, Rows};
use daymarch_text::did_you_mean;
use tonic::Status;

use crate::campaign::petitions;
use crate::error::Error;
use crate::paging::{Page, page};
use crate::tables::{self, PETITION_IDS, PETITIONS, PROGRESS};

/// One of the caller's, with what only the game master may know of it.
pub fn whole(rows: &Reader, caller: &Caller, id: &str) -> Result<Petition, Status> {
    let (campaign, faction) = (&caller.campaign()?.id, &caller.0.faction);
    let found = rows.get(&PETITIONS, &tables::of_petition(campaign, id))?;
    if let Some(petition) = found.filter(|petition| caller.is_game_master() || petition.faction == *faction) {
        return Ok(petition);
    }
    let progress = rows.need(&PROGRESS, &Key::of(campaign))?;
    Err(Error::UnknownPetition { id: id.into(), hint: did_you_mean(id, petitions::open(&progress, faction)) }.into())
}

/// One of the caller's, as the caller may know it.
pub fn shown(rows: &Reader, caller: &Caller, id: &str) -> Result<Petition, Status> {
    let petition = whole(rows, caller, id)?;
    Ok(if caller.is_game_master() { petition } else { petitions::for_faction(petition) })
}

pub fn list(rows: &Reader, caller: &Caller, request: &ListPetitionsRequest) -> Result<ListPetitionsResponse, Status> {
    let (campaign, faction) = (Key::of(&caller.campaign()?.id), &caller.0.faction);
    let progress = rows.need(&PROGRESS, &campaign)?;
    let Page { items, next_before } = if request.only_open {
        let open = petitions::open(&progress, faction).map(|id| shown(rows, caller, id));
        let mut items = open.collect::<Result<Vec<_>, _>>()?;
        items.sort_by_key(|petition| petition.time.map(|time| time.seconds));
        Page { items, next_before: 0 }
    } else {
        page(1..=petitions::submitted(&progress, faction), request.before, request.limit, |number| {
            let id = match caller.is_game_master() {
                true => rows.need(&PETITION_IDS, &campaign.clone().number(number))?.id,
                false => petitions::id(faction, number),
            };
            shown(rows, caller, &id).map(Some)
        })?
    };
    Ok(ListPetitionsResponse { petitions: items, next_before, open: petitions::count_open(&progress, faction) })
}
