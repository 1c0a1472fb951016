//! No seat, and no number of seats, takes the server past its memory or adds to a campaign without end.

use daymarch_api::pieces::join;
use daymarch_api::v1::movement_service_client::MovementServiceClient;
use daymarch_api::v1::{CheckOrdersRequest, CheckOrdersResponse, Order};
use futures::future::join_all;
use tonic::{Code, Status};

use super::{Capped, assert_refused, in_time};
use crate::rig::{Api, CROSSING, LongAnswer, PLAINS, text_file};

/// Red has two armies on the plains.
const ALLOWED: usize = 10_000 + 2 * 50;

async fn check(seat: &Api, text: &str, orders: Vec<Order>) -> Result<CheckOrdersResponse, Status> {
    let request = CheckOrdersRequest { file: text_file(text), orders, ..Default::default() };
    in_time(async { join(MovementServiceClient::new(seat.link()).check_orders(request).await?).await }).await
}

impl Capped {
    fn peak_memory(&self) -> usize {
        self.shell.up.as_ref().unwrap().peak_memory()
    }

    /// The seats of so many further campaigns.
    async fn crowd(&self, campaigns: usize) -> Vec<String> {
        let mut seats = Vec::new();
        for number in 0..campaigns {
            seats.extend(self.host.create_named(&format!("crowd-{number}"), PLAINS).await.unwrap().0);
        }
        seats
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_seat_may_send_lines_by_its_units_and_any_more_are_refused_cheaply() {
    let server = Capped::start("").await;
    let red = server.host.with(&server.seats[0]);
    let (before, flood, words) = (server.peak_memory(), "1 1\n".repeat(900_000), "10100 lines of orders at once");
    assert_refused(check(&red, &flood, Vec::new()).await, Code::ResourceExhausted, words);
    assert_refused(red.submit(&flood).await, Code::ResourceExhausted, words);
    assert_refused(check(&red, "", vec![Order::default(); 2_000_000]).await, Code::ResourceExhausted, "of memory");
    assert!(server.peak_memory() < before + 128, "from {before} to {} MiB", server.peak_memory());

    assert_eq!(check(&red, &"1 1\n".repeat(ALLOWED), Vec::new()).await.unwrap().orders.len(), ALLOWED);
    assert_refused(check(&red, &"1 1\n".repeat(ALLOWED + 1), Vec::new()).await, Code::ResourceExhausted, words);
    server.assert_plays_on().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn live_orders_add_up_over_a_turn_and_the_seat_can_still_end_it() {
    let server = Capped::start("").await;
    let host = server.host.about("live");
    let red = host.with(&host.create(CROSSING).await.unwrap().0[0]);
    let batch = |number| format!("# {number}\n{}", "1 hold\n".repeat(4000));
    for number in 0..2 {
        red.submit(&batch(number)).await.unwrap();
    }
    assert_refused(red.submit(&batch(2)).await, Code::ResourceExhausted, "lines of orders in a turn");
    // Long lines count by their bytes.
    let long = format!("1 go{}\n", " n".repeat(4000)).repeat(100);
    assert_refused(red.submit(&long).await, Code::ResourceExhausted, "lines of orders in a turn");

    red.ready(1).await.unwrap();
    host.resolve(1).await.unwrap();
    assert_eq!(red.submit(&batch(2)).await.unwrap().orders.len(), 4000);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_crowd_of_seats_that_all_send_their_most_stays_under_the_cap() {
    let server = Capped::start("").await;
    // Each of these is within every limit on one request, and together they would take gigabytes.
    let long_lines = format!("1 go{}\n", " n".repeat(4000)).repeat(500);
    let floods =
        server.crowd(8).await.into_iter().map(|token| Api::new(&server.shell.server, &token)).map(async |seat| {
            let texts = join_all((0..4).map(|_| check(&seat, &long_lines, Vec::new()))).await;
            let lists = join_all((0..4).map(|_| check(&seat, "", vec![Order::default(); 100_000]))).await;
            texts.into_iter().chain(lists)
        });
    let errors: Vec<_> = join_all(floods).await.into_iter().flatten().filter_map(Result::err).collect();
    assert!(errors.iter().any(|error| error.message().contains("all the memory")), "{errors:?}");
    assert!(errors.iter().all(|error| error.code() == Code::ResourceExhausted), "{errors:?}");
    server.assert_plays_on().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn answers_that_a_seat_leaves_unread_keep_out_that_seat_alone() {
    let server = Capped::start("--max-memory 400").await;
    let mut unread = Vec::new();
    let refusal = loop {
        match LongAnswer::try_to_begin(&server.shell.server, &server.seats[0]).await {
            Ok(answer) => unread.push(answer),
            Err(refusal) => break refusal,
        }
        assert!(unread.len() < 20, "the server holds any number of answers");
    };
    assert!(refusal.message().contains("all the memory"), "{refusal:?}");
    server.host.with(&server.seats[1]).submit("77 hold").await.unwrap();
    server.assert_plays_on().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_scenario_that_would_take_more_than_the_budget_is_refused_unread() {
    let server = Capped::start("").await;
    let create = |value: &str| {
        server
            .shell
            .write("big.toml", format!("ruleset = 'medokh'\nlist = [{}]", value.repeat((10 << 20) / value.len())));
        server.shell.host("campaign create big.toml --name big")
    };
    create("1,").fails_with("nothing but short values");
    create("'ab', ").fails_with("--max-memory");
    server.assert_plays_on().await;
}
