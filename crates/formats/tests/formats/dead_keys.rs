//! Whatever a ruleset says has its effect, or is refused with the reason.

use daymarch_engine::{Phase, Ruleset};
use daymarch_formats::{Source, rulebook, ruleset};

fn heir(parent: &str, changes: &str) -> Source {
    Source::new("heir.toml", &format!("id = 'heir'\nextends = '{parent}'\n{changes}"))
}

fn rule(effect: &str) -> String {
    format!("rule = [{{ id = 'ALL-3', says = '', {effect} }}]")
}

fn read(parent: &str, changes: &str) -> Ruleset {
    ruleset::read(&heir(parent, changes)).unwrap_or_else(|defects| panic!("{defects}"))
}

#[test]
fn a_key_that_would_do_nothing_is_refused_at_its_line_but_a_stored_one_is_read() {
    let rout = "traits = [{ of = 'unit', words = ['routing'] }]\nvalues.unit.turns = {}\nturn.phases = ['upkeep', 'income']\n\
                rout = { rule = 'PT-23', trait = 'routing', turns = 'turns', heavy = 50, desertion = 10, morale-loss = 5 }";
    let dead = [
        ("old-world", &*rule("hides = 20"), "`hides` has no effect: it needs `[scouting]`"),
        ("old-world", &rule("daring = 50"), "`daring` has no effect: it needs `[flanking]`"),
        ("medokh", &rule("when = [{ edge = 'road' }], sees = 5"), "not on a step"),
        ("old-world", &rule("when = [{ link = 'paved' }], defence = 50"), "other than `link` and `zone`"),
        ("napoleonic", &rule("extra = 1"), "a rule with a `base`"),
        ("medokh", &rule("override = 1, lifts = ['KM-5']"), "Lifting KM-5 has no effect"),
        ("old-world", "turn.phases = ['income', 'supply']", "The phase `supply` has no effect: it needs `[supply]`"),
        ("old-world", "turn.phases = ['income', 'march', 'march']", "sealed turns in order to come twice"),
        ("old-world", "movement.fleets = [{ mover = 'ship' }]", "the phase `sail`"),
        ("old-world", "troops.warrior.toughness = 5", "it needs `[combat]` or `[troop-dice]`"),
        ("medokh", "troops.regiment.stamina = 2", "it needs `[order-pool]`"),
        ("medokh", "troops.regiment.carries = 2", "`carries` in `troops` has no effect"),
        ("medokh", "swaps.rule = 'KM-1'", "`[occupancy]` forbids"),
        ("conquer", "pace = [{ word = 'walk', rule = 'CQ-1', fatigue = 3 }]", "it needs `[fatigue]`"),
        ("peoples-tactics", "building.sites = [{ edge = 'road' }]", "it belongs in a `[[rule]]`"),
        ("peoples-tactics", "building.sites = [{ mover = 'land' }]", "ask nothing of a unit"),
        ("peoples-tactics", "attack.advanced-by = []", "it needs `advance`"),
        ("peoples-tactics", "combat.settles = ['attack', 'strike', 'assault', 'encounter']", "each kind that it lists"),
        ("old-world", &rule("when = [{ against = 'land' }], surcharge = 1"), "`against` asks about a battle"),
        ("old-world", &rule("when = [{ terrain = 'hill' }, { terrain = 'flat' }], surcharge = 1"), "all hold at once"),
        ("old-world", &rule("when = [{ owner = 'own' }, { owner = 'enemy' }], surcharge = 1"), "all hold at once"),
        ("medokh", &rule("when = [{ faction = 'elf' }, { faction = 'orc' }], surcharge = 1"), "all hold at once"),
        ("medokh", &rule("when = [{ pace = 'forced' }, { not = { pace = 'forced' } }], sees = 1"), "all hold at once"),
        (
            "medokh",
            &format!(
                "season = [{{ word = 'wet', turns = [1], every = 2 }}, {{ word = 'dry', turns = [2], every = 4 }}]\n{}",
                rule("when = [{ season = 'wet' }, { season = 'dry' }], surcharge = 1")
            ),
            "all hold at once",
        ),
        ("old-world", &rule("when = [{ mover = 'land' }], sight = 1"), "no rule gives a longer one"),
        ("world-war", "troop-dice = { first = [], first-unless = 'guns' }", "it needs some class in `first`"),
        ("peoples-tactics", "troops.destroyer.weight = 3", "a unit with `destroyer` that is carried"),
        ("world-war", "troops.armour.carries = 1", "a unit with `armour` that carries others"),
        ("medokh", "pitched.rule = 'KM-22'", "`[occupancy]` forbids"),
        ("medokh", "blockade = { rule = 'KM-1', stops = [], walls = [] }", "it needs `walls` or a `garrison`"),
        ("medokh", "clause = [{ id = 'X-1', says = '', about = 'zones.water' }]", "about `zones.water`"),
        ("peoples-tactics", &rule("when = [{ mover = 'air' }, { owner = 'own' }], extra = 1"), "no `override` prices"),
        ("peoples-tactics", "attack.least-range = 2", "it needs `range`"),
        ("peoples-tactics", rout, "`rout.morale-loss` has no effect"),
        (
            "world-war",
            "combat = { rule = 'WW-1', rounds = 1, lethality = 1, breaks-at = 1, annihilation = 1 }",
            "a battle to settle",
        ),
    ];
    for (parent, changes, why) in dead {
        let source = heir(parent, changes);
        let defects = ruleset::read(&source).err().unwrap_or_else(|| panic!("{changes} is accepted")).0;
        let [defect] = &defects[..] else { panic!("{defects:?}") };
        assert!(defect.message.contains(why), "{defect}");
        assert_eq!((&*defect.file, defect.line as usize), ("heir.toml", source.text.lines().count()));

        let stored = ruleset::read_stored(&source).unwrap().source;
        assert!(ruleset::read_stored(&Source::new("stored", &stored)).is_ok());
        assert!(ruleset::read(&Source::new("submitted", &stored)).is_err());
    }
}

#[test]
fn what_is_only_inherited_is_left_out_and_the_rulebook_says_no_more_of_it() {
    let source = heir("medokh", "drop.keys = ['supply', 'flanking']");
    let (rules, omissions) = ruleset::read_with_omissions(&source).unwrap();
    assert!(!rules.turn.phases.contains(&Phase::Supply));
    let book = rulebook::write(&rules);
    assert!(["KM-14.", "KM-15.", "KM-16.", "KM-17.", "Supply."].iter().all(|gone| !book.contains(gone)), "{book}");

    assert!(book.contains("KM-1.") && book.contains("KM-18."));

    let said: Vec<_> = omissions.iter().map(|omission| omission.message.as_str()).collect();
    assert_eq!(said.iter().filter(|said| said.contains("`daring`")).count(), 2, "{said:?}");
    assert!(omissions.iter().all(|omission| omission.file == "medokh"));
    assert_eq!(ruleset::read(&Source::new("merged", &rules.source)).unwrap().source, rules.source);
}

#[test]
fn garrisons_are_left_out_where_nobody_can_enter_their_place_but_walls_stay() {
    let rules = read("conquer", "occupancy = { rule = 'CQ-19', closed-by = ['enemy'] }\nencounters.range = 1");
    let book = rulebook::write(&rules);
    assert!(rules.has("blockade") && book.contains("CQ-19.") && !book.contains("CQ-20."), "{book}");
}

#[test]
fn the_clauses_about_a_resolver_go_with_it() {
    let combat = "combat = { rule = 'WW-4', rounds = 3, lethality = 10, breaks-at = 50, annihilation = 50 }";
    let book = rulebook::write(&read("world-war", &format!("drop.keys = ['troop-dice']\n{combat}")));
    assert!(["WW-1.", "WW-3.", "WW-6."].iter().all(|gone| !book.contains(gone)), "{book}");
    assert!(book.contains("WW-2.") && book.contains("WW-4."));
}

#[test]
fn a_resolver_that_an_heir_adds_takes_the_place_of_the_inherited_one() {
    let rules = read("peoples-tactics", "troop-dice = { rule = 'PT-23', sides = 20 }");
    assert!(rules.has("troop-dice") && !rules.has("combat"));
    let rules = read("peoples-tactics", "troop-dice = { rule = 'PT-23', sides = 20, settles = 'strike' }");
    assert!(rules.has("troop-dice") && rules.has("combat"));
}

#[test]
fn a_scale_may_be_a_whole_number() {
    let effect = |scale| format!("{:?}", read("medokh", &rule(&format!("scale = {scale}"))).rules.last());
    assert_eq!([effect("2"), effect("'2'")], [effect("'2/1'"), effect("'2/1'")]);
}
