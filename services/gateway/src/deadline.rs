//! The time by which a client wants its call to be over.

use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_chassis::Arrival;
use daymarch_chassis::grpc::Pieces;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use http::request::Parts;
use tokio::time::{Instant, sleep_until};
use tonic::Status;

#[derive(Clone, Copy)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    /// Either protocol's header will do for any call.
    pub fn of(head: &Parts) -> Result<Self, Status> {
        let timeout = |header: &str, parse: fn(&str) -> Option<Duration>| {
            let malformed = || Failure::BadRequest.because(format_args!("The header `{header}` is malformed."));
            head.headers.get(header).map(|value| value.to_str().ok().and_then(parse).ok_or_else(malformed)).transpose()
        };
        let timeouts = [timeout("grpc-timeout", grpc_timeout)?, timeout("connect-timeout-ms", connect_timeout)?];
        let start = head.extensions.get().map_or_else(Instant::now, |Arrival(at)| *at);
        Ok(Self(timeouts.into_iter().flatten().min().and_then(|timeout| start.checked_add(timeout))))
    }

    /// Gives the work up once the time has passed.
    ///
    /// tonic has a timer of its own around every call, which would end it as `Cancelled`. That is set for later than
    /// this one, and polls the call first. So the clock is read at each poll, and no timer is raced.
    pub async fn limit<T>(self, mut work: impl Future<Output = Result<T, Status>> + Unpin) -> Result<T, Status> {
        let Some(at) = self.0 else { return work.await };
        let mut alarm = pin!(sleep_until(at));
        let limited = std::future::poll_fn(|context| {
            if Instant::now() >= at || alarm.as_mut().poll(context).is_ready() {
                return Poll::Ready(Err(passed()));
            }
            match work.poll_unpin(context) {
                Poll::Pending if Instant::now() >= at => Poll::Ready(Err(passed())),
                polled => polled,
            }
        });
        limited.await
    }

    pub fn limit_stream(self, messages: Pieces<Bytes>) -> Pieces<Bytes> {
        if self.0.is_none() {
            return messages;
        }
        let next = move |mut messages: Pieces<Bytes>| async move {
            Ok(self.limit(messages.try_next()).await?.map(|message| (message, messages)))
        };
        stream::try_unfold(messages, next).boxed()
    }
}

fn passed() -> Status {
    Failure::DeadlineExceeded
        .because("The call's deadline has passed. If it was a change, send it again with the same request id.")
}

fn grpc_timeout(text: &str) -> Option<Duration> {
    let (count, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let count = number(count, 8)?;
    Some(match unit {
        "H" => Duration::from_hours(count),
        "M" => Duration::from_mins(count),
        "S" => Duration::from_secs(count),
        "m" => Duration::from_millis(count),
        "u" => Duration::from_micros(count),
        "n" => Duration::from_nanos(count),
        _ => return None,
    })
}

fn connect_timeout(text: &str) -> Option<Duration> {
    number(text, 10).map(Duration::from_millis)
}

fn number(digits: &str, most: usize) -> Option<u64> {
    digits.parse().ok().filter(|_| digits.len() <= most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grpc_timeout_is_up_to_eight_digits_and_a_unit() {
        assert_eq!(grpc_timeout("2H"), Some(Duration::from_secs(7200)));
        assert_eq!(grpc_timeout("99999999u"), Some(Duration::from_micros(99_999_999)));
        for malformed in ["", "S", "5", "5s", "-5S", "123456789m"] {
            assert_eq!(grpc_timeout(malformed), None, "{malformed}");
        }
    }
}
