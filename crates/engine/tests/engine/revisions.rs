//! Replacing the ruleset of a world that is in play.

use daymarch_engine::play::Profile;
use daymarch_engine::{Id, World};
use daymarch_formats::edits::{Edited, revise};
use daymarch_formats::wording::Worded;
use daymarch_formats::{Defects, Source};
use daymarch_test_support::playing::{at_once, dice, edited, turn, world};

const VALLEY: &str = "ruleset = 'peoples-tactics'
    faction = [{ id = 'red', owns = ['0,0..2,0'] }, { id = 'blue' }]
    unit = [
        { id = 1, faction = 'red', at = '0,0', troops = { infantry = 20, artillery = 1 }, traits = ['thq'] },
        { id = 2, faction = 'red', at = '0,0', troops = { infantry = 5 } },
        { id = 3, faction = 'red', at = '2,0', troops = { bomber = 1 } },
    ]
    map = { grid = 'hex', rows = ['g g t g g f g g g g g g'], legend = { g = 'grass', t = 'town', f = 'forest' } }";

/// Revises a world's own ruleset by replacing parts of its text.
fn rewrite(world: &World, changes: &[(&str, &str)]) -> Result<Edited, Defects> {
    let text = changes.iter().fold(world.rules().source.clone(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    revise(world.clone(), &Source::new("rules.toml", &text), dice())
}

fn refusal(changes: &[(&str, &str)]) -> String {
    rewrite(&world(VALLEY), changes).err().unwrap().to_string()
}

#[test]
fn words_keep_their_meaning_wherever_they_are_declared() {
    // Red remembers 5,0 as forest.
    let before = edited(&edited(&world(VALLEY), "unit 3 at 5,0"), "unit 3 at 0,0");
    let before = edited(&before, "place 5,0 terrain swamp");
    let shuffle = [
        ("[terrain.words]\n", "[terrain.words]\ndesert = { symbol = \"d\", colour = \"#eeeeaa\" }\n"),
        ("[\"shq\", \"thq\"]", "[\"thq\", \"elite\", \"shq\"]"),
        ("[troops]\n", "[troops]\nairship = { element = \"air\", moves = 4 }\n"),
        ("\nfighter =", "\n# fighter ="),
    ];
    let after = rewrite(&before, &shuffle).unwrap();
    assert_eq!(
        after.summary[1..],
        ["Words added: terrain `desert`, trait `elite` and troop `airship`.", "Words removed: troop `fighter`."]
    );
    assert_eq!(after.world.hash(), before.hash());
    let orders = "2 move 5,0\n1 move 3,0";
    assert_eq!(turn(&after.world, orders).world.hash(), turn(&before, orders).world.hash());
}

#[test]
fn a_new_scale_in_the_middle_of_a_turn_leaves_a_unit_the_points_that_it_had() {
    let left = |world: &World| world.rules().show(Profile::of(world, world.find_unit(&Id::new("2")).unwrap()).left);
    let marched = at_once(&world(VALLEY), "2 go 1,0").world;
    assert_eq!(left(&rewrite(&marched, &[("\nboards =", "\nscale = 6\nboards =")]).unwrap().world), "2");
}

#[test]
fn retuned_costs_count_at_once() {
    let before = at_once(&world(VALLEY), "2 go 1,0").world;
    let after = rewrite(&before, &[("grass = 1, town = 1", "grass = 1, town = 2")]).unwrap().world;
    assert!(at_once(&after, "2 go 2,0").verdicts[0].ruling.cause.words().contains("at a cost of 2"));
}

#[test]
fn a_word_in_use_cannot_go() {
    assert_eq!(
        refusal(&[("forest", "wood"), ("\nbomber =", "\n# bomber ="), ("thq", "hq")]),
        "rules.toml: The terrain `forest` is gone, but place 5,0 has it.\n\
         rules.toml: The troop `bomber` is gone, but unit 3 has it.\n\
         rules.toml: The unit trait `thq` is gone, but unit 1 has it."
    );
}

#[test]
fn rules_that_the_world_does_not_fit_are_refused() {
    assert!(refusal(&[("limit = 3", "limit = 1")]).contains("More than 1 units stand at 0,0"));
    assert!(refusal(&[("artillery = { element = \"land\"", "artillery = { element = \"sea\"")]).contains("a mix"));
    assert!(refusal(&[("\"flat-hex\", ", "")]).contains("not flat-hex"));
    assert!(refusal(&[("limit = 3", "limit = ")]).contains("not valid TOML"));

    let sealed = Source::new("rules.toml", "id = 'other'\nextends = 'medokh'");
    let refusal = revise(world(VALLEY), &sealed, dice()).err().unwrap().to_string();
    assert!(refusal.contains("turns are live, and cannot become sealed"), "{refusal}");
}

#[test]
fn a_value_may_go_only_while_it_is_at_its_default_and_must_stay_in_its_bounds() {
    let declared = |bounds: &str| format!("[values.unit]\n{bounds}\n[troops]\n");
    let wide = declared("glory = { default = 1, min = 0, max = 9 }");
    let gained = rewrite(&world(VALLEY), &[("[troops]\n", &wide)]).unwrap().world;
    assert!(rewrite(&gained, &[(&wide, "[troops]\n")]).is_ok());

    let proud = edited(&gained, "unit 1 values glory=7");
    let refusal = |new: &str| rewrite(&proud, &[(&wide, new)]).err().unwrap().to_string();
    assert_eq!(refusal("[troops]\n"), "rules.toml: The unit value `glory` is gone, but unit 1 has it.");
    assert_eq!(
        refusal(&wide.replace('9', "5")),
        "rules.toml: The rules do not fit unit 1. `glory` must be from 0 to 5."
    );
}
