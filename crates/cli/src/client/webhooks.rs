//! The `webhook` commands.

use anyhow::{Context, ensure};

use super::retry::{streamed, unary};
use super::server::{Server, about, change};
use crate::args::Webhook;
use crate::output::Output;
use crate::text;

pub async fn run(command: Webhook, server: &Server, out: Output) -> anyhow::Result<()> {
    match command {
        Webhook::Add { name, url, format, topics } => {
            let url = if url == "-" { read_line()? } else { url };
            let topics = topics.into_iter().map(|topic| topic as i32).collect();
            let request = change!(server, name, CreateWebhookRequest { url, format: format as i32, topics });
            let added = unary!(server.webhooks().create_webhook(request)).await?;
            out.show(&added, text::webhook_added)
        }
        Webhook::List { name } => {
            let request = about!(server, name, ListWebhooksRequest {});
            let listed = streamed!(server.webhooks().list_webhooks(request)).await?;
            out.show(&listed, text::webhooks)
        }
        Webhook::Test { name, webhook } => {
            let tested = server.webhooks().test_webhook(about!(server, name, TestWebhookRequest { webhook })).await?;
            let error = tested.get_ref().delivery.as_ref().map_or("", |delivery| &delivery.error);
            out.show(tested.get_ref(), |_| Vec::from_iter(error.is_empty().then(|| "The receiver took it.".into())))?;
            ensure!(error.is_empty(), "{error}");
            Ok(())
        }
        Webhook::Remove { name, webhook } => {
            let request = change!(server, name, DeleteWebhookRequest { webhook: webhook.clone() });
            let removed = unary!(server.webhooks().delete_webhook(request)).await?;
            out.show(&removed, |_| vec![format!("The webhook {webhook} is gone.")])
        }
    }
}

fn read_line() -> anyhow::Result<String> {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).context("cannot read standard input")?;
    Ok(line)
}
