//! Answers to questions, and files of them: on each line a question's id, and then its answer.

use std::collections::BTreeMap;

use daymarch_engine::Id;
use daymarch_engine::model::LATER;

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
    results: Vec<LateResult>,
}

/// The answer to a battle that has been put off.
pub struct LateResult {
    pub question: String,
    /// The turn in which it is entered, before that turn's orders.
    pub turn: u32,
    pub answer: String,
    line: u32,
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
                    match file.add(line, Id::new(question).folded().into(), answer) {
                        Ok(()) => continue,
                        Err(why) => why,
                    }
                }
            };
            defects.push(Defect { file: source.name.clone(), line, message });
        }
        if defects.is_empty() { Ok(file) } else { Err(Defects::abridged(defects)) }
    }

    /// An answer is for a later turn if it begins with `turn=N`, which puts the battle off by itself. After a line that
    /// says `later` it is for the next turn, unless it names another.
    fn add(&mut self, line: u32, question: String, answer: &str) -> Result<(), String> {
        let asked = question.split_once('-').and_then(|(turn, _)| turn.parse::<u32>().ok()).unwrap_or(0);
        let (named, answer) =
            match answer.split_once(' ').filter(|(first, _)| first.to_lowercase().starts_with("turn=")) {
                Some((first, rest)) => {
                    (Some(first.split_once('=').and_then(|(_, turn)| turn.parse().ok()).unwrap_or(0)), rest)
                }
                None => (None, answer),
            };
        let earlier = self.answers.get(&question);
        let decided = earlier.filter(|(_, answer)| !answer.eq_ignore_ascii_case(LATER)).map(|(line, _)| *line);
        let entered = || self.results.iter().find(|result| result.question == question).map(|result| result.line);
        if let Some(first) = decided.or_else(|| earlier.and_then(|_| entered())) {
            return Err(format!("`{}` is answered at line {first} already.", excerpt(&question)));
        }
        match named.or(earlier.map(|_| asked.saturating_add(1))) {
            None => _ = self.answers.insert(question, (line, answer.into())),
            Some(turn) if turn <= asked => return Err(format!("`turn=` must name a turn after turn {asked}.")),
            Some(turn) => {
                self.answers.entry(question.clone()).or_insert((line, LATER.into()));
                self.results.push(LateResult { question, turn, answer: answer.into(), line });
            }
        }
        Ok(())
    }

    /// In the sequence of their lines.
    pub fn results(&self) -> &[LateResult] {
        &self.results
    }

    /// A remark on the line of one of those.
    pub fn remark_on(&self, result: &LateResult, message: String) -> Defect {
        Defect { file: self.name.clone(), line: result.line, message }
    }

    /// The answers to questions as they are first asked.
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
