//! Answers to questions, and files of them: on each line a question's id, and then its answer.

use std::collections::BTreeMap;

use daymarch_engine::Id;

use crate::defect::excerpt;
use crate::limits::LINE_BYTES;
use crate::message::{Line, Message, Sense, Standing};
use crate::orders::{Token, tokens};
use crate::source::{GARBLED, is_garbled};
use crate::{Defect, Defects, Source, composed};

#[derive(Default)]
pub struct AnswerFile {
    name: String,
    /// The line and the answer, by question.
    answers: BTreeMap<String, (u32, String)>,
}

impl AnswerFile {
    pub fn read(source: &Source) -> Result<Self, Defects> {
        let message = Message::open(source, sense, |_| false)?;
        let (mut file, mut defects) = (Self { name: source.name.clone(), ..Self::default() }, Vec::new());
        for Line { number: line, text, standing, .. } in message.lines() {
            let text = plainly(&text);
            let message = match (standing, text.split_once(' ')) {
                (Standing::Doubted(why), _) => why,
                (Standing::Aside(why), _) if sense(&text) == Sense::Statement => why,
                (Standing::Aside(_) | Standing::Skipped(_) | Standing::Quoted | Standing::Mailers, _) => continue,
                // A greeting has no number in it. A mistyped id has, and the question that it misses is warned of.
                (Standing::Own, _) if !text.contains(|c: char| c.is_ascii_digit()) => continue,
                (Standing::Own, _) if is_garbled(&text) => GARBLED.into(),
                (Standing::Own, None) => format!("`{}` has no answer after it.", excerpt(&text)),
                (Standing::Own, Some((question, answer))) => {
                    match file.answers.insert(Id::new(question).folded().into(), (line, answer.into())) {
                        Some((first, _)) => format!("`{}` is answered at line {first} already.", excerpt(question)),
                        None => continue,
                    }
                }
            };
            defects.push(Defect { file: source.name.clone(), line, message });
        }
        if defects.is_empty() { Ok(file) } else { Err(Defects::abridged(defects)) }
    }

    pub fn given(&self) -> BTreeMap<String, String> {
        self.answers.iter().map(|(question, (_, answer))| (question.clone(), answer.clone())).collect()
    }

    /// A remark on the line that answers a question.
    pub fn remark(&self, question: &str, message: String) -> Defect {
        Defect { file: self.name.clone(), line: self.answers.get(question).map_or(0, |(line, _)| *line), message }
    }
}

/// An answer as the engine reads it, however it was typed: words with a space between, and none inside `a=b` or `4,7`.
pub fn plainly(typed: &str) -> String {
    let Some(tokens) = (typed.len() <= LINE_BYTES).then(|| tokens(&composed(typed))).flatten() else {
        return typed.trim().to_owned();
    };
    let is_number = |at: Option<usize>| at.and_then(|at| tokens.get(at)?.digits()).is_some();
    let mut text = String::new();
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Token::Equals => text.push('='),
            Token::Comma if is_number(at.checked_sub(1)) && is_number(Some(at + 1)) => text.push(','),
            Token::Comma => {}
            Token::Word(word) | Token::Quoted(word) => {
                if !text.is_empty() && !text.ends_with(['=', ',', ':']) {
                    text.push(' ');
                }
                text += word;
            }
        }
    }
    text.trim().to_owned()
}

/// A question's id begins with its turn.
fn sense(line: &str) -> Sense {
    match plainly(line) {
        text if text.is_empty() => Sense::Blank,
        text if let Some((turn, rest)) = text.split_once('-')
            && turn.parse::<u32>().is_ok()
            && rest.starts_with(char::is_alphabetic) =>
        {
            Sense::Statement
        }
        _ => Sense::Unreadable,
    }
}
