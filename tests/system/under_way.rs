//! Hosting a campaign that is under way: a later first turn, notes, and the map's own picture.

use daymarch_api::v1::{ReportFormat, Stale};
use serde_json::{Value, json};

use crate::rig::{
    Curl, Embedded, Method, Mirror, PICTURE, Shell, UNDER_WAY, eventually, json_bytes, json_file, reason,
};

fn saved(shell: &Shell, name: &str) -> Vec<u8> {
    std::fs::read(shell.folder.path().join(name)).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_campaign_that_begins_with_turn_7_reports_reruns_verifies_and_is_imported() {
    let services = Embedded::start().await;
    let (host, curl, shell) = (services.host(), Curl::host(&services), services.shell());
    shell.write("map.png", PICTURE);
    let scenario = format!("seed = 1\n{UNDER_WAY}");
    shell.write("c.toml", &scenario);
    shell.host("campaign create c.toml --name c --victory last-turn=6").fails_with("begins with turn 7");
    shell.run("simulate c.toml --turns 1 --victory last-turn=6").fails_with("begins with turn 7");
    let france = host.with(&shell.create(&scenario, "--victory last-turn=8")[0]);
    let status = france.status().await.unwrap();
    assert_eq!((status.turn, status.first_turn), (7, 7));

    let opening = france.report(None).await.unwrap();
    assert_eq!((opening.turn, opening.opening, opening.briefing.as_str()), (6, true, "The truce is over."));
    assert_eq!(france.report(Some(0)).await.unwrap(), opening);
    assert_eq!(reason(france.report(Some(5)).await), "UNKNOWN_TURN");
    assert!(france.page(ReportFormat::Text).await.unwrap().starts_with("c: the report of France at the start"));
    let turns = async || {
        let standings = curl.must("GetStandings", json!({})).await;
        Vec::from_iter(standings["history"].as_array().unwrap().iter().map(|one| one["turn"].as_u64().unwrap()))
    };
    assert_eq!(turns().await, [6]);
    shell.host("campaign rerun c").fails_with("No turn has been played");

    let mut mirror = Mirror::of(france.clone()).await;
    mirror.disconnect();
    france.submit("turn 7\n1 move rouen").await.unwrap();
    let hash = host.resolve(7).await.unwrap().hash;
    assert_eq!(mirror.catch_up().await, Stale::Unspecified, "a cursor from the start is one turn old");
    drop(mirror);
    shell.write("7.orders", "1 move rouen");
    let offline = shell.run("resolve c.toml --orders 7.orders --json").json(0);
    assert_eq!((&offline["hash"], &offline["turns"]), (&json!(hash), &json!(1)));
    let report = france.report(None).await.unwrap();
    assert_eq!((report.turn, report.opening, report.orders.len()), (7, false, 1));
    assert_eq!(france.report(Some(6)).await.unwrap().units, opening.units);

    shell.write("mended.orders", "faction france\n1 hold");
    shell.host("campaign rerun c mended.orders").expect(0);
    assert!(france.report(Some(7)).await.unwrap().revised);
    host.resolve(8).await.unwrap();
    assert_eq!(eventually("the end", async || host.status().await.unwrap().ending).await.turn, 8);
    assert_eq!(turns().await, [6, 7, 8]);

    shell.host("campaign export c -o c.export").expect(0);
    assert_eq!(shell.host("campaign import c.export --name d --json").json(0)["turn"], 9);
    let verified = host.about("d").verify().await.unwrap();
    assert!(verified.verified && verified.turns.iter().map(|one| one.turn).eq([7, 8]));
    shell.host("campaign picture d -o copy.png").expect(0);
    assert_eq!(saved(&shell, "copy.png"), PICTURE);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn notes_reach_their_readers_alone_even_once_the_fog_is_lifted() {
    let services = Embedded::start().await;
    let (host, curl) = (services.host(), Curl::host(&services));
    let tokens = host.create(UNDER_WAY).await.unwrap().0;
    let (france, mut mirror) = (host.with(&tokens[0]), Mirror::of(host.with(&tokens[0])).await);
    let edits =
        "place rouen note \"Plague.\" secret_note \"It is measles.\" position 9,9\nfaction britain colour \"#c00\"";
    curl.must("EditWorld", json!({"file": json_file(edits)})).await;
    mirror.catch_up().await;
    let rouen = mirror.updates.iter().flat_map(|update| &update.places).find(|place| place.id == "rouen").unwrap();
    assert_eq!((&*rouen.note, &rouen.territory.as_ref().unwrap().position[..]), ("Plague.", &[9, 9][..]));
    assert!(mirror.updates.iter().flat_map(|update| &update.factions).any(|faction| faction.colour == "#cc0000"));
    drop(mirror);
    host.resolve(7).await.unwrap();

    let text = france.page(ReportFormat::Text).await.unwrap();
    assert!(text.contains("> Unpaid <b>since</b> May.") && text.contains("  Rouen\n    > Plague."), "{text}");
    assert!(france.page(ReportFormat::Html).await.unwrap().contains("Unpaid &lt;b&gt;since"));
    let view = services.shell().host("view c").expect(0).out;
    assert!(view.contains("  Kent (secret)\n    > The gate is rotten.") && view.contains("> Hessians."), "{view}");

    curl.must("EndCampaign", json!({})).await;
    let calls = [
        ("GetView", json!({"finalMap": true})),
        ("RenderReport", json!({"format": "REPORT_FORMAT_HTML"})),
        ("RenderReport", json!({})),
        ("RenderMap", json!({})),
        ("ListAudit", json!({})),
    ];
    for (method, request) in calls {
        let answer = curl.with(&tokens[0]).must(method, request).await.to_string();
        let hidden = ["mutiny", "measles", "rotten", "Hessians", "Sworn"];
        assert_eq!(hidden.into_iter().find(|word| answer.contains(word)), None, "{method}");
    }
    services.finish().await;
}

#[test]
fn a_picture_is_kept_with_its_campaign_and_goes_to_players_only_where_it_betrays_nothing() {
    let mut shell = Shell::with_server();
    shell.write("map.png", PICTURE);
    let france = &shell.create(&UNDER_WAY.replace("known = true", ""), "")[0];
    assert!(shell.run("validate c.toml").expect(0).out.contains("Only the game master gets it"));
    shell.restart();

    for viewer in ["", "--as france"] {
        shell.host(&format!("render c -o hosted.svg {viewer}")).expect(0);
        shell.run(&format!("render c.toml -o offline.svg {viewer}")).expect(0);
        assert_eq!(shell.read("hosted.svg"), shell.read("offline.svg"));
        assert_eq!(shell.read("hosted.svg").contains("<image"), viewer.is_empty());
    }
    let images = || shell.run_as(france, "report c --html").expect(0).out.matches("<image").count();
    shell.run_as(france, "campaign picture c -o seen.png").fails_with("no picture that you may see");
    assert_eq!((images(), &shell.run_as(france, "campaign status c --json").json(0)["picture"]), (0, &Value::Null));

    // At the limit it takes several messages, in each direction.
    let mut large = PICTURE.to_vec();
    large.resize(8 << 20, 0);
    shell.write("large.png", &large);
    assert_eq!(shell.host("campaign picture c large.png --for-all --json").json(0)["picture"]["width"], 880);
    shell.run_as(france, "campaign picture c -o seen.png").expect(0);
    assert!(saved(&shell, "seen.png") == large && images() == 1);
    assert!(shell.run_as(france, "view c --json").expect(0).out.len() < 10_000);

    shell.host("campaign picture c --remove").expect(0);
    shell.host("campaign picture c -o gone.png").fails_with("no picture");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_reads_no_path_and_keeps_its_picture_when_a_file_is_refused() {
    let services = Embedded::start().await;
    let (curl, folder) = (Curl::host(&services), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("map.png"), PICTURE).unwrap();
    let scenario = json_file(&UNDER_WAY.replace("map.png", folder.path().join("map.png").to_str().unwrap()));
    let created = curl.must("CreateCampaign", json!({"name": "c", "scenario": scenario})).await;
    assert!(created["warnings"][0]["message"].as_str().unwrap().contains("the server reads no paths"));
    assert_eq!(curl.must("GetPicture", json!({})).await, json!({}));

    let set = curl.must("SetPicture", json!({"file": json_bytes(PICTURE)})).await;
    assert_eq!(set["status"]["picture"]["forAll"], true, "the map is known");
    let refused = curl.call(Method::named("SetPicture"), json!({"file": json_file("<svg/>")})).await;
    assert!(refused.reason() == "BAD_REQUEST" && refused.text.contains("PNG, JPEG or WebP"));
    let (mut upload, part) = (json!(""), json_bytes(&vec![0; 3 << 20])["data"].take());
    for offset in [0, 3 << 20, 6 << 20] {
        upload =
            curl.must("Upload", json!({"uploadId": upload, "offset": offset, "data": part})).await["uploadId"].take();
    }
    assert_eq!(
        curl.call(Method::named("SetPicture"), json!({"file": {"uploadId": upload}})).await.reason(),
        "TOO_LARGE"
    );
    assert_eq!(curl.must("GetPicture", json!({})).await["parts"], json!([json_bytes(PICTURE)["data"]]));
    services.finish().await;
}
