//! Orders, letters and answers by mail.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{BLUE, RED, World};
use crate::rig::{BORDER, PLAINS};

#[tokio::test(flavor = "multi_thread")]
async fn a_reply_to_the_form_gets_a_verdict_on_each_line_and_counts_once_and_only_in_its_turn() {
    let world = World::new(PLAINS, "--schedule daily~21:00~UTC --hold-above 100").await;
    let (mail, form) = (&world.mail, world.form(0, RED).await);
    form.says("For example: 1 move PLACE").says("Старая гвардия");

    let first = mail.reply(&form, "", "Hello,\n\n1 move 2,1\n99 hold");
    let receipt = mail.next(RED, "receipt for turn 1").await;
    receipt.says("2 orders, 1 refused").says("# 1 move 2,1\n      accepted").says("# 99 hold\n      refused");
    // The greeting, and the line above the quotation.
    receipt.says("2 other lines");
    assert_eq!(world.shell.status()["seats"][0]["ready"].as_bool(), None);

    // A correction, then a second copy of the first mail. It must not undo the correction.
    mail.reply(&form, "", "1 move 3,1");
    mail.next(RED, "receipt for turn 1").await.says("Turn 1: 1 order.").says("marked as ready");
    mail.deliver(format!("Received: from another route\r\n{first}"));
    assert_eq!((world.rest(&form).await, world.orders(0)), (vec![], vec!["1 move 3,1".into()]));
    mail.reply(&receipt, "", "2 hold");
    let corrected = mail.next(RED, "receipt for turn 1").await;
    assert!(!corrected.says("now stand\n  # 1 move 3,1\n  # 2 hold").text.contains("Passed over\n"), "{corrected:?}");
    assert_eq!(world.orders(0), ["1 move 3,1", "2 hold"]);

    // Only those who have sent nothing are reminded.
    world.form(1, BLUE).await;
    world.services.set_clock("2020-01-02T19:00Z");
    mail.next(BLUE, "reminder for turn 1").await.says("2 January 2020, 21:00 UTC").says("77 move PLACE");
    world.services.set_clock("2020-01-02T21:00Z");
    let report = mail.next(RED, "the report of turn 1").await;
    let printed = world.shell.run_as(&world.tokens[0], "report c").expect(0).out;
    report.says(printed.trim());
    let secret = form.tag().trim_matches(['[', ']']).strip_prefix("c ").unwrap();
    assert!(!report.subject.contains(secret) && !report.text.contains(secret));
    assert_eq!(report.attachments, ["report-1.html"]);
    mail.next(RED, "orders for turn 2").await.says("# 1 \"Старая гвардия\" at 3,1");

    mail.reply(&form, "", "1 move 4,1");
    mail.next(RED, "receipt for turn 2").await.says("Refused. That was for turn 1, but turn 2 is open.");
    assert_eq!((world.rest(&form).await, world.orders(0)), (vec![], vec![]));
    world.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn only_the_secret_says_whose_a_mail_is_and_no_machine_is_answered_for_long() {
    let world = World::new(PLAINS, "").await;
    let (mail, form, blues) = (&world.mail, world.form(0, RED).await, world.form(1, BLUE).await);

    // The sender's address proves nothing, nor does the seat's token, nor a secret in the text.
    mail.write(RED, &format!("[c {}] orders", world.tokens[0]), "", &format!("{}\n1 hold", form.tag()));
    mail.next(RED, "receipt").await.says("no valid secret");
    mail.write("stranger@example.org", "[c 0123456789abcdef0123] orders", "", "1 hold");
    mail.write("Red at work <work@example.org>", &form.subject, "Reply-To: stranger@example.org\n", "2 hold");
    mail.next(RED, "receipt").await.says("Turn 1: 1 order.");
    assert_eq!(world.orders(0), ["2 hold"]);

    for mark in ["Auto-Submitted: auto-replied\n", "Return-Path: <>\n", "Precedence: bulk\n"] {
        mail.write(RED, &format!("Out of office: {}", form.subject), mark, "1 hold");
    }
    assert_eq!((world.rest(&form).await, world.orders(0)), (vec![], vec!["2 hold".into()]));

    // One that is not marked gets a receipt, and then three more.
    let mut last = blues.clone();
    for _ in 0..4 {
        mail.reply(&last, "", "I am away until 12 January.");
        last = mail.next(BLUE, "receipt").await;
    }
    mail.reply(&last, "", "I am away until 12 January.");
    assert_eq!((world.rest(&blues).await, world.shell.status()["seats"][1]["ready"].as_bool()), (vec![], None));

    world.shell.run_as(&world.tokens[0], "mail new-secret c").expect(0);
    let new = mail.next(RED, "orders for turn 1").await;
    assert_ne!(new.tag(), form.tag());
    mail.reply(&form, "", "1 hold");
    mail.next(RED, "receipt").await.says("no valid secret");
    assert_eq!(world.orders(0), ["2 hold"]);

    let html = BASE64_STANDARD.encode("<div>1 move 2,1</div><div>2 move 1,1</div><blockquote>1 hold</blockquote>");
    let subject = BASE64_STANDARD.encode(format!("Ответ: {}", new.subject));
    mail.deliver(format!(
        "From: {RED}\r\nSubject: =?utf-8?B?{subject}?=\r\nMIME-Version: 1.0\r\nContent-Type: text/html\r\n\
         Content-Transfer-Encoding: base64\r\n\r\n{html}\r\n"
    ));
    mail.next(RED, "receipt").await.says("Turn 1: 2 orders.");
    mail.write(RED, &new.subject, "", &"1 hold # to pad it out\n".repeat(200_000));
    mail.next(RED, "receipt").await.says("4 MiB at most");
    assert_eq!(world.orders(0), ["1 move 2,1", "2 move 1,1"]);
    for address in ["stranger@example.org", "work@example.org"] {
        assert_eq!(mail.unread(address).await, [""; 0]);
    }
    world.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn letters_and_answers_go_both_ways_and_a_letter_carries_nothing_of_the_form() {
    let world = World::new(BORDER, "--resolve-when-ready --table-above 1000").await;
    let (mail, france, russia) = (&world.mail, world.form(0, BLUE).await, world.form(1, RED).await);
    let outlook =
        format!("Leave Poland.\n\nFrom: Daymarch\nSent: Monday\nSubject: {}\n\n{}", france.subject, france.text);
    mail.write(BLUE, &format!("RE: {} letter to Russia", france.tag()), "", &outlook);
    mail.next(BLUE, "receipt").await.says("on its way to russia");
    let letter = mail.next(RED, "letter 1 from france").await;
    mail.reply(letter.says("> Leave Poland."), "", "Нет.");
    mail.next(BLUE, "letter 2 from russia").await.says("in reply to 1");
    let letters = world.shell.run_as(&world.tokens[1], "letter list c --json").json(0)["letters"].take();
    assert_eq!([&letters[0]["text"], &letters[1]["text"]], ["Leave Poland.", "Нет."]);

    world.shell.run_as(&world.tokens[2], "ready c").expect(0);
    mail.reply(&france, "", "1 move poland");
    mail.reply(&russia, "", "3 hold\n> 2 hold");
    mail.next(RED, "receipt").await.says("on its way to france");
    mail.next(RED, "receipt").await.says("# 2 hold\n      This is quoted").says("does not mark you as ready");
    mail.reply(&russia, "letter to Kingdom of France", "Hello");
    mail.next(RED, "receipt").await.says("france, russia and austria");
    mail.reply(&russia, "", "Ready.");
    let question = mail.next(RED, "answers for turn 1").await;
    mail.reply(question.says("1-retreat-2").says("stand, lithuania"), "", "1-retreat-2 lithuania");
    mail.next(RED, "orders for turn 2").await.says("# 2 at lithuania");
    assert!(!mail.unread(BLUE).await.iter().any(|subject| subject.contains("answers")));

    world.shell.host("campaign end c").expect(0);
    mail.next(RED, "the campaign has ended").await.says("after turn 1");
    world.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn in_sequence_a_form_comes_with_the_go_and_its_orders_end_the_go_unless_they_say_wait() {
    let world = World::new(crate::rig::RAID, "").await;
    let (mail, form) = (&world.mail, world.form(0, RED).await);
    let welcome = world.enrol(1, BLUE).await;
    mail.reply(&form, "wait", "1 hold");
    mail.next(RED, "receipt for turn 1").await.says("done");
    mail.reply(&form, "", "petition May I build a bridge?");
    mail.next(RED, "receipt for turn 1").await;
    assert_eq!((world.rest(&welcome).await, world.shell.status()["go"].as_str()), (vec![], Some("red")));
    mail.reply(&form, "", "2 hold");
    mail.next(BLUE, "orders for turn 1").await;
    assert_eq!(world.shell.status()["go"], "blue");
    world.services.finish().await;
}
