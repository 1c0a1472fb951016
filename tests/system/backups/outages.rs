//! A bucket that goes away, at the worst moments.

use std::time::Duration;

use daymarch_api::v1::webhook_service_client::WebhookServiceClient;
use daymarch_api::v1::{CreateWebhookRequest, TestWebhookRequest};
use daymarch_chassis::{Allowlist, Service, Timing};

use crate::rig::{Api, Embedded, FaultyBucket, PLAINS, Receiver, eventually, reason};

async fn backed_up(bucket: &FaultyBucket, receiver: &Receiver) -> (Embedded, Api) {
    let services = Embedded::adjusted(|settings| {
        settings.backup = Some(bucket.backup());
        settings.timing = Timing { beacon: Duration::from_millis(200), ..Timing::default() };
        settings.allowlist = Allowlist::new(&[], &[receiver.url("/")]).unwrap();
    });
    let services = services.await;
    let red = services.host().with(&services.host().create(PLAINS).await.unwrap().0[0]);
    (services, red)
}

async fn place_of_army(red: &Api) -> String {
    red.view(None).await.unwrap().units.into_iter().find(|unit| unit.id == "1").unwrap().at
}

#[tokio::test(flavor = "multi_thread")]
async fn an_order_that_was_refused_but_reached_the_bucket_never_counts_once_play_has_gone_on() {
    let (bucket, receiver) = (FaultyBucket::default(), Receiver::listen());
    let (mut services, red) = backed_up(&bucket, &receiver).await;
    let (host, start) = (services.host(), place_of_army(&red).await);

    bucket.faults().leaves_at = Some(blake3::hash(b"1 go e").to_string().into());
    assert_eq!(reason(red.submit("1 go e").await), "BACKUP_UNAVAILABLE");
    assert_eq!(bucket.faults().unanswered, 1);
    assert_eq!(reason(host.resolve(1).await), "BACKUP_UNAVAILABLE");
    assert!(red.reach("1").await.is_ok() && red.status().await.is_ok() && red.snapshot(None).await.is_ok());

    bucket.faults().is_away = false;
    eventually("the bucket", async || red.ready(1).await.ok()).await;
    services.replace(Service::Orchestrator).await.stop().await;
    eventually("the turn", async || host.resolve(1).await.ok()).await;
    assert_eq!(place_of_army(&red).await, start);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_instance_that_cannot_reach_the_bucket_calls_no_webhook_and_hears_of_its_successor_on_the_bus() {
    let (bucket, receiver) = (FaultyBucket::default(), Receiver::listen());
    let (mut services, red) = backed_up(&bucket, &receiver).await;
    let mut webhooks = WebhookServiceClient::new(red.link());
    let request = CreateWebhookRequest { campaign: "c".into(), url: receiver.url("/hook"), ..Default::default() };
    let id = webhooks.create_webhook(request).await.unwrap().into_inner().webhook.unwrap().id;
    let test = || TestWebhookRequest { campaign: "c".into(), webhook: id.clone(), ..Default::default() };

    bucket.faults().is_away = true;
    assert_eq!(reason(webhooks.test_webhook(test()).await), "BACKUP_UNAVAILABLE");
    assert!(receiver.calls("/hook").is_empty());

    services.settings.backup = Some(bucket.by_another_way().backup());
    for service in [Service::Orchestrator, Service::Map] {
        let old = services.replace(service).await;
        assert!(old.displaced().await.to_string().contains("has taken over"));
        old.stop().await;
    }
    eventually("the successors", async || red.submit("1 go e").await.ok()).await;
    webhooks.test_webhook(test()).await.unwrap();
    assert_eq!(receiver.calls("/hook").len(), 1);
    services.finish().await;
}
