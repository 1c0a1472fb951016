//! Campaigns that were stored and exported in each format so far open, verify and play on.
//!
//! A folder `tests/fixtures/format-N` has both stores of record and an export of each game, with
//! orders pending. `campaigns.json` has the seats' tokens, the orders that are to follow, and the
//! hashes that offline play gave.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use daymarch_api::Failure;
use daymarch_api::v1::Mode;
use daymarch_api::v1::feed_item::News;
use daymarch_chassis::store::FORMAT;
use daymarch_chassis::{Clock, Service};
use daymarch_engine::REVISION;
use daymarch_formats::games::GAMES;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::{Map, Value, json};

use crate::offline::column;
use crate::rig::{Api, CROSSING, Embedded, MailServers, Script, Shell, eventually, root};

const RECORDS: [&str; 2] = ["orchestrator.redb", "map.redb"];
const WRITTEN: &str = "2026-01-01T12:00:00Z";
/// Long after every deadline.
const OPENED: &str = "2031-01-01T12:00:00Z";
/// Enough for the map to have a checkpoint beyond its first.
const PLAYED: u32 = 6;
const TO_PLAY: u32 = 2;
/// From format 2 on, the first seat has written this in a letter, a petition and an article.
const WORDS: &str = "Peace?";
/// The campaigns whose turns to come meet a rule that the engine has mended since its first revision.
const PLAYS_DIFFERENTLY: [&str; 2] = ["medokh", "napoleonic"];

fn folder(format: u32) -> PathBuf {
    root().join(format!("tests/fixtures/format-{format}"))
}

fn campaigns(folder: &Path) -> Map<String, Value> {
    let read = fs::read(folder.join("campaigns.json")).expect("a new format needs its fixtures: run `just fixtures`");
    let campaigns: Map<String, Value> = serde_json::from_slice(&read).unwrap();
    assert!(campaigns.len() >= 5);
    campaigns
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap().into()).collect()
}

/// Each turn's hash, and whether its orders were played again.
async fn verified_turns(host: &Api) -> (Vec<String>, Vec<bool>) {
    let verified = host.verify().await.unwrap();
    assert!(verified.verified, "{verified:?}");
    verified.turns.into_iter().map(|turn| (turn.hash, turn.replayed)).unzip()
}

/// The ids of the foreign units that a seat sees, and of those in its battles.
async fn foreign_ids(seat: &Api) -> Vec<String> {
    let own = seat.status().await.unwrap().faction;
    let seen = seat.view(None).await.unwrap().units.into_iter().map(|unit| (unit.id, unit.faction));
    let battles = seat.battles().await.unwrap().into_iter();
    let fought = battles.flat_map(|battle| [battle.attackers, battle.defenders].concat());
    seen.chain(fought.map(|one| (one.unit, one.faction))).filter(|(_, whose)| *whose != own).map(|(id, _)| id).collect()
}

/// The first seat's orders for the open turn are not sent again, so only the fixture can have them.
async fn play_on(host: Api, name: &str, seats: &[String], campaign: &Value) {
    let (hashes, turns) = (texts(&campaign["hashes"]), campaign["orders"].as_array().unwrap());
    let played = hashes.len() - turns.len();
    // The turns that another revision of the engine played verify from their events alone.
    let is_same_engine = campaign["engine"].as_u64().unwrap_or(1) == u64::from(REVISION);
    let mut replayed = vec![is_same_engine; played];
    assert_eq!(verified_turns(&host).await, (hashes[..played].to_vec(), replayed.clone()));
    for token in &seats[..turns[0].as_array().unwrap().len()] {
        // In the demos only builds and splits make an id with a hyphen.
        let ids = foreign_ids(&host.with(token)).await;
        assert!(ids.iter().all(|id| !id.contains('-')), "{ids:?}");
    }
    let first = host.with(&seats[0]);
    assert_eq!(first.report(Some(1)).await.unwrap().turn, 1);
    assert!(first.feed(0).await.unwrap().iter().any(|item| matches!(item.news, Some(News::Order(_)))));

    for (turn, orders) in (played as u32 + 1..).zip(turns) {
        for (token, orders) in seats.iter().zip(orders.as_array().unwrap()) {
            if let Some(orders) = orders.as_str() {
                // These orders may pursue a foreign unit by its true id, which only the game master can.
                let author = if orders.contains(" pursue ") { host.clone() } else { host.with(token) };
                author.submit(orders).await.unwrap();
            }
            if !host.with(token).is_out().await {
                host.with(token).ready(turn).await.unwrap();
            }
        }
        host.resolve(turn).await.unwrap();
    }
    // So does the open one, if that engine played its first live orders.
    replayed.push(is_same_engine || host.status().await.unwrap().mode() == Mode::Sealed);
    replayed.resize(hashes.len(), true);
    let (verified, were_replayed) = verified_turns(&host).await;
    assert_eq!(were_replayed, replayed);
    let binding = if is_same_engine || !PLAYS_DIFFERENTLY.contains(&name) { hashes.len() } else { played };
    assert_eq!(verified[..binding], hashes[..binding], "{name}");
}

fn record(folder: &Path, name: &str) -> Vec<u8> {
    let mut store = Vec::new();
    GzDecoder::new(File::open(folder.join(format!("{name}.gz"))).unwrap()).read_to_end(&mut store).unwrap();
    store
}

async fn open(folder: &Path) -> Embedded {
    let services = Embedded::adjusted(|settings| {
        settings.clock = Clock::manual(OPENED.parse().unwrap());
        RECORDS.iter().for_each(|name| fs::write(settings.data.join(name), record(folder, name)).unwrap());
    });
    services.await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_record_of_format_1_is_refused_beside_one_that_has_played_on() {
    for (service, name) in [Service::Orchestrator, Service::Map].into_iter().zip(RECORDS) {
        let mut services = open(&folder(1)).await;
        services.host().about("medokh").resolve(PLAYED + 1).await.unwrap();
        services.stop(service).await;
        services.put_store(service, &record(&folder(1), name));
        services.resume(service).await;
        let view = async || {
            services.host().about("medokh").view(None).await.err().filter(|error| Failure::StoresDisagree.is(error))
        };
        eventually("the refusal", view).await;
        services.host().about("conquer").status().await.unwrap();
        services.finish().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_stores_of_every_format_open_and_play_on() {
    for format in 1..=FORMAT {
        let (campaigns, services) = (campaigns(&folder(format)), open(&folder(format)).await);
        if format >= 2 {
            let (shell, tokens) = (services.shell(), texts(&campaigns["medokh"]["tokens"]));
            for command in ["letter list medokh", "petitions medokh", "gazette medokh --turn 1"] {
                assert!(shell.run_as(&tokens[0], command).expect(0).out.contains(WORDS), "{command}");
            }
            let mail = shell.run_as(&tokens[0], "mail show medokh --json").json(0);
            assert_eq!(mail["contacts"][0]["address"], "medokh@example.org");
        }
        for (name, campaign) in &campaigns {
            play_on(services.host().about(name), name, &texts(&campaign["tokens"]), campaign).await;
        }
        services.finish().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_exports_of_every_format_are_imported_and_play_on() {
    for folder in (1..=FORMAT).map(folder) {
        let services = Embedded::at(OPENED).await;
        let shell = services.shell();
        for (name, campaign) in &campaigns(&folder) {
            shell.write("old.export", fs::read(folder.join(format!("{name}.export"))).unwrap());
            let seats = shell.host("campaign import old.export --json").json(0)["seats"].take();
            shell.host(&format!("campaign resume {name}")).expect(0);
            play_on(services.host().about(name), name, &texts(&column(&seats, "token")), campaign).await;
        }
        services.finish().await;
    }
}

/// The export is from a release that took such keys. It was created with one, and revised to another in turn 2.
#[test]
fn a_campaign_whose_ruleset_has_a_dead_key_plays_on_although_that_file_is_now_refused() {
    // What that release made of the next turn.
    const THIRD_TURN: &str = "614564b9be511b43697af82f9225c4ddf7d5b778640f0199caf7e2d87d1c02eb";
    let mut shell = Shell::with_server();
    for file in ["c.export", "ruleset.toml"] {
        shell.write(file, fs::read(root().join("tests/fixtures/dead-key").join(file)).unwrap());
    }
    shell.host("campaign import c.export").expect(0);
    shell.restart();
    shell.host("campaign resume c").expect(0);
    shell.host("campaign rerun c").expect(0);
    shell.host("campaign resolve c --turn 2").expect(0);
    shell.write("o", "faction red\n2 move 4,1");
    shell.host("orders submit c o").expect(0);
    assert_eq!(shell.host("campaign resolve c --json").json(0)["hash"], THIRD_TURN);
    shell.host("campaign verify c").expect(0);
    shell.host("report c --as red --html").expect(0);

    shell.write("new.toml", CROSSING.replace("peoples-tactics", "ruleset.toml"));
    for command in ["campaign revise c ruleset.toml", "campaign create new.toml --name d"] {
        shell.host(command).fails_with("`hides` has no effect");
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "writes the fixtures of a new format: `just fixtures`"]
async fn write_fixtures() {
    let folder = folder(FORMAT);
    assert!(!folder.exists(), "format {FORMAT} has its fixtures, and they are never written again");
    let mail = MailServers::start();
    let (account, clock) = (Some(mail.account()), Clock::manual(WRITTEN.parse().unwrap()));
    let mut services = Embedded::adjusted(|settings| (settings.mail, settings.clock) = (account, clock)).await;
    let (shell, mut campaigns, mut files) = (services.shell(), Map::new(), Vec::new());
    for game in GAMES {
        let (name, script) = (game.id, Script::of(game, 1, (PLAYED + TO_PLAY) as usize));
        shell.write("c.toml", &script.scenario);
        let created =
            shell.host(&format!("campaign create c.toml --name {name} --schedule every~7~days --public --json"));
        let (host, tokens) = (services.host().about(name), texts(&column(&created.json(0)["seats"], "token")));
        shell.host(&format!("seat invite {name} gm --game-master")).expect(0);
        shell.host(&format!("campaign message {name} Welcome")).expect(0);
        let second = host.status().await.unwrap().seats.remove(1).faction;
        let writings = [
            format!("letter send {name} --to {second} {WORDS}"),
            format!("article submit {name} --title News {WORDS}"),
            format!("mail set {name} {name}@example.org"),
        ];
        writings.iter().for_each(|command| _ = shell.run_as(&tokens[0], command).expect(0));
        host.with(&tokens[0]).submit(&format!("petition {WORDS}")).await.unwrap();
        let request = mail.next(&format!("{name}@example.org"), "confirm").await;
        shell.run(&format!("mail confirm {name} {}", request.code())).expect(0);
        for turn in 1..=PLAYED {
            host.play(&script, &tokens, turn).await;
        }
        let to_play = &script.turns[PLAYED as usize..];
        assert!(!host.with(&tokens[0]).submit(&to_play[0].orders[0]).await.unwrap().orders.is_empty(), "{name}");
        let mut orders: Vec<_> = to_play.iter().map(|turn| json!(turn.orders)).collect();
        orders[0][0] = Value::Null;
        let hashes: Vec<_> = script.turns.iter().map(|turn| &turn.hash).collect();
        campaigns
            .insert(name.into(), json!({ "engine": REVISION, "tokens": tokens, "orders": orders, "hashes": hashes }));

        shell.host(&format!("campaign export {name} -o {name}.export")).expect(0);
        let export = format!("{name}.export");
        files.push((export.clone(), fs::read(shell.folder.path().join(export)).unwrap()));
    }
    files.push(("campaigns.json".into(), format!("{:#}\n", Value::Object(campaigns)).into_bytes()));
    for service in Service::ALL {
        services.stop(service).await;
    }
    for name in RECORDS {
        let mut packed = GzEncoder::new(Vec::new(), Compression::best());
        packed.write_all(&fs::read(services.settings.data.join(name)).unwrap()).unwrap();
        files.push((format!("{name}.gz"), packed.finish().unwrap()));
    }
    fs::create_dir_all(&folder).unwrap();
    files.into_iter().for_each(|(name, content)| fs::write(folder.join(name), content).unwrap());
}
