//! Open worlds: strangers who join, the room that is kept for them, and what the public is shown.

mod joining;
mod public;
mod room;

use serde_json::Value;

use crate::rig::Shell;

/// Creates the campaign `c`: the factions `red` and `blue`, in the middle of much empty land.
fn create(shell: &Shell, game: &str, options: &str) -> Vec<String> {
    let size = if ["napoleonic", "world-war"].contains(&game) { "24x24" } else { "70x70" };
    shell.run(&format!("generate --ruleset {game} --size {size} --factions 2 --units 8 --seed 1 -o w.toml")).expect(0);
    let tokens = shell.create(&shell.read("w.toml"), options);
    // Land is held back, and the gazette begun, just after the answer.
    shell.status();
    tokens
}

/// Gives the newcomer's faction and token.
fn join(shell: &Shell, options: &str) -> (String, String) {
    let seat = shell.run(&format!("join c --json {options}")).json(0)["seat"].take();
    ["faction", "token"].map(|field| seat[field].as_str().unwrap_or_default().to_owned()).into()
}

fn edit(shell: &Shell, edits: &str) {
    shell.write("e.edits", edits);
    shell.host("campaign edit c e.edits").expect(0);
}

fn resolve(shell: &Shell, turns: usize) {
    (0..turns).for_each(|_| _ = shell.host("campaign resolve c").expect(0));
}

/// Those of a list whose field has this value.
fn having(list: &Value, field: &str, value: impl Into<Value>) -> Vec<Value> {
    let value = value.into();
    list.as_array().into_iter().flatten().filter(|item| item[field] == value).cloned().collect()
}
