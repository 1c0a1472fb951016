//! What a report says of the campaign: deadlines, questions, messages, re-runs and the ending.

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::reports::{assert_self_contained, named};
use crate::rig::{PLAINS, Shell};

/// Whether the text and the page of a report say this. The two must agree.
fn says(shell: &Shell, token: &str, options: &str, words: &str) -> bool {
    let [text, html] =
        ["", "--html"].map(|form| shell.run_as(token, &format!("report c {options} {form}")).expect(0).out);
    assert_self_contained(&html);
    assert_eq!(text.contains(words), html.contains(words), "`{words}` in {text}");
    text.contains(words)
}

#[test]
fn the_deadline_and_the_ending_are_in_the_latest_report_alone() {
    let shell = Shell::with_server();
    let red = &shell.create(PLAINS, "")[0];
    shell.host("campaign resolve c").expect(0);
    let day = Timestamp::now() + SignedDuration::from_hours(240);
    shell.host(&format!("campaign extend c --until {}T21:00+01:00", day.strftime("%F"))).expect(0);
    let deadline = &format!("{}, 20:00 UTC", day.strftime("%A %-d %B %Y"));
    assert!(says(&shell, red, "", deadline) && !says(&shell, red, "--turn 0", deadline));
    assert!(shell.run_as(red, "orders template c").expect(0).out.contains(&format!("# Deadline: {deadline}")));

    shell.host("campaign end c --winner blue --because <script>peace").expect(0);
    assert!(says(&shell, red, "", "The winner is blue.") && !says(&shell, red, "--turn 0", "The winner"));
    assert!(!says(&shell, red, "", deadline));
}

#[test]
fn a_message_reaches_only_its_faction_and_a_rerun_marks_only_its_turn() {
    let shell = Shell::with_server();
    let seats = shell.create(PLAINS, "");
    shell.host("campaign resolve c").expect(0);
    shell.host("campaign message c </p><script>Beware --to red").expect(0);
    assert!(says(&shell, &seats[0], "", "Beware") && !says(&shell, &seats[1], "", "Beware"));

    assert!(!says(&shell, &seats[0], "", "has run this turn again"));
    shell.write("o", "faction red\n1 2");
    shell.host("campaign rerun c o").expect(0);
    assert!(says(&shell, &seats[0], "", "has run this turn again"));
    assert_eq!(shell.run_as(&seats[0], "report c --json").json(0)["revised"], true);
    assert_eq!(shell.run_as(&seats[0], "report c --turn 0 --json").json(0)["revised"], Value::Null);
}

#[test]
fn an_open_question_is_in_the_report_of_the_faction_that_must_answer() {
    let shell = Shell::with_server();
    let refuge = r#"{ id = "c", terrain = "land", borders = ["b"] }, { id = "b","#;
    let seats = shell
        .create(&named("x").replace(r#"{ id = "b","#, refuge).replace(r#"owns = ["b"]"#, r#"owns = ["b", "c"]"#), "");
    shell.write("o", "1 move b");
    shell.run_as(&seats[0], "orders submit c o").expect(0);
    shell.host("campaign resolve c").expect(0);
    assert!(says(&shell, &seats[1], "", "1-retreat-2") && !says(&shell, &seats[0], "", "1-retreat-2"));
}
