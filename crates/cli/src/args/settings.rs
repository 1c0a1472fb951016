//! A campaign's settings, as options.

use clap::{Args, ValueEnum};
use daymarch_api::{time, v1};
use daymarch_chassis::time_zones;
use daymarch_convert::victory;
use daymarch_formats::victory::Victory;
use jiff::civil::DateTime;
use jiff::fmt::temporal::DateTimeParser;
use jiff::{SignedDuration, Timestamp};

#[derive(Args)]
#[command(next_help_heading = "Settings")]
pub struct Settings {
    /// When turns end: "Saturdays 21:00, Europe/Berlin", "every 2 days", or none
    #[arg(long, visible_alias = "deadline", value_name = "WHEN")]
    schedule: Option<String>,
    /// End each turn as soon as every player is ready
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    resolve_when_ready: Option<bool>,
    /// Keep each turn back until `campaign publish`
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    review: Option<bool>,
    /// Have letters arrive with the next report, and not at once
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    courier: Option<bool>,
    /// Let the game master read the letters that are written from now on; the players are told
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    open_letters: Option<bool>,
    /// What becomes of a seat that keeps missing its deadline [default: none]
    #[arg(long)]
    fallback: Option<Fallback>,
    /// After so many missed deadlines in a row [default: 2]
    #[arg(long, value_name = "N")]
    fallback_after: Option<u32>,
    /// Hold the campaign if more than this share of the players is missing [default: 50]
    #[arg(long, value_name = "PERCENT")]
    hold_above: Option<u32>,
    /// The time that players get when a deadline has fallen in an outage [default: 1h]
    #[arg(long, value_name = "TIME", value_parser = length)]
    grace: Option<SignedDuration>,
    /// How long before a deadline webhooks and mail say that it is near; 0 for never [default: 2h]
    #[arg(long, value_name = "TIME", value_parser = length)]
    reminder: Option<SignedDuration>,
    /// The time that players get to answer a question; 0 for ever [default: until the schedule's next time]
    #[arg(long, value_name = "TIME", value_parser = length)]
    answer_within: Option<SignedDuration>,
    /// In a game with table battles, the most troops that a die settles without asking
    #[arg(long, value_name = "TROOPS")]
    table_above: Option<u32>,
    /// Put off every battle for the table, so that no turn stops for one
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    put_off_battles: Option<bool>,
    /// A way to win: conquest, places=N, own=PLACE+PLACE, last-turn=N, or none. Repeat it for several [default: the
    /// scenario's]
    #[arg(long, value_name = "CONDITION")]
    victory: Vec<Victory>,
    /// Let strangers join. Seats then open after 3 missed deadlines, and nothing holds for missing players
    #[arg(long, help_heading = OPEN_WORLD, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    open: Option<bool>,
    /// What a stranger must give to join: 8 characters or more
    #[arg(long, help_heading = OPEN_WORLD, value_name = "CODE")]
    invitation_code: Option<String>,
    /// Have each stranger wait for `seat approve`
    #[arg(long, help_heading = OPEN_WORLD, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    approval: Option<bool>,
    /// Have each stranger confirm a mail address first; the server needs --smtp
    #[arg(long, help_heading = OPEN_WORLD, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    confirm_address: Option<bool>,
    /// Let nobody join while so many factions are in the game [default: 200]
    #[arg(long, help_heading = OPEN_WORLD, value_name = "N")]
    most_factions: Option<u32>,
    /// How many may ask to join in an hour; one address can use half [default: 60]
    #[arg(long, help_heading = OPEN_WORLD, value_name = "N")]
    joins_per_hour: Option<u32>,
    /// For how long a newcomer is protected [default: 10]
    #[arg(long, help_heading = OPEN_WORLD, value_name = "TURNS")]
    protection: Option<u32>,
    /// Remove a faction that has been abandoned or out for so long; 0 for never [default: 5]
    #[arg(long, help_heading = OPEN_WORLD, value_name = "TURNS")]
    fade_after: Option<u32>,
    /// Keep the land that is far from every faction for newcomers [default: true]
    #[arg(long, help_heading = OPEN_WORLD, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    hold_land: Option<bool>,
    /// Let anyone read the campaign's page and gazette, at /public/NAME
    #[arg(long, help_heading = OPEN_WORLD, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    public: Option<bool>,
    /// What the public is shown, though fog hides it from the players [default: none]
    #[arg(long, help_heading = OPEN_WORLD, value_name = "WHAT", value_delimiter = ',')]
    show: Vec<Shown>,
    /// Show that so many turns late [default: 0]
    #[arg(long, help_heading = OPEN_WORLD, value_name = "TURNS")]
    show_after: Option<u32>,
}

const OPEN_WORLD: &str = "An open world";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Shown {
    None,
    Standings,
    Wars,
    Captures,
    Map,
}

#[derive(Clone, Copy, ValueEnum)]
enum Fallback {
    /// Only its standing orders go on
    None = v1::Fallback::None as isize,
    /// A bot gives its orders until the player is back
    Bot = v1::Fallback::Bot as isize,
    /// Its token stops
    OpenSeat = v1::Fallback::OpenSeat as isize,
}

impl From<Settings> for v1::Settings {
    fn from(settings: Settings) -> Self {
        let schedule =
            settings.schedule.map(|when| if when.eq_ignore_ascii_case("none") { String::new() } else { when });
        let shows = |what| settings.show.contains(&what);
        let show = (!settings.show.is_empty()).then(|| v1::Disclosure {
            standings: shows(Shown::Standings),
            wars: shows(Shown::Wars),
            captures: shows(Shown::Captures),
            map: shows(Shown::Map),
        });
        Self {
            schedule,
            open: settings.open,
            invitation_code: settings.invitation_code,
            approval: settings.approval,
            confirm_address: settings.confirm_address,
            most_factions: settings.most_factions,
            joins_per_hour: settings.joins_per_hour,
            protection: settings.protection,
            fade_after: settings.fade_after,
            hold_land: settings.hold_land,
            public: settings.public,
            show,
            show_after: settings.show_after,
            resolve_when_ready: settings.resolve_when_ready,
            review: settings.review,
            courier: settings.courier,
            open_letters: settings.open_letters,
            fallback: settings.fallback.map(|fallback| fallback as i32),
            fallback_after: settings.fallback_after,
            hold_above: settings.hold_above,
            grace: settings.grace.map(time::duration),
            reminder: settings.reminder.map(time::duration),
            answer_within: settings.answer_within.map(time::duration),
            table_above: settings.table_above,
            put_off_battles: settings.put_off_battles,
            victory: settings.victory.into_iter().reduce(Victory::with).map(victory::write),
        }
    }
}

pub fn length(text: &str) -> Result<SignedDuration, &'static str> {
    time::read_length(text).ok_or("write a length of time, such as 90m, 36h or \"2 days\"")
}

/// With no offset or zone of its own, it is in the user's.
pub fn moment(text: &str) -> Result<Timestamp, &'static str> {
    let text = &*text.trim().strip_suffix(" UTC").map_or_else(|| text.trim().into(), |time| format!("{time}Z"));
    let local = || time_zones::local().to_timestamp(text.parse::<DateTime>()?);
    let zoned = || DateTimeParser::new().parse_zoned_datetime_with(time_zones::newer(), text);
    let exact = text.parse().or_else(|_| zoned().map(|zoned| zoned.timestamp()));
    exact.or_else(|_| local()).map_err(|_| "write a date and a time, such as \"2027-01-09 21:00\"")
}
