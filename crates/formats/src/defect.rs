//! What is wrong with a file, and where.

use std::fmt;

use daymarch_text::did_you_mean;
use daymarch_text::is_invisible;

use crate::limits::DEFECTS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Defect {
    pub file: String,
    /// Counted from 1; 0 for the file as a whole.
    pub line: u32,
    pub message: String,
}

/// Every defect of an input, in the sequence of its lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Defects(pub Vec<Defect>);

impl Defects {
    pub fn one(file: &str, line: u32, message: impl Into<String>) -> Self {
        Self(vec![Defect { file: file.to_owned(), line, message: message.into() }])
    }

    /// As many as are listed, and a last one that says so if there are more.
    pub(crate) fn abridged(mut defects: Vec<Defect>) -> Self {
        if let Some(surplus) = defects.get_mut(DEFECTS) {
            (surplus.line, surplus.message) = (0, format!("There is more, but {DEFECTS} are listed at most."));
        }
        defects.truncate(DEFECTS + 1);
        Self(defects)
    }
}

/// Users' text, made fit to quote in a message: short, and with no control characters.
pub(crate) fn excerpt(text: &str) -> String {
    const MOST: usize = 80;
    let mut short: String = text.chars().take(MOST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(MOST).is_some() {
        short.push('…');
    }
    short
}

/// A sentence on a word that is not among the valid ones, which names the nearest.
pub(crate) fn unknown<S: AsRef<str>>(what: &str, word: &str, valid: impl IntoIterator<Item = S>) -> String {
    let valid: Vec<_> = valid.into_iter().collect();
    let mut hint = did_you_mean(word, &valid);
    if hint.is_empty() && (1..=24).contains(&valid.len()) {
        hint = format!(" Known: {}.", valid.iter().map(|word| excerpt(word.as_ref())).collect::<Vec<_>>().join(", "));
    }
    if let Some(hidden) = word.chars().find(|c| is_invisible(*c)) {
        hint += &format!(" It has an invisible character, U+{:04X}.", u32::from(hidden));
    }
    format!("Unknown {what} `{}`.{hint}", excerpt(word))
}

impl From<Defect> for Defects {
    fn from(defect: Defect) -> Self {
        Self(vec![defect])
    }
}

impl fmt::Display for Defect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "{}: {}", self.file, self.message),
            line => write!(f, "{}:{line}: {}", self.file, self.message),
        }
    }
}

impl fmt::Display for Defects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Defect::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Defects {}
