//! A turn's builds are numbered by their text. Whatever changes those numbers, an order stays with its unit.

use serde_json::{Value, json};

use crate::offline::column;
use crate::rig::{PLAINS, Ran, Shell};

/// Red can build at 0,1 and at 3,1.
struct Builder {
    shell: Shell,
    red: String,
}

impl Builder {
    fn with(orders: &str) -> Self {
        let shell = Shell::with_server();
        let rich = PLAINS.replace(r#"owns = ["0,1"]"#, r#"owns = ["0,1", "3,1"], values = { treasury = 100 }"#);
        let red = shell.create(&rich.replace("C . . . .", "C . . C ."), "").remove(0);
        shell.submit(&red, orders).expect(0);
        Self { shell, red }
    }

    fn amend(&self, orders: &str) {
        self.shell.write("more", orders);
        self.shell.run_as(&self.red, "orders submit c more --amend").expect(0);
    }

    fn rerun(&self, orders: &str) -> Ran {
        self.shell.write("mended", format!("faction red\n{orders}"));
        self.shell.host("campaign rerun c mended --amend")
    }

    /// Plays the turn, and gives the places of the units that were built, by id.
    fn outcome(&self) -> Value {
        self.shell.host("campaign resolve c").expect(0);
        let mut units = self.shell.host("view c --json").json(0)["units"].take();
        units.as_array_mut().unwrap().retain(|unit| unit["id"].as_str().unwrap().starts_with("red-"));
        column(&units, "at")
    }
}

const EAST: &str = "build 3,1 regiment=1";
const WEST: &str = "build 0,1 regiment=1";

#[test]
fn an_amendment_adds_a_build_that_comes_first() {
    let builder = Builder::with(&format!("{EAST}\nred-1-1 go s"));
    builder.amend(WEST);
    assert_eq!(builder.outcome(), json!(["0,1", "3,2"]));
}

#[test]
fn an_amendment_adds_such_a_build_and_an_order_for_its_unit() {
    let builder = Builder::with(&format!("{EAST}\nred-1-1 go s"));
    builder.amend(&format!("{WEST}\nred-1-1 go n"));
    assert_eq!(builder.outcome(), json!(["0,0", "3,2"]));
}

#[test]
fn the_first_build_is_withdrawn_or_falls_and_takes_its_own_units_order_along() {
    for is_withdrawn in [true, false] {
        let builder = Builder::with(&format!("{WEST}\n{EAST}\nred-1-1 go n\nred-1-2 go s"));
        builder.shell.write("edits", "place 0,1 unowned");
        let dropped = match is_withdrawn {
            true => builder.shell.run_as(&builder.red, "orders withdraw c build~0,1 --json"),
            false => builder.shell.host("campaign edit c edits --json"),
        };
        assert_eq!(column(&dropped.json(0)["dropped"], "text"), json!([WEST, "red-1-1 go n"]));
        assert_eq!(builder.outcome(), json!(["3,2"]));
    }
}

#[test]
fn a_rerun_adds_a_build_under_the_next_turns_orders() {
    let builder = Builder::with(EAST);
    builder.outcome();
    builder.shell.submit(&builder.red, "red-1-1 go s").expect(0);
    builder.rerun(WEST).expect(0);
    assert_eq!(builder.outcome(), json!(["0,1", "3,2"]));
}

#[test]
fn a_rerun_that_might_hand_an_order_of_its_own_turn_to_another_unit_is_refused() {
    let builder = Builder::with(&format!("{EAST}\nred-1-1 go s"));
    builder.outcome();
    builder.rerun(WEST).fails_with("the meaning of `red-1-1 go s`");
    builder.rerun("build 3,1 regiment=2").expect(0);
}
