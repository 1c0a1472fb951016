//! The `seat` commands.

use clap::{ArgGroup, Subcommand};

#[derive(Subcommand)]
pub enum Seat {
    /// Make one more seat, and print its token
    #[command(group(ArgGroup::new("role").required(true)))]
    Invite {
        name: String,
        /// The new seat's id: letters, digits and hyphens
        seat: String,
        /// For a player or a watcher
        #[arg(long, required_unless_present = "game_master", conflicts_with = "game_master")]
        faction: Option<String>,
        /// A player, who takes over these units from the faction's first seat
        #[arg(long, group = "role", value_name = "UNIT", value_delimiter = ',')]
        units: Vec<String>,
        /// A watcher, who sees what the faction knows
        #[arg(long, group = "role")]
        watcher: bool,
        /// A game master of this campaign alone
        #[arg(long, group = "role")]
        game_master: bool,
    },
    /// Give a seat to a newcomer: the old token stops, and a new one is printed
    Replace { name: String, seat: String },
    /// Stop a seat's token, and leave the seat open
    Revoke { name: String, seat: String },
    /// Stop a seat's token, and have a bot play it
    Bot { name: String, seat: String },
    /// Change which units a faction's further player commands
    Assign {
        name: String,
        seat: String,
        #[arg(required = true, value_delimiter = ',')]
        units: Vec<String>,
    },
    /// Let in a stranger who has asked to join; `campaign status` lists them
    Approve { name: String, faction: String },
    /// Turn one away
    Decline { name: String, faction: String },
    /// Remove a seat other than a faction's first
    Remove { name: String, seat: String },
}
