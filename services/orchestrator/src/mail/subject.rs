//! The subject of a mail that can be answered: `[frontier SECRET] orders for turn 4`.
//!
//! The secret is looked for nowhere else, since a mail's text may quote what a rival has written.

use crate::contacts::SECRET_BYTES;

pub fn write(campaign: &str, secret: &str, request: &str) -> String {
    format!("[{campaign} {secret}] {request}")
}

#[derive(Debug, PartialEq, Eq)]
pub struct Subject {
    pub campaign: String,
    pub secret: String,
    /// The words after the secret, in lower case.
    pub request: String,
}

pub fn read(subject: &str) -> Option<Subject> {
    let is_gap = |c: char| c.is_whitespace() || "[](),:;.!\"".contains(c);
    let words: Vec<_> = subject.split(is_gap).filter(|word| !word.is_empty()).collect();
    let is_secret = |word: &&str| word.len() == 2 * SECRET_BYTES && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    // A campaign's name comes first, and may look like a secret itself.
    let at = words.windows(2).position(|pair| is_secret(&pair[1]))?;
    let at = at + usize::from(words.get(at + 2).is_some_and(is_secret));
    let request = words[at + 2..].join(" ").to_lowercase();
    Some(Subject { campaign: words[at].into(), secret: words[at + 1].to_ascii_lowercase(), request })
}

/// The words that count in a mail's text too, if they are all of it.
pub const WORDS: [&str; 5] = ["ready", "stop", "start", "link", "help"];

/// What a mail asks for.
#[derive(Debug, PartialEq, Eq)]
pub enum Request {
    /// A reply to a receipt is a correction, and so amends. With no `turn` it is 0. `ready` is unset unless the subject decides it.
    Orders {
        turn: u32,
        amend: bool,
        ready: Option<bool>,
    },
    Answers,
    Letter {
        to: Vec<String>,
        reply_to: u32,
    },
    OnlyLinks(bool),
    Help,
    Link,
    NewSecret,
    Unknown(String),
}

impl Request {
    /// A word counts whether it replaces those of the mail that is answered, or is added to them.
    pub fn of(request: &str) -> Self {
        let words: Vec<_> = request.split(' ').collect();
        let has = |word| words.contains(&word);
        let after = |word| words.iter().position(|one| *one == word).map_or(&[][..], |at| &words[at + 1..]);
        match (words[0], after("letter")) {
            // The rest is a faction's id, which may be any word.
            ("letter", [number, ..]) if let Ok(reply_to) = number.parse() => Self::Letter { to: Vec::new(), reply_to },
            _ if has("letter") => {
                let to = after("letter").iter().filter(|word| !["to", "and"].contains(word));
                Self::Letter { to: to.map(|id| id.to_string()).collect(), reply_to: 0 }
            }
            _ if has("stop") || has("start") => Self::OnlyLinks(has("stop")),
            _ if has("help") => Self::Help,
            _ if has("link") => Self::Link,
            _ if has("secret") => Self::NewSecret,
            _ if has("answers") || has("answer") => Self::Answers,
            ("" | "orders" | "order" | "turn" | "receipt" | "reminder" | "welcome" | "ready" | "wait" | "amend", _) => {
                Self::Orders {
                    turn: after("turn").first().and_then(|number| number.parse().ok()).unwrap_or(0),
                    amend: has("amend") || has("receipt"),
                    ready: (has("ready") || has("wait")).then(|| !has("wait")),
                }
            }
            (other, _) => Self::Unknown(other.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECRET: &str = "0123456789abcdef0123";

    #[test]
    fn the_secret_is_found_behind_what_mail_programs_add() {
        let subjects = [
            format!("AW: [EXTERNAL] Re[2]:{}", write("North", SECRET, "orders for turn 4")),
            format!("回复： North\t{}  Orders for turn 4.", SECRET.to_uppercase()),
        ];
        for subject in subjects {
            let expected =
                Subject { campaign: "North".into(), secret: SECRET.into(), request: "orders for turn 4".into() };
            assert_eq!(read(&subject), Some(expected));
        }
        let hex_name = "f".repeat(20);
        assert_eq!(read(&format!("Re: {}", write(&hex_name, SECRET, ""))).unwrap().campaign, hex_name);
        assert_eq!((read(SECRET), read("Re: north: the report of turn 4")), (None, None));
    }

    #[test]
    fn a_word_that_is_added_counts_but_not_a_letters_sender() {
        assert_eq!(
            Request::of("orders for turn 4 wait"),
            Request::Orders { turn: 4, amend: false, ready: Some(false) }
        );
        assert_eq!(Request::of("orders for turn 4 stop"), Request::OnlyLinks(true));
        assert_eq!(Request::of("letter 7 from stop"), Request::Letter { to: Vec::new(), reply_to: 7 });
        let to = vec!["link".into(), "blue".into()];
        assert_eq!(Request::of("letter to link and blue"), Request::Letter { to, reply_to: 0 });
        assert_eq!(Request::of("leter to blue"), Request::Unknown("leter".into()));
    }
}
