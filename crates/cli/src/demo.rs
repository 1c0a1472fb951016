//! `up --demo`: a campaign against bots, and what to do next.

use std::path::Path;

use anyhow::Context;
use daymarch_api::v1::{CreateCampaignRequest, File, Settings, file::Content};
use daymarch_formats::Scenario;
use daymarch_formats::games::{GAMES, Game};

use crate::args::{Connection, DEFAULT_SERVER};
use crate::client::{Server, campaign};
use crate::output;

/// In a demo's opening comment, the orders to try are set in by this much.
const ORDER_INDENT: &str = "#   ";

/// Creates the demo, or goes on with it if the data folder has it already.
pub async fn begin(ruleset: &str, address: String, data: &Path) -> anyhow::Result<()> {
    let game = Game::find(ruleset).map_err(anyhow::Error::msg)?;
    let name = if game.id == GAMES[0].id { "demo".to_owned() } else { format!("demo-{}", game.id) };
    let (source, scenario) = (game.demo(), Scenario::read(&game.demo(), &|_| Ok(game.ruleset()))?);
    let dice = scenario.dice(None);
    let world = scenario.begin(dice);

    let token = daymarch_formats::bare_token(&std::fs::read(daymarch_orchestrator::host_token_path(data))?);
    let server =
        Server::connect(Connection { server: address.clone(), token: Some(token), ..Connection::default() }).await?;
    let request = CreateCampaignRequest {
        name: name.clone(),
        scenario: Some(File { name: source.name, content: Some(Content::Data(source.text.clone().into())) }),
        bots: world.factions().skip(1).map(|faction| world.faction(faction).id.to_string()).collect(),
        // There is no game master to fight battles on a table.
        settings: Some(Settings { resolve_when_ready: Some(true), table_above: Some(u32::MAX), ..Settings::default() }),
        // The same id each time, so that a second start gets the same campaign with a new token.
        request_id: "demo".into(),
        ..Default::default()
    };
    let seat = campaign::create(&server, request).await?.seats.into_iter().next().context("the demo has no faction")?;

    let briefing: Vec<_> = source.text.lines().take_while(|line| line.starts_with('#')).collect();
    let orders = data.join(format!("{name}.orders"));
    if !orders.exists() {
        let lines = briefing.iter().filter_map(|line| line.strip_prefix(ORDER_INDENT));
        std::fs::write(&orders, lines.map(|line| format!("{line}\n")).collect::<String>())?;
    }

    let (daymarch, orders) = (quoted(&std::env::args().next().unwrap_or_default()), quoted(&orders.to_string_lossy()));
    let steps = [
        ("See the map and your units", format!("view {name}")),
        ("Try the orders above, which are in this file; edit it as you like", format!("orders check {name} {orders}")),
        ("Give them", format!("orders submit {name} {orders}")),
        ("End your turn, and let the bots play", format!("ready {name}")),
        ("Read what happened", format!("report {name}")),
    ];
    let mut lines = vec![String::new()];
    lines.extend(briefing.iter().map(|line| line.strip_prefix("# ").unwrap_or_default().to_owned()));
    lines.extend([
        String::new(),
        format!("You play {}. Open this link in a browser:", seat.faction),
        String::new(),
        format!("  {address}/#campaign={name}&token={}", seat.token),
        String::new(),
        "Or in another terminal, in this folder:".into(),
        String::new(),
    ]);
    lines.extend((address != DEFAULT_SERVER).then(|| format!("  export DAYMARCH_SERVER={address}")));
    lines.push(format!("  export DAYMARCH_TOKEN={}", seat.token));
    lines.extend(
        steps.into_iter().flat_map(|(purpose, command)| [format!("  # {purpose}"), format!("  {daymarch} {command}")]),
    );
    lines.extend([String::new(), "Ctrl-C stops the server. The same command goes on with the campaign.".into()]);
    output::print_lines(lines)
}

/// A word for a POSIX shell.
fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-".contains(c);
    if word.chars().all(is_plain) { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
