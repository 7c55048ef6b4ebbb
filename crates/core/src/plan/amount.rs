//! Exact decimal numbers, so that 0.1 + 0.2 stays within a total of 0.3.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json;

const DECIMALS: usize = 18;
const ONE: i128 = 10_i128.pow(DECIMALS as u32);

/// A number below 10²⁰ with up to 18 decimals. It is stored as text, which no reader rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Amount(i128);

impl Amount {
    /// `None` for anything but a JSON number that fits exactly.
    pub fn from_json(value: &Value) -> Option<Self> {
        match value.as_i64() {
            Some(whole) => Some(Self(i128::from(whole) * ONE)),
            None => json::plain_number(value.as_number()?).try_into().ok(),
        }
    }

    /// Plain decimal digits only. A site might read `1e2` or `010` as another number.
    pub(crate) fn from_text(text: &str) -> Option<Self> {
        let text = text.trim();
        json::parse(text).ok().and_then(|_| text.to_owned().try_into().ok())
    }

    /// `None` when JSON cannot hold it exactly, which only a sum can cause.
    pub(crate) fn to_json(self) -> Option<Value> {
        json::parse(&self.to_string()).ok()
    }

    /// Saturates beyond every limit that can be written.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl TryFrom<String> for Amount {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let fits = !whole.is_empty() && whole.trim_start_matches('-').len() <= 20 && fraction.len() <= DECIMALS;
        let units = format!("{whole}{fraction:0<DECIMALS$}").parse().ok().filter(|_| fits);
        units.map(Self).ok_or_else(|| format!("expected a decimal number, found {text:?}"))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = format!("{:0>width$}", self.0.unsigned_abs(), width = DECIMALS + 1);
        let (whole, fraction) = digits.split_at(digits.len() - DECIMALS);
        let fraction = fraction.trim_end_matches('0');
        write!(
            f,
            "{}{whole}{}{fraction}",
            if self.0 < 0 { "-" } else { "" },
            if fraction.is_empty() { "" } else { "." }
        )
    }
}

impl From<Amount> for String {
    fn from(amount: Amount) -> Self {
        amount.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn amount(text: &str) -> Option<Amount> {
        Amount::from_json(&json::parse(text).unwrap())
    }

    #[test]
    fn a_whole_number_equals_its_text() {
        for whole in [i64::MIN, -1, 0, 7, i64::MAX].map(|whole| whole.to_string()) {
            assert_eq!(amount(&whole), Some(whole.try_into().unwrap()));
        }
    }

    #[test]
    fn sums_are_exact() {
        assert_eq!(amount("0.1").unwrap().plus(amount("0.2").unwrap()), amount("0.3").unwrap());
        assert_eq!(amount("-0.5").unwrap().minus(amount("1e3").unwrap()).to_string(), "-1000.5");
    }

    #[test]
    fn what_does_not_fit_is_not_rounded() {
        assert_eq!([amount("1e-19"), amount("1e20"), amount("\"5\"")], [None; 3]);
    }
}
