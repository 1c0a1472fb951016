//! Clients that call too often, open too much, or stall.

use std::time::Instant;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tonic::Code;

use super::{Capped, assert_refused, in_time};
use crate::rig::{Api, LongAnswer, eventually, metric};

/// How a client begins: the preface, and no settings.
const HTTP2: &[u8] = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0";

/// Calls until one is refused for a rate, which must be no sooner and no later than that rate says.
async fn exhaust(api: &Api, rate: u32, words: &str) {
    let (start, mut admitted) = (Instant::now(), 0);
    let refusal = loop {
        match api.status().await {
            Err(error) if error.code() == Code::ResourceExhausted => break error,
            _ => admitted += 1,
        }
        assert!(f64::from(admitted) <= f64::from(rate) * (start.elapsed().as_secs_f64() + 1.0), "{admitted} calls");
    };
    assert!(admitted >= rate && refusal.message().contains(words), "{admitted} calls, and then {refusal:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_token_that_calls_too_often_is_refused_for_a_while_and_no_other_is() {
    let server = Capped::start("--max-rate 3").await;
    let [red, blue] = [0, 1].map(|seat| server.host.with(&server.seats[seat]));
    in_time(exhaust(&red, 3, "3 calls a second at most with one token")).await;
    blue.status().await.unwrap();
    eventually("red to be let in again", async || red.status().await.ok()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn calls_with_no_good_token_have_a_rate_of_their_own_and_keep_out_no_known_token() {
    for token in ["", "mistyped"] {
        let server = Capped::start("--max-anonymous-rate 3").await;
        let words = "3 calls a second at most from one address without a good token";
        in_time(exhaust(&server.host.with(token), 3, words)).await;
        for _ in 0..10 {
            server.host.status().await.unwrap();
        }
        eventually("a newcomer to be let in", async || server.host.with(&server.seats[0]).status().await.ok()).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn only_so_many_streams_and_connections_are_open_at_once() {
    let server = Capped::start("--max-streams 2 --max-connections 3").await;
    let red = server.host.with(&server.seats[0]);
    let cursor = red.snapshot(None).await.unwrap().cursor;
    let [first, _second] = [red.watch(&cursor).await.unwrap(), red.watch(&cursor).await.unwrap()];
    assert_refused(red.watch(&cursor).await, Code::ResourceExhausted, "may have 2 streams");
    drop(first);
    eventually("room for a stream", async || red.watch(&cursor).await.ok()).await;

    let connect = || Api::new(&server.shell.server, &server.seats[1]);
    let others = [connect(), connect()];
    for other in &others {
        other.status().await.unwrap();
    }
    assert_refused(in_time(connect().status()).await, Code::ResourceExhausted, "3 connections at most");
    server.assert_plays_on().await;
    drop(others);
    eventually("room for a connection", async || connect().status().await.ok()).await;
}

/// An HTTP/2 frame (RFC 9113, section 4.1).
fn frame(kind: u8, flags: u8, stream: u32, payload: &[u8]) -> Vec<u8> {
    [&(payload.len() as u32).to_be_bytes()[1..], &[kind, flags], &stream.to_be_bytes(), payload].concat()
}

/// The stream and the payload of the next frame of a kind.
async fn next_frame(socket: &mut TcpStream, kind: u8) -> (u32, Vec<u8>) {
    loop {
        let (length_and_kind, _flags) = (socket.read_u32().await.unwrap(), socket.read_u8().await.unwrap());
        let (stream, mut payload) = (socket.read_u32().await.unwrap(), vec![0; length_and_kind as usize >> 8]);
        socket.read_exact(&mut payload).await.unwrap();
        if length_and_kind as u8 == kind {
            return (stream, payload);
        }
    }
}

/// A client library would hold the last call back, so this one writes its own frames.
#[tokio::test(flavor = "multi_thread")]
async fn a_connection_is_told_how_many_calls_it_may_have_and_one_more_is_refused() {
    let [headers, reset, settings] = [1, 3, 4];
    let [is_acknowledgement, ends_headers] = [1, 4];
    let (server, most) = (Capped::start("").await, 10_000u32);
    let mut socket = TcpStream::connect(server.address()).await.unwrap();
    socket.write_all(HTTP2).await.unwrap();
    let (_, told) = in_time(next_frame(&mut socket, settings)).await;
    let max_concurrent_streams = [&[0, 3][..], &most.to_be_bytes()].concat();
    assert!(told.chunks(6).any(|setting| setting == max_concurrent_streams), "{told:?}");

    // POST, http and a path, in HPACK. No body follows, so each call stays open.
    let path = b"/daymarch.v1.MapService/GetView";
    let head = [&[0x83, 0x86, 0x04, path.len() as u8][..], path].concat();
    let calls = (0..=most).flat_map(|nth| frame(headers, ends_headers, 2 * nth + 1, &head));
    let sent: Vec<_> = frame(settings, is_acknowledgement, 0, &[]).into_iter().chain(calls).collect();
    socket.write_all(&sent).await.unwrap();
    let refused_stream = 7u32.to_be_bytes().to_vec();
    assert_eq!(in_time(next_frame(&mut socket, reset)).await, (2 * most + 1, refused_stream));
    server.assert_plays_on().await;
}

/// Sends this and no more, and gives all that comes until the server closes the connection.
async fn stall_after(server: &Capped, sent: &[u8]) -> String {
    let (mut socket, mut answer) = (TcpStream::connect(server.address()).await.unwrap(), Vec::new());
    socket.write_all(sent).await.unwrap();
    _ = in_time(socket.read_to_end(&mut answer)).await;
    String::from_utf8_lossy(&answer).into()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_that_stalls_loses_its_permit_and_its_connection_but_a_quiet_stream_stays_open() {
    let server = Capped::start("--max-stall 5").await;
    let red = server.host.with(&server.seats[0]);
    let mut quiet = red.watch(&red.snapshot(None).await.unwrap().cursor).await.unwrap();

    let half_a_head = "POST /daymarch.v1.MapService/GetView HTTP/1.1\r\nhost: test\r\n";
    let half_a_body = format!("{half_a_head}content-length: 100\r\n\r\n{{");
    let stalls = [b"".as_slice(), half_a_head.as_bytes(), half_a_body.as_bytes(), HTTP2];
    let senders = futures::future::join_all(stalls.map(|sent| stall_after(&server, sent)));
    let reader = async {
        let answer = LongAnswer::begin(&server.shell.server, &server.seats[0]).await;
        let calls = || metric(&server.metrics, "daymarch_queue_depth", r#"queue="calls""#);
        eventually("the permit to be freed", async || (calls() == 0).then_some(())).await;
        answer.read_on().await
    };
    let (told, read) = tokio::join!(senders, reader);
    assert!(told[2].starts_with("HTTP/1.1 400") && told[2].contains("may pause for 5s"), "{}", told[2]);
    assert_refused(read, Code::Unavailable, "left unread for 5s");

    server.assert_plays_on().await;
    while in_time(quiet.message()).await.unwrap().unwrap().turn < 2 {}
}
