//! When deadlines fall: by the clock in a named time zone, or by interval.

use std::collections::BTreeSet;
use std::str::FromStr;

use daymarch_api::time::read_length;
use daymarch_chassis::time_zones;
use daymarch_text::did_you_mean;
use jiff::civil::{Time, Weekday};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

const EXAMPLES: &str = r#"such as "Saturdays 21:00, Europe/Berlin", "daily 9:00 UTC" or "every 2 days""#;
const DAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const FILLERS: [&str; 5] = ["every", "on", "at", "and", "in"];
pub const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);
/// No interval, setting or extension is longer than this.
pub const LONGEST: SignedDuration = SignedDuration::from_hours(366 * 24);

#[derive(Clone, Debug, PartialEq)]
pub enum Schedule {
    Every(SignedDuration),
    /// `days` counts from Monday. Neither list is empty.
    Clock {
        days: BTreeSet<usize>,
        times: BTreeSet<Time>,
        zone: TimeZone,
    },
}

impl Schedule {
    /// The first of its times after `now`. Intervals count from `origin`.
    pub fn after(&self, origin: Timestamp, now: Timestamp) -> Option<Timestamp> {
        match self {
            Self::Every(interval) => {
                let passed = (now.as_second() - origin.as_second()).div_euclid(interval.as_secs());
                Timestamp::from_second(origin.as_second() + (passed + 1) * interval.as_secs()).ok()
            }
            Self::Clock { days, times, zone } => {
                let dates = std::iter::successors(Some(zone.to_datetime(now).date()), |date| date.tomorrow().ok());
                let dates = dates.take(9).filter(|date| days.contains(&day_number(date.weekday())));
                // A time that the clocks skip comes as much later; one that they repeat, the first time.
                let all = dates.flat_map(|date| {
                    times.iter().filter_map(move |time| zone.to_timestamp(date.to_datetime(*time)).ok())
                });
                all.filter(|time| *time > now).min()
            }
        }
    }

    /// The deadline of a turn that opens now: the next time, unless the turn before has used up
    /// more than half of the way to it. So an early end neither shifts the schedule nor leaves a sliver.
    pub fn fair(&self, origin: Timestamp, now: Timestamp) -> Option<Timestamp> {
        let next = self.after(origin, now)?;
        let last = match self {
            Self::Every(interval) => next.checked_sub(*interval).ok()?,
            Self::Clock { .. } => {
                let since = now.checked_sub(WEEK * 2).ok()?;
                std::iter::successors(Some(since), |time| self.after(origin, *time))
                    .take_while(|time| *time < next)
                    .last()?
            }
        };
        if next.duration_since(now) >= now.duration_since(last) { Some(next) } else { self.after(origin, next) }
    }

    /// Says so if its zone is named like local time, but is a fixed offset.
    pub fn note(&self, now: Timestamp) -> Option<String> {
        let Self::Clock { zone, .. } = self else { return None };
        let name = zone.iana_name().filter(|name| !name.ends_with("UTC"))?;
        let is_place = !name.starts_with("Etc/") && name.contains(char::is_lowercase);
        if is_place || zone.following(now).next().is_some() {
            return None;
        }
        let local = now.to_zoned_datetime(zone.clone());
        let sign = if name.contains(['+', '-']) && !local.offset().is_zero() {
            " The sign in its name is reversed."
        } else {
            ""
        };
        Some(format!(
            "The schedule's zone, {name}, is a fixed offset of UTC{}, with no daylight saving.{sign} For local time, \
             name a place, such as America/New_York.",
            local.strftime("%:z")
        ))
    }

    pub fn interval(&self) -> Option<SignedDuration> {
        match self {
            Self::Every(interval) => Some(*interval),
            Self::Clock { .. } => None,
        }
    }
}

fn day_number(day: Weekday) -> usize {
    day.to_monday_zero_offset().unsigned_abs().into()
}

impl FromStr for Schedule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(interval) = interval(text) {
            return match (SignedDuration::from_secs(1)..=LONGEST).contains(&interval) {
                true => Ok(Self::Every(interval)),
                false => Err("An interval is from a second to a year.".into()),
            };
        }
        let (mut days, mut times, mut zones) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        for word in words.filter(|word| !FILLERS.contains(&word.to_lowercase().as_str())) {
            match named_days(&word.to_lowercase()) {
                Some(named) => days.extend(named),
                None if word.starts_with(|c: char| c.is_ascii_digit()) => _ = times.insert(time_of_day(word)?),
                None => zones.push(time_zones::named(word).ok_or_else(|| unknown(word))?),
            }
        }
        match <[TimeZone; 1]>::try_from(zones) {
            _ if days.is_empty() || times.is_empty() => Err(format!("A schedule has days and a time, {EXAMPLES}.")),
            Ok([zone]) => Ok(Self::Clock { days, times, zone }),
            Err(_) => Err("A schedule by the clock needs one time zone, such as Europe/Berlin or UTC.".into()),
        }
    }
}

/// `every 36h`, `every 2 days`, `every week`, or just the length.
fn interval(text: &str) -> Option<SignedDuration> {
    let text = text.trim().to_lowercase();
    let length = text.strip_prefix("every").unwrap_or(&text).trim();
    // `21:00:00` would pass for a length.
    (!length.contains(':')).then(|| read_length(length).or_else(|| read_length(&format!("1 {length}"))))?
}

/// `sat`, `saturdays`, `mon-fri`, `daily`.
fn named_days(word: &str) -> Option<Vec<usize>> {
    let one = |word: &str| {
        DAYS.iter().position(|day| word.len() >= 3 && (day.starts_with(word) || word.strip_suffix('s') == Some(day)))
    };
    let (first, last) = match word {
        "daily" | "day" => (0, 6),
        "weekdays" | "weekday" => (0, 4),
        _ => word.split_once('-').map_or(one(word).zip(one(word)), |(first, last)| one(first).zip(one(last)))?,
    };
    Some((0..=(last + 7 - first) % 7).map(|later| (first + later) % 7).collect())
}

fn time_of_day(word: &str) -> Result<Time, String> {
    let parts = word.split_once(':').filter(|(_, minute)| minute.len() == 2);
    let time = parts.and_then(|(hour, minute)| Time::new(hour.parse().ok()?, minute.parse().ok()?, 0, 0).ok());
    time.ok_or_else(|| format!("`{word}` is no time of day: write from 0:00 to 23:59. A schedule is {EXAMPLES}."))
}

fn unknown(word: &str) -> String {
    let zones = time_zones::newer().available().map(|name| name.to_string());
    let hint = did_you_mean(word, DAYS.iter().map(|day| format!("{day}s")).chain(zones));
    format!("`{word}` is no day, time or time zone.{hint} A schedule is {EXAMPLES}.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(time: &str) -> Timestamp {
        format!("2026-{time}:00Z").parse().unwrap()
    }

    fn fair(schedule: &str, now: &str) -> Timestamp {
        schedule.parse::<Schedule>().unwrap().fair(at("01-01T00:00"), at(now)).unwrap()
    }

    #[test]
    fn a_time_that_the_clocks_skip_or_repeat_comes_once() {
        // Berlin goes from 2:00 to 3:00 on 29 March, and from 3:00 back to 2:00 on 25 October.
        assert_eq!(fair("daily 2:30 Europe/Berlin", "03-28T01:30"), at("03-29T01:30"));
        assert_eq!(fair("daily 2:30 Europe/Berlin", "10-24T00:30"), at("10-25T00:30"));
        assert_eq!(fair("daily 2:30 Europe/Berlin", "10-25T00:30"), at("10-26T01:30"));
    }

    #[test]
    fn a_turn_gets_at_least_half_of_its_time() {
        assert_eq!(fair("every 2 days", "01-01T23:59"), at("01-03T00:00"));
        assert_eq!(fair("every 2 days", "01-02T00:01"), at("01-05T00:00"));
        // 5 January is a Monday.
        assert_eq!(fair("Mon and Tue at 21:00 UTC", "01-05T21:00"), at("01-06T21:00"));
        assert_eq!(fair("mon,tue 21:00 utc", "01-06T10:00"), at("01-12T21:00"));
        assert_eq!(fair("fri-mon 9:00,21:00 UTC", "01-04T21:00"), at("01-05T09:00"));
    }

    #[test]
    fn any_words_give_a_reason_or_a_deadline_that_lies_ahead() {
        let parts = [
            "every|on|daily|sat|fri-mon|weekdays|mon-|-|İ|",
            "0:00|2:30|23:59|24:00|1:-1|2|0|1.5|-1|366|9223372036854775807|99999999999999999999||",
            "UTC|Europe/Berlin|Pacific/Apia|Australia/Lord_Howe|Etc/Unknown|days|weeks|s|ms|h ago|\0|",
        ];
        let accepted = (0..2000).filter(|seed| {
            let mut rng = fastrand::Rng::with_seed(*seed);
            let text = parts.map(|words| rng.choice(words.split('|').collect::<Vec<_>>()).unwrap()).join(" ");
            let [origin, now] = [(); 2].map(|()| Timestamp::from_second(rng.i64(0..1 << 32)).unwrap());
            let read = text.parse::<Schedule>().inspect_err(|why| assert!(why.ends_with('.'), "{text}: {why}"));
            let Ok(schedule) = read else { return false };
            let (next, fair) = (schedule.after(origin, now).unwrap(), schedule.fair(origin, now).unwrap());
            let longest = schedule.interval().unwrap_or(WEEK + SignedDuration::from_hours(24));
            assert!(now < next && next <= fair && next.duration_since(now) <= longest, "{text} at {now}");
            true
        });
        assert!(accepted.count() > 100);
    }

    #[test]
    fn what_is_no_schedule_says_why() {
        let why = |text: &str| text.parse::<Schedule>().unwrap_err();
        assert!(why("Saturdays 21:00").contains("needs one time zone"));
        assert!(why("Saturdays 21:00 Europe/Berln").contains("Did you mean `Europe/Berlin`?"));
        assert!(why("Saturdais 21:00 UTC").contains("Did you mean `saturdays`?"));
        assert!(why("daily 24:00 UTC").contains("no time of day") && why("21:00:00").contains("no time of day"));
        assert!(why("every 0s").contains("from a second") && why("every 60 weeks").contains("to a year"));
    }
}
