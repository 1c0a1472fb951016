//! Benchmarks of the engine by itself. With no argument all are run, and with names only those.

mod crowds;
mod games;
mod gauge;
mod peer;
mod searches;
mod turns;

use anyhow::bail;

use self::turns::Turns;

const NAMES: [&str; 10] =
    ["spread", "crowded", "heaped", "million", "games", "crowds", "check", "reach", "route", "unreachable"];

fn main() -> anyhow::Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    if let Some(unknown) = wanted.iter().find(|name| !NAMES.contains(&name.as_str())) {
        bail!("There is no benchmark `{unknown}`. Choose among: {}.", NAMES.join(", "));
    }
    let mut turns = Turns::default();
    for name in NAMES.into_iter().filter(|name| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name)) {
        match name {
            "spread" => _ = turns.spread()?,
            "crowded" => turns.crowded()?,
            "heaped" => turns.heaped()?,
            "million" => turns.million()?,
            "games" => games::all()?,
            "crowds" => crowds::all()?,
            "check" => turns::check()?,
            "reach" => searches::reaches()?,
            "route" => searches::routes()?,
            _ => searches::unreachable()?,
        }
    }
    Ok(())
}
