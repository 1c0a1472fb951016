//! End to end: a real nats-server and the seven processes, through the public gRPC API.

use std::process::Command;

use daymarch_api::v1::{CampaignState, Question};
use daymarch_chassis::Service;
use daymarch_engine::mechanics::pitched::Pitched;
use daymarch_formats::games::{GAMES, Game};
use daymarch_formats::ruleset;
use futures::StreamExt;
use serde_json::Value;
use tonic::transport::Channel;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;
use tonic_reflection::pb::v1::{ServerReflectionRequest, server_reflection_request::MessageRequest};

use crate::rig::{Api, Cluster, PLAINS, Process, Script, Shell, eventually, http_get, reason, root};

/// What `daymarch resolve` prints after each turn of a script.
fn offline(script: &Script, answers: &str) -> Vec<Value> {
    let (shell, mut command) = (Shell::new(), "resolve game.toml --answers answers --json".to_owned());
    shell.write("game.toml", &script.scenario);
    shell.write("answers", answers);
    let turns = script.turns.iter().enumerate().map(|(index, turn)| {
        shell.write(&format!("{index}.orders"), turn.orders.concat());
        command += &format!(" --orders {index}.orders");
        shell.run(&command).json(0)
    });
    turns.collect()
}

/// The first force that is asked retreats, and the others stand. On the table the defender wins.
fn decide(question: &Question, earlier: &str) -> String {
    match &question.sheet {
        Some(sheet) => {
            let (first, winner) = (&sheet.attackers[0], &sheet.defenders[0].faction);
            format!("winner={winner} {}:{}=1", first.unit, first.troops.keys().next().unwrap())
        }
        None => question.choices[usize::from(!earlier.contains("-retreat-"))].clone(),
    }
}

/// Plays ten turns, and halfway, with a seat's orders in and the turn open, restarts everything.
/// Gives the answers that the turns needed.
async fn play_ten_turns(game: &Game, stop: fn(&mut Cluster)) -> String {
    let (mut script, mut cluster) = (Script::of(game, 11, 10), Cluster::start(&[]).await);
    // A conquest would end the campaign sooner.
    script.scenario = script.scenario.replace("victory = [\"conquest\", ", "victory = [");
    let seats = cluster.host().create(&script.scenario).await.unwrap().0;
    let (mut first_report, mut hashes, mut answers) = (None, Vec::new(), String::new());
    for (number, turn) in (1..).zip(&script.turns) {
        for (index, (token, orders)) in seats.iter().zip(&turn.orders).enumerate() {
            cluster.host().with(token).submit(orders).await.unwrap();
            if (number, index) == (6, 0) {
                stop(&mut cluster);
                cluster.restart().await;
            }
            if !cluster.host().with(token).is_out().await {
                cluster.host().with(token).ready(number).await.unwrap();
            }
        }
        let host = cluster.host();
        while let Some(question) = host.end_turn(number, false).await.unwrap().questions.first() {
            let answer = decide(question, &answers);
            host.answer(&question.id, &answer).await.unwrap();
            answers += &format!("{} {answer}\n", question.id);
        }
        hashes.push(host.status().await.unwrap().hash);
        first_report.get_or_insert(host.with(&seats[0]).report(None).await.unwrap());
    }

    let (host, offline) = (cluster.host(), offline(&script, &answers));
    assert_eq!(hashes, offline.iter().map(|turn| turn["hash"].as_str().unwrap()).collect::<Vec<_>>(), "{}", game.id);
    let battles: usize = offline.iter().filter_map(|turn| turn["battles"].as_array()).map(Vec::len).sum();
    assert!(battles > 0, "{}", game.id);
    assert_eq!(host.battles().await.unwrap().len(), battles);
    assert_eq!(host.with(&seats[0]).report(Some(1)).await.ok(), first_report);
    answers
}

#[tokio::test]
async fn ten_turns_of_each_game_give_the_offline_hashes_across_a_restart() {
    for (index, game) in GAMES.iter().enumerate() {
        // Every other game is stopped cleanly, and the rest are killed.
        let answers = play_ten_turns(game, if index % 2 == 0 { Cluster::terminate } else { |_| {} }).await;
        let asks = ruleset::read(&game.ruleset()).unwrap().get::<Pitched>().is_some();
        assert_eq!([answers.contains("-retreat-"), answers.contains("winner=")], [asks; 2], "{}", game.id);
    }
}

/// A torn save, and old orders that overwrite new.
#[tokio::test]
async fn a_turn_that_is_killed_halfway_is_finished_with_every_acknowledged_order() {
    let script = Script::of(Game::find("medokh").unwrap(), 3, 1);
    let mut cluster = Cluster::start(&[]).await;
    let (host, seats) = (cluster.host(), cluster.host().create(&script.scenario).await.unwrap().0);
    for (token, orders) in seats.iter().zip(&script.turns[0].orders) {
        host.with(token).submit(orders).await.unwrap();
    }

    // Without combat the turn gets as far as the marches, and no further.
    cluster.kill(Service::Combat);
    let resolving = tokio::spawn({
        let host = host.clone();
        async move { host.resolve(1).await }
    });
    eventually("the turn to start", async || {
        (host.status().await.unwrap().state() == CampaignState::Resolving).then_some(())
    })
    .await;
    let (status, body) = http_get(cluster.address(Service::Gateway), "/readyz");
    assert_eq!((status, body.as_str()), (503, "waiting for: combat\n"));
    cluster.restart().await;
    assert!(resolving.await.unwrap().is_err());

    let host = cluster.host();
    let status =
        eventually("the turn to end", async || host.status().await.ok().filter(|status| status.turn == 2)).await;
    assert_eq!(status.hash, script.turns[0].hash);
    let late = host.with(&seats[0]).submit("turn 1\n1 hold").await.unwrap().orders;
    assert!(late.len() == 2 && late.iter().all(|verdict| verdict.reason == "WRONG_TURN"), "{late:?}");
}

async fn reflected(channel: Channel) -> Vec<String> {
    let request = ServerReflectionRequest {
        host: String::new(),
        message_request: Some(MessageRequest::ListServices(String::new())),
    };
    let answers = ServerReflectionClient::new(channel).server_reflection_info(futures::stream::iter([request])).await;
    match answers.unwrap().into_inner().next().await.unwrap().unwrap().message_response {
        Some(MessageResponse::ListServicesResponse(list)) => {
            list.service.into_iter().map(|service| service.name).collect()
        }
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn each_service_has_its_own_api_health_and_store_and_only_the_gateway_is_public() {
    let cluster = Cluster::start(&[]).await;
    cluster.host().create(PLAINS).await.unwrap();
    for service in Service::ALL {
        let channel = Channel::from_shared(cluster.address(service).to_owned()).unwrap().connect().await.unwrap();
        let own: Vec<_> = Service::ALL
            .into_iter()
            .filter(|one| service == *one || service == Service::Gateway)
            .flat_map(Service::apis)
            .copied()
            .collect();
        assert_eq!(reflected(channel.clone()).await, [own.as_slice(), &["grpc.health.v1.Health"]].concat());
        for name in own.into_iter().chain([""]) {
            let health = HealthClient::new(channel.clone()).check(HealthCheckRequest { service: name.into() }).await;
            assert_eq!(health.unwrap().get_ref().status(), ServingStatus::Serving, "{service} {name}");
        }
        let store = cluster.data.path().join(format!("{service}/{service}.redb"));
        assert_eq!(store.exists(), service != Service::Gateway);
    }

    let token = std::fs::read_to_string(cluster.data.path().join("orchestrator/admin.token")).unwrap();
    assert_eq!(reason(Api::new(cluster.address(Service::Map), token.trim()).view(None).await), "BAD_TOKEN");
    assert_eq!(reason(Api::new(cluster.address(Service::Orchestrator), token.trim()).status().await), "BAD_TOKEN");
    assert_eq!(["/", "/nowhere"].map(|path| http_get(cluster.address(Service::Gateway), path).0), [200, 404]);
}

#[tokio::test]
async fn the_cluster_script_starts_everything_and_stops_it_again() {
    let (mut shell, mut command) = (Shell::new(), Command::new(root().join("scripts/cluster")));
    command.current_dir(&shell.folder).args(["data", "127.0.0.1:0"]).env("DAYMARCH", env!("CARGO_BIN_EXE_daymarch"));
    let mut script = Process::spawn(command);
    let nats = script.wait_for("running on nats://").split(',').next().unwrap().to_owned();
    shell.server = script.wait_for("DAYMARCH_SERVER=");
    shell.write("c.toml", PLAINS);
    let ran = ["campaign create c.toml --name c", "campaign resolve c"].map(|command| shell.host(command));

    script.terminate();
    ran.into_iter().for_each(|ran| _ = ran.expect(0));
    for address in [nats.as_str(), shell.server.trim_start_matches("http://")] {
        assert!(std::net::TcpStream::connect(address).is_err(), "{address} is still open");
    }
}
