//! One store and its backup, through crashes, takeovers and lost objects.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use daymarch_api::Failure;
use daymarch_api::internal::Checkpoint;
use tempfile::TempDir;
use tokio::time::sleep;
use tonic::Status;

use super::history::History;
use super::settings::Backup;
use super::{Restoring, snapshots, state};
use crate::store::opening::Location;
use crate::store::{Disk, Key, Rows, Store, Table};
use crate::{Clock, Service, Timing};

const RECORDS: Table<Checkpoint> = Table::new("records");
const SERVICE: Service = Service::Orchestrator;

struct Trial {
    root: TempDir,
    backup: Backup,
    clock: Clock,
    timing: Timing,
}

impl Trial {
    fn new() -> Self {
        let root = TempDir::new().unwrap();
        let backup = Backup::at(&format!("file://{}/my bucket", root.path().display())).unwrap();
        // The bucket is not watched, so a writer learns of a successor only by writing.
        let timing = Timing { beacon: Duration::from_hours(1), ..Timing::default() };
        Self { root, backup, clock: Clock::manual("2030-01-01T00:00Z".parse().unwrap()), timing }
    }

    fn location(&self, folder: &str) -> Location {
        Location { folder: self.root.path().join(folder), service: SERVICE, disk: Disk::default() }
    }

    async fn start(&self, folder: &str) -> anyhow::Result<Store> {
        Store::start(self.location(folder), Some(&self.backup), &self.clock, self.timing).await
    }

    async fn refusal(&self, folder: &str) -> String {
        format!("{:#}", self.start(folder).await.err().unwrap())
    }

    async fn start_without_backup(&self, folder: &str) -> Store {
        Store::start(self.location(folder), None, &self.clock, self.timing).await.unwrap()
    }

    fn history(&self) -> History {
        History(self.backup.bucket.under(SERVICE.name()))
    }

    fn copy(&self, from: &str, to: &str) {
        let file = |folder| self.root.path().join(folder).join("orchestrator.redb");
        std::fs::create_dir_all(self.root.path().join(to)).unwrap();
        std::fs::copy(file(from), file(to)).unwrap();
    }

    /// The numbers that a restore brings back.
    async fn restored(&self, as_of: Option<&str>) -> anyhow::Result<Vec<u64>> {
        let folder = TempDir::new().unwrap();
        self.backup.restore(folder.path(), as_at(as_of)).await?;
        Ok(numbers(&Store::open(folder.path(), SERVICE, &Disk::default()).await?).await)
    }
}

fn as_at(time: Option<&str>) -> Restoring {
    Restoring { as_of: time.map(|time| time.parse().unwrap()), is_rehearsal: false }
}

fn record(sequence: u64, size: usize) -> Checkpoint {
    let mut noise = vec![0; size];
    blake3::Hasher::new().update(&sequence.to_be_bytes()).finalize_xof().fill(&mut noise);
    Checkpoint { sequence, snapshot: noise.into(), ..Checkpoint::default() }
}

async fn put(store: &Store, number: u64, size: usize) -> Result<(), Status> {
    store.write(move |rows| rows.put(&RECORDS, &Key::default().number(number), &record(number, size))).await
}

async fn numbers(store: &Store) -> Vec<u64> {
    let all = store.read(|rows| rows.all(&RECORDS, &Key::default())).await.unwrap();
    assert!(all.iter().all(|one| *one == record(one.sequence, one.snapshot.len())));
    all.iter().map(|one| one.sequence).collect()
}

#[tokio::test]
async fn an_empty_folder_takes_over_and_the_old_store_neither_writes_nor_starts() {
    let trial = Trial::new();
    let old = trial.start("old").await.unwrap();
    put(&old, 1, 10).await.unwrap();
    let new = trial.start("new").await.unwrap();
    assert_eq!((new.instance(), numbers(&new).await), (old.instance(), vec![1]));

    assert!(put(&old, 2, 10).await.is_err() && old.tenure().superseded.is_cancelled());
    put(&new, 3, 10).await.unwrap();
    old.close().await;
    assert!(trial.refusal("old").await.contains("another instance has taken over"));
    assert_eq!(trial.restored(None).await.unwrap(), [1, 3]);

    // Nor does a failed start at another address give it the right.
    let elsewhere = Backup::at(&format!("file://{}/x", trial.root.path().display())).unwrap();
    std::fs::create_dir_all(trial.root.path().join("x/orchestrator")).unwrap();
    std::fs::write(trial.root.path().join("x/orchestrator/snapshots"), "in the way").unwrap();
    assert!(Store::start(trial.location("old"), Some(&elsewhere), &trial.clock, trial.timing).await.is_err());
    assert!(trial.start("old").await.is_err() && put(&new, 4, 10).await.is_ok());
}

#[tokio::test]
async fn a_store_that_lacks_what_its_successor_has_written_calls_nothing_damaged() {
    let trial = Trial::new();
    let old = trial.start("old").await.unwrap();
    let read = async || old.read(|rows| rows.need(&RECORDS, &Key::default().number(1u64))).await.unwrap_err();
    assert!(Failure::Damaged.is(&read().await));
    put(&trial.start("new").await.unwrap(), 1, 10).await.unwrap();
    assert!(Failure::Unavailable.is(&read().await));
}

#[tokio::test]
async fn a_writer_that_has_slept_through_a_takeover_and_a_pruning_is_still_refused() {
    let mut trial = Trial::new();
    let old = trial.start("old").await.unwrap();
    trial.backup.keep = Duration::ZERO;
    let new = trial.start("new").await.unwrap();
    trial.clock.set("2030-01-02T00:00Z".parse().unwrap());
    put(&new, 1, 10).await.unwrap();
    // The old writer's next number is 2.
    while trial.history().commits().await.unwrap()[0].0 <= 2 {
        sleep(Duration::from_millis(10)).await;
    }
    assert!(put(&old, 2, 10).await.is_err());
    assert_eq!(trial.restored(None).await.unwrap(), [1]);
}

#[tokio::test]
async fn writes_that_share_a_commit_see_each_other_and_one_that_fails_leaves_nothing() {
    let trial = Trial::new();
    let store = trial.start("data").await.unwrap();
    let before = trial.history().commits().await.unwrap().len();
    let write = |number: u64| {
        store.write(move |rows| {
            let count = rows.all(&RECORDS, &Key::default())?.len();
            rows.put(&RECORDS, &Key::default().number(number), &record(number, 1))?;
            if number % 2 == 1 { Err(Failure::BadRequest.because("odd")) } else { Ok(count) }
        })
    };
    let counts = futures::future::join_all((0..5).map(write)).await.into_iter().map(Result::ok);
    assert_eq!(Vec::from_iter(counts), [Some(0), None, Some(1), None, Some(2)]);
    assert_eq!(trial.history().commits().await.unwrap().len(), before + 1);
    assert_eq!([numbers(&store).await, trial.restored(None).await.unwrap()], [[0, 2, 4]; 2]);
}

#[tokio::test]
async fn a_store_that_is_behind_catches_up_and_one_of_another_history_is_refused() {
    let trial = Trial::new();
    trial.start_without_backup("before").await.close().await;
    trial.copy("before", "data");
    trial.start("data").await.unwrap().close().await;
    trial.copy("data", "behind");
    trial.copy("data", "strayed");
    let store = trial.start("data").await.unwrap();
    put(&store, 1, 10).await.and(put(&store, 2, 10).await).unwrap();
    store.close().await;

    assert_eq!(numbers(&trial.start("behind").await.unwrap()).await, [1, 2]);
    trial.start_without_backup("strayed").await.close().await;
    trial.start_without_backup("other").await.close().await;
    for (folder, words) in [("before", "differs from it"), ("strayed", "differs from it"), ("other", "another store")] {
        assert!(trial.refusal(folder).await.contains(words), "{folder}");
    }
}

#[tokio::test]
async fn what_was_changed_without_the_backup_reaches_it_at_the_next_start() {
    let trial = Trial::new();
    trial.start("data").await.unwrap().close().await;
    let store = trial.start_without_backup("data").await;
    put(&store, 1, 10).await.unwrap();
    store.close().await;
    put(&trial.start("data").await.unwrap(), 2, 10).await.unwrap();
    assert_eq!(trial.restored(None).await.unwrap(), [1, 2]);
}

#[tokio::test]
async fn a_start_on_an_empty_mount_point_is_refused_and_one_with_a_mistyped_address_can_be_undone() {
    let mut trial = Trial::new();
    trial.start("data").await.unwrap().close().await;
    let ([here, there], right) = (["my bucket", "away"].map(|one| trial.root.path().join(one)), trial.backup.clone());
    std::fs::rename(&here, &there).unwrap();
    assert!(trial.refusal("data").await.contains("Is its disk mounted?") && !here.exists());
    std::fs::rename(&there, &here).unwrap();

    trial.backup = Backup::at(&format!("file://{}x", here.display())).unwrap();
    let store = trial.start("data").await.unwrap();
    put(&store, 1, 10).await.unwrap();
    store.close().await;
    trial.backup = right;
    trial.start("data").await.unwrap();
    assert_eq!(trial.restored(None).await.unwrap(), [1]);
}

#[tokio::test]
async fn no_copy_that_was_only_looked_at_takes_the_place_of_the_live_store() {
    let trial = Trial::new();
    let live = trial.start("live").await.unwrap();
    let rehearsal = Restoring { is_rehearsal: true, ..Restoring::default() };
    for (folder, restoring) in [("past", as_at(Some("2030-01-01T00:00Z"))), ("last", as_at(None)), ("trial", rehearsal)]
    {
        trial.backup.restore(&trial.root.path().join(folder), restoring).await.unwrap();
    }
    trial.start_without_backup("past").await.close().await;
    assert!(trial.refusal("past").await.contains("differs") && trial.refusal("trial").await.contains("rehearsal"));

    trial.start_without_backup("last").await.close().await;
    put(&live, 1, 10).await.unwrap();
    assert!(trial.refusal("last").await.contains("differs"));
    put(&live, 2, 10).await.expect("it has not been fenced off");
}

#[tokio::test]
async fn a_snapshot_that_is_taken_amid_commits_restores_exactly_and_lets_the_older_objects_go() {
    let trial = Trial::new();
    let store = trial.start("data").await.unwrap();
    // The sixth makes a snapshot due.
    for number in 0..6 {
        put(&store, number, 3 << 20).await.unwrap();
    }
    trial.clock.set("2030-01-02T00:00Z".parse().unwrap());
    let mut expected = vec![0, 1, 2, 3, 4, 5];
    while state::read(&store.file).await.unwrap().0.last.unwrap().snapshot.unwrap().parts < 2 {
        let (gone, new) = (expected.pop().unwrap(), expected.len() as u64 + 7);
        store.write(move |rows| rows.remove(RECORDS.name, &Key::default().number(gone))).await.unwrap();
        put(&store, new + gone, 10).await.unwrap();
        expected.push(new + gone);
    }
    assert_eq!(trial.restored(Some("2030-01-01T12:00Z")).await.unwrap(), [0, 1, 2, 3, 4, 5]);

    snapshots::prune(&trial.history(), Duration::from_hours(1)).await.unwrap();
    assert_eq!(trial.history().commits().await.unwrap()[0].0, 1, "nothing is an hour old");
    snapshots::prune(&trial.history(), Duration::ZERO).await.unwrap();
    assert_eq!(trial.history().commits().await.unwrap()[0].0, 8, "the snapshot stands for the first seven");
    assert_eq!(trial.restored(None).await.unwrap(), expected);
    let too_early = trial.restored(Some("2029-12-31T12:00Z")).await.unwrap_err();
    assert!(format!("{too_early:#}").contains("reaches back only to 2030-01-0"), "{too_early:#}");
}

#[tokio::test]
async fn a_restore_to_an_earlier_time_changes_nothing_until_it_starts_and_can_itself_be_undone() {
    let trial = Trial::new();
    let old = trial.start("old").await.unwrap();
    for (number, time) in [(1, "2030-01-01T01:00Z"), (2, "2030-01-01T02:00Z")] {
        trial.clock.set(time.parse().unwrap());
        put(&old, number, 10).await.unwrap();
    }
    trial.backup.restore(&trial.root.path().join("new"), as_at(Some("2030-01-01T01:30Z"))).await.unwrap();
    put(&old, 3, 10).await.unwrap();

    trial.clock.set("2030-01-01T04:00Z".parse().unwrap());
    put(&trial.start("new").await.unwrap(), 4, 10).await.unwrap();
    assert!(put(&old, 5, 10).await.is_err());
    assert_eq!(trial.restored(None).await.unwrap(), [1, 4]);
    assert_eq!(trial.restored(Some("2030-01-01T03:00Z")).await.unwrap(), [1, 2, 3]);
}

#[tokio::test]
async fn a_commit_that_is_damaged_or_missing_is_named_and_nothing_is_restored() {
    let trial = Trial::new();
    let store = trial.start("data").await.unwrap();
    put(&store, 1, 10).await.and(put(&store, 2, 10).await).unwrap();
    let path = trial.root.path().join("my bucket/orchestrator/commits/00000000000000000002");
    let damage: [(fn(&Path), _); 2] = [
        (|path| std::fs::write(path, [0; 50]).unwrap(), "00000000000000000002 is damaged"),
        (|path| std::fs::remove_file(path).unwrap(), "00000000000000000002 is missing"),
    ];
    for (damage, words) in damage {
        damage(&path);
        assert!(trial.refusal("new").await.contains(words) && trial.restored(None).await.is_err());
        assert!(!trial.root.path().join("new/orchestrator.redb").exists());
    }
    put(&store, 3, 10).await.expect("a takeover that fails fences nobody off");
}

#[tokio::test]
async fn a_folder_that_is_away_is_not_made_again_and_changes_go_on_when_it_is_back() {
    let mut trial = Trial::new();
    trial.timing.beacon = Duration::from_millis(10);
    let (store, [here, there]) =
        (trial.start("data").await.unwrap(), ["my bucket", "away"].map(|one| trial.root.path().join(one)));
    std::fs::rename(&here, &there).unwrap();
    assert!(Failure::BackupUnavailable.is(&put(&store, 1, 10).await.unwrap_err()));
    assert!(numbers(&store).await.is_empty() && !here.exists() && store.has_failed_within(Duration::from_hours(1)));

    std::fs::rename(&there, &here).unwrap();
    while put(&store, 2, 10).await.is_err() {
        sleep(Duration::from_millis(10)).await;
    }
    assert_eq!(trial.restored(None).await.unwrap(), [2]);
}

#[test]
fn an_address_that_is_neither_form_is_refused_and_not_repeated() {
    for url in [
        "",
        "/mnt/backup",
        "backup",
        "file://backup",
        "file:backup",
        "file:backup/..%2f",
        "s3://",
        "https://host/bucket",
        "s3://key:hush@bucket",
    ] {
        let error = Backup::at(url).err().unwrap_or_else(|| panic!("{url}")).to_string();
        assert!(error.contains("file:///FOLDER") && !error.contains("hush"), "{url}: {error}");
    }
    assert!(Backup::within(Arc::new(object_store::memory::InMemory::new())).named("../x").is_err());
}
