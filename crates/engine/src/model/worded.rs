//! Enums whose variants have a fixed word in files, logs and the API.

/// Declares such an enum, with `WORDS`, `word` and `from_word`.
macro_rules! worded {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name {
            $($(#[$doc])* $variant,)*
        }

        impl $name {
            pub const WORDS: [(&str, Self); [$($word),*].len()] = [$(($word, Self::$variant)),*];

            pub const fn word(self) -> &'static str {
                Self::WORDS[self as usize].0
            }

            pub fn from_word(word: &str) -> Option<Self> {
                Self::WORDS.into_iter().find(|(known, _)| *known == word).map(|(_, found)| found)
            }
        }
    };
}

pub(crate) use worded;
