//! The public page, the gazette and its articles, and the replay.

use serde_json::{Value, json};

use super::{create, edit, having, join, resolve};
use crate::offline::column;
use crate::rig::{Receiver, Shell};

/// The status and the body.
async fn get(shell: &Shell, path: &str) -> (u16, String) {
    daymarch_chassis::tls::prepare();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let response = client.get(format!("{}{path}", shell.server)).send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

fn issue(shell: &Shell, turn: u32) -> Value {
    shell.run(&format!("gazette c --turn {turn} --json")).json(0)["issues"][0].take()
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_public_campaign_has_pages_and_users_text_stays_text_in_them() {
    let shell = Shell::with_server();
    create(&shell, "medokh", "--open");
    let (_, token) = join(&shell, "--name <script>Ravens&");
    for path in ["/public/c", "/public/c/0", "/public/c/feed.atom", "/public/c/0.svg", "/public/none"] {
        assert_eq!(get(&shell, path).await, (404, "Not found.\n".into()), "{path}");
    }
    assert!(!get(&shell, "/public").await.1.contains("public/c"));

    shell.host("campaign set c --public").expect(0);
    shell.run_as(&token, "article submit c --title <b>Bold</b> ]]></content><img~src=x>").expect(0);
    resolve(&shell, 1);
    assert!(get(&shell, "/public").await.1.contains(r#"href="public/c""#));
    for path in ["/public/c", "/public/c/1", "/public/c/feed.atom"] {
        let (status, page) = get(&shell, path).await;
        assert!(
            status == 200 && page.contains("&lt;script&gt;Ravens&amp;") && page.contains("&lt;b&gt;Bold"),
            "{page}"
        );
        assert!(!page.contains("<script") && !page.contains("<img") && !page.contains("]]>"), "{page}");
    }
    let page = get(&shell, "/public/c").await.1;
    assert!(page.contains(">red<") && page.contains(">blue<") && page.contains("#join=c"));
    assert_eq!(get(&shell, "/public/c/2").await.0, 404);
    assert_eq!(get(&shell, "/public/c/").await, get(&shell, "/public/c").await);

    shell.host("campaign set c --public=false").expect(0);
    assert!(get(&shell, "/public/c").await.0 == 404 && !get(&shell, "/public").await.1.contains("public/c"));
}

#[tokio::test(flavor = "multi_thread")]
async fn secrets_come_out_only_as_the_host_chooses_and_as_late_or_when_the_campaign_ends() {
    let shell = Shell::with_server();
    create(&shell, "medokh", "--open --public --protection 0");
    join(&shell, "--name Ravens");
    let view = shell.host("view c --json").json(0);
    let is_empty_town = |place: &Value| {
        place["terrain"].as_array().unwrap().contains(&json!("town"))
            && having(&view["units"], "at", place["id"].clone()).is_empty()
    };
    let town = having(&view["places"], "owner", "blue").into_iter().find(is_empty_town).unwrap();
    edit(&shell, &format!("faction ravens stance red war\nplace {} owner red", town["id"].as_str().unwrap()));
    resolve(&shell, 1);
    let kinds = |turn| {
        Value::from_iter(issue(&shell, turn)["news"].as_array().into_iter().flatten().map(|item| item["kind"].clone()))
    };
    let standings_turn = || {
        let campaign = shell.run("public c --json").json(0);
        campaign["standings"]
            .as_array()
            .filter(|all| !all.is_empty())
            .map(|_| campaign["standingsTurn"].as_u64().unwrap_or(0))
    };
    assert_eq!((kinds(1), standings_turn()), (json!(["KIND_ARRIVED"]), None));
    assert_eq!(get(&shell, "/public/c/0.svg").await.0, 404);

    shell.host("campaign set c --show wars,standings,map --show-after 2").expect(0);
    resolve(&shell, 1);
    assert_eq!((kinds(1), kinds(2), standings_turn()), (json!(["KIND_ARRIVED"]), json!([]), Some(0)));
    assert_eq!([get(&shell, "/public/c/0.svg").await.0, get(&shell, "/public/c/1.svg").await.0], [200, 404]);
    resolve(&shell, 1);
    assert_eq!(column(&issue(&shell, 3)["news"], "message"), json!(["red and Ravens went to war."]));

    shell.host("campaign set c --show none").expect(0);
    shell.host("campaign end c").expect(0);
    assert_eq!((kinds(1), standings_turn()), (json!(["KIND_ARRIVED", "KIND_WAR", "KIND_BASE_TAKEN"]), Some(3)));
    for turn in 0..=3 {
        assert!(get(&shell, &format!("/public/c/{turn}")).await.1.contains(&format!(r#"src="{turn}.svg""#)));
        assert_eq!(get(&shell, &format!("/public/c/{turn}.svg")).await.1.contains("Ravens"), turn > 0);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn articles_come_out_with_their_turn_and_an_unsigned_one_names_nobody() {
    let (receiver, mut shell) = (Receiver::listen(), Shell::new());
    shell.start(&format!("--allow-webhook {}", receiver.url("/hooks")));
    let seats = create(&shell, "medokh", "--open --public");
    shell.host(&format!("webhook add c {} --on gazette-published", receiver.url("/hooks/news"))).expect(0);
    let write = |token: &str, options: &str| shell.run_as(token, &format!("article submit c --json {options} Text"));
    let id = |options: &str| write(&seats[0], options).json(0)["article"]["id"].as_str().unwrap().to_owned();
    let [_, rumour, rude] = ["--title Signed", "--title Rumour --unsigned", "--title Rude"].map(id);
    write(&seats[0], "--title Fourth").fails_with("3 articles");
    shell.run_as(&seats[1], &format!("article remove c {rumour}")).fails_with("UNKNOWN_ARTICLE");
    assert_eq!(shell.run_as(&seats[1], "article list c").expect(0).out, "No articles.\n");
    assert_eq!(
        column(&shell.host("article list c --json").json(0)["articles"], "author"),
        json!(["red", "red", "red"])
    );
    assert!(!get(&shell, "/public/c").await.1.contains("Rumour"));

    resolve(&shell, 1);
    let lines = receiver.wait_for("/hooks/news", 1).await[0].json()["data"]["lines"].take();
    assert!(lines.as_array().unwrap().contains(&json!("Article: Rumour")));
    shell.host(&format!("article remove c {rude}")).expect(0);
    let articles = issue(&shell, 1)["articles"].take();
    assert_eq!(
        (articles.as_array().unwrap().len(), &having(&articles, "title", "Signed")[0]["signature"]),
        (2, &json!("red"))
    );
    assert!(!having(&articles, "title", "Rumour")[0].to_string().contains("red"));

    shell.host("seat revoke c red").expect(0);
    let (_, heir) = join(&shell, "--take-over red");
    assert_eq!(shell.run_as(&heir, "article list c --turn 1").expect(0).out, "No articles.\n");
}
