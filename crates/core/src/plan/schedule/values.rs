//! The values in a schedule. Each is checked as it is read.

use std::fmt;
use std::str::FromStr;

use jiff::Span;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A value with the text that it was read from. A plan's hash covers that text, so it is never respelt.
#[derive(Clone, Debug)]
pub struct Written<T> {
    text: String,
    value: T,
}

/// A local date and time, such as `2027-03-14T07:00`.
pub type LocalTime = Written<DateTime>;
pub type Day = Written<Date>;
/// `HH:MM`.
pub type TimeOfDay = Written<Time>;
/// An ISO 8601 duration of whole seconds, longer than zero.
pub type Duration = Written<Span>;
/// An IANA name.
pub type Zone = Written<TimeZone>;
/// The last local time at which a run may start. A date alone includes the whole day.
pub type End = Written<LastMoment>;

#[derive(Clone, Copy, Debug)]
pub struct LastMoment(pub DateTime);

impl<T> Written<T> {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn value(&self) -> &T {
        &self.value
    }

    pub(super) fn read(text: &str, value: Option<T>, expected: &str) -> Result<Self, String> {
        let value = value.ok_or_else(|| format!("expected {expected}, found {text:?}"))?;
        Ok(Self { text: text.to_owned(), value })
    }
}

impl FromStr for LocalTime {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::read(text, local_time(text), "a local date and time with no offset, such as 2027-03-14T07:00")
    }
}

impl FromStr for End {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let last = if is_date_alone(text) { local_time(&format!("{text}T23:59:59")) } else { local_time(text) };
        Self::read(text, last.map(LastMoment), "a date, or a local date and time such as 2027-03-14T07:00")
    }
}

impl FromStr for Day {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::read(text, text.parse().ok().filter(|_| is_date_alone(text)), "a date such as 2027-03-14")
    }
}

impl FromStr for TimeOfDay {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = |part: &str| part.parse().ok().filter(|_| part.bytes().all(|byte| byte.is_ascii_digit()));
        let time = text
            .split_once(':')
            .filter(|(_, minute)| minute.len() == 2)
            .and_then(|(hour, minute)| Time::new(digits(hour)?, digits(minute)?, 0, 0).ok());
        Self::read(text, time, "a time of day from 00:00 to 23:59").map(|written| written.value.into())
    }
}

impl FromStr for Duration {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let whole_seconds =
            |span: &Span| (span.get_milliseconds(), span.get_microseconds(), span.get_nanoseconds()) == (0, 0, 0);
        let span = jiff::fmt::temporal::SpanParser::new().parse_span(text).ok();
        let span = span.filter(|span| span.is_positive() && whole_seconds(span));
        Self::read(text, span, "an ISO 8601 duration longer than zero, such as PT30M or P1D")
    }
}

impl FromStr for Zone {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let zone = TimeZone::get(text).ok().filter(|zone| !zone.is_unknown());
        Self::read(text, zone, "an IANA name such as Europe/Lisbon")
    }
}

impl Duration {
    /// Its months, its days and its seconds. None of the three converts into another.
    pub fn parts(&self) -> (i64, i64, i64) {
        let span = &self.value;
        (
            i64::from(span.get_years()) * 12 + i64::from(span.get_months()),
            i64::from(span.get_weeks()) * 7 + i64::from(span.get_days()),
            i64::from(span.get_hours()) * 3600 + span.get_minutes() * 60 + span.get_seconds(),
        )
    }
}

impl End {
    pub fn is_whole_day(&self) -> bool {
        is_date_alone(&self.text)
    }
}

impl From<Date> for Day {
    fn from(value: Date) -> Self {
        Self { text: value.to_string(), value }
    }
}

/// Seconds are dropped.
impl From<Time> for TimeOfDay {
    fn from(time: Time) -> Self {
        let value = Time::new(time.hour(), time.minute(), 0, 0).unwrap_or(time);
        Self { text: format!("{:02}:{:02}", time.hour(), time.minute()), value }
    }
}

/// Seconds are dropped.
impl From<DateTime> for LocalTime {
    fn from(local: DateTime) -> Self {
        let time = TimeOfDay::from(local.time());
        Self { text: format!("{}T{time}", local.date()), value: local.date().to_datetime(time.value) }
    }
}

impl<T> PartialEq for Written<T> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<T> fmt::Display for Written<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl<T> Serialize for Written<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de, T> Deserialize<'de> for Written<T>
where
    Self: FromStr<Err = String>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(feature = "schema")]
impl<T> schemars::JsonSchema for Written<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}

fn is_date_alone(text: &str) -> bool {
    text.len() == "2027-03-14".len()
}

fn local_time(text: &str) -> Option<DateTime> {
    // The parser would drop an offset, and take a date alone for midnight.
    let clock_only = |clock: &str| !clock.is_empty() && clock.chars().all(|c| c.is_ascii_digit() || c == ':');
    text.parse().ok().filter(|_| text.split_once(['T', ' ']).is_some_and(|(_, clock)| clock_only(clock)))
}
