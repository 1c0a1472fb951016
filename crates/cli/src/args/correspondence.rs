//! The commands for letters, petitions and rulings.

use std::path::PathBuf;

use clap::{Args, Subcommand};

#[derive(Subcommand)]
pub enum Correspondence {
    /// Write to other factions, and read what they have written
    #[command(subcommand)]
    Letter(Letter),
    /// Ask the game master for what the rules do not cover; the order line `petition TEXT` does so too
    #[command(subcommand)]
    Petition(Petition),
    /// List your faction's petitions with their rulings, or as game master everyone's
    Petitions {
        name: String,
        /// All those that wait for a ruling, and no others
        #[arg(long, conflicts_with_all = ["before", "limit"])]
        open: bool,
        #[command(flatten)]
        paging: Paging,
    },
    /// As game master, answer a petition in its faction's report
    Ruling {
        name: String,
        /// Its id, such as spain-2
        petition: String,
        /// The answer, or - for standard input
        text: String,
        /// Edits that are made with it; if one has a defect, nothing is done
        #[arg(long, value_name = "FILE")]
        edits: Option<PathBuf>,
        /// Dice to go with it, such as 2d6. To see them first, use `petition roll`
        #[arg(long, value_name = "DICE")]
        roll: Option<String>,
        /// Say what the edits would change, and neither rule nor roll
        #[arg(long)]
        check: bool,
    },
}

#[derive(Subcommand)]
pub enum Letter {
    /// Write to one faction or several
    Send {
        name: String,
        /// The text, or - for standard input
        text: String,
        /// A faction; may be repeated [default in a reply: all the others of that letter]
        #[arg(long, value_name = "FACTION", value_delimiter = ',', required_unless_present = "reply_to")]
        to: Vec<String>,
        /// The id of the letter that it answers
        #[arg(long, value_name = "ID", value_parser = clap::value_parser!(u32).range(1..))]
        reply_to: Option<u32>,
        /// Send it only if the game master cannot read it
        #[arg(long)]
        private: bool,
    },
    /// Print the latest letters, sent and received, and say who can read them
    List {
        name: String,
        /// Only the thread of this letter
        #[arg(long, value_name = "ID")]
        thread: Option<u32>,
        /// Only those that you have not marked as read
        #[arg(long)]
        unread: bool,
        #[command(flatten)]
        paging: Paging,
    },
    /// Print your unread letters, and mark them as read
    Read { name: String },
    /// Mark letters as read
    Mark {
        name: String,
        #[arg(required = true, value_name = "ID")]
        letters: Vec<u32>,
        /// As unread instead
        #[arg(long)]
        unread: bool,
    },
}

#[derive(Subcommand)]
pub enum Petition {
    /// Submit one
    Send {
        name: String,
        /// The text, or - for standard input
        text: String,
    },
    /// Take back one that is open
    Withdraw { name: String, petition: String },
    /// As game master, roll for one before ruling on it. The roll is recorded, and shown with the ruling
    Roll {
        name: String,
        petition: String,
        /// Such as 2d6, d20 or 3d6-2
        dice: String,
    },
}

#[derive(Args)]
pub struct Paging {
    /// Only those before this number, which the page before has named
    #[arg(long, value_name = "N")]
    pub before: Option<u32>,
    /// So many at most [default: 50]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=200))]
    pub limit: Option<u32>,
}
