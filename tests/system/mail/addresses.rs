//! Who is sent mail, and who is not.

use super::{BLUE, RED, World};
use crate::rig::{PLAINS, Shell};

#[tokio::test(flavor = "multi_thread")]
async fn an_address_gets_one_request_and_nothing_else_until_it_confirms() {
    let world = World::new(PLAINS, "").await;
    let (mail, shell, [red, blue]) = (&world.mail, &world.shell, [&world.tokens[0], &world.tokens[1]]);
    let blues = world.form(1, BLUE).await;
    for _ in 0..2 {
        shell.run_as(red, "mail set c Red~<red@example.org>").expect(0);
    }
    shell.run_as(blue, "mail set c RED@example.org").fails_with("asked to confirm already");
    shell.run_as(red, "mail set c a@example.org,b@example.org").fails_with("one mail address");
    shell.run_as(red, "mail set c host@example.org").fails_with("the server's own");
    shell.host("mail set c a@example.org").fails_with("no seat");
    shell.host("mail set c a@example.org --as red").fails_with("NOT_ALLOWED");
    let request = mail.next(RED, "confirm your address").await;

    mail.reply(&request, "", "I am away until Monday.");
    mail.write(RED, &request.subject, "Auto-Submitted: auto-replied\n", "");
    shell.run("mail link c red@example.org").expect(0);
    shell.run_as(blue, "letter send c --to red Hello").expect(0);
    shell.host("campaign resolve c").expect(0);
    world.rest(&blues).await;
    let own = shell.run_as(red, "mail show c --json").json(0)["contacts"].take();
    assert_eq!(own, serde_json::json!([{"seat": "red", "unconfirmedAddress": RED}]));
    assert_eq!(mail.unread(RED).await, [""; 0]);

    world.services.set_clock("2020-01-03T12:00Z");
    shell.run(&format!("mail confirm c {}", request.code())).fails_with("BAD_CODE");
    shell.run_as(red, "mail set c red@example.org --only-links").expect(0);
    let code = mail.next(RED, "confirm your address").await.code().to_owned();
    (0..2).for_each(|_| _ = shell.run(&format!("mail confirm c {code}")).expect(0));
    let welcome = mail.next(RED, "welcome").await;
    shell.host("campaign resolve c").expect(0);
    assert_eq!(world.rest(&welcome).await, [""; 0]);
    mail.reply(&welcome, "start", "");
    mail.next(RED, "orders for turn 3").await;

    for number in 0..3 {
        shell.run_as(red, &format!("mail set c {number}@example.org")).expect(0);
    }
    shell.run_as(red, "mail set c 3@example.org").fails_with("3 addresses");
    shell.run_as(red, "mail remove c").expect(0);
    shell.run_as(red, "mail set c 3@example.org").fails_with("3 addresses");
    world.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_address_goes_with_its_occupant_and_is_in_no_export() {
    let mut world = World::new(PLAINS, "").await;
    let (form, blues) = (world.form(0, RED).await, world.form(1, BLUE).await);
    let shown = world.shell.host("mail show c").expect(0).out;
    assert!(shown.contains(RED) && shown.contains(BLUE), "{shown}");
    world.shell.host("campaign export c -o c.export").expect(0);
    world.shell.host("campaign import c.export --name copy").expect(0);
    assert!(world.shell.host("mail show copy").expect(0).out.contains("No address"));
    assert!(!world.shell.host("campaign audit c").expect(0).out.contains("@"));

    // The report that is still to be sent is the next occupant's.
    world.mail.smtp.stop();
    world.shell.host("campaign resolve c").expect(0);
    world.shell.host("seat replace c red").expect(0);
    world.mail.smtp.start();
    world.mail.next(RED, "you have no seat").await;
    world.mail.write(RED, form.tag(), "", "1 hold");
    world.rest(&blues).await;
    assert_eq!(world.mail.unread(RED).await, [""; 0]);
    assert_eq!(world.shell.host("orders show c --json").json(0)["orders"].as_array(), None);
    world.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_campaign_can_keep_out_those_who_have_not_confirmed_an_address_of_their_own() {
    let maker = Shell::new();
    maker.run("generate --ruleset medokh --size 70x70 --factions 2 --units 8 --seed 1 -o w.toml").expect(0);
    let world = World::new(&maker.read("w.toml"), "--open --confirm-address").await;
    let (mail, shell) = (&world.mail, &world.shell);
    let join = |name: &str, address: &str| {
        let joined = shell.run(&format!("join c --name {name} --address {address} --json")).json(0);
        assert!(joined["waitsFor"].as_str().unwrap().contains("confirmed"));
        joined["seat"]["token"].as_str().unwrap().to_owned()
    };
    shell.run("join c --name Ravens").fails_with("takes a mail address");
    let token = join("Ravens", RED);
    shell.host("campaign resolve c").expect(0);
    shell.run_as(&token, "view c").fails_with("address to be confirmed");
    mail.reply(&mail.next(RED, "confirm your address").await, "", "");
    mail.next(RED, "orders for turn 2").await.says("ravens-1 move");
    shell.run_as(&token, "view c").expect(0);

    let twin = join("Crows", RED);
    shell.run(&format!("mail confirm c {}", mail.next(RED, "confirm").await.code())).fails_with("Another seat");
    shell.run_as(&twin, "view c").fails_with("BAD_TOKEN");

    // A name is held for a day.
    join("Rooks", "nobody@example.org");
    shell.run("join c --name Rooks --address blue@example.org").fails_with("NAME_TAKEN");
    world.services.set_clock("2020-01-03T12:00Z");
    join("Rooks", BLUE);
    assert_eq!(shell.status()["applicants"].as_array().unwrap().len(), 1);
    world.services.finish().await;
}

#[test]
fn a_server_with_no_mail_account_says_so() {
    let shell = Shell::with_server();
    let red = &shell.create(PLAINS, "")[0];
    assert!(shell.run_as(red, "mail show c").expect(0).out.contains("sends no mail"));
    shell.run_as(red, "mail set c red@example.org").fails_with("--smtp");
    shell.run("mail link c red@example.org").fails_with("--smtp");
    shell.host("campaign set c --confirm-address").fails_with("--smtp");
    shell.run("up --data other --listen 127.0.0.1:0 --imap imap://a:b@localhost").fails_with("need --smtp");
}
