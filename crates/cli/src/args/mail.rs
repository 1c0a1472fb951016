//! The `mail` commands.

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Mail {
    /// Show your seat's address, or as game master everyone's, and any trouble with the mail server
    Show { name: String },
    /// Give your seat an address, which is then asked to confirm, or change what it is sent
    Set {
        name: String,
        #[arg(required_unless_present = "only_links")]
        address: Option<String>,
        /// Have nothing sent but a link that you ask for
        #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
        only_links: Option<bool>,
    },
    /// Have the server forget your seat's address
    Remove { name: String },
    /// Replace the secret that your mailed orders carry; the new one is mailed to you
    NewSecret { name: String },
    /// Confirm an address with the code that was mailed to it; no token is needed
    Confirm { name: String, code: String },
    /// Have a link mailed to your confirmed address, if you have lost your token
    Link { name: String, address: String },
    /// Get a new token for the code in that mail; the old one stops
    UseLink { name: String, code: String },
}
