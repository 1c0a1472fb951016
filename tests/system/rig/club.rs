//! A campaign of three factions, with a client for each and a receiver for their webhooks.

use daymarch_chassis::{Allowlist, Clock};
use serde_json::{Value, json};

use super::{BORDER, Curl, Embedded, Method, Receiver, json_file};

pub struct Club {
    pub services: Embedded,
    pub receiver: Receiver,
    pub host: Curl,
    /// Those of France, Russia and Austria.
    pub tokens: Vec<String>,
}

impl Club {
    /// On [`BORDER`], with a clock that stands still.
    pub async fn start(settings: Value) -> Self {
        Self::playing(BORDER, settings).await
    }

    pub async fn playing(scenario: &str, settings: Value) -> Self {
        let receiver = Receiver::listen();
        let services = Embedded::adjusted(|all| {
            all.allowlist = Allowlist::new(&[], &[receiver.url("/")]).unwrap();
            all.clock = Clock::manual("2030-01-05T12:00:00Z".parse().unwrap());
        });
        let services = services.await;
        let (host, creation) =
            (Curl::host(&services), json!({"name": "c", "scenario": json_file(scenario), "settings": settings}));
        let created = host.must("CreateCampaign", creation).await;
        let tokens =
            created["seats"].as_array().unwrap().iter().map(|seat| seat["token"].as_str().unwrap().into()).collect();
        Self { services, receiver, host, tokens }
    }

    pub fn seats<const N: usize>(&self) -> [Curl; N] {
        std::array::from_fn(|seat| self.host.with(&self.tokens[seat]))
    }

    /// Adds a webhook for one topic, at a path of the receiver. `more` has further fields of the request.
    pub async fn hook(&self, owner: &Curl, path: &str, topic: &str, mut more: Value) {
        (more["url"], more["topics"]) = (json!(self.receiver.url(path)), json!([format!("WEBHOOK_TOPIC_{topic}")]));
        owner.must("CreateWebhook", more).await;
    }

    /// Whether nothing has been queued for the webhook at a path. A notice is queued with the change that causes it.
    pub async fn is_untold(&self, owner: &Curl, path: &str) -> bool {
        let hooks = owner.must("ListWebhooks", json!({})).await;
        let hook =
            hooks["webhooks"].as_array().unwrap().iter().find(|hook| hook["url"] == self.receiver.url(path)).unwrap();
        hook["waiting"].is_null() && hook["lastDelivery"].is_null()
    }
}

impl Curl {
    /// The reason of a call that must fail.
    pub async fn refusal(&self, method: &str, request: Value) -> String {
        let answer = self.call(Method::named(method), request).await;
        assert_ne!(answer.status, 200, "{method}: {}", answer.text);
        answer.reason()
    }

    pub async fn status(&self) -> Value {
        self.must("GetCampaign", json!({})).await["status"].take()
    }
}
