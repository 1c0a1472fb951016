//! Sealed orders leave the file only when their seat says so, or is told.

use serde_json::{Value, json};

use crate::offline::column;
use crate::rig::{BORDER, PLAINS, Shell};

fn on_file(shell: &Shell, token: &str) -> Value {
    shell.run_as(token, "orders show c --json").json(0)
}

#[test]
fn a_player_withdraws_some_orders_or_all_and_they_are_not_played() {
    let shell = Shell::with_server();
    let red = shell.create(PLAINS, "").remove(0);
    let before = shell.run_as(&red, "view c --json").json(0)["units"].take();
    shell.submit(&red, "1 3 2\n2 3 2").expect(0);
    shell.run_as(&red, "ready c").expect(0);

    shell.run_as(&red, "orders withdraw c 3").fails_with("UNKNOWN_UNIT");
    let withdrawn = shell.run_as(&red, "orders withdraw c 1 --json --request-id once").json(0);
    assert_eq!(column(&withdrawn["dropped"], "line"), json!([1]));
    assert_eq!(shell.run_as(&red, "orders withdraw c 1 --json --request-id once").json(0), withdrawn);
    let listed = on_file(&shell, &red);
    assert_eq!((column(&listed["orders"], "line"), &listed["revision"]), (json!([2]), &withdrawn["revision"]));
    assert_eq!(shell.status()["seats"][0]["ready"], Value::Null);

    shell.run_as(&red, "orders withdraw c --if-revision 1").fails_with("WRONG_REVISION");
    shell.run_as(&red, "orders withdraw c").expect(0);
    shell.host("campaign resolve c").expect(0);
    assert_eq!(column(&shell.run_as(&red, "view c --json").json(0)["units"], "at"), column(&before, "at"));
}

#[test]
fn a_seat_withdraws_only_its_own_orders() {
    let shell = Shell::with_server();
    let red = shell.create(PLAINS, "").remove(0);
    let invited = shell.host("seat invite c wing --faction red --units 2 --json").json(0);
    let wing = invited["seat"]["token"].as_str().unwrap();
    shell.submit(&red, "1 3 2").expect(0);
    shell.submit(wing, "2 3 2").expect(0);
    assert_eq!(column(&on_file(&shell, &red)["orders"], "seat"), json!(["red", "wing"]));

    shell.run_as(wing, "orders withdraw c 1").fails_with("NOT_YOUR_UNIT");
    shell.run_as(wing, "orders withdraw c").expect(0);
    assert_eq!(column(&on_file(&shell, &red)["orders"], "seat"), json!(["red"]));
}

#[test]
fn an_order_that_an_edit_undoes_stays_listed_and_is_in_the_report() {
    let shell = Shell::with_server();
    let red = shell.create(PLAINS, "").remove(0);
    let submitted = shell.submit(&red, "1 3 2\n2 3 2").json(0);
    for edit in ["remove unit 1", "unit 2 name \"Rearguard\""] {
        shell.write("edits", edit);
        shell.host("campaign edit c edits").expect(0);
    }
    let listed = on_file(&shell, &red);
    assert_eq!(column(&listed["orders"], "reason"), json!([null, "UNKNOWN_UNIT"]));
    assert_ne!(listed["revision"], submitted["revision"]);

    shell.host("campaign resolve c").expect(0);
    let message = shell.run_as(&red, "report c --json").json(0)["messages"][0]["text"].take();
    assert!(message.as_str().unwrap().contains(submitted["orders"][0]["text"].as_str().unwrap()), "{message}");
}

#[test]
fn a_trial_of_a_rerun_names_the_questions_that_it_has_answered_for_others() {
    let shell = Shell::with_server();
    shell.create(BORDER, "--table-above 100");
    shell.host("campaign resolve c").expect(0);
    shell.write("mended", "faction france\n1 move poland");
    let tried = shell.host("campaign rerun c mended --check --json").json(0);
    assert_eq!(column(&tried["defaulted"], "faction"), json!(["russia"]));
}

#[test]
fn a_seat_stays_in_error_until_it_sends_orders_or_withdraws_them() {
    let shell = Shell::with_server();
    let red = shell.create(PLAINS, "").remove(0);
    let attendance = || shell.status()["seats"][0]["attendance"].take();
    shell.submit(&red, "1 3 2\n3 hold").expect(1);
    shell.submit(&red, "Thanks, see you on Saturday!");
    assert_eq!(attendance(), "ATTENDANCE_IN_ERROR");
    shell.run_as(&red, "orders withdraw c").expect(0);
    assert_eq!(attendance(), "ATTENDANCE_IN");
}
