//! A copy of a store has its instance's id. On the same bus, with the same secret, only one of the two may run.
//! An empty folder has a new id, and cannot stand in for the old one.

use std::fs;
use std::path::Path;
use std::process::Output;

use daymarch_chassis::Service;
use tempfile::TempDir;

use crate::rig::{Fleet, Nats, PLAINS, Process, daymarch, eventually, http_get};

/// Copies a service's folder while it is paused.
fn copy(fleet: &Fleet, service: &str) -> TempDir {
    let (copy, store) = (TempDir::new().unwrap(), fleet.store(service));
    fleet.process(service).pause();
    for file in fs::read_dir(store.parent().unwrap()).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
    }
    fleet.process(service).resume();
    copy
}

fn serve(fleet: &Fleet, service: &str, folder: &Path) -> std::process::Command {
    let mut command = daymarch();
    command.args(["serve", service, "--nats", &fleet.nats[0].url, "--data"]).arg(folder);
    command.env("DAYMARCH_CLUSTER_SECRET", Fleet::SECRET);
    command
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_of_a_running_instance_is_refused() {
    let fleet = Fleet::start(vec![Nats::start()], &[]).await;
    fleet.host().create(PLAINS).await.unwrap();
    for service in Service::ALL.map(Service::name).into_iter().filter(|service| *service != "gateway") {
        let folder = copy(&fleet, service);
        let Output { status, stdout, stderr } = serve(&fleet, service, folder.path()).output().unwrap();
        let error = String::from_utf8(stderr).unwrap();
        assert!(!status.success() && stdout.is_empty(), "{service}: {error}");
        assert!(
            error.contains("is already running") && error.contains(&format!("{service}.redb is a copy")),
            "{error}"
        );
    }
    assert!(!fleet.host().resolve(1).await.unwrap().hash.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_that_started_while_the_instance_was_silent_gives_way_when_it_is_back() {
    let fleet = Fleet::start(vec![Nats::start()], &[]).await;
    fleet.host().create(PLAINS).await.unwrap();
    let folder = copy(&fleet, "map");
    fleet.process("map").pause();
    let mut second = Process::spawn(serve(&fleet, "map", folder.path()));
    second.wait_for("listening on ");
    fleet.process("map").resume();
    assert_eq!(second.wait(), Some(1));
    fleet.settle().await;
    assert!(!fleet.host().resolve(1).await.unwrap().hash.is_empty());
}

/// The one that was killed is still remembered when the other starts.
#[tokio::test(flavor = "multi_thread")]
async fn an_empty_map_in_the_place_of_one_that_has_just_died_is_no_further_map() {
    let mut fleet = Fleet::start(vec![Nats::start()], &[]).await;
    let red = fleet.host().with(&fleet.host().create(PLAINS).await.unwrap().0[0]);
    drop(fleet.take("map"));
    fleet.launch("map-2");
    let readiness =
        async || Some(http_get(fleet.address("gateway"), "/readyz")).filter(|(_, why)| why.contains("old folder"));
    assert_eq!(eventually("the cause at /readyz", readiness).await.0, 503);
    for error in [red.submit("1 hold").await.unwrap_err(), fleet.host().create_named("d", PLAINS).await.err().unwrap()]
    {
        assert!(error.message().contains("map.redb") && error.message().contains("old folder"), "{error:?}");
    }

    fleet.launch("map");
    fleet.settle().await;
    red.submit("1 hold").await.unwrap();
}
