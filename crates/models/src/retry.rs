//! How long to wait before trying again.

use countersign_core::Time;

const LONGEST_BACKOFF_SECONDS: u64 = 30;

/// How long an exchange goes on trying a server that is busy, or whose connection breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patience {
    /// For all of the waits together.
    pub seconds: u64,
    /// Whether to wait for a server that takes no connection. One that has never answered is more likely not started.
    pub awaits_connection: bool,
}

impl Patience {
    pub const NONE: Self = Self { seconds: 0, awaits_connection: false };
    pub const ATTENDED: Self = Self { seconds: 120, awaits_connection: false };
    /// A run may start as the computer wakes, before the network is back.
    pub const SCHEDULED: Self = Self { seconds: 600, awaits_connection: true };
}

pub(crate) struct Retries {
    pub(crate) patience: Patience,
    count: u32,
    waited_seconds: u64,
}

impl Retries {
    pub(crate) fn new(patience: Patience) -> Self {
        Self { patience, count: 0, waited_seconds: 0 }
    }

    /// The seconds to wait: what the server asks for, or else twice as many each time. The error says why to stop.
    pub(crate) fn next_wait(&mut self, retry_after: Option<&str>, now: Time) -> Result<u64, String> {
        let asked = retry_after.map(str::trim).and_then(|header| {
            let until_date =
                || Some(u64::try_from(http_date(header)?.0.saturating_sub(now.0)).unwrap_or(0).div_ceil(1000));
            seconds(header).or_else(until_date)
        });
        let (limit, backoff) = (self.patience.seconds, 2_u64.saturating_pow(self.count).min(LONGEST_BACKOFF_SECONDS));
        let left = limit.saturating_sub(self.waited_seconds);
        match asked {
            _ if limit == 0 => Err(String::new()),
            Some(asked) if asked > limit => Err(format!("Asked to wait {asked} seconds, and the limit is {limit}.")),
            _ if left == 0 || asked.is_some_and(|asked| asked > left) => {
                Err(format!("Gave up after {} tries.", self.count + 1))
            }
            _ => {
                let wait = asked.unwrap_or(backoff.min(left));
                // A server that always asks for no wait must not be tried for ever.
                self.waited_seconds += wait.max(backoff);
                self.count += 1;
                Ok(wait)
            }
        }
    }
}

/// Rounds up the fractions that some servers send.
fn seconds(header: &str) -> Option<u64> {
    let (whole, fraction) = header.split_once('.').unwrap_or((header, ""));
    let is_number = !whole.is_empty() && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    let has_fraction = fraction.bytes().any(|digit| digit != b'0');
    is_number.then(|| whole.parse().unwrap_or(u64::MAX).saturating_add(has_fraction.into()))
}

/// Reads `Sun, 06 Nov 1994 08:49:37 GMT`.
fn http_date(header: &str) -> Option<Time> {
    const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let [_, day, month, year, time, "GMT"] = *header.split(' ').collect::<Vec<_>>() else { return None };
    let month = MONTHS.iter().position(|name| *name == month)? + 1;
    Time::parse(&format!("{year}-{month:02}-{day:0>2}T{time}Z")).ok()
}
