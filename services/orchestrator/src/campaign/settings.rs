//! A campaign's settings: checking them, changing them, and what they are by default.

use std::collections::BTreeSet;

use daymarch_api::internal::CampaignConfig;
use daymarch_api::time;
use daymarch_api::v1::{Disclosure, Fallback, Settings, Victory};
use daymarch_formats::limits::KEY_PLACES;
use daymarch_text::did_you_mean;
use jiff::{SignedDuration, Timestamp};

use super::deadline::Awaited;
use super::schedule::{LONGEST, Schedule};
use crate::error::Error;

const HOUR: SignedDuration = SignedDuration::from_hours(1);
const LONGEST_SCHEDULE: usize = 256;

/// The settings, with the defaults filled in.
pub struct EffectiveSettings {
    schedule: Option<Schedule>,
    origin: Timestamp,
    answer_within: Option<SignedDuration>,
    pub grace: SignedDuration,
    pub reminder: SignedDuration,
    pub fallback: Fallback,
    pub fallback_after: u32,
    /// With none, it never holds for missing players.
    pub hold_above: Option<u32>,
    pub open: bool,
    pub invitation_code: String,
    pub approval: bool,
    pub confirm_address: bool,
    pub most_factions: usize,
    pub joins_per_hour: usize,
    pub protection: u32,
    pub fade_after: u32,
    pub public: bool,
    pub show: Disclosure,
    pub show_after: u32,
    pub review: bool,
    pub table_above: Option<u32>,
    pub put_off_battles: bool,
    pub victory: Option<Victory>,
}

impl EffectiveSettings {
    pub fn of(config: &CampaignConfig) -> Self {
        let settings = config.settings.clone().unwrap_or_default();
        let (schedule, open) = (settings.schedule().parse::<Schedule>().ok(), settings.open());
        let interval = schedule.as_ref().and_then(Schedule::interval).unwrap_or(LONGEST);
        Self {
            schedule,
            origin: time::instant(config.scheduled.unwrap_or_default()),
            answer_within: settings.answer_within.map(time::length),
            grace: settings.grace.map_or(interval.min(HOUR), time::length),
            reminder: settings.reminder.map_or((interval / 4).min(HOUR * 2), time::length),
            fallback: if open && settings.fallback.is_none() { Fallback::OpenSeat } else { settings.fallback() },
            fallback_after: settings.fallback_after.unwrap_or(if open { 3 } else { 2 }),
            hold_above: settings.hold_above.or((!open).then_some(50)),
            open,
            invitation_code: settings.invitation_code().trim().into(),
            approval: settings.approval(),
            confirm_address: settings.confirm_address(),
            most_factions: settings.most_factions.unwrap_or(200) as usize,
            joins_per_hour: settings.joins_per_hour.unwrap_or(60) as usize,
            protection: settings.protection.unwrap_or(10),
            fade_after: settings.fade_after.unwrap_or(5),
            public: settings.public(),
            show: settings.show.unwrap_or_default(),
            show_after: settings.show_after(),
            review: settings.review(),
            table_above: settings.table_above,
            put_off_battles: settings.put_off_battles(),
            victory: settings.victory.filter(|victory| *victory != Victory::default()),
        }
    }

    pub fn note(&self) -> Option<String> {
        self.schedule.as_ref()?.note(self.origin)
    }

    /// Under a schedule that has just been set.
    pub fn first_deadline(&self, now: Timestamp) -> Option<Timestamp> {
        self.schedule.as_ref()?.after(self.origin, now)
    }

    /// Of a turn or a go that begins now, or of questions that are asked now.
    pub fn deadline(&self, awaited: Awaited, now: Timestamp) -> Option<Timestamp> {
        match self.answer_within.filter(|_| awaited == Awaited::Answers) {
            None => self.schedule.as_ref()?.fair(self.origin, now),
            Some(SignedDuration::ZERO) => None,
            Some(limit) => now.checked_add(limit).ok(),
        }
    }
}

pub fn holds_land(settings: &Settings) -> bool {
    settings.open() && settings.hold_land.unwrap_or(true)
}

/// Refuses settings that make no sense. The places of a victory are for the map to check.
pub fn check(settings: &Settings) -> Result<(), Error> {
    let schedule = Some(settings.schedule()).filter(|text| !text.is_empty() && text.len() <= LONGEST_SCHEDULE);
    schedule.map(str::parse::<Schedule>).transpose().map_err(|why| Error::BadSetting { why })?;

    let lengths = [settings.grace, settings.reminder, settings.answer_within].into_iter().flatten();
    let faults = [
        (settings.schedule().len() > LONGEST_SCHEDULE, "That schedule is far too long."),
        (settings.fallback.is_some_and(|number| Fallback::try_from(number).is_err()), "There is no such fallback."),
        (settings.fallback_after == Some(0), "A fallback comes after 1 missed deadline or more."),
        (
            !matches!(settings.invitation_code().trim().chars().count(), 0 | 8..=100),
            "An invitation code has from 8 to 100 characters.",
        ),
        (
            settings.joins_per_hour.is_some_and(|joins| !(1..=10_000).contains(&joins)),
            "Joins are from 1 to 10,000 an hour.",
        ),
        (settings.protection > Some(1000), "Protection lasts 1,000 turns at most."),
        (settings.hold_above > Some(100), "A campaign holds above a percentage, from 0 to 100."),
        (settings.grace.is_some_and(|grace| grace.seconds == 0), "The grace is a second or more."),
        (
            lengths.map(time::length).any(|length| length.is_negative() || length > LONGEST),
            "A length of time is from 0 to a year.",
        ),
        (
            settings.victory.as_ref().is_some_and(|victory| victory.own.len() > KEY_PLACES),
            "A victory can name 1000 places at most.",
        ),
    ];
    faults.into_iter().find(|(found, _)| *found).map_or(Ok(()), |(_, why)| Err(Error::BadSetting { why: why.into() }))
}

/// The settings with those that `new` has, and without those that `reset` names. The rest stay as they were.
pub fn changed(old: Settings, new: Settings, reset: &[String]) -> Result<Settings, Error> {
    macro_rules! each {
        ($($field:ident),*) => {{
            let mut kept = old;
            for name in reset {
                match name.as_str() {
                    $(stringify!($field) if new.$field.is_none() => kept.$field = None,)*
                    $(stringify!($field))|* => return Err(Error::SetAndReset { name: name.clone() }),
                    _ => {
                        let hint = did_you_mean(name, [$(stringify!($field)),*]);
                        return Err(Error::UnknownSetting { name: name.clone(), hint });
                    }
                }
            }
            Ok(Settings { $($field: new.$field.or(kept.$field)),* })
        }};
    }
    each! {
        schedule, resolve_when_ready, review, fallback, fallback_after, hold_above, grace, reminder, answer_within,
        table_above, put_off_battles, victory, courier, open_letters, open, invitation_code, approval, most_factions,
        joins_per_hour, protection, fade_after, hold_land, public, show, show_after, confirm_address
    }
}

pub fn without_secrets(settings: Settings) -> Settings {
    Settings { invitation_code: None, ..settings }
}

/// For the audit log.
pub fn describe(settings: &Settings, reset: &[String]) -> String {
    let set = serde_json::to_string(&without_secrets(settings.clone())).unwrap_or_default();
    let reset = Vec::from_iter(BTreeSet::from_iter(reset.iter().map(String::as_str)));
    if reset.is_empty() { set } else { format!("{set}, and reset {}", reset.join(" ")) }
}
