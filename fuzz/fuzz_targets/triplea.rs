#![no_main]

use daymarch_test_support::properties::TRIPLEA as TARGET;

libfuzzer_sys::fuzz_target!(init: TARGET.write_corpus(), |input: &[u8]| {
    (TARGET.check)(input);
});
