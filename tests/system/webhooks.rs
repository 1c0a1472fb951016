//! Webhooks: what they are told, how it is signed and retried, and which addresses may be called.

use axum::http::StatusCode;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use daymarch_api::pieces::join;
use daymarch_api::v1::seat_service_client::SeatServiceClient;
use daymarch_api::v1::webhook_service_client::WebhookServiceClient;
use daymarch_api::v1::*;
use daymarch_chassis::{Allowlist, Service};
use hmac::{Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tonic::Status;

use crate::rig::{Api, BORDER, Call, Embedded, PLAINS, Receiver, Shell, eventually, reason};

const START: &str = "2030-01-05T12:00:00Z";

/// A campaign on a clock that stands still, whose host allows all of one receiver.
struct Hooked {
    services: Embedded,
    receiver: Receiver,
    host: Api,
    seats: Vec<Api>,
}

impl Hooked {
    async fn start(scenario: &str) -> Self {
        let (services, receiver) = (Embedded::at(START).await, Receiver::listen());
        let mut hooked = Self { host: services.host(), services, receiver, seats: Vec::new() };
        hooked.restart_allowing("/").await;
        hooked.seats =
            hooked.host.create(scenario).await.unwrap().0.iter().map(|token| hooked.host.with(token)).collect();
        hooked
    }

    async fn restart_allowing(&mut self, path: &str) {
        self.services.settings.allowlist = Allowlist::new(&[], &[self.receiver.url(path)]).unwrap();
        self.services.restart(Service::Orchestrator).await;
        eventually("the orchestrator", async || self.host.campaigns().get_caller(GetCallerRequest {}).await.ok()).await;
    }

    fn pass(&self, seconds: i64) {
        let clock = &self.services.settings.clock;
        clock.set(clock.now() + SignedDuration::from_secs(seconds));
    }

    /// The path is its own request id.
    fn request(&self, path: &str) -> CreateWebhookRequest {
        let url = self.receiver.url(path);
        CreateWebhookRequest { campaign: "c".into(), request_id: path.into(), url, ..Default::default() }
    }

    async fn add(&self, owner: &Api, path: &str) -> Webhook {
        create(owner, self.request(path)).await.unwrap()
    }

    async fn bodies(&self, path: &str, count: usize) -> Vec<Value> {
        self.receiver.wait_for(path, count).await.iter().map(Call::json).collect()
    }

    /// The oldest hook, once it is as `wanted`.
    async fn until(&self, wanted: impl Fn(&Webhook) -> bool) -> Webhook {
        eventually("a webhook's state", async || Some(list(&self.host).await.remove(0)).filter(&wanted)).await
    }
}

async fn create(owner: &Api, request: CreateWebhookRequest) -> Result<Webhook, Status> {
    Ok(WebhookServiceClient::new(owner.link()).create_webhook(request).await?.into_inner().webhook.unwrap())
}

async fn list(caller: &Api) -> Vec<Webhook> {
    let request = ListWebhooksRequest { campaign: "c".into(), ..Default::default() };
    join(WebhookServiceClient::new(caller.link()).list_webhooks(request).await.unwrap()).await.unwrap().webhooks
}

async fn delete(caller: &Api, hook: &Webhook) -> Result<(), Status> {
    let request = DeleteWebhookRequest { campaign: "c".into(), webhook: hook.id.clone(), ..Default::default() };
    WebhookServiceClient::new(caller.link()).delete_webhook(request).await.map(drop)
}

fn last_error(hook: &Webhook) -> &str {
    hook.last_delivery.as_ref().map_or("", |delivery| &delivery.error)
}

fn last_time(hook: &Webhook) -> Option<Timestamp> {
    hook.last_delivery.as_ref()?.time.map(daymarch_api::time::instant)
}

fn is_signed(call: &Call, secret: &str) -> bool {
    let key = BASE64_STANDARD.decode(secret.strip_prefix("whsec_").unwrap()).unwrap();
    let signed = format!("{}.{}.{}", call.header("webhook-id"), call.header("webhook-timestamp"), call.body);
    let signature = BASE64_STANDARD.decode(call.header("webhook-signature").strip_prefix("v1,").unwrap()).unwrap();
    Hmac::<sha2::Sha256>::new_from_slice(&key).unwrap().chain_update(signed).verify_slice(&signature).is_ok()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_campaigns_course_is_told_signed_and_in_each_form() {
    let hooked = Hooked::start(PLAINS).await;
    let Hooked { host, seats, receiver, .. } = &hooked;
    let settings = Some(Settings { schedule: Some("every 1 day".into()), ..Default::default() });
    let update = UpdateCampaignRequest { campaign: "c".into(), settings, ..Default::default() };
    host.campaigns().update_campaign(update).await.unwrap();
    let hook = hooked.add(&seats[0], "/json").await;
    for (path, format) in [("/discord", WebhookFormat::Discord), ("/slack", WebhookFormat::Slack)] {
        let topics = vec![WebhookTopic::DeadlineNear.into()];
        create(host, CreateWebhookRequest { format: format.into(), topics, ..hooked.request(path) }).await.unwrap();
    }

    // The reminder comes two hours before the deadline, which nobody meets.
    hooked.pass(22 * 3600);
    let (discord, slack) = (hooked.bodies("/discord", 1).await, hooked.bodies("/slack", 1).await);
    let deadline: Timestamp = "2030-01-06T12:00:00Z".parse().unwrap();
    let words = "c: orders for turn 1 are due soon. Deadline:";
    assert_eq!(discord[0]["content"], format!("{words} <t:{}:F>.", deadline.as_second()));
    assert_eq!(slack[0]["text"], format!("{words} Sun 2030-01-06 12:00 UTC."));
    hooked.bodies("/json", 1).await;
    hooked.pass(2 * 3600);
    hooked.bodies("/json", 2).await;
    host.campaigns()
        .resume_campaign(ResumeCampaignRequest { campaign: "c".into(), ..Default::default() })
        .await
        .unwrap();
    host.resolve(1).await.unwrap();
    host.campaigns().end_campaign(EndCampaignRequest { campaign: "c".into(), ..Default::default() }).await.unwrap();

    let told = |kind, at, data| json!({"type": kind, "timestamp": at, "data": data});
    let (due, next) = ("2030-01-06T12:00:00Z", "2030-01-07T12:00:00Z");
    let expected = [
        told("deadline.near", "2030-01-06T10:00:00Z", json!({"campaign": "c", "turn": 1, "deadline": due})),
        told("campaign.held", due, json!({"campaign": "c", "turn": 1})),
        told("turn.published", due, json!({"campaign": "c", "turn": 1, "revised": false, "deadline": next})),
        told("campaign.ended", due, json!({"campaign": "c", "turn": 1})),
    ];
    assert_eq!(hooked.bodies("/json", 4).await, expected);
    assert!(receiver.calls("/json").iter().all(|call| is_signed(call, &hook.secret)));
    assert_eq!(receiver.calls("/json")[3].header("webhook-timestamp"), deadline.as_second().to_string());
    assert!(!is_signed(&receiver.calls("/slack")[0], &hook.secret));
    assert_eq!(receiver.calls("/slack").len(), 1);
    hooked.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_seat_hears_only_of_its_own_factions_question() {
    let hooked = Hooked::start(BORDER).await;
    let [france, russia, _] = &hooked.seats[..] else { unreachable!() };
    for (owner, path) in [(france, "/france"), (russia, "/russia"), (&hooked.host, "/host")] {
        hooked.add(owner, path).await;
    }
    france.submit("1 move poland").await.unwrap();
    hooked.host.end_turn(1, false).await.unwrap();
    russia.answer("1-retreat-2", "lithuania").await.unwrap();

    for (path, yours) in [("/russia", true), ("/host", false)] {
        let asked = &hooked.bodies(path, 2).await[0];
        assert_eq!(asked["type"], "question.asked");
        assert_eq!(asked["data"], json!({"campaign": "c", "turn": 1, "yours": yours}));
    }
    assert_eq!(hooked.bodies("/france", 1).await[0]["type"], "turn.published");
    hooked.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_notice_is_retried_across_a_restart_and_at_last_given_up() {
    let mut hooked = Hooked::start(PLAINS).await;
    let hook = hooked.add(&hooked.host, "/flaky").await;
    hooked.host.resolve(1).await.unwrap();
    let failed = hooked.until(|hook| hook.last_delivery.is_some()).await;
    assert_eq!((failed.waiting, last_error(&failed)), (1, "The receiver answered 502 Bad Gateway."));

    hooked.restart_allowing("/").await;
    *hooked.receiver.flaky.lock() = StatusCode::OK;
    hooked.pass(10);
    assert_eq!(last_error(&hooked.until(|hook| hook.waiting == 0).await), "");
    let [first, second] = &hooked.receiver.calls("/flaky")[..] else { panic!("it was not called twice") };
    assert_eq!((first.header("webhook-id"), &first.body), (second.header("webhook-id"), &second.body));
    assert!(first.header("webhook-timestamp") < second.header("webhook-timestamp") && is_signed(second, &hook.secret));

    *hooked.receiver.flaky.lock() = StatusCode::BAD_GATEWAY;
    hooked.host.resolve(2).await.unwrap();
    for (tries, wait) in (1..).zip([0, 10, 60, 300, 1800, 7200, 6 * 3600, 12 * 3600]) {
        hooked.pass(wait);
        let now = hooked.services.settings.clock.now();
        let hook = hooked.until(|hook| last_time(hook) == Some(now) && !last_error(hook).is_empty()).await;
        assert_eq!(hooked.receiver.calls("/flaky").len(), 2 + tries);
        assert_eq!((hook.waiting, hook.given_up), if tries < 8 { (1, 0) } else { (0, 1) });
    }
    hooked.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_silent_receiver_holds_up_no_turn_and_no_other_hook() {
    let hooked = Hooked::start(PLAINS).await;
    hooked.add(&hooked.host, "/silent").await;
    hooked.add(&hooked.host, "/prompt").await;
    hooked.host.resolve(1).await.unwrap();
    hooked.receiver.wait_for("/silent", 1).await;
    hooked.host.resolve(2).await.unwrap();
    assert_eq!(hooked.bodies("/prompt", 2).await[1]["data"]["turn"], 2);
    assert_eq!(list(&hooked.host).await[0].waiting, 2);
    hooked.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_called_that_the_host_does_not_allow_now() {
    let (mut hooked, other) = (Hooked::start(PLAINS).await, Receiver::listen());
    hooked.add(&hooked.host, "/moved").await;
    hooked.add(&hooked.host, "/once-allowed").await;
    hooked.restart_allowing("/moved").await;
    for url in [other.url("/moved"), hooked.receiver.url("/moved-on"), hooked.receiver.url("/moved/../elsewhere")] {
        let request = CreateWebhookRequest { url, ..hooked.request("") };
        assert_eq!(reason(create(&hooked.host, request).await), "ADDRESS_NOT_ALLOWED");
    }

    hooked.host.resolve(1).await.unwrap();
    let tried =
        async || Some(list(&hooked.host).await).filter(|hooks| hooks.iter().all(|hook| last_time(hook).is_some()));
    let hooks = eventually("both tries", tried).await;
    assert!(last_error(&hooks[0]).contains("307") && last_error(&hooks[1]).contains("not allowed"), "{hooks:?}");
    assert!(hooked.receiver.calls("/elsewhere").is_empty() && hooked.receiver.calls("/once-allowed").is_empty());
    hooked.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hook_is_its_seats_secret_and_goes_with_its_token() {
    let hooked = Hooked::start(PLAINS).await;
    let (host, [red, blue]) = (&hooked.host, &hooked.seats[..]) else { unreachable!() };
    let hook = hooked.add(red, "/hush").await;
    assert_eq!(hooked.add(red, "/hush").await, hook, "a repeat gets the earlier answer");
    assert_eq!(list(red).await, [Webhook { secret: String::new(), ..hook.clone() }]);
    assert_eq!(list(host).await, [Webhook { secret: String::new(), url: String::new(), ..hook.clone() }]);
    assert_eq!((list(blue).await, reason(delete(blue, &hook).await)), (vec![], "UNKNOWN_WEBHOOK".into()));

    for number in 0..5 {
        hooked.add(blue, &format!("/hush/{number}")).await;
    }
    assert_eq!(reason(create(blue, hooked.request("/hush/5")).await), "TOO_LARGE");
    delete(host, &list(blue).await[0]).await.unwrap();

    let audit = host.campaigns().list_audit(ListAuditRequest { campaign: "c".into(), ..Default::default() }).await;
    let audit = format!("{:?}", join(audit.unwrap()).await.unwrap());
    assert!(audit.contains(&hook.id) && !audit.contains("hush"), "{audit}");

    let (seat, occupant) = ("red".into(), Occupant::Person.into());
    let replace = UpdateSeatRequest { campaign: "c".into(), seat, occupant, ..Default::default() };
    SeatServiceClient::new(host.link()).update_seat(replace).await.unwrap();
    assert_eq!(Vec::from_iter(list(host).await.into_iter().map(|hook| hook.seat)), ["blue"; 4]);
    hooked.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_commands_add_test_list_and_remove_and_an_export_holds_no_hook() {
    let (receiver, mut shell) = (Receiver::listen(), Shell::with_server());
    let red = &shell.create(PLAINS, "")[0];
    let add =
        |shell: &Shell, path| shell.run_as(red, &format!("webhook add c {} --format slack --json", receiver.url(path)));
    add(&shell, "/chat").fails_with("the host has allowed none (--allow-webhook)");

    shell.up = None;
    shell.start(&format!("--allow-webhook {}", receiver.address));
    let [chat, flaky] =
        ["/chat", "/flaky"].map(|path| add(&shell, path).json(0)["webhook"]["id"].as_str().unwrap().to_owned());
    shell.run_as(red, &format!("webhook test c {chat}")).expect(0);
    assert_eq!(receiver.calls("/chat")[0].json()["text"], "c: this is a test of the webhook.");
    shell.run_as(red, &format!("webhook test c {flaky}")).fails_with("502");
    shell.host(&format!("webhook test c {chat}")).fails_with("NOT_ALLOWED");
    shell.run_as(red, &format!("webhook remove c {chat}")).expect(0);
    let listed = shell.run_as(red, "webhook list c").expect(0).out;
    assert!(listed.contains(&flaky) && listed.contains("502 Bad Gateway") && !listed.contains(&chat), "{listed}");

    shell.host("campaign export c -o c.export").expect(0);
    shell.host("campaign import c.export --name d").expect(0);
    assert_eq!(shell.host("webhook list d --json").json(0), json!({}));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hook_whose_address_is_gone_is_switched_off_and_its_owner_told() {
    for gone in [StatusCode::NOT_FOUND, StatusCode::GONE] {
        let hooked = Hooked::start(PLAINS).await;
        let (host, [red, blue]) = (&hooked.host, &hooked.seats[..]) else { unreachable!() };
        let hook = hooked.add(red, "/flaky").await;
        *hooked.receiver.flaky.lock() = gone;
        host.resolve(1).await.unwrap();
        hooked.until(|hook| hook.switched_off).await;
        host.resolve(2).await.unwrap();
        let off = list(red).await.remove(0);
        assert_eq!((off.waiting, off.given_up, hooked.receiver.calls("/flaky").len()), (0, 2, 1));

        let note = format!("Your webhook {} is switched off", hook.id);
        assert!(red.status().await.unwrap().notes[0].starts_with(&note));
        for format in [ReportFormat::Text, ReportFormat::Html] {
            assert!(red.page(format).await.unwrap().contains(&note));
        }
        assert!(blue.status().await.unwrap().notes.is_empty());

        *hooked.receiver.flaky.lock() = StatusCode::OK;
        let test = TestWebhookRequest { campaign: "c".into(), webhook: hook.id, ..Default::default() };
        WebhookServiceClient::new(red.link()).test_webhook(test).await.unwrap();
        host.resolve(3).await.unwrap();
        assert_eq!(hooked.bodies("/flaky", 3).await[2]["data"]["turn"], 3);
        assert!(red.status().await.unwrap().notes.is_empty());
        hooked.services.finish().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn all_of_a_hooks_notices_wait_for_as_long_as_its_receiver_asks() {
    let answers = [
        (StatusCode::TOO_MANY_REQUESTS, "3600"),
        (StatusCode::TOO_MANY_REQUESTS, "3599.2"),
        (StatusCode::SERVICE_UNAVAILABLE, "Sat, 05 Jan 2030 13:00:00 GMT"),
    ];
    for (status, retry_after) in answers {
        let mut hooked = Hooked::start(PLAINS).await;
        hooked.add(&hooked.host, "/flaky").await;
        *hooked.receiver.flaky.lock() = status;
        hooked.receiver.flaky_headers.lock().insert("retry-after", retry_after.parse().unwrap());
        hooked.host.resolve(1).await.unwrap();
        let end: Timestamp = "2030-01-05T13:00:00Z".parse().unwrap();
        let paused = hooked.until(|hook| hook.last_delivery.is_some()).await;
        assert_eq!(paused.paused_until, Some(daymarch_api::time::stamp(end)));

        *hooked.receiver.flaky.lock() = StatusCode::OK;
        hooked.pass(3599);
        hooked.host.resolve(2).await.unwrap();
        hooked.restart_allowing("/").await;
        hooked.pass(1);
        let calls = hooked.receiver.wait_for("/flaky", 3).await;
        for (call, turn) in calls[1..].iter().zip(1..) {
            assert_eq!(call.json()["data"]["turn"], turn);
            assert_eq!(call.header("webhook-timestamp"), end.as_second().to_string());
        }
        hooked.services.finish().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_retry_does_not_wait_for_a_clock_that_has_been_set_back() {
    let hooked = Hooked::start(PLAINS).await;
    hooked.add(&hooked.host, "/flaky").await;
    *hooked.receiver.flaky.lock() = StatusCode::TOO_MANY_REQUESTS;
    hooked.host.resolve(1).await.unwrap();
    hooked.until(|hook| hook.last_delivery.is_some()).await;
    *hooked.receiver.flaky.lock() = StatusCode::OK;
    hooked.services.set_clock("2029-01-05T12:00:00Z");
    assert_eq!(hooked.until(|hook| hook.waiting == 0).await.given_up, 0);
    hooked.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reminder_that_a_fast_clock_sent_early_is_sent_again_in_time() {
    let hooked = Hooked::start(PLAINS).await;
    let settings = Some(Settings { schedule: Some("every 1 day".into()), ..Default::default() });
    let update = UpdateCampaignRequest { campaign: "c".into(), settings, ..Default::default() };
    hooked.host.campaigns().update_campaign(update).await.unwrap();
    hooked.add(&hooked.host, "/json").await;
    hooked.services.settings.clock.jump("2030-01-06T11:00:00Z".parse().unwrap());
    hooked.until(|hook| hook.last_delivery.is_some()).await;
    hooked.services.set_clock(START);
    hooked.services.shell().status();
    hooked.pass(22 * 3600);
    let second = &hooked.bodies("/json", 2).await[1];
    assert_eq!((&second["type"], &second["timestamp"]), (&json!("deadline.near"), &json!("2030-01-06T10:00:00Z")));
    hooked.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn adding_a_hook_again_gives_its_secret_and_no_second_hook() {
    let hooked = Hooked::start(PLAINS).await;
    let first = hooked.add(&hooked.host, "/json").await;
    let by_hand = CreateWebhookRequest { request_id: "another".into(), ..hooked.request("/json") };
    assert_eq!((create(&hooked.host, by_hand).await.unwrap(), list(&hooked.host).await.len()), (first, 1));
    hooked.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_factions_chat_channel_hears_of_its_questions_only_on_request() {
    let hooked = Hooked::start(PLAINS).await;
    let chat = CreateWebhookRequest { format: WebhookFormat::Discord.into(), ..hooked.request("/chat") };
    let asked = vec![WebhookTopic::QuestionAsked.into()];
    let on_request = CreateWebhookRequest { topics: asked.clone(), request_id: "2".into(), ..chat.clone() };
    assert!(!create(&hooked.seats[0], chat).await.unwrap().topics.contains(&asked[0]));
    assert_eq!(create(&hooked.seats[0], on_request).await.unwrap().topics, asked);
    hooked.services.finish().await;
}
