//! Times and lengths of time, on the wire and as people write them.

use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};
use pbjson_types as wire;

pub fn stamp(time: Timestamp) -> wire::Timestamp {
    wire::Timestamp { seconds: time.as_second(), nanos: 0 }
}

/// To the second. A time beyond the calendar is its nearer end.
pub fn instant(stamp: wire::Timestamp) -> Timestamp {
    Timestamp::from_second(stamp.seconds).unwrap_or(if stamp.seconds < 0 { Timestamp::MIN } else { Timestamp::MAX })
}

pub fn duration(length: SignedDuration) -> wire::Duration {
    wire::Duration { seconds: length.as_secs(), nanos: 0 }
}

/// To the second.
pub fn length(duration: wire::Duration) -> SignedDuration {
    SignedDuration::from_secs(duration.seconds)
}

/// Reads such as `90m`, `36h`, `2 days` or `1 week 12h`. A day is 24 hours.
pub fn read_length(text: &str) -> Option<SignedDuration> {
    let span: Span = if text.trim() == "0" { Span::new() } else { text.trim().to_lowercase().parse().ok()? };
    span.to_duration(SpanRelativeTo::days_are_24_hours()).ok().filter(|length| !length.is_negative())
}
