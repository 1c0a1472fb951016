//! Random campaigns from `proptest`. One that fails is shrunk, and printed as a scenario and its orders.
//!
//! Every run tries the same cases, unless `PROPTEST_RNG_SEED` picks others.

mod games;
mod mixes;
mod orders;
mod scenarios;

use std::cell::RefCell;

use daymarch_engine::World;
use fastrand::Rng;
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

pub use self::games::{
    COUNTERS, FORCES, GAMES, Game, HYBRID, LIVE, PERCENTAGES, POOLED, SEALED, SEALED_WITH_CARRIERS, TERRITORIES,
};
pub use self::mixes::mix;
use crate::playing::{turn, world};

const TURNS: usize = 5;

impl Game {
    /// Plays so many campaigns, and shows `inspect` each turn's world and orders before they meet. The generator is
    /// for the test's own choices, such as which places to ask about.
    #[track_caller]
    pub fn campaigns(&self, cases: u32, fog: bool, mut inspect: impl FnMut(&mut Rng, &World, &[String])) {
        let campaigns = (vec(orders::seeds(), TURNS), self.scenarios(fog), any::<u64>().no_shrink());
        check(cases, campaigns, |(turns, scenario, seed), show| {
            show(&scenario);
            let (mut world, mut rng) = (world(&scenario), Rng::with_seed(seed));
            for seeds in turns {
                let orders = self.orders(&seeds, &world);
                show(&format!("# Turn {}\n{}", world.turn(), orders.concat()));
                inspect(&mut rng, &world, &orders);
                world = turn(&world, &orders.concat()).world;
            }
        });
    }

    /// A scenario under fog, and the orders of its first turn.
    pub fn openings(&self) -> impl Strategy<Value = (String, String)> {
        (orders::seeds(), self.scenarios(true)).prop_map(|(seeds, scenario)| {
            let orders = self.orders(&seeds, &world(&scenario)).concat();
            (scenario, orders)
        })
    }
}

/// Runs `test` on so many values. If it panics, it runs once more on the smallest value that fails, and only then is
/// the text printed that it gives to its second argument.
#[track_caller]
pub fn check<S: Strategy>(cases: u32, values: S, test: impl FnMut(S::Value, fn(&str))) {
    let mut config = Config { cases, max_shrink_iters: 4096, failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    let test = RefCell::new(test);
    let outcome = TestRunner::new(config).run(&values, |value| {
        test.borrow_mut()(value, |_| {});
        Ok(())
    });
    if let Err(TestError::Fail(why, smallest)) = outcome {
        test.borrow_mut()(smallest, |text| println!("{text}"));
        panic!("It failed, but not when it was run again: {why}");
    }
    assert!(outcome.is_ok(), "{outcome:?}");
}

/// Nearly always there, but shrinking can take it out and leave its neighbours in their places.
fn droppable<S: Strategy>(values: S) -> impl Strategy<Value = Option<S::Value>> {
    proptest::option::weighted(0.99, values)
}
