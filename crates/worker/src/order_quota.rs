//! How many lines of orders a seat may give: far more than its units need, and no more than that.

use daymarch_api::Failure;
use daymarch_api::internal::CommandedRequest;
use daymarch_chassis::{BusClient, Caller, Retry, Target};
use tonic::Status;

/// Every seat's, whatever it commands.
pub const LEAST: usize = 10_000;
const PER_UNIT: usize = 50;
/// A longer line counts as one for each so many bytes.
pub const LINE_BYTES: usize = 128;

/// The caller's, for the units that it commands in the published world of its grant.
pub async fn of(bus: &BusClient, caller: &Caller) -> Result<usize, Status> {
    let request = CommandedRequest { grant: Some(caller.0.clone()) };
    let units = bus.call(Target::map_of(caller.campaign()?), request, Retry::Limited).await?.number;
    Ok(LEAST + PER_UNIT * units as usize)
}

/// `span` is what the lines were counted over, such as "at once".
pub fn exceeded(lines: usize, span: &str) -> Status {
    Failure::TooLarge.because(format_args!(
        "This seat may send {lines} lines of orders {span} at most, for the units that it commands. None of these \
         were taken. The game master can enter any that are still needed."
    ))
}
