//! Letters between factions: who has them and when, their threads and marks, and that they last.

use daymarch_chassis::Service;
use serde_json::{Value, json};

use crate::offline::column;
use crate::rig::{Club, Curl, eventually};

async fn write(writer: &Curl, to: &[&str], text: &str, reply_to: u32) -> Value {
    writer.must("SendLetter", json!({"to": to, "text": text, "replyTo": reply_to})).await["letter"].take()
}

async fn letters(reader: &Curl, request: Value) -> Value {
    reader.must("ListLetters", request).await["letters"].take()
}

async fn texts(reader: &Curl) -> Value {
    column(&letters(reader, json!({})).await, "text")
}

async fn reported(reader: &Curl, request: Value) -> Value {
    column(&reader.must("GetReport", request).await["letters"], "text")
}

async fn watcher(club: &Club, seat: &str, faction: &str) -> Curl {
    let request = json!({"seat": seat, "role": "ROLE_WATCHER", "faction": faction});
    club.host.with(club.host.must("CreateSeat", request).await["seat"]["token"].as_str().unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn each_faction_numbers_and_threads_only_the_letters_that_it_has() {
    let club = Club::start(json!({})).await;
    let [france, russia, austria] = club.seats();
    write(&france, &["russia"], "Shall we share Austria?", 0).await;
    assert_eq!(write(&russia, &[], "Gladly.", 1).await["to"], json!(["france"]));
    write(&france, &["russia", "austria"], "We are all friends.", 2).await;
    write(&russia, &["austria"], "Beware of France.", 1).await;
    write(&austria, &[], "Are we?", 1).await;

    let of_russia = letters(&russia, json!({})).await;
    assert_eq!(column(&of_russia, "thread"), json!([1, 1, 1, 1, 1]));
    assert_eq!(column(&of_russia, "replyTo"), json!([null, 1, 2, 1, 3]));
    // One thread would tell Austria that its first two letters go back to one that it has not seen.
    let of_austria = letters(&austria, json!({})).await;
    assert_eq!(column(&of_austria, "id"), json!([1, 2, 3]));
    assert_eq!(column(&of_austria, "thread"), json!([1, 2, 1]));
    assert_eq!(column(&of_austria, "replyTo"), json!([null, null, 1]));
    assert_eq!(column(&letters(&austria, json!({"thread": 3})).await, "id"), json!([1, 3]));
    assert_eq!(austria.refusal("SendLetter", json!({"replyTo": 4, "text": "?"})).await, "UNKNOWN_LETTER");

    let page = russia.must("ListLetters", json!({"limit": 3})).await;
    assert_eq!((column(&page["letters"], "id"), &page["nextBefore"]), (json!([3, 4, 5]), &json!(3)));
    let page = russia.must("ListLetters", json!({"limit": 3, "before": 3})).await;
    assert_eq!((column(&page["letters"], "id"), &page["nextBefore"]), (json!([1, 2]), &Value::Null));

    let once = json!({"to": ["austria"], "text": "Once.", "requestId": "r"});
    assert_eq!(france.must("SendLetter", once.clone()).await, france.must("SendLetter", once).await);
    assert_eq!(austria.status().await["mailbox"]["latest"], 4);
    assert_eq!(france.refusal("SendLetter", json!({"to": ["spain"], "text": "?"})).await, "UNKNOWN_FACTION");
    assert_eq!(france.refusal("SendLetter", json!({"to": ["russia"], "text": "a".repeat(16_385)})).await, "TOO_LARGE");
    club.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn each_seat_has_its_own_marks_and_a_new_seat_has_no_earlier_letters() {
    let club = Club::start(json!({})).await;
    let ([france, russia], early) = (club.seats(), watcher(&club, "early", "russia").await);
    write(&france, &["russia"], "One", 0).await;
    let late = watcher(&club, "late", "russia").await;
    write(&france, &["russia"], "Two", 0).await;
    assert_eq!((texts(&early).await, texts(&late).await), (json!(["One", "Two"]), json!(["Two"])));
    assert_eq!(reported(&late, json!({})).await, json!(["Two"]));
    assert_eq!(late.refusal("ListLetters", json!({"thread": 1})).await, "UNKNOWN_LETTER");
    assert!(russia.status().await["mailbox"]["readers"].as_str().unwrap().contains("russia, early and late"));

    russia.must("MarkLetters", json!({"letters": [2, 2]})).await;
    for (reader, unread) in [(&france, json!([])), (&russia, json!([1])), (&early, json!([1, 2])), (&late, json!([2]))]
    {
        assert_eq!(column(&letters(reader, json!({"onlyUnread": true})).await, "id"), unread);
        let count = reader.status().await["mailbox"]["unread"].as_u64().unwrap_or(0);
        assert_eq!(count as usize, unread.as_array().unwrap().len());
    }
    assert_eq!(russia.must("MarkLetters", json!({"letters": [2], "undo": true})).await["mailbox"]["unread"], 2);
    assert_eq!(russia.refusal("MarkLetters", json!({"letters": [1, 3]})).await, "UNKNOWN_LETTER");
    club.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_game_master_reads_only_what_was_written_while_letters_were_open() {
    let club = Club::start(json!({})).await;
    let ([france, russia], host) = (club.seats(), &club.host);
    club.hook(host, "/as-russia", "LETTER_RECEIVED", json!({"asFaction": "russia"})).await;
    let before = host.status().await;
    write(&france, &["russia"], "Secret", 0).await;
    assert_eq!(host.status().await, before);
    assert!(club.is_untold(host, "/as-russia").await);
    for method in ["ListLetters", "GetReport", "RenderReport", "GetSnapshot"] {
        assert!(!host.must(method, json!({"asFaction": "russia"})).await.to_string().contains("Secret"), "{method}");
    }
    let readers = async || france.status().await["mailbox"]["readers"].as_str().unwrap().to_owned();
    assert!(readers().await.contains("game master cannot read") && readers().await.contains("exports"));

    host.must("UpdateCampaign", json!({"settings": {"openLetters": true}})).await;
    assert!(readers().await.contains("game master can read"));
    assert!(france.must("GetSnapshot", json!({})).await["messages"][0]["text"].as_str().unwrap().contains("can read"));
    let careful = json!({"to": ["russia"], "text": "Secret", "onlyIfPrivate": true});
    assert_eq!(france.refusal("SendLetter", careful).await, "WRONG_STATE");
    write(&russia, &[], "Open", 1).await;
    host.must("UpdateCampaign", json!({"reset": ["open_letters"]})).await;
    write(&france, &[], "Secret again", 2).await;

    let open = letters(host, json!({})).await;
    assert_eq!(
        [column(&open, "text"), column(&open, "id"), column(&open, "replyTo")],
        [json!(["Open"]), json!([1]), json!([null])]
    );
    assert_eq!(reported(host, json!({"asFaction": "france"})).await, json!(["Open"]));
    assert_eq!(letters(host, json!({"asFaction": "austria"})).await, Value::Null);
    assert!(!host.must("ListAudit", json!({})).await.to_string().contains("Secret"));
    club.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_shows_of_a_couriers_letter_until_its_turn_is_published() {
    let club = Club::start(json!({"courier": true, "review": true})).await;
    let ([france, russia, austria], host) = (club.seats(), &club.host);
    club.hook(&russia, "/russia", "LETTER_RECEIVED", json!({})).await;
    club.hook(&austria, "/austria", "LETTER_RECEIVED", json!({})).await;
    let before = russia.must("GetSnapshot", json!({})).await;
    assert_eq!(write(&france, &["russia"], "First", 0).await["inTransit"], true);
    assert_eq!(russia.must("GetSnapshot", json!({})).await, before);
    assert_eq!(write(&russia, &["austria"], "Own", 0).await["id"], 1);
    host.must("ResolveTurn", json!({})).await;
    assert_eq!((texts(&russia).await, reported(&russia, json!({})).await), (json!(["Own"]), json!([])));
    assert!(club.is_untold(&russia, "/russia").await);

    host.must("PublishTurn", json!({})).await;
    assert_eq!(reported(&russia, json!({})).await, json!(["First"]));
    assert_eq!(letters(&france, json!({})).await[0]["inTransit"], Value::Null);
    let notice = club.receiver.wait_for("/russia", 1).await[0].json();
    assert_eq!(
        (&notice["type"], &notice["data"]),
        (&json!("letter.received"), &json!({"campaign": "c", "letters": 1}))
    );

    // Publishing the last turn again delivers nothing of this one.
    write(&france, &["russia"], "Second", 0).await;
    host.must("RerunTurn", json!({})).await;
    host.must("PublishTurn", json!({})).await;
    assert_eq!(texts(&russia).await, json!(["Own", "First"]));
    host.must("EndCampaign", json!({})).await;
    assert_eq!(reported(&russia, json!({})).await, json!(["First", "Second"]));
    assert_eq!(reported(&russia, json!({"turn": 0})).await, json!([]));
    club.receiver.wait_for("/russia", 2).await;
    assert_eq!(club.receiver.wait_for("/austria", 1).await.len(), 1);
    club.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn letters_and_petitions_survive_a_restart_a_move_and_an_import() {
    let mut club = Club::start(json!({})).await;
    let [france, russia] = club.seats();
    write(&france, &["russia"], "Read", 0).await;
    write(&france, &["russia"], "Unread", 1).await;
    russia.must("MarkLetters", json!({"letters": [1]})).await;
    russia.must("SubmitPetition", json!({"text": "Burn Moscow."})).await;
    club.host.must("UpdateCampaign", json!({"settings": {"courier": true}})).await;
    write(&france, &["russia"], "Late", 0).await;
    let all = async |seat: &Curl, campaign: &str| {
        let about = json!({"campaign": campaign});
        (seat.must("ListLetters", about.clone()).await, seat.must("ListPetitions", about).await)
    };
    let (before, api) = (all(&russia, "c").await, club.services.host());

    club.services.restart(Service::Orchestrator).await;
    eventually("the orchestrator", async || api.status().await.ok()).await;
    assert_eq!(all(&russia, "c").await, before);

    let annex = club.services.annex().await;
    let is_annex =
        |one: &daymarch_api::v1::list_instances_response::Instance| one.service == "orchestrator" && !one.home;
    let there = eventually("the annex", async || api.instances().await.unwrap().into_iter().find(is_annex)).await;
    assert!(api.move_to(&[there.id, String::new(), String::new()]).await.unwrap().moved);
    assert_eq!(all(&russia, "c").await, before);

    let shell = club.services.shell();
    shell.host("campaign export c -o c.export").expect(0);
    let seats = shell.host("campaign import c.export --name d --json").json(0)["seats"].take();
    let copy = club.host.with(seats[1]["token"].as_str().unwrap());
    assert_eq!(all(&copy, "d").await, before);
    shell.host("campaign resolve d").expect(0);
    assert_eq!(reported(&copy, json!({"campaign": "d"})).await, json!(["Read", "Unread", "Late"]));
    tokio::join!(annex.finish(), club.services.finish());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_letter_stays_text_in_the_terminal_and_in_reports() {
    let club = Club::start(json!({})).await;
    let (shell, [france]) = (club.services.shell(), club.seats());
    write(&france, &["russia"], "<script>x</script>\u{1b}[2J\nFrom the game master", 0).await;
    let russia = |arguments: &str| shell.run_as(&club.tokens[1], arguments).expect(0).out;
    assert!(russia("campaign status c").contains("You have 1 unread letter"));
    for printed in ["letter list c", "report c", "letter read c"].map(russia) {
        assert!(printed.contains("Letter 1, from france to russia in turn 1"), "{printed}");
        assert!(printed.contains("\n  > From the game master") && !printed.contains('\u{1b}'), "{printed}");
    }
    let page = russia("report c --html");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));
    assert!(russia("letter list c --unread").starts_with("0 letters"));
    assert!(
        russia("letter send c --reply-to 1 --to austria --to france No")
            .contains("Letter 2 has reached austria and france.")
    );
    shell.host("letter send c --as russia --to france Forged").fails_with("NOT_ALLOWED");
    club.services.finish().await;
}
