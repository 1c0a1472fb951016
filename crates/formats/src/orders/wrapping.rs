//! Putting together the long orders that a mail program has broken, with nothing to mark the break.

use std::iter::Peekable;

use daymarch_engine::Order;
use daymarch_engine::model::{Arg, Direction};

use super::attempt::is_attempt;
use super::line::{self, parse};
use crate::message::{Line, NARROWEST, Status, petition};

/// No mail program wraps its lines at more columns.
const WIDEST: usize = 80;

pub(super) fn unwrapped<'s>(lines: impl Iterator<Item = Line<'s>>) -> impl Iterator<Item = Line<'s>> {
    let mut lines = lines.peekable();
    std::iter::from_fn(move || {
        let mut line = lines.next()?;
        if line.status == Status::Own && line.text.len() >= NARROWEST / 2 {
            join(&mut line, &mut lines);
        }
        Some(line)
    })
}

fn join<'s>(line: &mut Line<'s>, lines: &mut Peekable<impl Iterator<Item = Line<'s>>>) {
    const MOST_PIECES: u32 = 64;
    let mut width = line.text.chars().count();
    for number in line.number + 1..line.number + MOST_PIECES {
        let Some(next) = lines.peek_mut().filter(|next| next.number == number && next.status == Status::Own) else {
            return;
        };
        let word = next.text.split(' ').next().unwrap_or_default().chars().count();
        if width > WIDEST || width + 1 + word <= NARROWEST {
            return;
        }
        if petition(&line.text).is_some() && continues_sentence(&line.text, &next.text) {
            (width, line.text) = (next.text.chars().count(), format!("{} {}", line.text, next.text).into());
            lines.next();
            continue;
        }
        if line.text.contains('#') || matches!(parse(&line.text), Ok(line::Line::Petition(_))) {
            return;
        }
        // Quoted-printable that was pasted without its headers breaks a line with `=`.
        let is_broken = line.text.ends_with('=');
        if is_broken || is_full_turncard(&line.text) && next.text.bytes().all(|byte| b" 123456".contains(&byte)) {
            let why = format!("This may be the rest of line {}. If it is not, put an empty line between.", line.number);
            next.status = Status::Doubted(why);
            return;
        }
        let whole = format!("{} {}", line.text, next.text);
        let is_rest = next.text.split(' ').all(is_tail) || parse(&line.text).is_err() && parse(&next.text).is_err();
        if !is_rest || parse(&whole).is_err() {
            return;
        }
        (width, line.text) = (next.text.chars().count(), whole.into());
        lines.next();
    }
}

/// Whether a line that is no order, and does not try to be one, goes on where the line above has stopped short.
fn continues_sentence(above: &str, line: &str) -> bool {
    !above.ends_with(['.', '!', '?'])
        && line.starts_with(char::is_lowercase)
        && parse(line).is_err()
        && !is_attempt(line)
}

/// Whether it is a step, a number of troops or a move's last word. No line begins with those.
fn is_tail(word: &str) -> bool {
    let is_place =
        word.split_once(',').is_some_and(|(column, row)| [column, row].iter().all(|n| n.parse::<u32>().is_ok()));
    is_place || Direction::from_word(word).is_some() || word.contains('=') || word.eq_ignore_ascii_case("anyway")
}

fn is_full_turncard(text: &str) -> bool {
    matches!(parse(text), Ok(line::Line::Order(Order { args, .. })) if matches!(&args[..], [_, Arg::Directions(steps)] if steps.len() + 3 >= NARROWEST / 2))
}
