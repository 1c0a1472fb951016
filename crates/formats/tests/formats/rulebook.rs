//! The players' rulebook says all that the ruleset does.

use daymarch_engine::{RuleId, Ruleset};
use daymarch_formats::games::{GAMES, find_ruleset};
use daymarch_formats::{rulebook, ruleset};
use daymarch_test_support::playing::small_games;

fn rules(name: &str) -> Ruleset {
    ruleset::read(&find_ruleset(name, &small_games()).unwrap()).unwrap()
}

fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(name: &str, passages: &[&str]) {
    let book = rulebook::write(&rules(name));
    for passage in passages {
        assert!(unwrapped(&book).contains(&unwrapped(passage)), "no `{passage}` in:\n{book}");
    }
}

#[test]
fn every_clause_and_rule_is_there_and_just_the_house_rules_are_marked() {
    for name in GAMES.iter().map(|game| game.id).chain(["thirds.toml", "convoys.toml", "../../hybrid/ruleset.toml"]) {
        let rules = rules(name);
        let book = unwrapped(&rulebook::write(&rules));
        let mut marks = RuleId::COMMON.len();
        for clause in &rules.clauses {
            let (id, says, part) = (&clause.id, &clause.says, &clause.house_part);
            let expected = match (clause.house, part.is_empty()) {
                (true, _) => format!("**{id}.** **House rule:** {says}"),
                (false, false) => format!("**{id}.** {says} **House rule:** {part}"),
                (false, true) => format!("**{id}.** {says}"),
            };
            marks += expected.matches("**House rule:**").count();
            assert!(book.contains(&unwrapped(&expected)), "{expected}");
        }
        assert_eq!(book.matches("**House rule:**").count(), marks, "{name}");
        let file: toml::Table = rules.source.parse().unwrap();
        let holders = file.get("values").into_iter().flat_map(|values| values.as_table().unwrap().values());
        for value in holders.flat_map(|values| values.as_table().unwrap().keys()) {
            assert!(book.contains(&format!("| `{value}` |")), "{name}: {value}");
        }
        for rule in file["rule"].as_array().unwrap() {
            assert!(book.contains(&unwrapped(rule["says"].as_str().unwrap())), "{rule:?}");
        }
    }
}

#[test]
fn the_shared_clauses_read_as_they_do_in_the_manual() {
    let (page, clauses) = (include_str!("../../../../docs/games.md"), rulebook::clauses(&rules("thirds.toml")));
    assert_eq!(clauses[1..].iter().map(|clause| clause.id.as_str()).collect::<Vec<_>>(), RuleId::COMMON);
    for clause in &clauses[1..] {
        assert!(clause.house && page.contains(&format!("| {} | {} |", clause.id, clause.says)), "{clause:?}");
    }
}

#[test]
fn costs_are_given_by_race() {
    let head = "| Entering | human | elf | dwarf | orc | kobold | halfling |";
    assert_says("medokh", &[head, "| forest | 5 | 3 | 8 | 8 | 5 | 4 |", "| lake | closed | closed |"]);
}

#[test]
fn costs_are_given_by_kind_of_troop() {
    let table = [
        "| Entering | infantry | artillery | truck | fighter | destroyer |",
        "| forest | 2 | 2 | 4 | 1 | closed |",
        "| swamp | 2 | closed | closed | 1 | closed |",
        "| sea | closed | closed | closed | (1) | 1 |",
        "| town port | 1 | 1 | 1 | 1 | 1 |",
        "| grass, across a river | 2 | 2 | 2 | 1 | closed |",
        "| mountain, by road | 1 | 1 | 1 | (1) | closed |",
        "- As truck: tank, royal-tank.",
    ];
    assert_says("peoples-tactics", &table);
    assert_says("thirds.toml", &["| forest, by road | 2/3 |"]);
}

#[test]
fn costs_show_what_vegetation_adds() {
    // On flat ground, a forest adds 1 for most races, 2 for orcs, nothing for elves and 3 for dwarves.
    assert_says(
        "../../conquer/ruleset.toml",
        &["| Entering | king | orc king | elf king |", "| flat forest | 2 | 3 | 1 | 4 |"],
    );
}

#[test]
fn the_turn_the_words_and_the_figures_are_given() {
    let passages = [
        "Orders are secret",
        "2. Building. 3. Muster: stances, and the orders that arrange units. 4. Marches.",
        "| `regiment` | land | 20 | 10 | 10 | 10 |",
        "| `cautious` | KM-6 | 1 | 8 | 60 |",
        "any of human, elf, dwarf, orc, kobold, halfling; one at most; human unless another is given.",
        "| `morale` | 100 | 1000 |",
        "and the unit does not have the trait master-ranger: the cost is multiplied by 1/2; it is never under 2.",
        "### Pursuit - Clause: KM-8",
        "- Chance of being thrown off: 25%",
    ];
    assert_says("medokh", &passages);
}
