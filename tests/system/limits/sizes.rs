//! Requests and files that are too large or too deep, or that would be once they were unpacked.

use std::io::Write;
use std::ops::Range;

use daymarch_api::internal::EntryBody;
use daymarch_api::internal::exported::Record;
use daymarch_api::internal::log_item::Item;
use daymarch_api::v1::UploadRequest;
use flate2::Compression;
use flate2::write::GzEncoder;
use prost::Message;
use tonic::{Code, Status};

use super::{Capped, assert_refused, in_time};
use crate::records::{export, forged};
use crate::rig::{Api, PLAINS};

const MIB: usize = 1 << 20;
const VIEW: &str = "MapService/GetView";

async fn post(server: &Capped, method: &str, kind: &str, body: Vec<u8>) -> reqwest::Response {
    daymarch_chassis::tls::prepare();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let request = client.post(format!("{}/daymarch.v1.{method}", server.shell.server)).header("content-type", kind);
    in_time(request.bearer_auth(server.shell.read("data/admin.token").trim()).body(body).send()).await.unwrap()
}

/// Sends any bytes as a request's message.
async fn grpc(server: &Capped, method: &str, message: &[u8]) -> Result<(), Status> {
    let framed = [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat();
    let response = post(server, method, "application/grpc-web", framed).await;
    Status::from_header_map(response.headers()).map_or(Ok(()), Err)
}

async fn json(server: &Capped, body: String) -> String {
    let response = post(server, VIEW, "application/json", body.into()).await;
    format!("{} {}", response.status().as_u16(), response.text().await.unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_request_that_is_too_large_or_too_deep_is_refused() {
    let server = Capped::start("").await;
    // A part's tag and length take five bytes.
    let part = |size: usize| UploadRequest { data: vec![0; size - 5], ..Default::default() }.encode_to_vec();
    grpc(&server, "CampaignService/Upload", &part(4 * MIB)).await.unwrap();
    assert_refused(grpc(&server, "CampaignService/Upload", &part(4 * MIB + 1)).await, Code::ResourceExhausted, "4 MiB");
    let answer = json(&server, " ".repeat(6 * MIB + 1)).await;
    assert!(answer.starts_with("413") && answer.contains("4 MiB"), "{answer}");

    // Groups in a field that no message has, in a request that the gateway looks into and in one that it does not.
    let nested = |depth| [[0xC3, 0x3E].repeat(depth), [0xC4, 0x3E].repeat(depth)].concat();
    grpc(&server, "CampaignService/ListGames", &nested(100)).await.unwrap();
    for (method, depth) in [("CampaignService/ListGames", 101), ("CampaignService/ListGames", 500_000), (VIEW, 500_000)]
    {
        assert_refused(grpc(&server, method, &nested(depth)).await, Code::InvalidArgument, "nested over 100 deep");
    }
    for (opening, depth) in [("[", 128), ("[", 1_000_000), (r#"{"viewport":"#, 400_000)] {
        let answer = json(&server, opening.repeat(depth)).await;
        assert!(answer.starts_with("400") && answer.contains("nested 127 deep at most"), "{answer}");
    }
    server.assert_plays_on().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_flood_of_lines_gets_a_short_answer() {
    let server = Capped::start("").await;
    let verdicts = server.host.with(&server.seats[0]).submit(&"1 ?\n".repeat(10_050)).await.unwrap().orders;
    assert_eq!(verdicts.len(), 10_001);
    assert!(verdicts[10_000].message.starts_with("More than 10000 lines cannot be read"), "{:?}", verdicts[10_000]);

    server.shell.write("edits", "?\n".repeat((1 << 21) + 1));
    server.shell.host("campaign edit c edits").fails_with("2097152 lines at most");
    server.assert_plays_on().await;
}

/// Adds zeros to an upload, or to a new one if it has no id, and gives its id.
async fn upload(seat: &Api, mut upload_id: String, range: Range<usize>) -> Result<String, Status> {
    for offset in range.clone().step_by(2 * MIB) {
        let (data, offset) = (vec![0; (range.end - offset).min(2 * MIB)], offset as u64);
        let part = UploadRequest { upload_id, offset, data, ..Default::default() };
        upload_id = in_time(seat.campaigns().upload(part)).await?.into_inner().upload_id;
    }
    Ok(upload_id)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_seat_can_upload_only_so_much() {
    let server = Capped::start("").await;
    let red = server.host.with(&server.seats[0]);
    let id = upload(&red, String::new(), 0..128 * MIB).await.unwrap();
    assert_refused(upload(&red, id, 128 * MIB..128 * MIB + 1).await, Code::ResourceExhausted, "128 MiB");
    server.assert_plays_on().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn all_uploads_together_hold_only_so_much() {
    // Half of the cap is the budget, and half of that is for the seats' uploads.
    let server = Capped::start("").await;
    let others = server.host.about("other").create(PLAINS).await.unwrap().0;
    let seats: Vec<_> = server.seats.iter().chain(&others).map(|token| server.host.with(token)).collect();
    upload(&seats[0], String::new(), 0..128 * MIB).await.unwrap();
    upload(&seats[1], String::new(), 0..127 * MIB).await.unwrap();
    let id = upload(&seats[2], String::new(), 0..MIB).await.unwrap();
    let words = "may hold 256 MiB of the seats' uploads at most";
    assert_refused(upload(&seats[2], id.clone(), MIB..MIB + 1).await, Code::ResourceExhausted, words);
    // A part that is sent again takes no more room.
    upload(&seats[2], id.clone(), 0..MIB).await.unwrap();
    server.assert_plays_on().await;

    // A seat's older upload makes way, when it would hold more than one may.
    upload(&seats[0], String::new(), 0..1).await.unwrap();
    upload(&seats[2], id, MIB..2 * MIB).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn the_host_sets_how_large_an_export_may_be() {
    let server = Capped::start("--max-upload 6").await;
    let shell = &server.shell;
    shell.write("fits", vec![0; 6 * MIB]);
    shell.host("campaign import fits").fails_with("BAD_EXPORT");
    // It is larger than any other file may be, and than the memory, but takes no room on the disk.
    std::fs::File::create(shell.folder.path().join("huge")).unwrap().set_len(1 << 40).unwrap();
    shell.host("campaign import huge").fails_with("6 MiB at most. The server's --max-upload");
    server.assert_plays_on().await;
}

/// A file with this one's heading and a good checksum, whose first record is 2 GiB of zeros.
fn inflated(export: &[u8]) -> Vec<u8> {
    let heading = export.split_inclusive(|byte| *byte == b'\n').next().unwrap();
    let mut zip = GzEncoder::new(heading.to_vec(), Compression::fast());
    zip.write_all(&(2u64 << 30).to_le_bytes()).unwrap();
    let [start, more] = [(); 2].map(|()| {
        zip.write_all(&vec![0; MIB]).and_then(|()| zip.flush()).unwrap();
        std::mem::take(zip.get_mut())
    });
    let file = [start, more.repeat(2047)].concat();
    [&file[..], blake3::hash(&file).as_bytes()].concat()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_that_would_unpack_to_more_than_the_memory_is_refused() {
    let server = Capped::start("").await;
    server.assert_plays_on().await;
    let (shell, file) = (&server.shell, export(&server.shell));
    shell.write("gzip", inflated(&file));
    shell.host("campaign import gzip --name d").fails_with("each of its records to 1 GiB");

    // LZ4: the size, a zero, and that repeated 255 times for each further byte. The last byte marks it as LZ4.
    let size = 1100 * MIB;
    let events = [&(size as u32).to_le_bytes()[..], &[0x1F, 0, 1, 0], &vec![0xFF; size / 255], &[0, 0, 1]].concat();
    let mut body = Some(EntryBody { events: events.into(), ..Default::default() }.encode_to_vec());
    let swollen = forged(&file, |mut record| {
        if let Record::Item(logged) = &mut record
            && let Some(Item::Entry(entry)) = &mut logged.item
        {
            // As in format 1, so that the chain of digests does not give the change away first.
            entry.header.iter_mut().for_each(|header| header.parent_digest.clear());
            if let Some(body) = body.take() {
                entry.body = body.into();
            }
        }
        Some(record)
    });
    shell.write("lz4", swollen);
    shell.host("campaign import lz4 --name d").fails_with("A record may unpack to 1 GiB at most");
    shell.host("campaign import c.export --name d").expect(0);
}
