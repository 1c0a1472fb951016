#![no_main]

use daymarch_test_support::properties::RULESET as TARGET;

libfuzzer_sys::fuzz_target!(init: TARGET.sow(), |input: &[u8]| {
    (TARGET.check)(input);
});
