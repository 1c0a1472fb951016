//! The files and orders of a public request, read in the same way for checking and for submitting.

use bytes::Bytes;
use daymarch_api::internal::UploadedRequest;
use daymarch_api::v1::{self, file::Content};
use daymarch_formats::Source;
use daymarch_formats::orders::{Author, Intake};
use tonic::Status;

use crate::grpc::Caller;
use crate::{Courier, Patience, Service, Target, blocking};

/// What verdicts call the structured orders of a request.
const STRUCTURED: &str = "request";
const LONGEST_NAME: usize = 255;

/// A file's text, from the request or from the orchestrator, which holds uploads.
pub async fn source(courier: &Courier, caller: &Caller, file: v1::File) -> Result<Source, Status> {
    let data = match file.content {
        None => Bytes::new(),
        Some(Content::Data(data)) => data.into(),
        Some(Content::UploadId(upload_id)) => {
            let request = UploadedRequest { upload_id, holder: caller.0.holder.clone() };
            courier.call(Target::Any(Service::Orchestrator), request, Patience::Limited).await?.data
        }
    };
    // The name is repeated in every verdict, so it is kept short, and to one line.
    let name: String = file.name.chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect();
    blocking(move || Ok(Source::decode(name, &data))).await
}

/// The caller's orders for the turn that was open when the call arrived.
pub async fn orders(
    courier: &Courier,
    caller: &Caller,
    file: Option<v1::File>,
    orders: Vec<v1::Order>,
) -> Result<Intake, Status> {
    let text = source(courier, caller, file.unwrap_or_default()).await?;
    let mut intake =
        Intake::new(Some(&caller.0.name), caller.0.turn, caller.faction().map_or(Author::GameMaster, Author::Faction));
    blocking(move || {
        intake.add_text(&text);
        intake.add_orders(STRUCTURED, orders.into_iter().map(v1::Order::read));
        Ok(intake)
    })
    .await
}
