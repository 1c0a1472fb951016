//! The command line: a thin layer over the formats, the services and their API.

mod args;
mod client;
mod demo;
pub mod hosting;
mod input;
mod offline;
mod output;
mod previews;
mod restore;
mod text;

use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser};
use tokio::runtime::Builder;

use self::args::{Cli, Command};
use self::output::Output;

pub fn main() -> ExitCode {
    let Cli { command, json, connection } = Cli::parse();
    let out = Output { json };
    let done = match command {
        Command::Offline(command) => offline::run(command, out),
        Command::Preview(command) => previews::run(command, connection, out),
        Command::Hosting(command) => block_on(hosting::run(command)),
        Command::Restore(command) => block_on(restore::run(command, out)),
        Command::Client(command) => block_on(client::run(command, connection, out)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "daymarch", &mut script);
            output::print(&String::from_utf8_lossy(&script))
        }
    };
    done.map_or_else(|error| output::fail(&error), |()| ExitCode::SUCCESS)
}

fn block_on(work: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    // The allocator gives memory back when a thread ends, if it has been free for a second.
    let runtime = Builder::new_multi_thread().enable_all().thread_keep_alive(Duration::from_millis(1500)).build()?;
    let done = runtime.block_on(work);
    // A phase that is still being computed has nobody left to answer.
    runtime.shutdown_background();
    done
}
