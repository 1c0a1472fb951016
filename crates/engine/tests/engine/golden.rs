//! The vectors of `docs/formats.md`. They were computed from that page, by a separate program.

use std::path::Path;

use daymarch_engine::model::Throw;
use daymarch_engine::{Dice, World};
use daymarch_formats::Scenario;
use daymarch_test_support::playing::turn;

fn world(name: &str) -> World {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(name);
    Scenario::open(&path).unwrap().begin(Dice::from_seed(0))
}

#[test]
fn dice_roll_as_specified() {
    let key: String = Dice::from_seed(0).key().iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(key, "692f4569f2b29e425552f61974d87f77e03e5b95b01800d13be5c12d31e524c4");

    let throw = |turn, purpose, subject, object, attempt| Throw { turn, purpose, subject, object, attempt };
    let vectors = [
        (0, throw(1, "flank", "3", "", 0), 1_000, 244),
        (0, throw(1, "flank", "3", "", 1), 1_000, 532),
        (0, throw(2, "flank", "3", "", 0), 1_000, 125),
        (42, throw(7, "attack", "4,7", "1", 0), 101, 36),
        (u64::MAX, throw(300, "scout", "полк-1", "263", 0), 1_000_000, 573_599),
    ];
    for (seed, throw, sides, rolled) in vectors {
        assert_eq!(Dice::from_seed(seed).roll(throw, sides), rolled, "{throw:?}");
    }
}

#[test]
fn a_grid_with_edges_and_cargo_hashes_as_specified() {
    assert_eq!(world("coast.toml").hash(), "04667bdd1810e9b63153c933addde3930e65cd84b96d4bafea0d0d173d12eaba");
}

#[test]
fn values_sightings_and_a_unit_that_is_gone_hash_as_specified() {
    let merged = turn(&world("allies.toml"), "1 merge 2").world;
    assert_eq!(merged.hash(), "bdcbf23f3bb62f00f6536ad2eaaa22497b434e17e2a5f72fb4ae7d33c22273cf");
}

#[test]
fn territories_hash_as_specified() {
    assert_eq!(world("shires.toml").hash(), "3f9b50ae3ab494dcc33f02b3fff4b1c86b62664753e4e3e6d96c0bd4c7dea00d");
}
