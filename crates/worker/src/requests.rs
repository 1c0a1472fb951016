//! The files and orders of a public request, read in the same way for checking and for submitting.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use daymarch_api::internal::{IdentifyRequest, UploadedReply, UploadedRequest};
use daymarch_api::v1::{self, file::Content};
use daymarch_chassis::{BusClient, Caller, Charge, FairQueue, Growth, Memory, Retry, Target, blocking};
use daymarch_convert::orders::{self, storable};
use daymarch_engine::model::{Ref, Slot};
use daymarch_engine::{Command, Reason, Refusal, Verdict};
use daymarch_formats::Source;
use daymarch_formats::orders::{Author, Intake, PETITION};
use futures::future::BoxFuture;
use tonic::Status;

use crate::order_quota::{self, LEAST};
use crate::rights::{CallerExt, commanded};

/// What verdicts call the structured orders of a request.
const STRUCTURED: &str = "request";
const LONGEST_NAME: usize = 255;

/// How many copies there are of a file on its way to being text.
const COPIES: usize = 3;
/// The memory that a byte of order text can come to, in a line of many steps.
const ORDER_BYTE: usize = 16;
/// The memory that a line takes besides, as an order or an edit, and as its verdict.
pub const LINE: usize = 1 << 10;

/// Reads the files and orders of requests. What it gives comes with its charge of memory, to be kept as long.
#[derive(Clone)]
pub struct RequestReader {
    pub bus: BusClient,
    pub memory: Memory,
}

impl RequestReader {
    /// A file's bytes, from the request or from the home orchestrator, which holds uploads.
    pub async fn data(&self, caller: &Caller, content: Option<Content>) -> Result<(Bytes, Charge), Status> {
        let growth = if caller.is_host() { Growth::Unshared } else { Growth::WithWorld };
        let charge = self.memory.charge(&caller.0.holder, growth, self.size(caller, &content).await? * COPIES)?;
        Ok((self.fetch(caller, content).await?, charge))
    }

    pub async fn source(&self, caller: &Caller, file: v1::File) -> Result<(Source, Charge), Status> {
        let (data, charge) = self.data(caller, file.content).await?;
        blocking(move || Ok((decode(&file.name, &data), charge))).await
    }

    /// The caller's orders for the turn in their grant, unless there are more than it may give.
    pub fn orders<'a>(
        &'a self,
        queue: &'a FairQueue,
        caller: &'a Caller,
        file: Option<v1::File>,
        orders: Vec<v1::Order>,
    ) -> BoxFuture<'a, Result<(Intake, Charge), Status>> {
        Box::pin(async move {
            let v1::File { name, content } = file.unwrap_or_default();
            let permit = queue.take(&caller.campaign()?.id).await?;
            let size = self.size(caller, &content).await?;
            // A line has two bytes at least, so most requests are too short for their sender's units to be counted.
            let most_lines = size.div_ceil(2) + orders.len();
            let allowed = if most_lines > LEAST { order_quota::of(&self.bus, caller).await? } else { LEAST };
            let is_in_proportion = size <= (allowed - LEAST) * order_quota::LINE_BYTES;
            let growth = if is_in_proportion { Growth::WithWorld } else { Growth::Bounded };
            let mut charge = self.memory.charge(&caller.0.holder, growth, size * ORDER_BYTE)?;
            let data = self.fetch(caller, content).await?;
            let author = caller.faction().map_or(Author::GameMaster, Author::Faction);
            let mut intake = Intake::new(Some(&caller.0.name), caller.0.turn, author).at_most(allowed);
            let (mut intake, charge) = blocking(move || {
                let (_permit, source) = (permit, decode(&name, &data));
                charge.add(allowed.min(source.line_count() + orders.len()) * LINE)?;
                intake.add_text(&source);
                intake.add_orders(STRUCTURED, orders.into_iter().map(orders::read));
                if intake.is_over() { Err(order_quota::exceeded(allowed, "at once")) } else { Ok((intake, charge)) }
            })
            .await?;
            settle_petitions(&self.bus, caller, &mut intake).await?;
            let ambiguous = replace_names(&self.bus, caller, &mut intake.commands).await?;
            let caller = caller.clone();
            blocking(move || {
                intake.commands.retain(|command| {
                    let admitted = admit(command, &caller, &ambiguous);
                    admitted.map_err(|why| intake.refused.push(Verdict::on(command, why.into()))).is_ok()
                });
                Ok((intake, charge))
            })
            .await
        })
    }

    /// A file's length, without fetching it.
    pub async fn size(&self, caller: &Caller, content: &Option<Content>) -> Result<usize, Status> {
        Ok(match content {
            None => 0,
            Some(Content::Data(data)) => data.len(),
            Some(Content::Text(text)) => text.len(),
            Some(Content::UploadId(id)) => self.uploaded(caller, id.clone(), true).await?.size as usize,
        })
    }

    async fn fetch(&self, caller: &Caller, content: Option<Content>) -> Result<Bytes, Status> {
        Ok(match content {
            None => Bytes::new(),
            Some(Content::Data(data)) => data.into(),
            Some(Content::Text(text)) => text.into(),
            Some(Content::UploadId(id)) => self.uploaded(caller, id, false).await?.data,
        })
    }

    async fn uploaded(&self, caller: &Caller, upload_id: String, size_only: bool) -> Result<UploadedReply, Status> {
        let request = UploadedRequest { upload_id, holder: caller.0.holder.clone(), size_only };
        self.bus.call(Target::HOME, request, Retry::Limited).await
    }
}

fn decode(name: &str, data: &[u8]) -> Source {
    // The name is repeated in every verdict, so it is kept short, and to one line.
    Source::decode(name.chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect::<String>(), data)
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

/// Asks the map which factions have a unit called `petition`, if a line could be an order for one.
async fn settle_petitions(bus: &BusClient, caller: &Caller, intake: &mut Intake) -> Result<(), Status> {
    let (campaign, mut owners) = (caller.campaign()?, BTreeSet::new());
    for faction in intake.ambiguous_factions() {
        let request = IdentifyRequest {
            campaign: Some(campaign.clone()),
            head: caller.0.head,
            faction: faction.to_string(),
            units: vec![PETITION.into()],
            may_be_new: false,
        };
        if !bus.call(Target::map_of(campaign), request, Retry::Limited).await?.ids.is_empty() {
            owners.insert(faction);
        }
    }
    intake.settle_petitions(|faction| faction.is_some_and(|faction| owners.contains(faction)));
    Ok(())
}

/// Seats hold units by their ids, and an amendment must know a unit however it is written: by name, or as `06`.
/// Gives the names that several units have.
async fn replace_names(bus: &BusClient, caller: &Caller, commands: &mut [Command]) -> Result<BTreeSet<String>, Status> {
    let (mut by_faction, mut ambiguous) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for Command { faction, order, .. } in commands {
        let named = order.units_mut(Slot::is_commanded);
        let is_indirect = |unit: &&mut Ref| !matches!(unit, Ref::Id(id) if id.unpadded().is_none());
        for unit in named.filter(is_indirect) {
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
        let reply = bus.call(Target::map_of(campaign), request, Retry::Limited).await?;
        ambiguous.extend(reply.ambiguous);
        for unit in named {
            if let Some(id) = reply.ids.get(&unit.to_string()) {
                *unit = Ref::id(id);
            }
        }
    }
    Ok(ambiguous)
}
