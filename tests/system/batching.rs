//! Live orders that wait together are played together.

use std::collections::BTreeSet;

use daymarch_api::internal::Head;
use daymarch_api::v1::{CreateCampaignRequest, File, Mode, Outcome, file};
use daymarch_chassis::{Node, Service, Timing};
use futures::StreamExt;
use futures::future::{self, join_all};

use crate::rig::{Embedded, FaultyBus, eventually};

const PLAYERS: usize = 24;

/// Each player has a row of three places, and a unit at its western end.
fn lanes() -> String {
    let each = |line: fn(usize) -> String| (0..PLAYERS).map(line).collect::<Vec<_>>().join(", ");
    format!(
        "ruleset = 'peoples-tactics'\nseed = 1\nfog = false\nfaction = [{}]\nunit = [{}]\n\
         [map]\ngrid = 'hex'\nlegend = {{ g = 'grass' }}\nrows = [{}]",
        each(|n| format!("{{ id = 'f{n}', owns = ['0,{n}..2,{n}'] }}")),
        each(|n| format!("{{ id = '{n}', faction = 'f{n}', at = '0,{n}', troops = {{ infantry = 1 }} }}")),
        each(|_| "'g g g'".into()),
    )
}

/// A step, an order that cannot be read, and another step.
fn orders(player: usize) -> String {
    format!("{player} move 1,{player}\n{player} onward\n{player} move 2,{player}")
}

#[tokio::test(flavor = "multi_thread")]
async fn they_share_a_job_and_each_counts_once_with_its_own_verdicts() {
    let bus = FaultyBus::new(0, 0);
    let mut services = Embedded::on(bus.clone(), Timing::default()).await;
    let (host, listener) = (services.host(), Node::new(Service::Gateway, &services.settings, None).await.unwrap());
    let scenario = Some(File { name: "lanes".into(), content: Some(file::Content::Text(lanes())) });
    let request =
        CreateCampaignRequest { name: "c".into(), scenario, mode: Mode::Together.into(), ..Default::default() };
    let seats =
        daymarch_api::pieces::join(host.campaigns().create_campaign(request).await.unwrap()).await.unwrap().seats;
    let heads = listener.bus.listen::<Head>().await.unwrap();

    // The first job waits for movement, and the other submissions for the first job. Each is sent twice.
    services.stop(Service::Movement).await;
    let sent = seats.iter().enumerate().chain(seats.iter().enumerate()).map(|(player, seat)| {
        let api = host.with(&seat.token);
        tokio::spawn(async move { api.submit(&orders(player)).await.unwrap() })
    });
    let sent: Vec<_> = sent.collect();
    eventually("the first job", async || bus.last("movement.phase")).await;
    services.resume(Service::Movement).await;

    let answers: Vec<_> = join_all(sent).await.into_iter().map(Result::unwrap).collect();
    assert_eq!(answers[..PLAYERS], answers[PLAYERS..]);
    for (player, answer) in answers[..PLAYERS].iter().enumerate() {
        let got: Vec<_> = answer.orders.iter().map(|one| (one.line, one.outcome(), one.ends_at.clone())).collect();
        let step = |line, column| (line, Outcome::Done, format!("{column},{player}"));
        assert_eq!((got, answer.revision), (vec![step(1, 1), (2, Outcome::Refused, String::new()), step(3, 2)], 1));
    }

    let shell = services.shell();
    shell.write("lanes.toml", lanes());
    shell.write("all.orders", (0..PLAYERS).map(orders).collect::<Vec<_>>().join("\n"));
    assert_eq!(
        host.resolve(1).await.unwrap().hash,
        shell.run("resolve lanes.toml --orders all.orders --json").json(0)["hash"]
    );
    shell.host("campaign verify c").expect(0);

    // Each job is one entry, so the first head that leaps is the end of the turn.
    let mut published = BTreeSet::<u64>::new();
    let is_job = |head: &Head| {
        let is_next = head.sequence <= published.last().map_or(1, |last| last + 1);
        future::ready(is_next.then(|| published.insert(head.sequence)).is_some())
    };
    heads.take_while(is_job).count().await;
    assert!((1..PLAYERS as u64 / 2).contains(published.last().unwrap()), "{published:?}");
    services.finish().await;
}
