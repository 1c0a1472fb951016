//! One signed call to a receiver, as [Standard Webhooks](https://www.standardwebhooks.com) has it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use daymarch_api::internal::{Hook, Notice};
use daymarch_chassis::{Allowlist, Clock};
use hmac::{Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, Response, StatusCode};
use sha2::Sha256;
use tokio::sync::Semaphore;
use url::Origin;

const TIMEOUT: Duration = Duration::from_secs(15);
/// The wait for a receiver that has had too many calls, and does not say for how long.
const THROTTLE: SignedDuration = SignedDuration::from_secs(10);
/// The most calls at once to one server. Each server has its own, so a slow one delays no other.
const CONNECTIONS: usize = 32;

pub struct HttpClient {
    client: Client,
    allowlist: Allowlist,
    clock: Clock,
    connections: Mutex<HashMap<Origin, Arc<Semaphore>>>,
}

/// Why a call has failed. The reason holds neither the address nor anything that the receiver wrote.
pub struct CallFailure {
    pub reason: String,
    pub demand: Option<Demand>,
}

/// What a receiver asks of all further calls.
#[derive(Clone, Copy)]
pub enum Demand {
    Stop,
    Wait(SignedDuration),
}

impl From<String> for CallFailure {
    fn from(reason: String) -> Self {
        Self { reason, demand: None }
    }
}

impl HttpClient {
    pub fn new(allowlist: Allowlist, clock: Clock) -> anyhow::Result<Self> {
        daymarch_chassis::tls::prepare();
        let trusting = allowlist.has_webhooks().then(|| client().build()).and_then(|built| {
            built.inspect_err(|_| tracing::warn!("no root certificates were found, so https webhooks will fail")).ok()
        });
        let client = trusting.map_or_else(|| client().tls_certs_only([]).build(), Ok)?;
        Ok(Self { client, allowlist, clock, connections: Mutex::default() })
    }

    pub async fn post(&self, hook: &Hook, Notice { id, body, .. }: &Notice) -> Result<(), CallFailure> {
        let url =
            self.allowlist.webhook(&hook.url).map_err(|error| format!("The address may not be called: {error}."))?;
        let connections = self
            .connections
            .lock()
            .entry(url.origin())
            .or_insert_with(|| Arc::new(Semaphore::new(CONNECTIONS)))
            .clone();
        let _permit = connections.acquire().await;
        let second = self.clock.now().as_second();
        let request = self
            .client
            .post(url)
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", second)
            .header("webhook-signature", signature(&hook.signing_key, id, second, body))
            .body(body.clone());
        let response = request.send().await.map_err(|error| match error.is_timeout() {
            true => format!("The receiver was silent for {} seconds.", TIMEOUT.as_secs()),
            false => format!("The call failed: {}.", anyhow::Error::from(error.without_url()).root_cause()),
        })?;
        let reason = match response.status() {
            status if status.is_success() => return Ok(()),
            status if status.is_redirection() => format!("The receiver answered {status}, which is not followed."),
            status => format!("The receiver answered {status}."),
        };
        Err(CallFailure { reason, demand: demand(&response, self.clock.now()) })
    }
}

/// Standard Webhooks has a sender stop at 410, which is also Slack's word for an archived channel. Discord answers 404
/// for a webhook that has been deleted, and restricts a sender that goes on calling it.
fn demand(response: &Response, now: Timestamp) -> Option<Demand> {
    let wait = response.headers().get(RETRY_AFTER).and_then(|value| retry_after(value.to_str().ok()?, now));
    match response.status() {
        StatusCode::NOT_FOUND | StatusCode::GONE => Some(Demand::Stop),
        StatusCode::TOO_MANY_REQUESTS => Some(Demand::Wait(wait.unwrap_or(THROTTLE))),
        _ => wait.map(Demand::Wait),
    }
}

/// Seconds, or a date. Some receivers send fractions of a second, though HTTP has none.
fn retry_after(value: &str, now: Timestamp) -> Option<SignedDuration> {
    match value.parse::<f64>() {
        Ok(seconds) => Some(SignedDuration::from_secs(seconds.ceil() as i64)),
        Err(_) => Some(Timestamp::try_from(httpdate::parse_http_date(value).ok()?).ok()?.duration_since(now)),
    }
}

/// A redirect or a proxy would send the call where the host has not allowed it.
fn client() -> ClientBuilder {
    let agent = concat!("daymarch/", env!("CARGO_PKG_VERSION"));
    Client::builder().redirect(Policy::none()).no_proxy().timeout(TIMEOUT).user_agent(agent)
}

/// A key as receivers' libraries take it.
pub fn secret(key: &[u8]) -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(key))
}

fn signature(key: &[u8], id: &str, second: i64, body: &str) -> String {
    let mut mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.update(format!("{id}.{second}.{body}").as_bytes());
    format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standards_own_example_is_signed_as_it_says() {
        let key = BASE64_STANDARD.decode("MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw").unwrap();
        assert_eq!(secret(&key), "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw");
        assert_eq!(
            signature(&key, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1_614_265_330, r#"{"test": 2432232314}"#),
            "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
        );
    }
}
