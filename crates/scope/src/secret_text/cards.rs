//! Payment cards. One number in ten passes the Luhn check, so its issuer and its length must fit too.

use std::ops::Range;

use super::{after, runs, span};

/// How a card's digits are grouped.
const GROUPINGS: [&[usize]; 7] = [&[16], &[15], &[14], &[4, 4, 4, 4], &[4, 6, 5], &[4, 6, 4], &[4, 4, 4, 3]];
const SEPARATORS: [&str; 4] = [" ", "-", "+", "\u{A0}"];

pub(super) fn numbers(text: &str) -> Vec<Range<usize>> {
    let is_fraction = |place: &Range<usize>| {
        let whole = text.get(..place.start).and_then(|before| before.strip_suffix('.'));
        whole.is_some_and(|whole| whole.ends_with(|c: char| c.is_ascii_digit()))
    };
    let starts = runs(text, |byte| byte.is_ascii_digit()).map(|(place, _)| place).filter(|place| !is_fraction(place));
    let card = |first: Range<usize>| {
        let mut groupings = GROUPINGS.iter().filter(|groups| groups.first() == Some(&first.len()));
        groupings.find_map(|groups| Some(first.start..first.start + card_length(after(text, first.start), groups)?))
    };
    starts.filter_map(card).collect()
}

/// Each number, with the expiry date and the security code that follow it.
pub(super) fn with_details(text: &str) -> Vec<Range<usize>> {
    let extended = |place: Range<usize>| place.start..place.end + details_length(after(text, place.end)).unwrap_or(0);
    numbers(text).into_iter().map(extended).collect()
}

fn card_length(text: &str, groups: &[usize]) -> Option<usize> {
    let (mut digits, mut rest) = (String::new(), text);
    for &size in groups {
        if !digits.is_empty() {
            rest = SEPARATORS.iter().find_map(|separator| rest.strip_prefix(separator))?;
        }
        let (group, next) = take_digits(rest, &[size])?;
        (digits, rest) = (digits + group, next);
    }
    (has_issuer(&digits) && has_check_digit(&digits)).then_some(text.len() - rest.len())
}

fn details_length(text: &str) -> Option<usize> {
    let gap = |c| matches!(c, ' ' | ',' | '|');
    let (_, rest) = take_digits(text.trim_start_matches(gap), &[1, 2])?;
    let (_, rest) = take_digits(rest.strip_prefix('/')?, &[2, 4]).filter(|(_, rest)| !rest.starts_with('/'))?;
    let rest = take_digits(rest.trim_start_matches(gap), &[3, 4]).map_or(rest, |(_, rest)| rest);
    Some(text.len() - rest.len())
}

fn take_digits<'a>(text: &'a str, sizes: &[usize]) -> Option<(&'a str, &'a str)> {
    text.split_at_checked(span(text, |c| c.is_ascii_digit())).filter(|(digits, _)| sizes.contains(&digits.len()))
}

fn has_issuer(digits: &str) -> bool {
    let start = digits.get(..4).and_then(|start| start.parse::<u16>().ok()).unwrap_or_default();
    matches!(
        (digits.len(), start),
        // Mir, Mastercard, JCB, Visa, Maestro, Discover and UnionPay.
        (16, 2200..=2204 | 2221..=2720 | 3528..=3589 | 4000..=6599 | 6700..=6799)
        // American Express.
        | (15, 3400..=3499 | 3700..=3799)
        // Diners Club.
        | (14, 3000..=3059 | 3600..=3699 | 3800..=3899)
    )
}

fn has_check_digit(digits: &str) -> bool {
    let weigh = |(at, digit): (usize, u32)| if at % 2 == 1 { digit * 2 / 10 + digit * 2 % 10 } else { digit };
    digits.chars().rev().filter_map(|c| c.to_digit(10)).enumerate().map(weigh).sum::<u32>() % 10 == 0
}
