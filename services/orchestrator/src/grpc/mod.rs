//! The orchestrator's gRPC services, a file for each. A method only passes its call on to a command or a query.

mod access;
mod campaigns;
mod corrections;
mod gazette;
mod letters;
mod mail;
mod petitions;
mod public;
mod seats;
mod turns;
mod webhooks;

use daymarch_api::Failure;
use daymarch_api::pieces::Piecewise;
use daymarch_api::v1::Defect;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use futures::{StreamExt, stream};
use tonic::{Response, Status};

type Answer<M> = Result<Response<M>, Status>;

/// Streams an answer, and then if it has defects an error, so that no client takes it for success.
fn unless_defective<M: Piecewise>(answer: M, defects: fn(&M) -> &[Defect], failure: Failure) -> Answer<Pieces<M>> {
    let error = defects(&answer).first().map(|Defect { file, line, message }| {
        let count = match defects(&answer).len() {
            1 => "a defect".into(),
            count => format!("{count} defects. The first is"),
        };
        let place = if file.is_empty() { format!("line {line}") } else { format!("{file}:{line}") };
        Err(failure.because(format_args!("The file has {count} at {place}: {message}")))
    });
    Ok(in_pieces(answer)?.map(|pieces| pieces.chain(stream::iter(error)).boxed()))
}
