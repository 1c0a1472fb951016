//! Every public method, from the descriptors, and a way to call any of them by name.

use std::sync::LazyLock;

use daymarch_api::v1::{File, file};
use daymarch_chassis::Service;
use prost::Message;
use prost_types::FileDescriptorSet;
use serde_json::{Value, json};

use super::Embedded;

pub struct Method {
    pub name: String,
    path: String,
    /// Those of its request.
    fields: Vec<String>,
}

impl Method {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Method>> = LazyLock::new(Method::read);
        &ALL
    }

    fn read() -> Vec<Self> {
        let files = FileDescriptorSet::decode(daymarch_api::PUBLIC_DESCRIPTORS).unwrap().file;
        let messages: Vec<_> = files.iter().flat_map(|file| &file.message_type).collect();
        let mut methods = Vec::new();
        for service in files.iter().flat_map(|file| &file.service) {
            for rpc in &service.method {
                let request = messages.iter().find(|kind| rpc.input_type() == format!(".daymarch.v1.{}", kind.name()));
                methods.push(Self {
                    name: rpc.name().into(),
                    path: format!("daymarch.v1.{}/{}", service.name(), rpc.name()),
                    fields: request.unwrap().field.iter().map(|field| field.name().into()).collect(),
                });
            }
        }
        methods
    }

    pub fn named(name: &str) -> &'static Self {
        Self::all().iter().find(|method| method.name == name).unwrap_or_else(|| panic!("no method {name}"))
    }

    pub fn takes(&self, field: &str) -> bool {
        self.fields.iter().any(|own| own == field)
    }
}

/// A client that calls in JSON, about the campaign `c`.
#[derive(Clone)]
pub struct Curl {
    client: reqwest::Client,
    server: String,
    token: String,
}

/// A response as it came. Of a stream that stays open, the first message.
#[derive(Debug, PartialEq)]
pub struct Answer {
    pub status: u16,
    pub text: String,
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap()
    }

    /// Empty if the call succeeded.
    pub fn reason(&self) -> String {
        self.json()["error"]["reason"].as_str().unwrap_or_default().into()
    }
}

impl Curl {
    pub fn host(services: &Embedded) -> Self {
        daymarch_chassis::tls::prepare();
        Self {
            client: reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap(),
            server: services.address(Service::Gateway),
            token: std::fs::read_to_string(services.settings.data.join("admin.token")).unwrap().trim().into(),
        }
    }

    pub fn with(&self, token: &str) -> Self {
        Self { token: token.into(), ..self.clone() }
    }

    pub async fn call(&self, method: &Method, mut request: Value) -> Answer {
        if method.takes("campaign") && request.get("campaign").is_none() {
            request["campaign"] = json!("c");
        }
        let mut post = self.client.post(format!("{}/{}", self.server, method.path)).body(request.to_string());
        if !self.token.is_empty() {
            post = post.bearer_auth(&self.token);
        }
        let (mut response, mut line) = (post.send().await.unwrap(), Vec::new());
        while !line.contains(&b'\n') {
            line.extend(response.chunk().await.unwrap().unwrap());
        }
        let text = String::from_utf8_lossy(&line).lines().next().unwrap().into();
        Answer { status: response.status().as_u16(), text }
    }

    /// Makes a call that must succeed.
    pub async fn must(&self, method: &str, request: Value) -> Value {
        let answer = self.call(Method::named(method), request).await;
        assert_eq!(answer.status, 200, "{method}: {}", answer.text);
        answer.json()
    }
}

/// Text as a request's `File`.
pub fn json_file(text: &str) -> Value {
    use base64::Engine;
    json!({"name": "file", "data": base64::prelude::BASE64_STANDARD.encode(text)})
}

pub fn json_bytes(data: &[u8]) -> Value {
    serde_json::to_value(File { name: "f".into(), content: Some(file::Content::Data(data.into())) }).unwrap()
}
