//! What a shell glob could expand to, decided without looking at any folder.

use crate::objection::{Checked, refuse};

const MAX_ALTERNATIVES: usize = 64;

pub(crate) fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

enum Token<'a> {
    Star,
    Any,
    Class(&'a [u8]),
    Byte(u8),
}

fn next_token(glob: &[u8], wild: bool) -> Option<(Token<'_>, &[u8])> {
    let (&first, rest) = glob.split_first()?;
    Some(match first {
        b'*' if wild => (Token::Star, rest),
        b'?' if wild => (Token::Any, rest),
        b'[' if wild => {
            let negated = matches!(rest.first(), Some(b'!' | b'^'));
            let mut members = rest.iter().enumerate().skip(1 + usize::from(negated));
            match members.find(|(_, byte)| **byte == b']').and_then(|(end, _)| rest.split_at_checked(end)) {
                // Where a named class such as `[[:alpha:]]` ends differs between shells.
                Some((class, _)) if class.contains(&b'[') => (Token::Star, &[]),
                Some((_, [_, after @ ..])) if negated => (Token::Any, after),
                Some((class, [_, after @ ..])) => (Token::Class(class), after),
                _ => (Token::Byte(first), rest),
            }
        }
        _ => (Token::Byte(first), rest),
    })
}

impl Token<'_> {
    fn accepts(&self, byte: u8) -> bool {
        let lower = byte.to_ascii_lowercase();
        match self {
            Token::Star | Token::Any => true,
            Token::Byte(own) => own.to_ascii_lowercase() == lower,
            Token::Class(class) => [lower, byte.to_ascii_uppercase()].iter().any(|byte| {
                class.contains(byte)
                    || !class.is_ascii()
                    || class.windows(3).any(|range| matches!(range, [low, b'-', high] if low <= byte && byte <= high))
            }),
        }
    }
}

/// Whether some name fits both `glob` (a plain name unless `wild`) and `shape`, in any letter case.
///
/// In a shape, `*` is any text and `%` is any text without a dot. A shape too long to follow is taken to fit any glob.
pub(crate) fn overlaps(glob: &str, wild: bool, shape: &str) -> bool {
    if shape.len() > 126 {
        return wild || glob.eq_ignore_ascii_case(shape);
    }
    let shape = shape.as_bytes();
    let is_run = |at: usize| matches!(shape.get(at), Some(b'*' | b'%'));
    let enter = |at: usize| if is_run(at) { 0b11_u128 << at } else { 1 << at };
    // Bit n is set when the glob so far can have produced the first n bytes of the shape.
    let mut reached = enter(0);
    let mut rest = glob.as_bytes();
    while let Some((token, after)) = next_token(rest, wild) {
        rest = after;
        if matches!(token, Token::Star) {
            reached = (u128::MAX << reached.trailing_zeros()) & ((2 << shape.len()) - 1);
            continue;
        }
        let mut pending = std::mem::take(&mut reached);
        while pending != 0 {
            let at = pending.trailing_zeros() as usize;
            pending &= pending - 1;
            reached |= match shape.get(at) {
                Some(b'%') if matches!(token, Token::Byte(b'.')) => 0,
                Some(b'*' | b'%') => enter(at),
                Some(&byte) if token.accepts(byte) => enter(at + 1),
                _ => 0,
            };
        }
        if reached == 0 {
            return false;
        }
    }
    reached >> shape.len() & 1 == 1
}

/// Like [`overlaps`], with the shell's rule that only a written dot matches a leading dot.
pub(crate) fn expands_to(glob: &str, shape: &str) -> bool {
    (!shape.starts_with('.') || glob.starts_with('.') || glob.starts_with("[.")) && overlaps(glob, true, shape)
}

/// Splits at the first innermost `{a,b}`: what is before it, in it and after it.
fn first_choice(text: &str) -> Option<(&str, &str, &str)> {
    let mut open = None;
    for (at, byte) in text.bytes().enumerate() {
        if byte == b'{' {
            open = Some(at);
        } else if byte == b'}'
            && let Some(start) = open.take()
            && text.get(start..at)?.contains(',')
        {
            return Some((text.get(..start)?, text.get(start + 1..at)?, text.get(at + 1..)?));
        }
    }
    None
}

/// Every text that the `{a,b}` choices in `text` stand for, in order.
pub(crate) fn alternatives(text: &str) -> Checked<Vec<String>> {
    let mut done = Vec::new();
    let mut pending = vec![text.to_owned()];
    while let Some(next) = pending.pop() {
        match first_choice(&next) {
            Some((before, choices, after)) => {
                let choices = choices.rsplit(',').take(MAX_ALTERNATIVES + 1);
                pending.extend(choices.map(|choice| [before, choice, after].concat()));
            }
            None => done.push(next),
        }
        if done.len() + pending.len() > MAX_ALTERNATIVES {
            return refuse(text, "has more than 64 alternatives");
        }
    }
    Ok(done)
}

/// Whether `test` holds for any alternative of `text`; `too_many` when they cannot all be tried.
pub(crate) fn any_alternative(text: &str, too_many: bool, test: &mut dyn FnMut(&str) -> bool) -> bool {
    if first_choice(text).is_none() {
        return test(text);
    }
    alternatives(text).map_or(too_many, |all| all.iter().any(|one| test(one)))
}
