//! What the tests run on: processes, services within the test, a client, and games to play.

mod api;
mod authority;
mod club;
mod collector;
mod command;
mod embedded;
mod faulty_bucket;
mod faulty_bus;
mod faulty_disk;
mod fleet;
mod holding_bus;
mod logged;
mod long_answer;
mod mail_servers;
mod methods;
mod mirror;
mod nats_port;
mod processes;
mod receiver;
mod s3;
mod script;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use self::api::{Api, reason, text_file};
pub use self::authority::Authority;
pub use self::club::Club;
pub use self::collector::Collector;
pub use self::command::{Ran, Shell};
pub use self::embedded::Embedded;
pub use self::faulty_bucket::FaultyBucket;
pub use self::faulty_bus::FaultyBus;
pub use self::faulty_disk::{Fault, FaultyDisk, Operation};
pub use self::fleet::{Fleet, metric};
pub use self::holding_bus::HoldingBus;
pub use self::long_answer::LongAnswer;
pub use self::mail_servers::{MailServers, Mailed};
pub use self::methods::{Answer, Curl, Method, json_bytes, json_file};
pub use self::mirror::Mirror;
pub use self::nats_port::NatsPort;
pub use self::processes::{Cluster, Nats, Process, daymarch, http_get};
pub use self::receiver::{Call, Receiver};
pub use self::s3::S3;
pub use self::script::{Script, never_out};

/// Two factions at war across a river, with a ship. Its orders take 3,0 and 3,1 for red.
pub const CROSSING: &str = include_str!("../scenarios/crossing.toml");
pub const CROSSING_ORDERS: &str = include_str!("../scenarios/crossing.orders");
/// Two armies of red's and one of blue's, five hexes apart on open ground, under fog.
pub const PLAINS: &str = include_str!("../scenarios/plains.toml");

/// France is about to march on Poland. Russia can fall back on Lithuania, and Austria looks on.
pub const BORDER: &str = include_str!("../scenarios/border.toml");

/// Two counters of red's beside a town that blue's militia holds. A third is due in turn 3.
pub const FRONT: &str = include_str!("../scenarios/front.toml");
/// Red's tanks are a step from blue's infantry, and its own infantry is in touch. Another tank is due in turn 2.
pub const RAID: &str = include_str!("../scenarios/raid.toml");

/// A ruleset: People's Tactics with sealed turns, and a second march after the attacks.
pub const TWO_MARCHES: &str = include_str!("../scenarios/two-marches.toml");
/// A ruleset: Medokh played live.
pub const LIVE_SCOUTS: &str = include_str!("../../../games/variations/live-medokh/ruleset.toml");

/// It begins with turn 7, and has a known map, notes and a picture.
pub const UNDER_WAY: &str = include_str!("../scenarios/under-way/scenario.toml");
pub const PICTURE: &[u8] = include_bytes!("../scenarios/under-way/map.png");

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Polls until there is a value. The limit only turns a hang into a failure.
pub async fn eventually<T>(what: &str, mut poll: impl AsyncFnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = poll().await {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(180), "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
