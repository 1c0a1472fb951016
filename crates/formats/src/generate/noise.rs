//! Chance as a function of position, so that no result depends on the sequence of the work.

#[derive(Clone, Copy)]
pub(super) struct Noise(u64);

impl Noise {
    pub fn new(seed: u64) -> Self {
        Self(0).with(seed)
    }

    /// Noise that has nothing to do with this one.
    pub fn fork(self, purpose: &str) -> Self {
        purpose.bytes().fold(self, |noise, byte| noise.with(byte.into()))
    }

    /// A step of SplitMix64.
    fn with(self, key: u64) -> Self {
        let mut bits = (self.0 ^ key).wrapping_add(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ (bits >> 31))
    }

    /// A number below `sides`, always the same for the same key.
    pub fn roll(self, key: u32, sides: u32) -> u32 {
        (self.with(key.into()).0 % u64::from(sides)) as u32
    }

    /// From 0 to 1, with swells of about a wavelength and finer ripples on them.
    pub fn rolling(self, (x, y): (f32, f32), wavelength: f32) -> f32 {
        let octaves = [(1_u8, 0.56), (2, 0.29), (5, 0.15)];
        let octave = |(times, weight): (u8, f32)| {
            let scale = f32::from(times) / wavelength;
            // The shear hides the square lattice.
            weight * self.with(times.into()).smooth((x + y * 0.4) * scale, y * scale)
        };
        octaves.into_iter().map(octave).sum()
    }

    fn smooth(self, x: f32, y: f32) -> f32 {
        let corner = |right: u64, down: u64| {
            let key = ((x as u64 + right) << 32) | (y as u64 + down);
            f32::from(self.with(key).0 as u16) / f32::from(u16::MAX)
        };
        let blend = |a: f32, b: f32, t: f32| a + (b - a) * t * t * (3.0 - 2.0 * t);
        let row = |down| blend(corner(0, down), corner(1, down), x.fract());
        blend(row(0), row(1), y.fract())
    }
}
