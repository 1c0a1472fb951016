//! One suite holds the in-process bus and NATS to the same behaviour; and what is built on either.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use bytes::Bytes;
use daymarch_api::internal::{Head, UploadedReply, UploadedRequest};
use daymarch_chassis::bus::{Bus, LARGEST_MESSAGE, LocalBus, NatsBus, Subscription};
use daymarch_chassis::{ClusterSecret, Node, Retry, Service, Settings, Target, Timing};
use futures::StreamExt;
use tonic::service::Routes;

use crate::rig::{FaultyBus, Nats, reason};

async fn next(subscription: &mut Subscription, count: usize) -> Vec<Bytes> {
    subscription.take(count).collect().await
}

async fn behaves_like_nats(bus: &dyn Bus) {
    let say = async |subject, message: &'static str| bus.publish(subject, message.into()).await.unwrap();

    // Nothing is kept for a later subscriber; every plain one gets the rest, in sequence.
    say("a", "unheard").await;
    let (mut first, mut second) = (bus.subscribe("a", None).await.unwrap(), bus.subscribe("a", None).await.unwrap());
    for (subject, message) in [("a", "1"), ("a.b", "elsewhere"), ("a", "2")] {
        say(subject, message).await;
    }
    assert_eq!(next(&mut first, 2).await, ["1", "2"]);
    assert_eq!(next(&mut second, 2).await, ["1", "2"]);

    // Each message goes to one member of a group, and all members get some.
    let member = async |name: u8| bus.subscribe("q", Some("group")).await.unwrap().map(move |message| (name, message));
    let mut group = futures::stream::select(member(0).await, member(1).await);
    for number in 0..100u8 {
        bus.publish("q", vec![number].into()).await.unwrap();
    }
    let (members, mut messages): (Vec<_>, Vec<_>) =
        group.by_ref().take(100).map(|(name, message)| (name, message[0])).unzip().await;
    messages.sort_unstable();
    assert!(messages.into_iter().eq(0..100) && members.contains(&0) && members.contains(&1));

    bus.publish("a", vec![0; LARGEST_MESSAGE].into()).await.unwrap();
    assert_eq!(next(&mut first, 1).await[0].len(), LARGEST_MESSAGE);
    assert!(bus.publish("a", vec![0; LARGEST_MESSAGE + 1].into()).await.is_err());
}

#[tokio::test]
async fn the_bus_within_a_process_behaves_like_nats() {
    behaves_like_nats(&LocalBus::default()).await;
}

#[tokio::test]
async fn nats_behaves_as_the_suite_says() {
    let nats = Nats::start();
    behaves_like_nats(&NatsBus::connect(&nats.url).await.unwrap()).await;
}

fn settings(bus: Arc<dyn Bus>) -> Settings {
    let millis = Duration::from_millis;
    let timing =
        Timing { heartbeat: millis(20), retry_after: millis(400), give_up_after: millis(100), beacon: millis(1000) };
    Settings {
        clock: Default::default(),
        bus,
        secret: ClusterSecret::random(),
        data: "unused".into(),
        disk: Default::default(),
        listen: "127.0.0.1:0".parse().unwrap(),
        advertise: None,
        public_url: None,
        tls: None,
        annex: false,
        mail: None,
        backup: None,
        cluster_tls: None,
        allowlist: Default::default(),
        quotas: Default::default(),
        memory: Default::default(),
        timing,
    }
}

const ANY: Target<'static> = Target::Any(Service::Orchestrator);

#[tokio::test]
async fn bodies_too_large_for_nats_arrive_whole_both_ways() {
    let nats = Nats::start();
    let settings = settings(Arc::new(NatsBus::connect(&nats.url).await.unwrap()));
    let (worker, caller) = (
        Node::new(Service::Orchestrator, &settings, None).await.unwrap(),
        Node::new(Service::Movement, &settings, None).await.unwrap(),
    );
    let echo = async |request: UploadedRequest| Ok(UploadedReply { data: request.holder.into(), size: 0 });
    worker.bus.serve(ANY, echo).await.unwrap();
    let bus = caller.bus.clone();
    let _running = (worker.serve(Routes::default()).await.unwrap(), caller.serve(Routes::default()).await.unwrap());

    let holder: String = (0..1_000_000).map(|number| number.to_string()).collect();
    let reply = bus.call(ANY, UploadedRequest { holder: holder.clone(), ..Default::default() }, Retry::Endless).await;
    assert!(holder.len() > 5 << 20 && reply.unwrap().data == holder);
}

#[tokio::test(start_paused = true)]
async fn slow_work_is_waited_for_and_silence_is_not() {
    static SERVED: AtomicU32 = AtomicU32::new(0);
    let node = Node::new(Service::Orchestrator, &settings(Arc::new(LocalBus::default())), None).await.unwrap();
    let call = async || node.bus.call(ANY, UploadedRequest::default(), Retry::Limited).await;
    assert_eq!(reason(call().await), "UNAVAILABLE");

    let slow = async |_: UploadedRequest| {
        SERVED.fetch_add(1, Ordering::Relaxed);
        tokio::time::sleep(Duration::from_secs(60)).await;
        Ok(UploadedReply::default())
    };
    node.bus.serve(ANY, slow).await.unwrap();
    call().await.unwrap();
    assert_eq!(SERVED.load(Ordering::Relaxed), 1);
}

#[tokio::test]
async fn a_message_without_the_clusters_signature_is_not_heard() {
    let bus = FaultyBus::new(0, 0);
    let node = Node::new(Service::Map, &settings(bus.clone()), None).await.unwrap();
    let head = |sequence| Head { campaign: None, sequence };
    node.bus.announce(&head(1)).await;
    let (subject, genuine) = bus.last("head").unwrap();

    let mut heads = node.bus.listen::<Head>().await.unwrap();
    let mut altered = genuine.to_vec();
    *altered.last_mut().unwrap() = 9;
    for forged in [altered.into(), genuine.slice(32..), Bytes::new()] {
        bus.publish(&subject, forged).await.unwrap();
    }
    node.bus.announce(&head(2)).await;
    assert_eq!(heads.next().await, Some(head(2)));
}
