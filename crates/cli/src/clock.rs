//! The time, and how it is written. Times are milliseconds since 1970, as in `wit/`.

use jiff::Timestamp;
use jiff::tz::TimeZone;

pub(crate) fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

/// The user's time zone, as an IANA name, or empty if it is not known.
pub(crate) fn zone() -> String {
    let named = std::env::var("TZ").ok().map(|zone| zone.trim_start_matches(':').to_owned());
    named.filter(|zone| !zone.is_empty()).or_else(|| iana_time_zone::get_timezone().ok()).unwrap_or_default()
}

/// For a person: `2027-03-14 07:00 WET`.
pub(crate) fn local(time: i64) -> String {
    let zone = TimeZone::get(&zone()).unwrap_or(TimeZone::UTC);
    instant(time).to_zoned_datetime(zone).strftime("%F %R %Z").to_string()
}

/// For a program: `2027-03-14T07:00:00Z`.
pub(crate) fn utc(time: i64) -> String {
    instant(time).strftime("%FT%TZ").to_string()
}

fn instant(time: i64) -> Timestamp {
    Timestamp::from_millisecond(time).unwrap_or(if time < 0 { Timestamp::MIN } else { Timestamp::MAX })
}
