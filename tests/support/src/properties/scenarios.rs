//! Scenarios, and cases with their orders and answers.

use daymarch_engine::Lens;
use daymarch_formats::case::Case;
use daymarch_formats::scenario::Library;
use daymarch_formats::{Scenario, Source, render};

use super::{Target, accepted, assert_folds, assert_located};
use crate::playing::dice;
use crate::repository::{SCENARIOS, is_long_to_play, library};

pub const SCENARIO: Target = Target { name: "scenario", seeds, check };

/// Each case, and its scenario by itself.
fn seeds() -> Vec<String> {
    let bare = |text: &str| {
        let head = text.lines().take_while(|line| !["[expect", "[[turn"].iter().any(|key| line.starts_with(key)));
        let kept = head.filter(|line| !["says", "clauses"].iter().any(|key| line.starts_with(key)));
        kept.map(|line| format!("{line}\n")).collect()
    };
    SCENARIOS.iter().flat_map(|source| [source.text.clone(), bare(&source.text)]).collect()
}

fn check(input: &[u8]) -> bool {
    play(&Source::decode("input", input), &library)
}

/// What is accepted can be played: a case by its own orders, and a scenario by bots.
pub fn play(source: &Source, library: Library<'_>) -> bool {
    if source.text.contains("says") {
        let Some(case) = accepted(Case::read(source, library), &[source]) else { return false };
        if !is_long_to_play(source) {
            accepted(case.run(), &[source]);
        }
        return true;
    }
    let Some(scenario) = accepted(Scenario::read(source, library), &[source]) else { return false };
    assert_located(&scenario.warnings, &[source]);
    let world = scenario.begin(dice());
    let played = daymarch_bots::play_turn(world.clone(), dice());
    assert_eq!(played.world.turn(), 2);
    assert_folds(&world, &played);
    let picture = render::svg(Lens::new(&played.world, world.factions().next()), None);
    assert!(picture.ends_with("</svg>\n"));
    true
}
