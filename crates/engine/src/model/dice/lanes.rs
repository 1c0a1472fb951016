//! Keyed BLAKE3 of several short inputs at once, for the millions of dice that scouts roll in a crowded world.
//!
//! The `blake3` crate is parallel only within one long input. Here the loop over inputs is what the compiler
//! turns into vector instructions. A test holds the results to the crate's.

pub(super) const LANES: usize = 8;
pub(super) const BLOCK: usize = 64;

const IV: [u32; 4] = [0x6A09_E667, 0xBB67_AE85, 0x3C6E_F372, 0xA54F_F53A];
/// The block starts and ends its chunk, which is the root, of a keyed hash.
const FLAGS: u32 = 1 | 2 | 8 | 16;

/// The first eight bytes of each hash, little-endian. The blocks are padded with zeros.
#[inline(never)]
#[allow(clippy::needless_range_loop, reason = "a lane indexes several arrays")]
pub(super) fn keyed_hashes(key: &[u8; 32], blocks: &[[u8; BLOCK]; LANES], lengths: &[u32; LANES]) -> [u64; LANES] {
    let word = |bytes: &[u8], at: usize| u32::from_le_bytes(bytes.as_chunks().0[at]);
    let [k0, k1, k2, k3, k4, k5, k6, k7] = std::array::from_fn(|at| word(key, at));
    let mut words = [[0; LANES]; 16];
    for (lane, block) in blocks.iter().enumerate() {
        words.iter_mut().enumerate().for_each(|(at, lanes)| lanes[lane] = word(block, at));
    }
    let (mut low, mut high) = ([0; LANES], [0; LANES]);
    for lane in 0..LANES {
        let mut state = [k0, k1, k2, k3, k4, k5, k6, k7, IV[0], IV[1], IV[2], IV[3], 0, 0, lengths[lane], FLAGS];
        let mut message = [0; 16];
        message.iter_mut().zip(&words).for_each(|(word, lanes)| *word = lanes[lane]);
        // The seven rounds are written out, since only an innermost loop is vectorised.
        round(&mut state, &mut message);
        round(&mut state, &mut message);
        round(&mut state, &mut message);
        round(&mut state, &mut message);
        round(&mut state, &mut message);
        round(&mut state, &mut message);
        round(&mut state, &mut message);
        (low[lane], high[lane]) = (state[0] ^ state[8], state[1] ^ state[9]);
    }
    std::array::from_fn(|lane| u64::from(high[lane]) << 32 | u64::from(low[lane]))
}

/// Mixes the columns and the diagonals, and permutes the message for the next round.
#[inline(always)]
fn round(state: &mut [u32; 16], m: &mut [u32; 16]) {
    mix(state, [0, 4, 8, 12], m[0], m[1]);
    mix(state, [1, 5, 9, 13], m[2], m[3]);
    mix(state, [2, 6, 10, 14], m[4], m[5]);
    mix(state, [3, 7, 11, 15], m[6], m[7]);
    mix(state, [0, 5, 10, 15], m[8], m[9]);
    mix(state, [1, 6, 11, 12], m[10], m[11]);
    mix(state, [2, 7, 8, 13], m[12], m[13]);
    mix(state, [3, 4, 9, 14], m[14], m[15]);
    *m = [m[2], m[6], m[3], m[10], m[7], m[0], m[4], m[13], m[1], m[11], m[12], m[5], m[9], m[14], m[15], m[8]];
}

#[inline(always)]
fn mix(state: &mut [u32; 16], [a, b, c, d]: [usize; 4], first: u32, second: u32) {
    state[a] = state[a].wrapping_add(state[b]).wrapping_add(first);
    state[d] = (state[d] ^ state[a]).rotate_right(16);
    state[c] = state[c].wrapping_add(state[d]);
    state[b] = (state[b] ^ state[c]).rotate_right(12);
    state[a] = state[a].wrapping_add(state[b]).wrapping_add(second);
    state[d] = (state[d] ^ state[a]).rotate_right(8);
    state[c] = state[c].wrapping_add(state[d]);
    state[b] = (state[b] ^ state[c]).rotate_right(7);
}
