//! A record that is damaged or lost is reported by name, and any other store is rebuilt.

use std::fs;
use std::path::Path;

use daymarch_chassis::Store;
use fastrand::Rng;
use redb::{ReadableDatabase, ReadableTable, TableDefinition, TableHandle};
use serde_json::Value;

use super::trial::{DERIVED, RECORDS};
use crate::rig::{CROSSING, CROSSING_ORDERS, FaultyDisk, Shell, eventually, http_get};

const PAGE: usize = 4096;

/// A stopped server that has played a turn, with red's report of it.
fn played() -> (Shell, Value) {
    let mut shell = Shell::with_server();
    let red = shell.create(CROSSING, "").remove(0);
    shell.submit(&red, CROSSING_ORDERS).expect(0);
    shell.host("campaign resolve c").expect(0);
    let report = report(&shell);
    shell.up.take().unwrap().terminate();
    (shell, report)
}

fn report(shell: &Shell) -> Value {
    shell.host("report c --as red --json").json(0)
}

/// What may become of a file. None is its deletion.
fn mishaps(sound: &[u8]) -> [Option<Vec<u8>>; 6] {
    let flipped = sound.iter().enumerate().map(|(at, byte)| if at > PAGE && at % 61 == 0 { !byte } else { *byte });
    [
        None,
        Some(Vec::new()),
        Some(sound[..sound.len() / 2].into()),
        Some(vec![0; sound.len()]),
        Some([&[0xA5; 100], &sound[100..]].concat()),
        Some(flipped.collect()),
    ]
}

fn replace(path: &Path, content: Option<&[u8]>) {
    content.map_or_else(|| fs::remove_file(path), |content| fs::write(path, content)).unwrap();
}

#[test]
fn a_record_that_is_damaged_or_missing_stops_the_start_and_is_left_alone() {
    let (mut shell, before) = played();
    for service in RECORDS {
        let path = shell.folder.path().join(format!("data/{service}.redb"));
        let sound = fs::read(&path).unwrap();
        for mishap in mishaps(&sound) {
            replace(&path, mishap.as_deref());
            let state = if mishap.is_some() { "damaged" } else { "missing" };
            shell.cannot_start("", &[], &format!("data/{service}.redb: it is {state}"));
            let log = shell.read("log");
            assert!(log.contains("restore a backup") && !log.contains("panicked"), "{log}");
            assert!(fs::read(&path).ok() == mishap, "{service}.redb was written to");
        }
        replace(&path, Some(&sound));
    }
    shell.start("");
    assert_eq!(report(&shell), before);
}

#[test]
fn any_other_store_is_rebuilt_and_the_log_says_so() {
    let (mut shell, before) = played();
    let data = shell.folder.path().join("data");
    let paths = DERIVED.map(|service| data.join(format!("{service}.redb")));
    for kind in 0..mishaps(&[0; PAGE]).len() {
        paths.iter().for_each(|path| replace(path, mishaps(&fs::read(path).unwrap())[kind].as_deref()));
        shell.start_with("", &[("RUST_LOG", "warn")]);
        assert_eq!(report(&shell), before);
        let log = shell.read("log");
        for service in DERIVED {
            let is_told = |line: &str| line.contains("is rebuilt") && line.contains(&format!("{service}.redb"));
            assert!(log.lines().any(is_told), "{service}, mishap {kind}: {log}");
        }
        shell.up.take().unwrap().terminate();
    }
}

/// With its folder a service loses all that could tell it from a new one.
#[tokio::test(flavor = "multi_thread")]
async fn a_record_that_is_lost_without_trace_is_missed_by_the_other_and_can_be_put_back() {
    let (mut shell, before) = played();
    shell.start("");
    let red = shell.host("seat replace c red --json").json(0)["seat"]["token"].as_str().unwrap().to_owned();
    shell.up.take().unwrap().terminate();
    for service in RECORDS {
        let path = shell.folder.path().join(format!("data/{service}.redb"));
        let sound = fs::read(&path).unwrap();
        [&path, &path.with_extension("id")].into_iter().for_each(|path| replace(path, None));
        shell.start_with("", &[]);
        let is_cause = |text: &str| text.contains(&format!("{service}.redb")) && text.contains("old folder");
        eventually("the cause in the log", async || is_cause(&shell.read("log")).then_some(())).await;
        let is_unready = |(status, why): (u16, String)| {
            assert_eq!(status, 503);
            is_cause(&why).then_some(())
        };
        eventually("the cause at /readyz", async || is_unready(http_get(&shell.server, "/readyz"))).await;
        for ran in [shell.submit(&red, "1 hold"), shell.host("campaign create c.toml --name d")] {
            assert!(ran.code == 1 && is_cause(&ran.err), "{ran:?}");
        }
        shell.up.take().unwrap().terminate();
        replace(&path, Some(&sound));
    }
    shell.start("");
    assert_eq!(report(&shell), before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_whose_map_is_lost_for_good_is_ready_once_its_campaigns_are_deleted() {
    let (mut shell, _) = played();
    ["redb", "id"].iter().for_each(|ending| replace(&shell.folder.path().join(format!("data/map.{ending}")), None));
    shell.start_with("", &[]);
    eventually("the cause in the log", async || shell.read("log").contains("old folder").then_some(())).await;
    shell.host("campaign delete c").expect(0);
    eventually("readiness", async || (http_get(&shell.server, "/readyz").0 == 200).then_some(())).await;
    shell.create(CROSSING, "");
}

/// Every row of every table, as redb itself reads them.
fn rows(path: &Path) -> Vec<(String, Vec<u8>, Vec<u8>)> {
    let database = redb::ReadOnlyDatabase::open(path).unwrap();
    let (read, mut rows) = (database.begin_read().unwrap(), Vec::new());
    for name in read.list_tables().unwrap().map(|table| table.name().to_owned()) {
        let table = read.open_table(TableDefinition::<&[u8], &[u8]>::new(&name)).unwrap();
        let own = table.iter().unwrap().map(Result::unwrap);
        rows.extend(own.map(|(key, value)| (name.clone(), key.value().to_vec(), value.value().to_vec())));
    }
    rows
}

#[tokio::test]
async fn no_flipped_bit_or_cut_changes_a_record_unnoticed() {
    let ((shell, _), mut dice) = (played(), Rng::with_seed(1));
    let data = shell.folder.path().join("data");
    for service in RECORDS {
        let path = data.join(format!("{service}.redb"));
        let (sound, expected) = (fs::read(&path).unwrap(), rows(&path));
        // Each byte of redb's header, and of each page one of the bytes that hold something.
        let pages = (0..sound.len())
            .step_by(PAGE)
            .skip(1)
            .filter_map(|start| dice.choice((start..start + PAGE).filter(|at| sound[*at] != 0).collect::<Vec<_>>()));
        let places: Vec<_> = (0..320).chain(pages).collect();
        let flips = places.into_iter().map(|at| {
            let mut flipped = sound.clone();
            flipped[at] ^= 1 << dice.u8(..8);
            (format!("a flip at {at}"), flipped)
        });
        let lengths = [1, 9, 319, 320, sound.len() - 1].into_iter().chain((0..sound.len()).step_by(5 * PAGE));
        let cuts = lengths.map(|length| (format!("a cut at {length}"), sound[..length].to_vec()));

        let (mut refused, mut harmless) = (0, 0);
        for (what, content) in flips.chain(cuts) {
            replace(&path, Some(&content));
            match Store::open(&data, service, &FaultyDisk::default().disk()).await.map(drop) {
                Ok(()) => {
                    assert!(rows(&path) == expected, "{what} has changed {service}.redb");
                    harmless += 1;
                }
                Err(error) => {
                    let error = format!("{error:#}");
                    assert!(error.contains(&format!("{service}.redb: it is damaged")), "{what}: {error}");
                    assert!(fs::read(&path).unwrap() == content, "after {what}, {service}.redb was written to");
                    refused += 1;
                }
            }
        }
        println!("{service}.redb: {refused} refused, {harmless} harmless");
        assert!(refused > 0);
    }
}
