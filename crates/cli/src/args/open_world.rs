//! The commands of an open world: those of visitors, which need no token, and writing for the gazette.

use clap::{ArgGroup, Subcommand};

#[derive(Subcommand)]
pub enum Visit {
    /// Get a faction in an open campaign; no token is needed
    #[command(group(ArgGroup::new("faction").required(true)))]
    Join {
        #[arg(value_name = "NAME")]
        campaign: String,
        /// What your new faction is called
        #[arg(long, group = "faction", value_name = "TEXT")]
        name: Option<String>,
        /// Take over this abandoned faction instead; `public NAME` lists them
        #[arg(long, group = "faction", value_name = "FACTION")]
        take_over: Option<String>,
        /// The invitation code, if the campaign has one
        #[arg(long)]
        code: Option<String>,
        /// Your mail address, for reports, for orders by mail, and to replace a lost token
        #[arg(long)]
        address: Option<String>,
        /// Have nothing sent there but a link that you ask for
        #[arg(long, requires = "address")]
        only_links: bool,
    },
    /// List the public campaigns, or show one; no token is needed
    Public { name: Option<String> },
    /// Read a public campaign's gazette; no token is needed
    Gazette {
        name: String,
        /// The issue of this turn [default: the latest]
        #[arg(long)]
        turn: Option<u32>,
    },
}

#[derive(Subcommand)]
pub enum Article {
    /// Write for the gazette's next issue
    Submit {
        name: String,
        #[arg(long)]
        title: String,
        text: String,
        /// Leave your faction's name off; the game master still sees who wrote it
        #[arg(long)]
        unsigned: bool,
    },
    /// List your articles, or as game master all
    List {
        name: String,
        /// Those of this turn [default: the open one]
        #[arg(long)]
        turn: Option<u32>,
    },
    /// Remove one, even after it has come out
    Remove { name: String, article: String },
}
