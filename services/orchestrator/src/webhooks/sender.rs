//! One signed call to a receiver, as [Standard Webhooks](https://www.standardwebhooks.com) has it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use daymarch_api::internal::{Hook, Notice};
use daymarch_api::time::stamp;
use daymarch_api::v1::WebhookDelivery;
use daymarch_chassis::{Allowed, Clock};
use hmac::{Hmac, KeyInit, Mac};
use parking_lot::Mutex;
use reqwest::header::CONTENT_TYPE;
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder};
use sha2::Sha256;
use tokio::sync::Semaphore;
use url::Origin;

const TIMEOUT: Duration = Duration::from_secs(10);
/// The most calls at once to one server. Each server has its own, so a slow one delays no other.
const LINES: usize = 32;

pub struct Sender {
    client: Client,
    allowed: Allowed,
    clock: Clock,
    lines: Mutex<HashMap<Origin, Arc<Semaphore>>>,
}

impl Sender {
    pub fn new(allowed: Allowed, clock: Clock) -> anyhow::Result<Self> {
        daymarch_chassis::tls::prepare();
        let trusting = allowed.has_webhooks().then(|| client().build()).and_then(|built| {
            built.inspect_err(|_| tracing::warn!("no root certificates were found, so https webhooks will fail")).ok()
        });
        let client = trusting.map_or_else(|| client().tls_certs_only([]).build(), Ok)?;
        Ok(Self { client, allowed, clock, lines: Mutex::default() })
    }

    pub async fn deliver(&self, hook: &Hook, notice: &Notice) -> WebhookDelivery {
        let error = self.post(hook, notice).await.err().unwrap_or_default();
        WebhookDelivery { time: Some(stamp(self.clock.now())), topic: notice.topic, error }
    }

    /// An error holds neither the address nor anything that the receiver wrote.
    async fn post(&self, hook: &Hook, Notice { id, body, .. }: &Notice) -> Result<(), String> {
        let url =
            self.allowed.webhook(&hook.url).map_err(|error| format!("The address may not be called: {error}."))?;
        let lines = self.lines.lock().entry(url.origin()).or_insert_with(|| Arc::new(Semaphore::new(LINES))).clone();
        let _line = lines.acquire().await;
        let second = self.clock.now().as_second();
        let request = self
            .client
            .post(url)
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", second)
            .header("webhook-signature", signature(&hook.signing_key, id, second, body))
            .body(body.clone());
        match request.send().await.map(|response| response.status()) {
            Ok(status) if status.is_success() => Ok(()),
            Ok(status) if status.is_redirection() => {
                Err(format!("The receiver answered {status}, which is not followed."))
            }
            Ok(status) => Err(format!("The receiver answered {status}.")),
            Err(error) if error.is_timeout() => {
                Err(format!("The receiver was silent for {} seconds.", TIMEOUT.as_secs()))
            }
            Err(error) => Err(format!("The call failed: {}.", anyhow::Error::from(error.without_url()).root_cause())),
        }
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
