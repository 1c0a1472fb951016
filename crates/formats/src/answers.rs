//! Answer files: on each line a question's id, and then its answer.

use std::collections::BTreeMap;

use daymarch_engine::Id;

use crate::defect::excerpt;
use crate::limits::check_lines;
use crate::{Defect, Defects, Source};

#[derive(Default)]
pub struct AnswerFile {
    name: String,
    /// The line and the answer, by question.
    answers: BTreeMap<String, (u32, String)>,
}

impl AnswerFile {
    pub fn read(source: &Source) -> Result<Self, Defects> {
        check_lines(source)?;
        let (mut file, mut defects) = (Self { name: source.name.clone(), ..Self::default() }, Vec::new());
        for (line, text) in (1..).zip(source.text.lines()) {
            let text = text.split('#').next().unwrap_or_default().trim();
            let message = match text.split_once(char::is_whitespace) {
                None if text.is_empty() => continue,
                None => format!("`{}` has no answer after it.", excerpt(text)),
                Some((question, answer)) => {
                    match file.answers.insert(Id::new(question).folded().into(), (line, answer.trim().into())) {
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
