//! `up --demo`: a campaign against bots, and what to do next.

mod seat;

use daymarch_api::v1::{CreateCampaignRequest, File, Settings, file::Content};
use daymarch_formats::Scenario;
use daymarch_formats::games::{GAMES, Game};

use crate::args::DEFAULT_SERVER;
use crate::{output, text};

/// In a demo's opening comment, the orders to try are set in by this much.
const ORDER_INDENT: &str = "#   ";

/// Creates the demo, or goes on with it if the data folder has it already.
pub async fn begin(ruleset: &str, address: String, server: &daymarch_chassis::Settings) -> anyhow::Result<()> {
    let (data, page) = (&server.data, server.public_url.as_ref().unwrap_or(&address));
    let game = Game::find(ruleset).map_err(anyhow::Error::msg)?;
    let name = if game.id == GAMES[0].id { "demo".to_owned() } else { format!("demo-{}", game.id) };
    let (source, scenario) = (game.demo(), Scenario::read(&game.demo(), &|_| Ok(game.ruleset()))?);
    let (dice, victory) = (scenario.dice(None), scenario.aim.victory.clone().unwrap_or_default());
    let world = scenario.begin(dice);
    let mut factions = world.factions().map(|faction| world.faction(faction).id.to_string());
    let faction = factions.next().unwrap_or_default();

    let request = CreateCampaignRequest {
        name: name.clone(),
        scenario: Some(File { name: source.name, content: Some(Content::Data(source.text.clone().into())) }),
        bots: factions.collect(),
        // There is no game master to fight battles on a table.
        settings: Some(Settings { resolve_when_ready: Some(true), table_above: Some(u32::MAX), ..Settings::default() }),
        // The same id each time, by which the server tells the demo from another campaign of its name.
        request_id: "demo".into(),
        ..Default::default()
    };
    let daymarch = quoted(&std::env::args().next().unwrap_or_default());
    let Some(token) = seat::token(&address, data, request).await? else {
        return output::print_lines([
            String::new(),
            format!("Somebody else has the first seat of `{name}`, and their token goes on working."),
            format!("To take it over, use the host's token for: {daymarch} seat replace {name} {faction}"),
        ]);
    };

    let briefing: Vec<_> = source.text.lines().take_while(|line| line.starts_with('#')).collect();
    let orders = data.join(format!("{name}.orders"));
    if !orders.exists() {
        let lines = briefing.iter().filter_map(|line| line.strip_prefix(ORDER_INDENT));
        std::fs::write(&orders, lines.map(|line| format!("{line}\n")).collect::<String>())?;
    }

    let orders = quoted(&orders.to_string_lossy());
    let steps = [
        ("See the map and your units", format!("view {name}")),
        ("Try the orders above, which are in this file; edit it as you like", format!("orders check {name} {orders}")),
        ("Give them", format!("orders submit {name} {orders}")),
        ("End your turn, and let the bots play", format!("ready {name}")),
        ("Read what happened", format!("report {name}")),
    ];
    let mut lines = vec![String::new()];
    lines.extend(briefing.iter().map(|line| line.strip_prefix("# ").unwrap_or_default().to_owned()));
    lines.extend(daymarch_pages::text::ways_to_win(&victory.ways_to_win()));
    lines.extend([
        String::new(),
        format!("You play {faction}. Open this link in a browser:"),
        String::new(),
        format!("  {}", text::invitation(page, &name, &token)),
        String::new(),
        "Or in another terminal, in this folder:".into(),
        String::new(),
    ]);
    lines.extend((address != DEFAULT_SERVER).then(|| format!("  export DAYMARCH_SERVER={address}")));
    lines.push(format!("  export DAYMARCH_TOKEN={token}"));
    lines.extend(
        steps.into_iter().flat_map(|(purpose, command)| [format!("  # {purpose}"), format!("  {daymarch} {command}")]),
    );
    lines.extend([
        String::new(),
        "Ctrl-C stops the server. The same command goes on with the campaign, at the same link.".into(),
    ]);
    output::print_lines(lines)
}

/// A word for a POSIX shell.
fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-".contains(c);
    if word.chars().all(is_plain) { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
