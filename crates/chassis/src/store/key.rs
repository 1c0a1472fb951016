//! Tables and their keys.

use std::marker::PhantomData;
use std::ops::Bound;

/// A table of one type of record.
pub struct Table<M> {
    pub name: &'static str,
    record: PhantomData<fn() -> M>,
}

impl<M> Table<M> {
    pub const fn new(name: &'static str) -> Self {
        Self { name, record: PhantomData }
    }
}

/// A key, or the start of several. Keys sort by their parts, and all of a table's have the same parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Key(pub(super) Vec<u8>);

impl Key {
    pub fn of(text: &str) -> Self {
        Self::default().text(text)
    }

    pub fn text(mut self, text: &str) -> Self {
        // No byte of UTF-8 is 0xFE, so no text is the start of another.
        self.0.extend(text.bytes().chain([0xFE]));
        self
    }

    pub fn number(mut self, number: impl Into<u64>) -> Self {
        self.0.extend(number.into().to_be_bytes());
        self
    }

    /// With a rest that [`Rows::each`](super::Rows::each) gave.
    pub fn rest(mut self, rest: &[u8]) -> Self {
        self.0.extend(rest);
        self
    }

    /// The text that the bytes of a whole key begin with.
    pub fn first_text(key: &[u8]) -> String {
        String::from_utf8_lossy(key.split(|byte| *byte == 0xFE).next().unwrap_or_default()).into()
    }

    /// The first key after all that start with this one.
    pub(super) fn end(&self) -> Bound<Vec<u8>> {
        let Some(last) = self.0.iter().rposition(|byte| *byte != 0xFF) else { return Bound::Unbounded };
        Bound::Excluded([&self.0[..last], &[self.0[last] + 1]].concat())
    }
}
