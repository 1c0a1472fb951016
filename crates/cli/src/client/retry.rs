//! Making a call, and making it again while a service is unavailable or busy.

use std::time::Duration;

use daymarch_api::Failure;
use daymarch_api::pieces::{Piecewise, join_into};
use daymarch_api::v1::Defect;
use daymarch_formats::Defects;
use tonic::{Code, Response, Status, Streaming};

const TRIES: u32 = 3;

/// Every change has a request id, so none is made twice.
pub async fn with_retries<T>(call: impl AsyncFn() -> Result<T, Status>) -> Result<T, Status> {
    for tried in 1..TRIES {
        match call().await {
            Err(error) if error.code() == Code::Unavailable || Failure::Overloaded.is(&error) => {
                tokio::time::sleep(Duration::from_millis(500) * tried).await
            }
            outcome => return outcome,
        }
    }
    call().await
}

/// The answer to a call that has one message.
macro_rules! unary {
    ($server:ident.$client:ident().$method:ident($request:expr)) => {
        $crate::client::retry::with_retries(async || {
            Ok($server.$client().$method($request.clone()).await?.into_inner())
        })
    };
}

/// The answer to a call that comes in pieces.
macro_rules! streamed {
    ($server:ident.$client:ident().$method:ident($request:expr)) => {
        $crate::client::retry::with_retries(async || {
            daymarch_api::pieces::join($server.$client().$method($request.clone()).await?).await
        })
    };
}

/// Like `streamed!`, for a call that lists a file's defects before it fails. Those are then the error.
macro_rules! unless_defective {
    ($server:ident.$client:ident().$method:ident($request:expr)) => {
        $crate::client::retry::join_or_defects(
            async || $server.$client().$method($request.clone()).await,
            |answer| &answer.defects,
        )
    };
}

pub(crate) use {streamed, unary, unless_defective};

pub async fn join_or_defects<M: Piecewise>(
    call: impl AsyncFn() -> Result<Response<Streaming<M>>, Status>,
    defects: fn(&M) -> &[Defect],
) -> anyhow::Result<M> {
    let answer = with_retries(async || {
        let mut answer = M::default();
        let ended = join_into(&mut answer, call().await?.into_inner()).await;
        if defects(&answer).is_empty() { ended.map(|()| answer) } else { Ok(answer) }
    });
    match answer.await? {
        answer if defects(&answer).is_empty() => Ok(answer),
        answer => Err(Defects(defects(&answer).iter().cloned().map(daymarch_convert::read_defect).collect()).into()),
    }
}
