#![no_main]

use daymarch_fuzz::GRID_MAP as TARGET;

libfuzzer_sys::fuzz_target!(init: TARGET.sow(), |input: &[u8]| {
    (TARGET.check)(input);
});
