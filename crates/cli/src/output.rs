//! Printing: results on standard output, warnings and errors on standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use daymarch_formats::Defects;
use daymarch_pages::text::sanitize;
use serde::Serialize;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints a message as JSON, or as the lines that `text` makes of it.
    pub fn show<M: Serialize>(self, message: &M, text: impl FnOnce(&M) -> Vec<String>) -> anyhow::Result<()> {
        print(&self.render(message, text)?)
    }

    /// What [`show`](Self::show) would print.
    pub fn render<M: Serialize>(self, message: &M, text: impl FnOnce(&M) -> Vec<String>) -> anyhow::Result<String> {
        if self.json { json(message) } else { Ok(sanitized(text(message))) }
    }

    pub fn wrote(self, path: &Path) -> anyhow::Result<()> {
        self.show(&serde_json::json!({}), |_| vec![format!("Wrote {}", path.display())])
    }

    /// Prints one message of many, as JSON on one line. Says whether anybody is still reading.
    pub fn show_next<M: Serialize>(self, message: &M, text: impl FnOnce(&M) -> Vec<String>) -> anyhow::Result<bool> {
        write(&if self.json { serde_json::to_string(message)? + "\n" } else { sanitized(text(message)) })
    }
}

fn sanitized(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| sanitize(&line) + "\n").collect()
}

pub fn json(message: &impl Serialize) -> anyhow::Result<String> {
    Ok(serde_json::to_string_pretty(message)? + "\n")
}

pub fn save(path: &Path, text: &str) -> anyhow::Result<()> {
    std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

pub fn print_lines(lines: impl IntoIterator<Item = String>) -> anyhow::Result<()> {
    print(&sanitized(lines))
}

/// A reader that has had enough, such as `head`, is no error.
pub fn print(text: &str) -> anyhow::Result<()> {
    write(text).map(drop)
}

fn write(text: &str) -> anyhow::Result<bool> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        written => Ok(written.is_ok()),
    }
}

fn print_diagnostic(kind: &str, message: impl Display) {
    _ = writeln!(std::io::stderr(), "{kind}: {}", sanitize(&message.to_string()));
}

pub fn prompt(question: &str) {
    _ = write!(std::io::stderr(), "{question}");
}

pub fn warn(message: impl Display) {
    print_diagnostic("warning", message);
}

pub fn fail(error: &anyhow::Error) -> ExitCode {
    match (error.downcast_ref::<Defects>(), error.downcast_ref::<tonic::Status>()) {
        (Some(Defects(defects)), _) => defects.iter().for_each(|defect| print_diagnostic("error", defect)),
        (_, Some(status)) => match daymarch_api::reason_of(status) {
            Some(reason) => print_diagnostic("error", format_args!("{} ({reason})", status.message())),
            None if status.message().starts_with("h2 protocol error") => print_diagnostic(
                "error",
                "The call to the server broke off. If the server speaks TLS, its address starts with https://.",
            ),
            None => print_diagnostic("error", format_args!("The call to the server failed: {}.", status.message())),
        },
        _ => print_diagnostic("error", format_args!("{error:#}")),
    }
    ExitCode::FAILURE
}
