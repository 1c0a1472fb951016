//! Text as people really send it, by every way in.

use std::fs::File;

use serde_json::{Value, json};

use crate::offline::column;
use crate::rig::{BORDER, CROSSING, Shell, daymarch};

const MAIL: &str = "From: Ann\nSubject: Re: turn 1\n\nHello all,\n```\n• “KING’S OWN” Move Poland.\n```\n\
    > 1 hold\n-- \nAnn\n1 move vienna\n";

/// As Notepad saves "Unicode".
fn notepad(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn named(name: &str) -> String {
    BORDER.replace("{ id = \"1\",", &format!("{{ id = \"1\", name = \"{name}\","))
}

/// Runs a command with a file as its standard input.
fn piped(shell: &Shell, token: &str, arguments: &str, file: &str) -> Value {
    let mut command = daymarch();
    command.current_dir(&shell.folder).args(arguments.split(' '));
    command.env("DAYMARCH_SERVER", &shell.server).env("DAYMARCH_TOKEN", token);
    let output = command.stdin(File::open(shell.folder.path().join(file)).unwrap()).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

#[track_caller]
fn assert_mail_was_read(answer: &Value) {
    assert_eq!((column(&answer["orders"], "line"), &answer["orders"][0]["reason"]), (json!([6]), &Value::Null));
    assert_eq!(column(&answer["passedOver"], "line"), json!([1, 2, 4, 8, 11]));
}

#[tokio::test]
async fn a_mail_gives_the_clean_files_turn_by_every_way_in() {
    let mut shell = Shell::new();
    shell.write("clean.toml", named("King's Own"));
    shell.write("clean.orders", "1 move poland");
    shell.write("clean.answers", "1-retreat-2 stand\n1-battle-poland winner=france 2:infantry=5");
    let clean = shell.run("resolve clean.toml --orders clean.orders --answers clean.answers --json").json(0);

    shell.write("C.TOML", notepad(&named("King's Own")));
    shell.write("turn/RED.EML", notepad(MAIL));
    shell.write("turn/RED.EML~", "1 move vienna");
    shell.write("answers", notepad("1–retreat–2: Stand.\n1-battle-poland;winner = France;2:infantry=5.0\n"));
    let offline = shell.run("resolve C.TOML --orders turn --answers answers --json");
    let text = shell.run("resolve C.TOML --orders turn --answers answers").expect(0).out;
    assert!(text.contains("RED.EML:11: 1 move vienna\n      This is in the signature"), "{text}");
    let from_stdin = piped(&shell, "", "resolve C.TOML --orders - --answers answers --json", "turn/RED.EML");
    for played in [offline.json(0), from_stdin] {
        assert_mail_was_read(&played);
        assert_eq!(played["hash"], clean["hash"]);
    }

    shell.write("data/admin.token", notepad("the-hosts-own-x7Kq2\n"));
    shell.start("");
    let host = "\u{feff}the-hosts-own-x7Kq2\r\n";
    let seats = shell.run_as(host, "campaign create C.TOML --name c --json").json(0)["seats"].take();
    let [france, russia] = [0, 1].map(|seat| format!("\u{200b}{}\n", seats[seat]["token"].as_str().unwrap()));
    assert_mail_was_read(&piped(&shell, &france, "orders check c - --json", "turn/RED.EML"));

    daymarch_chassis::tls::prepare();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let request = json!({"campaign": "c", "file": {"text": format!("\u{feff}{}", MAIL.replace('\n', "\r\n"))}});
    let post = client.post(format!("{}/daymarch.v1.TurnService/SubmitOrders", shell.server));
    let response = post
        .header("authorization", format!("Bearer {}", france.trim()).into_bytes())
        .body(request.to_string())
        .send()
        .await
        .unwrap();
    assert_mail_was_read(&serde_json::from_slice::<Value>(&response.bytes().await.unwrap()).unwrap());

    for empty in ["", "\u{feff}\r\n", "Please hold\n> 1 hold\n-- \nAnn"] {
        shell.submit(&france, empty);
    }
    let greeting = shell.submit(&france, "Hi Sam,\n> 1 hold").expect(1);
    assert!(greeting.err.contains("no order was read"), "{greeting:?}");
    shell.run_as(host, "campaign resolve c").expect(0);
    shell.run_as(&russia, "answer c 1–retreat–2 Stand.").expect(0);
    shell.run_as(host, "answer c 1-battle-poland winner = France, 2:infantry=５").expect(0);
    assert_eq!(shell.run_as(host, "campaign status c --json").json(0)["hash"], clean["hash"]);
}

#[test]
fn a_name_in_many_scripts_comes_whole_through_a_campaign_and_its_export() {
    let name = "Гвардия الحرس\u{200f} می\u{200c}رود 第１軍𠮷 क्षत्रिय 👩\u{200d}🚀❤\u{fe0f}";
    let shell = Shell::with_server();
    let seats = shell.create(&named(name), "");
    let template = shell.run_as(&seats[0], "orders template c").expect(0).out;
    assert!(template.contains(name), "{template}");
    shell.submit(&seats[0], &format!("{template}\"{name}\" move vienna")).expect(0);
    shell.host("campaign resolve c --defaults").expect(0);
    shell.write("edits", notepad(&format!("unit 3 name “{name}”")));
    shell.host("campaign edit c edits").expect(0);
    shell.host("campaign export c -o c.export").expect(0);
    shell.host("campaign import c.export --name copy").expect(0);

    let shown = [
        "report c --as france",
        "report copy --as france --html",
        "view copy --as russia --json",
        "render c.toml -o c.svg",
    ];
    for command in shown {
        let out = shell.host(command).expect(0).out;
        assert!(if command.ends_with("svg") { shell.read("c.svg") } else { out }.contains(name), "{command}");
    }
}

#[test]
fn an_order_that_is_odd_to_store_does_not_hold_up_a_campaign() {
    let shell = Shell::with_server();
    let battery = CROSSING.replace("infantry = 30 }", "infantry = 30 }, name = '6\" Battery'");
    let red = shell.create(&battery, "").remove(0);
    // In lower case each of these is two characters, and the word is too long.
    let word = "İ".repeat(33);
    let text = format!("1 set {word}\n1 move 1,0 pace={word}\n'6\" Battery' move 1,1\n'8\" Battery' move 1,1");
    let verdicts = shell.submit(&red, &text).json(1)["orders"].take();
    assert_eq!(column(&verdicts, "reason"), json!(["UNREADABLE", "UNREADABLE", null, "UNKNOWN_UNIT"]));
    shell.submit(&red, "1 move 1,0").expect(0);
    shell.host("campaign resolve c").expect(0);
}

#[test]
fn a_greeting_puts_no_seat_in_error() {
    let shell = Shell::with_server();
    let france = shell.create(BORDER, "").remove(0);
    let submitted = shell.submit(&france, "Hi Sam,\n\n01 move to poland\n\nThanks, Ann").json(0);
    assert_eq!(column(&submitted["orders"], "text"), json!(["1 move poland"]));
    assert_eq!(column(&submitted["passedOver"], "text"), json!(["Hi Sam,", "Thanks, Ann"]));
    assert_eq!(shell.host("campaign status c --json").json(0)["seats"][0]["attendance"], "ATTENDANCE_IN");
}

#[test]
fn a_plus_sign_sets_nothing_in_an_edit() {
    let shell = Shell::with_server();
    shell.create(BORDER, "");
    shell.write("edits", "faction france values treasury=+5");
    assert!(shell.host("campaign edit c edits").expect(1).err.contains("`treasury+=5`"));
    shell.write("edits", "faction france values treasury=7\nfaction france values treasury+=5");
    assert!(shell.host("campaign edit c edits").expect(0).out.contains("treasury=12"));
}
