//! Time, which the host always passes in.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Problem;

/// Milliseconds since 1970-01-01T00:00:00Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(pub i64);

impl Time {
    /// Reads RFC 3339, such as `2027-03-14T07:00:00Z`.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let expected = |_| Problem::new("", format!("expected a time such as 2027-03-14T07:00:00Z, found {text:?}"));
        text.parse().map(Self::of).map_err(expected)
    }

    pub fn plus_seconds(self, seconds: u64) -> Self {
        Self(self.0.saturating_add_unsigned(seconds.saturating_mul(1000)))
    }

    pub(crate) fn of(timestamp: Timestamp) -> Self {
        Self(timestamp.as_millisecond())
    }

    pub(crate) fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or(if self.0 < 0 { Timestamp::MIN } else { Timestamp::MAX })
    }
}

/// RFC 3339 in UTC, to the second.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.0}", self.timestamp())
    }
}
