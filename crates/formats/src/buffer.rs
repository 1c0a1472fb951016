//! Text that is being written.

use std::fmt::{Arguments, Write};

/// A string for `write!`, which then has no error to ignore.
#[derive(Default)]
pub(crate) struct Buffer(pub String);

impl Buffer {
    pub fn write_fmt(&mut self, text: Arguments<'_>) {
        // Only a `Display` that makes up an error can fail here.
        self.0.write_fmt(text).ok();
    }
}
