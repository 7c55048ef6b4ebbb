//! A count that the person types, where blank means the default.

use std::num::{NonZeroU32, ParseIntError};

pub(super) fn count_text(count: Option<NonZeroU32>) -> String {
    count.map(|count| count.to_string()).unwrap_or_default()
}

pub(super) fn parse_count(typed: &str) -> Result<Option<NonZeroU32>, ParseIntError> {
    let typed = typed.trim();
    if typed.is_empty() { Ok(None) } else { typed.parse().map(Some) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_reads_back_as_it_was_shown() {
        for count in [None, NonZeroU32::new(30)] {
            assert_eq!(parse_count(&format!(" {} ", count_text(count))), Ok(count));
        }
    }

    #[test]
    fn a_mistyped_count_is_not_taken_for_the_default() {
        for typed in ["0", "-1", "1.5", "ten", "99999999999"] {
            assert!(parse_count(typed).is_err(), "{typed}");
        }
    }
}
