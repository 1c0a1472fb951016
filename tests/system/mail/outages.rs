//! Mail servers and services that are away, and mail servers that insist on TLS.

use daymarch_chassis::Service;

use super::{BLUE, RED, World};
use crate::rig::{Authority, MailServers, PLAINS, Process, Shell, daymarch, eventually};

async fn trouble(shell: &Shell, words: &str) {
    eventually(words, async || shell.host("mail show c").out.contains(words).then_some(())).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn mail_servers_that_are_away_hold_up_no_turn_and_lose_nothing_across_a_restart() {
    let mut world = World::new(PLAINS, "").await;
    let form = world.form(0, RED).await;
    world.mail.smtp.stop();
    world.mail.imap.stop();
    world.mail.reply(&form, "", "1 move 2,1");
    // This one names no turn, and so is for the one in which it arrived.
    world.mail.write(RED, form.tag(), "", "2 move 1,1");
    world.services.set_clock("2100-01-01T00:00Z");
    (0..2).for_each(|_| _ = world.shell.host("campaign resolve c").expect(0));
    trouble(&world.shell, "Mail cannot be sent").await;
    trouble(&world.shell, "Mail cannot be read").await;
    assert!(world.shell.run_as(&world.tokens[0], "mail show c").out.contains("waits in the inbox.\n"));

    world.services.stop(Service::Orchestrator).await;
    world.mail.smtp.start();
    world.mail.imap.start();
    world.services.resume(Service::Orchestrator).await;
    world.mail.next(RED, "receipt for turn 3").await.says("That was for turn 1, but turn 3 is open.");
    world.mail.next(RED, "receipt for turn 3").await.says("fetched after its own had ended");
    let rest = ["c: the report of turn 1", "c: the report of turn 2", "orders for turn 3"];
    assert_eq!((world.rest(&form).await, world.orders(0)), (rest.map(Into::into).into(), vec![]));

    // A mailbox that has been rebuilt has new UIDs, and all its mails look new.
    world.mail.imap.stop();
    let files = std::fs::read_dir(world.mail.imap.folder().join("inbox")).unwrap().map(|file| file.unwrap().path());
    files.filter(|file| file.is_file()).for_each(|file| std::fs::remove_file(file).unwrap());
    world.mail.imap.start();
    assert_eq!(world.rest(&form).await, rest);
    world.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_seat_is_not_lost_while_the_inbox_is_away_and_is_warned_before_it_is() {
    let mut world = World::new(PLAINS, "--open --bot blue --schedule daily~21:00~UTC --fallback-after 2").await;
    world.enrol(0, RED).await.says("misses 2 deadlines");
    world.mail.imap.stop();
    trouble(&world.shell, "Mail cannot be read").await;
    let pass_deadline = async |world: &World, turn: u32| {
        world.services.set_clock(&format!("2020-01-{:02}T21:00Z", turn + 1));
        world.mail.next(RED, &format!("orders for turn {}", turn + 1)).await
    };
    for turn in 1..=2 {
        assert!(!pass_deadline(&world, turn).await.text.contains("missed"));
    }
    world.mail.imap.start();
    eventually("the inbox", async || (!world.shell.host("mail show c").out.contains("cannot")).then_some(())).await;
    pass_deadline(&world, 3).await.says("If you miss this one too, you lose your seat.");
    world.services.set_clock("2020-01-05T21:00Z");
    world.mail.next(RED, "you have no seat").await.says("2 missed deadlines").says("/#join=c");
    world.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_address_that_is_refused_holds_up_no_other_and_its_seat_is_told() {
    let world = World::new(PLAINS, "").await;
    world.shell.run_as(&world.tokens[0], "mail set c red@refused.example").expect(0);
    world.form(1, BLUE).await;
    trouble(&world.shell, "the last was refused").await;
    let own = world.shell.run_as(&world.tokens[0], "mail show c --json").json(0)["contacts"].take();
    assert!(own[0]["lastError"].as_str().unwrap().contains("550") && own[0]["waiting"] == 1, "{own}");
    world.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn mail_follows_a_campaign_to_an_annex_and_waits_in_order_while_that_is_away() {
    let world = World::new(PLAINS, "").await;
    let (mail, form, mut annex) = (&world.mail, world.form(0, RED).await, world.services.annex().await);
    let target = eventually("the annex", async || {
        let instances = world.shell.host("instances --json").json(0)["instances"].take();
        let mut orchestrators = instances.as_array()?.iter().filter(|one| one["service"] == "orchestrator");
        Some(orchestrators.find(|one| one["home"] != true)?["id"].as_str()?.to_owned())
    });
    world.shell.host(&format!("campaign move c --orchestrator {}", target.await)).expect(0);
    let other = world.shell.host("campaign create c.toml --name d --json").json(0)["seats"].take();
    let home = world.shell.host("instances --json").json(0)["instances"].take();
    let home = home.as_array().unwrap().iter().find(|one| one["home"] == true).unwrap()["id"].as_str().unwrap();
    world.shell.host(&format!("campaign move d --orchestrator {home}")).expect(0);
    world.shell.run_as(other[0]["token"].as_str().unwrap(), "mail set d blue@example.org").expect(0);

    annex.stop(Service::Orchestrator).await;
    mail.reply(&form, "", "1 move 2,1");
    mail.reply(&form, "", "1 move 3,1");
    mail.reply(&mail.next(BLUE, "confirm your address").await, "", "yes");
    mail.next(BLUE, "orders for turn 1").await;
    annex.resume(Service::Orchestrator).await;
    mail.next(RED, "receipt").await.says("1 move 2,1");
    mail.next(RED, "receipt").await.says("1 move 3,1");
    assert_eq!(world.orders(0), ["1 move 3,1"]);

    world.shell.run("mail link c red@example.org").expect(0);
    world.shell.run(&format!("mail use-link c {}", mail.next(RED, "your new link").await.code())).expect(0);
    annex.finish().await;
    world.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn both_servers_are_reached_over_tls_and_only_with_a_certificate_that_is_trusted() {
    let (mut shell, mut mail) = (Shell::new(), MailServers::stopped());
    Authority::new(&shell, "ca").issue(&shell, "server", "localhost");
    Authority::new(&shell, "other");
    for server in [&mut mail.smtp, &mut mail.imap] {
        std::fs::write(server.folder().join("cert.pem"), shell.read("server.pem")).unwrap();
        std::fs::write(server.folder().join("key.pem"), shell.read("server.key")).unwrap();
        server.start();
    }
    let up = |shell: &mut Shell, trusted: &str, imap: &str| {
        shell.up = None;
        let mut command = daymarch();
        command.current_dir(&shell.folder).args("up --data data --listen 127.0.0.1:0".split(' '));
        command.env("DAYMARCH_SMTP", format!("{}?tls=required", mail.smtp.url())).env("DAYMARCH_IMAP", imap);
        command.env("SSL_CERT_FILE", trusted);
        shell.server = shell.up.insert(Process::spawn(command)).wait_for("listening on ");
    };
    let starttls = format!("{}?tls=required", mail.imap.url());
    up(&mut shell, "other.pem", &starttls);
    let red = shell.create(PLAINS, "").remove(0);
    shell.run_as(&red, "mail set c red@example.org").expect(0);
    eventually("two refusals", async || {
        (shell.host("mail show c").out.matches("UnknownIssuer").count() == 2).then_some(())
    })
    .await;

    up(&mut shell, "ca.pem", &starttls);
    mail.reply(&mail.next(RED, "confirm your address").await, "", "yes");
    let form = mail.next(RED, "orders for turn 1").await;

    let [plain, wrapped] = mail.imap.ports.map(|port| format!(":{port}"));
    up(&mut shell, "ca.pem", &mail.imap.url().replace("imap:", "imaps:").replace(&plain, &wrapped));
    mail.reply(&form, "", "1 hold");
    mail.next(RED, "receipt").await.says("Turn 1: 1 order.");
}
