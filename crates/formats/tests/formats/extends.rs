//! A ruleset that extends another: how the two merge, and where their defects are reported.

use std::path::MAIN_SEPARATOR;

use daymarch_engine::mechanics::stacking::Stacking;
use daymarch_engine::{Points, Ruleset};
use daymarch_formats::games::GAMES;
use daymarch_formats::{Source, ruleset};

const BASE: &str = "id = 'base'
    name = 'The base game'
    boards = ['square', 'territories']
    turn = { mode = 'together' }
    terrain = [{ required = true, words = { grass = {}, forest = {} } }]
    traits = [{ of = 'faction', words = ['elf', 'orc'], exclusive = true }]
    pace = [{ word = 'walk', rule = 'B-1' }, { word = 'run', rule = 'B-2', percent = 150 }]
    troops = { walker = { element = 'land', moves = 2, attack = 3 }, cart = { element = 'land', moves = 1 } }
    movement = { rule = 'B-1' }
    stacking = { rule = 'B-2', limit = 3 }
    clause = [{ id = 'B-1', says = 'Walk.', house = true }, { id = 'B-2', says = 'Stack.' }, { id = 'B-3', says = 'See.' }]
    rule = [{ id = 'B-1', says = 'Costs.', base = { grass = 1, forest = 2 } }, { id = 'B-3', says = 'Sight.', sight = 1 }]";

/// Writes the files beside `base.toml`, and reads the first. Defects come without the folder's name.
fn read(files: &[(&str, &str)]) -> Result<Ruleset, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("base.toml", BASE)].iter().chain(files) {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let read = ruleset::read(&Source::read(&folder.path().join(files[0].0)).unwrap());
    read.map_err(|defects| defects.to_string().replace(&format!("{}{MAIN_SEPARATOR}", folder.path().display()), ""))
}

/// A file whose `changes` begin at line 3.
fn heir(changes: &str) -> Result<Ruleset, String> {
    read(&[("heir.toml", &format!("id = 'heir'\nextends = 'base.toml'\n{changes}"))])
}

fn cited(rules: &Ruleset) -> Vec<&str> {
    rules.rules.iter().map(|rule| rule.id.as_str()).collect()
}

/// All that a ruleset means, without its text.
fn meaning(rules: Ruleset) -> String {
    format!("{:?}", Ruleset { source: String::new(), ..rules })
}

#[test]
fn tables_merge_by_key_and_plain_lists_are_replaced() {
    let rules = heir("boards = ['square']\nstacking.limit = 5\ntroops.walker.moves = 4").unwrap();
    let (stacking, walker) = (rules.get::<Stacking>().unwrap(), &rules.vocabulary.troops[0]);
    assert_eq!((rules.name.as_str(), rules.boards.len()), ("heir", 1));
    assert_eq!((stacking.limit, stacking.rule.as_str()), (5, "B-2"));
    assert_eq!((walker.moves, walker.attack, rules.vocabulary.troops.len()), (Points(4), 3, 2));
}

#[test]
fn rules_are_added_and_a_clause_with_the_same_id_is_replaced() {
    let rules = heir(
        "clause = [{ id = 'H-1', says = 'New.' }, { id = 'B-1', says = 'March.' }]
        rule = { id = 'B-1', says = 'More.', surcharge = 1 }",
    )
    .unwrap();
    let clauses: Vec<_> = rules.clauses.iter().map(|clause| (clause.says.as_str(), clause.house)).collect();
    assert_eq!(clauses, [("March.", false), ("Stack.", false), ("See.", false), ("New.", false)]);
    assert_eq!(cited(&rules), ["B-1", "B-3", "B-1"]);
}

#[test]
fn an_entry_that_repeats_a_word_merges_into_the_inherited_one() {
    let words = heir(
        "terrain = [{ words = { grass = {}, swamp = {} } }, { words = { tower = {} } }]
        traits = [{ of = 'faction', words = ['troll', 'orc'] }, { of = 'unit', words = ['elf'] }]
        pace = [{ word = 'run', percent = 200 }]",
    )
    .unwrap()
    .vocabulary;
    let terrain = words.terrain_groups.iter().map(|group| (words.terrain_words(group.words).collect(), group.required));
    assert_eq!(terrain.collect::<Vec<_>>(), [(vec!["grass", "forest", "swamp"], true), (vec!["tower"], false)]);
    let traits = words.trait_groups.iter().map(|group| (words.tag_words(group.tags).collect(), group.exclusive));
    assert_eq!(traits.collect::<Vec<_>>(), [(vec!["elf", "orc", "troll"], true), (vec!["elf"], false)]);
    assert_eq!((words.paces.len(), words.paces[1].percent, words.paces[1].rule.as_str()), (2, 200, "B-2"));
}

#[test]
fn what_is_dropped_is_gone_and_can_be_declared_afresh() {
    let rules = heir(
        "drop = { rules = ['B-1'], clauses = ['B-3'], keys = ['stacking', 'troops.cart', 'pace.run'] }
        rule = [{ id = 'B-1', says = 'Flat.', override = 1 }]",
    )
    .unwrap();
    // B-2 goes too, since nothing cites it any more.
    assert_eq!((cited(&rules), rules.clauses.len()), (vec!["B-1"], 1));
    assert_eq!((rules.vocabulary.troops.len(), rules.vocabulary.paces.len()), (1, 1));
    assert!(rules.get::<Stacking>().is_none());
}

#[test]
fn each_path_of_a_chain_starts_from_its_own_file() {
    let rules = read(&[
        ("last.toml", "id = 'last'\nextends = 'sub/middle.toml'\ntroops.cart.moves = 7"),
        ("sub/middle.toml", "id = 'middle'\nextends = '../base.toml'\ntroops = { cart.moves = 5, walker.moves = 6 }"),
    ]);
    let moves: Vec<_> = rules.unwrap().vocabulary.troops.iter().map(|troop| troop.moves).collect();
    assert_eq!(moves, [Points(6), Points(7)]);
}

#[test]
fn the_flattened_text_reads_back_with_no_files() {
    let rules = heir(
        r#"name = "\"Odd\" \\ \r\n\t\uFEFF\u007F é"
        troops."éclaireur" = { element = "land", moves = 0x10, attack = +1_000 }"#,
    )
    .unwrap();
    let again = ruleset::read(&Source::new("stored", &rules.source)).unwrap();
    assert_eq!(again.source, rules.source);
    assert_eq!(meaning(again), meaning(rules));
}

#[test]
fn extending_a_built_in_game_with_no_changes_gives_that_game() {
    for game in GAMES {
        let parent = ruleset::read(&game.ruleset()).unwrap();
        let text = format!("id = {:?}\nname = {:?}\nextends = {:?}", parent.id, parent.name, game.id);
        let flattened = ruleset::read(&Source::new("heir", &text)).unwrap().source;
        assert!(!flattened.contains("\nextends"));
        assert_eq!(meaning(ruleset::read(&Source::new("stored", &flattened)).unwrap()), meaning(parent));
    }
}

#[test]
fn text_that_came_from_no_file_can_extend_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let (base, name) = (folder.path().join("base.toml"), folder.path().join("heir.toml"));
    std::fs::write(&base, BASE).unwrap();
    for parent in ["base.toml".to_owned(), base.display().to_string()] {
        let upload = Source::new(name.display().to_string(), &format!("id = 'heir'\nextends = '{parent}'"));
        let defects = ruleset::read(&upload).unwrap_err();
        assert!(defects.0[0].line == 2 && defects.0[0].message.contains("cannot extend a file"), "{defects}");
    }
}

#[test]
fn a_loop_is_refused_at_the_line_that_closes_it() {
    let files = [("a.toml", "id = 'a'\nextends = 'b.toml'"), ("b.toml", "id = 'b'\n\nextends = './a.toml'")];
    let expected = "b.toml:3: `extends` goes round in a loop: a.toml extends b.toml extends a.toml.";
    assert_eq!(read(&files).unwrap_err(), expected);
    assert!(read(&[("a.toml", "extends = 'a.toml'")]).unwrap_err().starts_with("a.toml:1: `extends` goes round"));
}

#[test]
fn a_chain_has_sixteen_rulesets_at_most() {
    let link = |at: u32| (format!("{at}.toml"), format!("id = 'link'\nextends = '{}.toml'", at + 1));
    let links: Vec<_> = (1..=16).map(link).chain([("17.toml".into(), BASE.into())]).collect();
    let files: Vec<_> = links.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert!(read(&files[1..]).is_ok());
    assert!(read(&files).unwrap_err().starts_with("16.toml:2: With `17.toml`, the chain has more than 16"));
}

#[test]
fn a_defect_of_the_heir_has_its_line() {
    let alone = |text| read(&[("heir.toml", text)]);
    let found = [
        (alone("id = 'heir'\nextends = 'lost.toml'"), "2: lost.toml: The file cannot be read"),
        (alone("id = 'heir'\nextends = 'medoch'"), "2: There is no built-in ruleset `medoch`. Did you mean `medokh`?"),
        (alone("id = 'heir'\nextends = 7"), "2: `extends` must be text"),
        (alone("extends = 'base.toml'"), "1: `id` is missing"),
        (alone(&format!("{BASE}\ndrop.keys = ['stacking']")), "13: `drop` goes with `extends`"),
        (heir("stacking.limt = 2"), "3: Unknown key `limt`. Did you mean `limit`?"),
        (heir("\n[stackng]"), "4: Unknown key `stackng`"),
        (heir("[[rule]]\nsays = ''\nid = 'H-9'\nsight = 2"), "5: Unknown clause `H-9`"),
        (heir("[[rule]]\nsays = ''\nid = 'B-1'\noverride = 0"), "6: A step cannot be free"),
        (heir("[movement]\nturncards = true"), "3: `movement` needs `boards = [\"flat-hex\"]`"),
        (
            heir("clause = [{ id = 'B-1', says = '' },\n{ id = 'B-1', says = '' }]"),
            "4: The clause B-1 is declared twice",
        ),
        (heir("drop.rules = ['B-2']"), "3: Unknown clause with rules `B-2`"),
        (heir("drop.clauses = ['B-9']"), "3: Unknown clause `B-9`"),
        (heir("drop.keys = ['troops.kart']"), "3: Unknown inherited key `kart`. Did you mean `cart`?"),
        (heir("drop.keys = ['pace.fly']"), "3: Unknown inherited key `fly`"),
        (heir("drop.rule = ['B-1']"), "3: Unknown key `rule`"),
    ];
    for (read, expected) in found {
        let defects = read.unwrap_err();
        assert!(defects.starts_with(&format!("heir.toml:{expected}")) && !defects.contains('\n'), "{defects}");
    }
}

#[test]
fn a_defect_of_the_parent_has_the_parents_line() {
    let under = |base: &str| {
        read(&[("heir.toml", "id = 'heir'\nextends = 'base.toml'\nstacking.limit = 2"), ("base.toml", base)])
            .unwrap_err()
    };
    assert_eq!(
        under(&BASE.replace("limit = 3", "limit = 0")),
        "base.toml:10: `limit` must be from 1 to 1000000; found 0."
    );
    assert!(under("id = 'base'\nname = ").starts_with("base.toml:2: This is not valid TOML"));
}

#[test]
fn a_change_that_breaks_the_parent_names_both_files() {
    let defects = heir("drop.clauses = ['B-2']").unwrap_err();
    assert!(defects.starts_with("base.toml:7: Unknown clause `B-2`."), "{defects}");
    assert!(defects.ends_with("This follows from the changes in heir.toml."), "{defects}");
}
