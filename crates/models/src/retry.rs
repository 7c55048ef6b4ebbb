//! How long to wait before trying again.

use countersign_core::Time;

pub(crate) const MAX_RETRIES: u32 = 3;
pub(crate) const MAX_WAIT_SECONDS: u64 = 120;

/// What `Retry-After` asks for, or else a wait that doubles with each retry.
pub(crate) fn wait_seconds(retry_after: Option<&str>, retries: u32, now: Time) -> u64 {
    let asked = retry_after.map(str::trim).and_then(|header| {
        let until_date = || Some(u64::try_from(http_date(header)?.0.saturating_sub(now.0)).unwrap_or(0).div_ceil(1000));
        seconds(header).or_else(until_date)
    });
    asked.unwrap_or(2_u64.saturating_pow(retries))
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
