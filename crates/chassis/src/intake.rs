//! The files and orders of a public request, read in the same way for checking and for submitting.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use daymarch_api::internal::{IdentifyRequest, UploadedRequest};
use daymarch_api::orders::storable;
use daymarch_api::v1::{self, file::Content};
use daymarch_engine::order::{Action, Ref};
use daymarch_engine::{Command, Order, Reason, Refusal, Verdict};
use daymarch_formats::Source;
use daymarch_formats::orders::{Author, Intake};
use tonic::Status;

use crate::caller::commanded;
use crate::{Caller, Courier, Patience, Slots, Target, blocking};

/// What verdicts call the structured orders of a request.
const STRUCTURED: &str = "request";
const LONGEST_NAME: usize = 255;

/// A file's bytes, from the request or from the home orchestrator, which holds uploads.
pub async fn data(courier: &Courier, caller: &Caller, content: Option<Content>) -> Result<Bytes, Status> {
    match content {
        None => Ok(Bytes::new()),
        Some(Content::Data(data)) => Ok(data.into()),
        Some(Content::Text(text)) => Ok(text.into()),
        Some(Content::UploadId(upload_id)) => {
            let request = UploadedRequest { upload_id, holder: caller.0.holder.clone() };
            Ok(courier.call(Target::HOME, request, Patience::Limited).await?.data)
        }
    }
}

pub async fn source(courier: &Courier, caller: &Caller, file: v1::File) -> Result<Source, Status> {
    let data = data(courier, caller, file.content).await?;
    blocking(move || Ok(decode(&file.name, &data))).await
}

fn decode(name: &str, data: &[u8]) -> Source {
    // The name is repeated in every verdict, so it is kept short, and to one line.
    Source::decode(name.chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect::<String>(), data)
}

/// The caller's orders for the turn in their grant.
pub async fn orders(
    courier: &Courier,
    slots: &Slots,
    caller: &Caller,
    file: Option<v1::File>,
    orders: Vec<v1::Order>,
) -> Result<Intake, Status> {
    let v1::File { name, content } = file.unwrap_or_default();
    // Taken first, since an upload may be far larger than the request that names it.
    let slot = slots.take(&caller.campaign()?.id).await?;
    let data = data(courier, caller, content).await?;
    let mut intake =
        Intake::new(Some(&caller.0.name), caller.0.turn, caller.faction().map_or(Author::GameMaster, Author::Faction));
    let mut intake = blocking(move || {
        let _slot = slot;
        intake.add_text(&decode(&name, &data));
        intake.add_orders(STRUCTURED, orders.into_iter().map(v1::Order::read));
        Ok(intake)
    })
    .await?;
    let ambiguous = replace_names(courier, caller, &mut intake.commands).await?;
    let caller = caller.clone();
    blocking(move || {
        intake.commands.retain(|command| {
            let admitted = admit(command, &caller, &ambiguous);
            admitted.map_err(|why| intake.refused.push(Verdict::on(command, why.into()))).is_ok()
        });
        Ok(intake)
    })
    .await
}

fn admit(command: &Command, caller: &Caller, ambiguous: &BTreeSet<String>) -> Result<(), Refusal> {
    storable(command)?;
    // A name that is left might come to mean another seat's unit.
    let name = commanded(&command.order).find(|unit| matches!(unit, Ref::Name(_)) && caller.shares_faction());
    match name.map(Ref::to_string) {
        Some(name) if ambiguous.contains(&name) => {
            Err(Refusal::general(Reason::AmbiguousName, format!("Several units are named {name}: use an id.")))
        }
        Some(name) => Err(Refusal::general(Reason::UnknownUnit, format!("The faction has no unit {name}."))),
        None => caller.may_give(&command.order),
    }
}

/// Seats hold units by their ids, and an amendment must know a unit however it is written: by name, or as `06`. Gives the names that
/// several units have.
async fn replace_names(
    courier: &Courier,
    caller: &Caller,
    commands: &mut [Command],
) -> Result<BTreeSet<String>, Status> {
    let (mut by_faction, mut ambiguous) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for Command { faction, order, .. } in commands {
        let named = match order {
            Order::Unit { unit, action: Action::Merge { other } } => [Some(unit), Some(other)],
            Order::Unit { unit, .. } => [Some(unit), None],
            _ => continue,
        };
        let is_indirect = |unit: &&mut Ref| !matches!(unit, Ref::Id(id) if id.unpadded().is_none());
        for unit in named.into_iter().flatten().filter(is_indirect) {
            by_faction.entry(faction.clone().unwrap_or_default()).or_default().push(unit);
        }
    }
    for (faction, named) in by_faction {
        let (campaign, units) = (caller.campaign()?, named.iter().map(ToString::to_string).collect());
        let request = IdentifyRequest {
            campaign: Some(campaign.clone()),
            head: caller.0.head,
            faction: faction.to_string(),
            units,
            may_be_new: true,
        };
        let reply = courier.call(Target::map_of(campaign), request, Patience::Limited).await?;
        ambiguous.extend(reply.ambiguous);
        for unit in named {
            if let Some(id) = reply.ids.get(&unit.to_string()) {
                *unit = Ref::id(id);
            }
        }
    }
    Ok(ambiguous)
}
