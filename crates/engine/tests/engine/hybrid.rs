//! The game that `docs/writing-a-ruleset.md` builds from data alone.

use std::path::{Path, PathBuf};

use daymarch_engine::model::Means;
use daymarch_engine::turn;
use daymarch_engine::{Dice, Fact, Outcome};
use daymarch_formats::case::{self, Case};
use daymarch_formats::{Scenario, Source, ruleset};
use daymarch_test_support::playing::{commands, dice};

const PAGE: &str = include_str!("../../../../docs/writing-a-ruleset.md");

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games/hybrid").join(name)
}

fn file(name: &str) -> Source {
    Source::read(&path(name)).unwrap()
}

fn demo() -> Scenario {
    Scenario::open(&path("demo.toml")).unwrap_or_else(|defects| panic!("{defects}"))
}

fn blocks(language: &str) -> Vec<&'static str> {
    PAGE.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_page_shows_the_whole_ruleset_and_then_a_case() {
    let blocks = blocks("toml");
    let (case, parts) = blocks.split_last().unwrap();
    assert_eq!(parts.join("\n"), file("ruleset.toml").text);
    assert_eq!(*case, file("cases/hy-01-a-road-costs-two.toml").text);
}

#[test]
fn each_step_of_the_page_leaves_a_sound_ruleset() {
    let blocks = blocks("toml");
    for steps in 1..blocks.len() {
        ruleset::read(&Source::new("so far", &blocks[..steps].concat())).unwrap_or_else(|defects| panic!("{defects}"));
    }
}

#[test]
fn every_clause_of_its_own_has_a_case() {
    let cases: Vec<_> = case::find(&path("cases")).unwrap().iter().map(|path| Case::open(path).unwrap()).collect();
    for clause in demo().rules().clauses.iter().filter(|clause| clause.id.as_str().starts_with("HY-")) {
        assert!(cases.iter().any(|case| case.clauses.contains(&clause.id)), "no case cites {}", clause.id);
    }
}

#[test]
fn the_orders_that_the_demo_suggests_stand() {
    assert_eq!(demo().warnings, []);
    let (source, world) = (file("demo.toml"), demo().begin(dice()));
    let suggested: Vec<_> = source.text.lines().filter_map(|line| line.strip_prefix("#   ")).collect();
    let verdicts = turn::check(&world, commands(&world, &format!("faction crown\n{}", suggested.join("\n"))));
    assert!(verdicts.len() == 3 && verdicts.iter().all(|verdict| verdict.ruling.reason.is_none()), "{verdicts:#?}");
}

#[test]
fn bots_march_fly_and_fight_in_the_demo() {
    for dice in (1..=5).map(Dice::from_seed) {
        let (mut world, mut facts, mut verdicts) = (demo().begin(dice), Vec::new(), Vec::new());
        for _ in 0..10 {
            let turn = daymarch_bots::play_turn(world, dice);
            facts.extend(turn.events.into_iter().map(|event| event.fact));
            verdicts.extend(turn.verdicts);
            world = turn.world;
        }
        assert!(facts.iter().any(|fact| matches!(fact, Fact::Moved { means: Means::March, .. })));
        assert!(facts.iter().any(|fact| matches!(fact, Fact::Moved { means: Means::Airlift { .. }, .. })));
        assert!(facts.iter().any(|fact| matches!(fact, Fact::Fought(_))));
        let refused: Vec<_> = verdicts.iter().filter(|verdict| verdict.ruling.outcome == Outcome::Refused).collect();
        assert!(refused.is_empty(), "{refused:#?}");
    }
}
