//! What the host allows outside the cluster: the pages that may call in, and the addresses that may be called.

use anyhow::{Context, ensure};
use url::Url;

/// By default, nothing.
#[derive(Clone, Default)]
pub struct Allowlist {
    origins: Vec<String>,
    webhooks: Vec<Url>,
}

impl Allowlist {
    /// Blank entries are skipped, so that an empty variable allows nothing.
    pub fn new(origins: &[String], webhooks: &[String]) -> anyhow::Result<Self> {
        let origins =
            given(origins).map(|text| origin(text).with_context(|| format!("cannot allow the origin `{text}`")));
        // A prefix may be a whole address, which is a secret, so an error only counts it.
        let webhooks = given(webhooks)
            .zip(1..)
            .map(|(text, number)| prefix(text).with_context(|| format!("cannot allow webhook prefix number {number}")));
        Ok(Self { origins: origins.collect::<Result<_, _>>()?, webhooks: webhooks.collect::<Result<_, _>>()? })
    }

    /// Each is spelled as a browser sends it.
    pub fn origins(&self) -> &[String] {
        &self.origins
    }

    pub fn has_webhooks(&self) -> bool {
        !self.webhooks.is_empty()
    }

    /// The address to call for a webhook, if it may be called. An error does not repeat it.
    pub fn webhook(&self, text: &str) -> anyhow::Result<Url> {
        ensure!(self.has_webhooks(), "the host has allowed none (--allow-webhook)");
        let url = web_address(text)?;
        ensure!(
            self.webhooks.iter().any(|prefix| covers(prefix, &url)),
            "the host has not allowed it (--allow-webhook)"
        );
        Ok(url)
    }
}

/// The address that a host gives out, as links begin with it.
pub fn public_url(text: &str) -> anyhow::Result<String> {
    Ok(prefix(text.trim())?.as_str().trim_end_matches('/').into())
}

fn given(entries: &[String]) -> impl Iterator<Item = &str> {
    entries.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty())
}

fn web_address(text: &str) -> anyhow::Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.context("it must be a URL that starts with http:// or https://")?;
    ensure!(url.username().is_empty() && url.password().is_none(), "it may have no user or password");
    ensure!(!url.host_str().unwrap_or_default().contains('*'), "it must name one host, with no `*`");
    // Parsing has resolved `..`, but some servers also read these as steps along the path.
    let path = url.path().to_ascii_lowercase();
    let escapes = ["%2f", "%5c", "%25", ";"].iter().any(|mark| path.contains(mark));
    ensure!(!escapes, "its path may have no semicolon, and no encoded slash or percent sign");
    Ok(url)
}

fn prefix(text: &str) -> anyhow::Result<Url> {
    let url = web_address(text)?;
    ensure!(url.query().is_none() && url.fragment().is_none(), "it may have no query or fragment");
    Ok(url)
}

fn origin(text: &str) -> anyhow::Result<String> {
    let url = prefix(text)?;
    ensure!(url.path() == "/", "it may have no path");
    Ok(url.origin().ascii_serialization())
}

fn covers(prefix: &Url, url: &Url) -> bool {
    let rest = url.path().strip_prefix(prefix.path().trim_end_matches('/'));
    prefix.origin() == url.origin() && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_covers_its_scheme_host_port_and_whole_segments() {
        let allowlist = Allowlist::new(&[], &["https://localhost/api/hooks".into(), String::new()]).unwrap();
        for url in ["https://localhost/api/hooks", "HTTPS://LOCALHOST:443/api/hooks/1/x?thread=2"] {
            assert!(allowlist.webhook(url).is_ok(), "{url}");
        }
        for url in [
            "http://localhost/api/hooks/1",
            "https://localhost:444/api/hooks/1",
            "https://localhost.localhost/api/hooks/1",
            "https://localhost@127.0.0.1/api/hooks/1",
            "https://user@localhost/api/hooks/1",
            "https://localhost/api/hooks-too",
            "https://localhost/api/hooks/../other",
            "https://localhost/api/hooks/%2e%2e/other",
            "https://localhost/api/hooks/..%2Fother",
            "https://localhost/api/hooks/..;/other",
            "https://localhost/other?/api/hooks",
            "localhost/api/hooks",
        ] {
            assert!(allowlist.webhook(url).is_err(), "{url}");
        }
        assert!(Allowlist::default().webhook("https://localhost/api/hooks").is_err());
    }

    #[test]
    fn an_origin_is_spelled_as_browsers_spell_it() {
        let allowlist =
            Allowlist::new(&["HTTPS://LocalHost:443/".into(), " http://localhost:5173".into()], &[]).unwrap();
        assert_eq!(allowlist.origins(), ["https://localhost", "http://localhost:5173"]);
        for text in ["*", "null", "localhost:5173", "https://*.localhost", "https://localhost/app"] {
            assert!(Allowlist::new(&[text.into()], &[]).is_err(), "{text}");
        }
    }
}
