//! The manual against the product.

use std::path::{Path, PathBuf};
use std::process::Command;

use daymarch_api::Failure;
use daymarch_chassis::Clock;
use serde_json::json;

use crate::rig::{Curl, Embedded, MailServers, Shell, http_get, root};
use crate::tidy::{entries, read};

fn pages() -> impl Iterator<Item = PathBuf> {
    let front = ["README.md", "CONTRIBUTING.md"].map(|page| root().join(page));
    let files = [entries("docs"), entries("docs/games"), front.into()].concat();
    files.into_iter().filter(|file| file.extension().is_some_and(|extension| extension == "md"))
}

/// The lines of a page's shell examples.
fn examples(page: impl AsRef<Path>) -> String {
    let text = read(page).replace("\\\n", "");
    text.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next()).collect()
}

/// Runs lines beside a server as a reader would. Each must succeed.
fn follow(shell: &Shell, lines: &str) {
    let script = format!("daymarch() {{ \"$0\" \"$@\"; }}; ln -s data daymarch-data\n{lines}");
    let mut sh = Command::new("sh");
    sh.args(["-exc", &script, env!("CARGO_BIN_EXE_daymarch")]).current_dir(&shell.folder);
    let run = sh.env("DAYMARCH_SERVER", &shell.server).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}

#[test]
fn the_game_masters_guide_can_be_followed_from_top_to_bottom() {
    let shell = Shell::with_server();
    follow(&shell, &examples("docs/hosting.md"));
    // It resolves two turns, and imports what it exported after them.
    let status = shell.host("campaign status autumn --json").json(0);
    assert_eq!((status["turn"].as_u64(), status["state"].as_str()), (Some(3), Some("CAMPAIGN_STATE_PAUSED")));
}

#[test]
fn the_players_guide_can_be_followed_from_top_to_bottom() {
    let shell = Shell::with_server();
    shell.write("demo.toml", read("games/medokh/demo.toml"));
    let created = shell.host("campaign create demo.toml --name autumn --json").json(0);
    let token = created["seats"][0]["token"].as_str().unwrap();
    let lines = examples("docs/playing.md").replace("http://127.0.0.1:7420", &shell.server).replace('…', token);
    follow(&shell, &lines.replace("$EDITOR", "echo '1 move 3,6' >>"));
    assert_eq!(shell.run_as(token, "orders show autumn --json").json(0)["orders"][0]["text"], "1 move 3,6");
}

#[test]
fn the_page_on_spreadsheets_can_be_followed_with_its_own_sheets() {
    let (shell, page) = (Shell::with_server(), read("docs/spreadsheets.md"));
    let sheets = page.split("```csv\n").skip(1).filter_map(|rest| rest.split("```").next());
    ["territories.csv", "forces.csv", "powers.csv"]
        .into_iter()
        .zip(sheets)
        .for_each(|(name, text)| shell.write(name, text));
    follow(&shell, &examples("docs/spreadsheets.md"));
    let next = shell.run("validate next.toml --json").json(0);
    assert_eq!(["places", "borders", "units"].map(|count| next[count].as_u64()), [Some(3), Some(2), Some(3)]);
}

#[test]
fn the_guide_to_open_worlds_can_be_followed_from_top_to_bottom() {
    let shell = Shell::with_server();
    follow(&shell, &examples("docs/open-worlds.md"));
    assert!(shell.run("gazette frontier").expect(0).out.contains("> We come in peace."));
}

#[tokio::test(flavor = "multi_thread")]
async fn after_that_guides_one_command_a_world_plays_ten_turns_with_a_newcomer_who_uses_only_mail() {
    let (mail, ann) = (MailServers::start(), "ann@example.org");
    let (account, clock) = (Some(mail.account()), Clock::manual("2030-01-01T12:00Z".parse().unwrap()));
    let services = Embedded::adjusted(|settings| (settings.mail, settings.clock) = (account, clock)).await;
    let (shell, visitor) = (services.shell(), Curl::host(&services).with(""));
    follow(&shell, &examples("docs/open-worlds.md").lines().take(2).collect::<Vec<_>>().join("\n"));

    // These are the calls that the public page's form makes.
    visitor.must("JoinCampaign", json!({"campaign": "frontier", "name": "The Ravens", "address": ann})).await;
    mail.reply(&mail.next(ann, "confirm your address").await, "", "yes");
    for turn in 1..=10 {
        let form = mail.next(ann, &format!("orders for turn {turn}")).await;
        let unit = form
            .text
            .lines()
            .find_map(|line| line.strip_prefix("#   For example: ")?.strip_suffix(" move PLACE"))
            .unwrap();
        mail.reply(&form, "", &format!("{unit} hold"));
        mail.next(ann, &format!("receipt for turn {turn}")).await.says("1 order.");
        if turn == 1 {
            visitor.must("JoinCampaign", json!({"campaign": "frontier", "name": "The Idlers"})).await;
        }
        services.set_clock(&format!("2030-01-{turn:02}T21:00Z"));
        mail.next(ann, &format!("the report of turn {turn}")).await.says(&format!("{unit} hold"));
    }
    let (_, feed) = http_get(&shell.server, "/public/frontier/feed.atom");
    assert_eq!(feed.matches("<entry>").count(), 11, "the start, and ten turns");
    assert!(feed.contains("The Ravens") && feed.matches("The Idlers").count() >= 2, "they came and faded: {feed}");
    services.finish().await;
}

#[test]
fn the_page_on_letters_can_be_followed_from_top_to_bottom() {
    let shell = Shell::with_server();
    shell.write("demo.toml", read("games/medokh/demo.toml"));
    let seats = shell.host("campaign create demo.toml --name autumn --json").json(0)["seats"].take();
    let [marches, horde] = [0, 1].map(|seat| seats[seat]["token"].as_str().unwrap());
    follow(
        &shell,
        &format!("MARCHES={marches} HORDE={horde} MASTER=$(cat data/admin.token)\n{}", examples("docs/letters.md")),
    );
    assert!(shell.run_as(marches, "report autumn").expect(0).out.contains("> The bridge burns"));
}

#[test]
fn the_manual_has_a_line_on_every_error() {
    let manual = read("docs/api.md");
    let missing: Vec<_> =
        Failure::ALL.iter().filter(|failure| !manual.contains(&format!("| `{}` |", failure.reason()))).collect();
    assert_eq!(missing, [] as [&Failure; 0]);
}

/// With `--help` at its end, a command is read but not carried out.
#[test]
fn the_binary_takes_every_command_in_the_manual() {
    let (folder, mut count) = (tempfile::tempdir().unwrap(), 0);
    for page in pages() {
        let is_example = |line: &&str| line.starts_with("daymarch ") && !line.contains(" [--");
        for line in examples(&page).lines().filter(is_example) {
            let script = format!("daymarch() {{ \"$0\" \"$@\" --help; }}; NATS=nats://127.0.0.1; {line}");
            let mut shell = Command::new("sh");
            let run =
                shell.args(["-c", &script, env!("CARGO_BIN_EXE_daymarch")]).current_dir(&folder).output().unwrap();
            assert!(run.status.success(), "{}: {line}\n{}", page.display(), String::from_utf8_lossy(&run.stderr));
            count += 1;
        }
    }
    assert!(count > 50, "only {count} commands were found");
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let anchor = |heading: &str| {
        heading.trim().to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    let mut broken = Vec::new();
    for page in pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_section = || {
                read(&target)
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line.trim_start_matches('#')) == section)
            };
            if !(target.exists() && (section.is_empty() || has_section())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [] as [&str; 0]);
}
