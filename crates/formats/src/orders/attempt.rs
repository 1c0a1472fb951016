//! Telling an order that is mistyped, and must be refused, from a greeting or a remark, which is passed over.

use daymarch_engine::Id;
use daymarch_engine::model::Direction;
use daymarch_engine::model::plain;
use daymarch_text::is_blank;

use super::keywords::{GIVE, LEADING_WORDS, NOUNS, VERBS};
use super::line::may_be_telephone;
use super::petitions;
use crate::limits::LINE_BYTES;
use crate::source::is_garbled;

/// After one of these, a verb is part of a sentence.
const NO_SUBJECTS: &str = "i we you they he she it who all both will shall can may must to and or but so then just \
    please let's lets i'll we'll don't a an the my our your his her their this that what good nice great bold last next";
const OBJECTS: [&str; 6] = ["me", "us", "him", "them", "em", "up"];
/// With more words than this, a line needs a number or the like to pass for an order.
const TERSE: usize = 4;

/// Whether a line that cannot be read was meant as an order, or as a heading.
pub(super) fn is_attempt(line: &str) -> bool {
    if line.len() > LINE_BYTES || may_be_telephone(line) || orders_a_name(line) || petitions::read(line).is_some() {
        return true;
    }
    let line = without_number(line);
    let line: String = line.chars().map(plain).take_while(|c| *c != '#').collect::<String>().to_lowercase();
    let words = line.split(|c| is_blank(c) || ",;:|".contains(c));
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())).filter(|word| !word.is_empty());
    let words: Vec<_> = words.collect();
    let [first, rest @ ..] = &words[..] else { return is_garbled(&line) };

    let is_terse = words.len() <= TERSE && !line.trim_end().ends_with(['!', '?', ',']);
    let is_verb = |word: &str| VERBS.iter().any(|verb| resembles(word, verb));
    let has_subject = is_numbered(first) && !is_telephone(&words);
    let has_verb =
        rest.first().is_some_and(|word| is_verb(word)) && !NO_SUBJECTS.split_whitespace().any(|word| word == *first);
    let has_leading_word = LEADING_WORDS.iter().any(|word| resembles(first, word))
        && (is_terse || *first == "faction" || rest.first().is_some_and(|word| is_numbered(word)));
    let has_lead = is_terse && (is_verb(first) || line.starts_with(['"', '\'']));
    let is_turncard = rest.len() > 1 && rest.iter().all(|word| word.len() == 1 && is_numbered(word));
    let is_prefixed = NOUNS.contains(first) && rest.first().is_some_and(|word| is_numbered(word));
    // `Please move 12 east`, and `and 12 hold`.
    let orders_a_number = words.windows(2).any(|pair| {
        VERBS.contains(&pair[0]) && is_numbered(pair[1]) || is_numbered(pair[0]) && VERBS.contains(&pair[1])
    });
    // `Give Spain Lille`, but not `Give me a call`.
    let gives = *first == GIVE
        && rest.first().is_some_and(|word| !NO_SUBJECTS.split_whitespace().chain(OBJECTS).any(|other| other == *word))
        && (is_terse || rest.iter().any(|word| is_numbered(word)));
    let marks = [has_subject, has_verb, has_leading_word, has_lead, is_turncard, is_prefixed, orders_a_number, gives];
    marks.contains(&true) || is_garbled(&line) || line.split(is_blank).any(is_argument)
}

/// `Rangers: north north` and `Host of the Marches hold`, whose names lack their quotation marks.
fn orders_a_name(line: &str) -> bool {
    const LONGEST_NAME: usize = 6;
    let line: String = line.chars().map(plain).take_while(|c| *c != '#').collect();
    let words: Vec<_> = line.split(|c| is_blank(c) || ",;.-".contains(c)).filter(|word| !word.is_empty()).collect();
    let is_capitalised = |word: &str| word.starts_with(char::is_uppercase);
    let is_subject = |word: &str| !NO_SUBJECTS.split_whitespace().any(|other| other.eq_ignore_ascii_case(word));
    let is_step = |word: &str| Direction::from_word(word).is_some() || matches!(word.as_bytes(), [b'1'..=b'9']);
    (1..words.len().min(LONGEST_NAME + 1)).any(|length| {
        let (name, order) = words.split_at(length);
        let (last, first) = (name[length - 1], order[0]);
        let is_name = name.iter().all(|word| is_capitalised(word) || ["of", "the"].contains(word));
        // `Mae West` and `Turn 7` order nothing.
        let is_set_off =
            first.starts_with(char::is_lowercase) || order.len() > 1 && order.iter().all(|word| is_step(word));
        let has_subject = last.ends_with(':') || is_name && is_capitalised(last) && is_subject(last) && is_set_off;
        let is_march = is_step(first) && order.iter().all(|word| is_step(word) || ["and", "then"].contains(word));
        let has_verb = VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(first));
        has_subject && (is_march || has_verb && order.len() <= TERSE)
    })
}

/// Takes off a number that counts a list of remarks, or that begins an address such as `10 High Street`.
fn without_number(line: &str) -> &str {
    let Some((number, rest)) = line.split_once(' ') else { return line };
    let is_item = number.ends_with(['.', ')']) && rest.split_whitespace().count() > 2;
    let is_capitalised = |word: &str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let is_address = rest.split_whitespace().count() > 1 && rest.split_whitespace().all(is_capitalised);
    if number.starts_with(char::is_numeric) && (is_item || is_address) { rest } else { line }
}

/// Several digits in each group, and some that are no directions.
fn is_telephone(words: &[&str]) -> bool {
    let is_group = |word: &&str| word.len() > 1 && word.chars().all(|c| c.is_ascii_digit() || c == '-');
    let digits = words.concat();
    words.iter().all(is_group) && digits.len() >= 7 && digits[3..].contains(['0', '7', '8', '9'])
}

/// Whether it is an id with a number in it, as `12` and `red-7-3` are and `2nd` is not.
fn is_numbered(word: &str) -> bool {
    let is_ordinal = ["st", "nd", "rd", "th"].iter().any(|ending| word.ends_with(ending));
    word.contains(char::is_numeric) && !is_ordinal && !word.contains(['/', '@'])
}

/// `4,7` or `infantry=2`, but not `1,000`.
fn is_argument(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let is_place =
        |(column, row): (&str, &str)| row.len() < 3 && [column, row].iter().all(|n| n.parse::<u32>().is_ok());
    word.split_once(',').is_some_and(is_place)
        || word.split_once('=').is_some_and(|(key, _)| Id::new(key).is_well_formed())
}

/// Whether it is the keyword, or that with a letter dropped, added or swapped. A letter that is changed mostly makes
/// another word: `love`, `more`, `told`.
fn resembles(word: &str, keyword: &str) -> bool {
    let is_near = || word.len().abs_diff(keyword.len()) <= 1 && strsim::osa_distance(word, keyword) == 1;
    let is_changed = || word.len() == keyword.len() && strsim::hamming(word, keyword) == Ok(1);
    word == keyword || keyword.len() > 3 && word.chars().next() == keyword.chars().next() && is_near() && !is_changed()
}
