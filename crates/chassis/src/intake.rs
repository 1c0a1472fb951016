//! The files and orders of a public request, read in the same way for checking and for submitting.

use bytes::Bytes;
use daymarch_api::internal::{IdentifyRequest, UploadedRequest};
use daymarch_api::v1::{self, file::Content};
use daymarch_engine::order::{Action, Ref};
use daymarch_engine::{Command, Order, Reason, Refusal, Verdict};
use daymarch_formats::Source;
use daymarch_formats::orders::{Author, Intake};
use tonic::Status;

use crate::{Caller, Courier, Patience, Service, Target, blocking};

/// What verdicts call the structured orders of a request.
const STRUCTURED: &str = "request";
const LONGEST_NAME: usize = 255;

/// A file's bytes, from the request or from the orchestrator, which holds uploads.
pub async fn data(courier: &Courier, caller: &Caller, content: Option<Content>) -> Result<Bytes, Status> {
    match content {
        None => Ok(Bytes::new()),
        Some(Content::Data(data)) => Ok(data.into()),
        Some(Content::Text(text)) => Ok(text.into()),
        Some(Content::UploadId(upload_id)) => {
            let request = UploadedRequest { upload_id, holder: caller.0.holder.clone() };
            Ok(courier.call(Target::Any(Service::Orchestrator), request, Patience::Limited).await?.data)
        }
    }
}

pub async fn source(courier: &Courier, caller: &Caller, file: v1::File) -> Result<Source, Status> {
    let data = data(courier, caller, file.content).await?;
    // The name is repeated in every verdict, so it is kept short, and to one line.
    let name: String = file.name.chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect();
    blocking(move || Ok(Source::decode(name, &data))).await
}

/// The caller's orders for the turn in their grant.
pub async fn orders(
    courier: &Courier,
    caller: &Caller,
    file: Option<v1::File>,
    orders: Vec<v1::Order>,
) -> Result<Intake, Status> {
    let text = source(courier, caller, file.unwrap_or_default()).await?;
    let mut intake =
        Intake::new(Some(&caller.0.name), caller.0.turn, caller.faction().map_or(Author::GameMaster, Author::Faction));
    let mut intake = blocking(move || {
        intake.add_text(&text);
        intake.add_orders(STRUCTURED, orders.into_iter().map(v1::Order::read));
        Ok(intake)
    })
    .await?;
    if !caller.0.listed_units.is_empty() {
        replace_names(courier, caller, &mut intake.commands).await?;
        refuse_others(caller, &mut intake);
    }
    Ok(intake)
}

/// The units that an order disposes of. A carrier may take another seat's unit aboard.
pub fn commanded(order: &mut Order) -> Vec<&mut Ref> {
    match order {
        Order::Unit { unit, action: Action::Merge { other } } => vec![unit, other],
        Order::Unit { unit, .. } => vec![unit],
        _ => Vec::new(),
    }
}

/// Seats hold units by their ids.
async fn replace_names(courier: &Courier, caller: &Caller, commands: &mut [Command]) -> Result<(), Status> {
    let units = commands.iter_mut().flat_map(|command| commanded(&mut command.order));
    let named: Vec<_> = units.filter(|unit| matches!(unit, Ref::Name(_))).collect();
    if named.is_empty() {
        return Ok(());
    }
    let request = IdentifyRequest {
        campaign: caller.0.campaign.clone(),
        head: caller.0.head,
        faction: caller.0.faction.clone(),
        units: named.iter().map(ToString::to_string).collect(),
    };
    let ids = courier.call(Target::map_of(caller.campaign()?), request, Patience::Limited).await?.ids;
    for unit in named {
        if let Some(id) = ids.get(&unit.to_string()) {
            *unit = Ref::id(id);
        }
    }
    Ok(())
}

/// Refuses the orders that are for another of the faction's seats to give.
fn refuse_others(caller: &Caller, intake: &mut Intake) {
    for mut command in std::mem::take(&mut intake.commands) {
        let units = commanded(&mut command.order);
        let foreign = units.iter().find(|unit| matches!(unit, Ref::Id(id) if !caller.commands(id)));
        let message = match foreign {
            Some(unit) => format!("{unit} is not among this seat's units."),
            None if units.is_empty() && caller.0.only_listed => "That is for the faction's first seat to order.".into(),
            None => {
                intake.commands.push(command);
                continue;
            }
        };
        intake.refused.push(Verdict::on(&command, Refusal::general(Reason::NotYourUnit, message).into()));
    }
}
