//! Replacing a lost token.

use super::{RED, World};
use crate::rig::PLAINS;

#[tokio::test(flavor = "multi_thread")]
async fn a_link_works_once_within_a_day_and_the_old_token_lasts_until_then() {
    let world = World::new(PLAINS, "").await;
    let (mail, shell, old, form) = (&world.mail, &world.shell, &world.tokens[0], world.form(0, RED).await);
    shell.submit(old, "1 hold").expect(0);
    let answers = ["c RED@example.org", "c nobody@example.org", "none red@example.org"]
        .map(|asked| shell.run(&format!("mail link {asked}")).expect(0).out);
    assert!(answers.iter().all(|answer| *answer == answers[0]));
    let stale = mail.next(RED, "your new link").await;
    stale.says(&format!("\n{}/#campaign=c&link=", shell.server));
    world.services.set_clock("2020-01-03T12:00Z");
    shell.run(&format!("mail use-link c {}", stale.code())).fails_with("BAD_CODE");

    // A stranger who asks again and again neither floods the address nor cancels its link.
    (0..5).for_each(|_| _ = shell.run("mail link c red@example.org").expect(0));
    let link = mail.next(RED, "your new link").await;
    mail.reply(&form, "", "2 hold");
    mail.next(RED, "receipt").await;
    assert_eq!(mail.unread(RED).await, ["c: your new link"; 2]);
    shell.run_as(old, "view c").expect(0);
    shell.run(&format!("mail use-link c {}", form.tag().trim_matches(['[', ']', 'c', ' ']))).fails_with("BAD_CODE");

    let used = shell.run(&format!("mail use-link c {} --json", link.code())).json(0);
    let new = used["seat"]["token"].as_str().unwrap();
    shell.run_as(old, "view c").fails_with("BAD_TOKEN");
    assert_eq!(shell.run_as(new, "orders show c --json").json(0)["orders"][0]["text"], "2 hold");
    shell.run(&format!("mail use-link c {}", link.code())).fails_with("BAD_CODE");
    mail.reply(&form, "", "1 hold");
    mail.next(RED, "receipt").await.says("Turn 1: 1 order.");
    assert_eq!(mail.unread("nobody@example.org").await, [""; 0]);
    world.services.finish().await;
}
