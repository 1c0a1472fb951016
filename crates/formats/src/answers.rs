//! Answers to questions, and files of them: on each line a question's id, and then its answer.

use std::collections::BTreeMap;

use daymarch_engine::Id;

use crate::defect::excerpt;
use crate::limits::LINE_BYTES;
use crate::message::{Line, LineKind, Message, Status};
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
        let message = Message::open(source, classify, |_| false)?;
        let (mut file, mut defects) = (Self { name: source.name.clone(), ..Self::default() }, Vec::new());
        for Line { number: line, text, status, .. } in message.lines() {
            let text = plainly(&text);
            let message = match (status, text.split_once(' ')) {
                (Status::Doubted(why), _) => why,
                (Status::Aside(why), _) if classify(&text) == LineKind::Statement => why,
                (Status::Aside(_) | Status::Skipped(_) | Status::Quoted | Status::Boilerplate, _) => continue,
                // A greeting has no number in it. A mistyped id has, and the question that it misses is warned of.
                (Status::Own, _) if !text.contains(|c: char| c.is_ascii_digit()) => continue,
                (Status::Own, _) if is_garbled(&text) => GARBLED.into(),
                (Status::Own, None) => format!("`{}` has no answer after it.", excerpt(&text)),
                (Status::Own, Some((question, answer))) => {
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
fn classify(line: &str) -> LineKind {
    match plainly(line) {
        text if text.is_empty() => LineKind::Blank,
        text if let Some((turn, rest)) = text.split_once('-')
            && turn.parse::<u32>().is_ok()
            && rest.starts_with(char::is_alphabetic) =>
        {
            LineKind::Statement
        }
        _ => LineKind::Unreadable,
    }
}
