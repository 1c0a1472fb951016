//! The commands and their arguments.

mod campaign;
mod correspondence;
mod hosting;
mod mail;
mod open_world;
mod seat;
mod settings;
mod webhook;

use std::path::{Path, PathBuf};

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use daymarch_api::v1::Viewport;
use daymarch_formats::limits;
use daymarch_text::bare_token;

pub use self::campaign::{Admin, Campaign, Correction};
pub use self::correspondence::{Correspondence, Letter, Paging, Petition};
pub use self::hosting::{Hosting, Restore, Serve, ServerOptions, Up};
pub use self::mail::Mail;
pub use self::open_world::{Article, Visit};
pub use self::seat::Seat;
pub use self::webhook::Webhook;

pub const PUBLIC_ADDRESS: &str = "127.0.0.1:7420";
pub const DEFAULT_SERVER: &str = "http://127.0.0.1:7420";

/// A server for persistent, turn-based strategy campaigns.
///
/// To try it: daymarch up --demo
#[derive(Parser)]
#[command(name = "daymarch", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print the API's own message as JSON
    #[arg(long, global = true, help_heading = "Options of every command")]
    pub json: bool,
    #[command(flatten)]
    pub connection: Connection,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Options of the commands that call a server")]
pub struct Connection {
    /// The server's public address
    #[arg(long, global = true, env = "DAYMARCH_SERVER", default_value = DEFAULT_SERVER, value_name = "URL")]
    pub server: String,
    /// For an https server: the authorities to trust instead of the system's, in PEM
    #[arg(long, global = true, env = "DAYMARCH_CA", value_name = "FILE")]
    pub ca: Option<PathBuf>,
    /// The host's token, or a seat's
    #[arg(long, global = true, env = "DAYMARCH_TOKEN", hide_env_values = true)]
    #[arg(value_parser = OsStringValueParser::new().map(|pasted| bare_token(pasted.as_encoded_bytes())))]
    pub token: Option<String>,
    /// As game master, act with just this faction's rights and fog
    #[arg(long = "as", global = true, value_name = "FACTION")]
    pub as_faction: Option<String>,
    /// Makes a change safe to send again: a repeat gets the first answer [default: a random id]
    #[arg(long, global = true, value_name = "ID")]
    pub request_id: Option<String>,
    /// Make a change only if this turn is open
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub if_turn: Option<u32>,
    /// Make a change only if this is still the revision that `campaign status --json` gave
    #[arg(long, global = true, value_name = "N")]
    pub if_revision: Option<u64>,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Hosting(Hosting),
    /// Bring back a whole server from its --backup, into an empty folder
    Restore(Restore),
    #[command(flatten)]
    Client(Client),
    #[command(flatten)]
    Preview(Preview),
    #[command(flatten)]
    Offline(Offline),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum Client {
    /// Create, run, correct and keep campaigns
    #[command(subcommand)]
    Campaign(Box<Campaign>),
    /// Invite, replace and remove those who take part
    #[command(subcommand)]
    Seat(Seat),
    /// Have the server call Discord, Slack or a program when something happens
    #[command(subcommand)]
    Webhook(Webhook),
    /// Play by mail, and replace a lost token
    #[command(subcommand)]
    Mail(Mail),
    #[command(flatten)]
    Correspondence(Correspondence),
    #[command(flatten)]
    Visit(Visit),
    /// Write for a public campaign's gazette
    #[command(subcommand)]
    Article(Article),
    /// List the running instances of the services, and the campaigns that each keeps
    Instances,
    /// Say whose the token is
    Whoami,
    /// Check, submit, withdraw and show orders
    #[command(subcommand)]
    Orders(Orders),
    /// Mark the seat ready, or end its go
    Ready {
        name: String,
        /// Take the mark back
        #[arg(long)]
        undo: bool,
    },
    /// List what the turn is waiting on, and the battles that have been put off
    Questions { name: String },
    /// Answer a question: stand or retreat, or the result of a battle on the table, which `later` puts off
    Answer {
        name: String,
        question: String,
        #[arg(required = true)]
        answer: Vec<String>,
    },
    /// Battles that are to be fought on the table
    #[command(subcommand)]
    Battle(Battle),
    /// Show what a unit has left, and what each neighbour costs it
    Steps { name: String, unit: String },
    /// List the orders that a unit could be given now, or with no unit the faction
    Actions { name: String, unit: Option<String> },
    /// Print your faction's report, or as game master that of the whole turn
    Report(Report),
    /// Rank the factions, now and turn by turn, as far as you may know
    Standings { name: String },
    /// Print news as it comes, until the campaign ends; with --json, one message a line
    Watch { name: String },
    /// Print the map and the units as they are now
    View {
        name: String,
        /// Only this rectangle, such as 0,0..19,9
        #[arg(long, value_parser = viewport)]
        area: Option<Viewport>,
        /// Once the campaign has ended: the whole world, with the fog lifted
        #[arg(long = "final")]
        final_map: bool,
    },
}

#[derive(Subcommand)]
pub enum Battle {
    /// Print the forces, with room to write the result
    Sheet {
        name: String,
        /// The battle's question, or its place
        battle: String,
    },
    /// Put the result of one of your battles forward, for the game master to confirm
    Propose {
        name: String,
        /// The battle's question, or its place
        battle: String,
        /// Such as `winner=france 2:infantry=3`, `draw` or `die`
        #[arg(required_unless_present = "withdraw")]
        result: Vec<String>,
        /// Take your proposal back
        #[arg(long, conflicts_with = "result")]
        withdraw: bool,
    },
    /// Enter the result that has been proposed
    Confirm {
        name: String,
        /// The battle's question, or its place
        battle: String,
        /// Whose proposal, if they differ
        #[arg(long, value_name = "FACTION")]
        from: Option<String>,
    },
}

#[derive(Subcommand)]
pub enum Orders {
    /// Print an order file to fill in
    Template {
        name: String,
        /// Write it to this file, which must be new
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Say what orders would do, and change nothing
    Check {
        name: String,
        /// An order file, or - for standard input
        file: PathBuf,
        /// In a sealed turn, with the orders on file that an amendment would keep
        #[arg(long)]
        amend: bool,
    },
    /// Play live orders, or hand in sealed ones
    Submit {
        name: String,
        /// An order file, or - for standard input
        file: PathBuf,
        /// In a sealed turn, replace only the orders of the units that the file names
        #[arg(long)]
        amend: bool,
    },
    /// Take back sealed orders
    Withdraw {
        name: String,
        /// Only those of these units [default: all of the seat's]
        units: Vec<String>,
    },
    /// List the open turn's orders
    Show { name: String },
}

#[derive(Args)]
pub struct Report {
    pub name: String,
    /// The turn to report on; 0 is the start [default: the last that has ended]
    #[arg(long)]
    pub turn: Option<u32>,
    /// As a page with maps, for a browser
    #[arg(long)]
    pub html: bool,
    /// Write it to this file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Preview {
    /// List where one move of a unit could end
    Reach {
        /// A scenario file, or the name of a campaign
        #[arg(value_name = "SCENARIO|CAMPAIGN")]
        world: PathBuf,
        unit: String,
        /// The kind of march, in a game that has several
        #[arg(long)]
        pace: Option<String>,
    },
    /// Find a unit's cheapest known way to a place
    Route {
        /// A scenario file, or the name of a campaign
        #[arg(value_name = "SCENARIO|CAMPAIGN")]
        world: PathBuf,
        unit: String,
        place: String,
        /// The kind of march, in a game that has several
        #[arg(long)]
        pace: Option<String>,
    },
    /// Say how a unit would fare against the enemies that it sees at a place, if they fought now
    Odds {
        /// A scenario file, or the name of a campaign
        #[arg(value_name = "SCENARIO|CAMPAIGN")]
        world: PathBuf,
        unit: String,
        place: String,
        /// Other units of its faction that join it
        #[arg(long, value_name = "UNIT", num_args = 1.., value_delimiter = ',')]
        with: Vec<String>,
        /// Give up once this many troops are lost, where battles have rounds
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
        break_off: Option<u32>,
    },
    /// Draw the map of a scenario or of a campaign; with --as, as that faction knows it
    Render {
        /// A scenario file, or the name of a campaign
        #[arg(value_name = "SCENARIO|CAMPAIGN")]
        world: PathBuf,
        #[arg(short, long, value_name = "FILE.svg")]
        output: PathBuf,
    },
}

impl Preview {
    pub fn world(&self) -> &Path {
        let (Self::Reach { world, .. }
        | Self::Route { world, .. }
        | Self::Odds { world, .. }
        | Self::Render { world, .. }) = self;
        world
    }
}

#[derive(Subcommand)]
pub enum Offline {
    /// Check a scenario or a ruleset, and list every defect
    Validate { file: PathBuf },
    /// Print a players' rulebook, with house rules marked
    Rules {
        /// A built-in ruleset, or the path of a ruleset file
        ruleset: String,
    },
    /// Play turns of a scenario, with no server
    Resolve {
        scenario: PathBuf,
        /// One turn's orders, in a file, a folder of files, or `-` for standard input; repeat it for more turns
        #[arg(long, value_name = "PATH")]
        orders: Vec<PathBuf>,
        /// Answers, a line each: a question's id, and then the answer. The rest get their defaults
        #[arg(long, value_name = "FILE")]
        answers: Option<PathBuf>,
        /// The seed of the dice [default: the scenario's, else 0]
        #[arg(long)]
        seed: Option<u64>,
    },
    /// Let bots play a scenario
    Simulate {
        scenario: PathBuf,
        #[arg(long)]
        turns: u32,
        /// The seed of the dice [default: the scenario's, else 0]
        #[arg(long)]
        seed: Option<u64>,
        /// A way to win, as for `campaign create`. Play stops once one is met [default: the scenario's]
        #[arg(long, value_name = "CONDITION")]
        victory: Vec<daymarch_formats::victory::Victory>,
    },
    /// Run case files
    Test {
        /// Files, or folders of them
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Make a scenario from spreadsheets, or from a Tiled, TripleA or Wesnoth map
    Import {
        /// CSV files or workbooks of territories, forces and factions; a grid of terrain names; or one map. A picture
        /// among them is the map's
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        draft: Draft,
        #[command(flatten)]
        start: Start,
        /// A table from the map's tiles, territories, codes or names to terrain words, and from its types of unit to
        /// troops. Without one, the guesses for a Tiled, TripleA or CSV map are written beside the scenario, to be edited
        #[arg(long, value_name = "TABLE")]
        terrain: Option<PathBuf>,
    },
    /// Make a playable world
    Generate {
        #[command(flatten)]
        draft: Draft,
        /// One of the ruleset's boards: flat-hex, pointy-hex, square or territories [default: its usual one]
        #[arg(long)]
        board: Option<String>,
        #[arg(long, value_name = "WxH", value_parser = size)]
        size: (u32, u32),
        #[arg(long)]
        factions: u32,
        /// The total, of all factions
        #[arg(long)]
        units: u32,
        /// Shapes the world, and is not written into it
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

/// How an imported campaign begins.
#[derive(clap::Args)]
pub struct Start {
    /// The first open turn [default: the one that the sheets give, or else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::FIGURE)))]
    pub turn: Option<u32>,
    /// Let everyone know the geography; forces stay hidden
    #[arg(long)]
    pub known: bool,
    /// A picture to draw under the places, whose X and Y are its pixels
    #[arg(long, value_name = "FILE")]
    pub picture: Option<PathBuf>,
}

/// The game that a new scenario is for, and where the scenario goes.
#[derive(clap::Args)]
pub struct Draft {
    /// A built-in ruleset's id, or the path of a ruleset file
    #[arg(long, value_name = "ID|FILE")]
    pub ruleset: String,
    /// Changes to the game's setup: its terrain for each landscape, and its starting forces
    #[arg(long, value_name = "FILE")]
    pub setup: Option<PathBuf>,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "SCENARIO")]
    pub output: PathBuf,
}

fn pair(text: &str, between: &[char]) -> Option<(u32, u32)> {
    let (first, second) = text.split_once(between)?;
    first.trim().parse().ok().zip(second.trim().parse().ok())
}

fn size(text: &str) -> Result<(u32, u32), &'static str> {
    pair(text, &['x', 'X', '×']).ok_or("write a width and a height, such as 60x40")
}

fn viewport(text: &str) -> Result<Viewport, &'static str> {
    let corners = text.split_once("..").and_then(|(first, last)| pair(first, &[',']).zip(pair(last, &[','])));
    let (a, b) = corners.ok_or("write two corners, such as 0,0..19,9")?;
    Ok(Viewport { west: a.0.min(b.0), north: a.1.min(b.1), east: a.0.max(b.0), south: a.1.max(b.1) })
}
