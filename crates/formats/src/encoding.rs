//! Bytes to text, however an editor saved them.

use countersign_core::plan::Plan;

use crate::ImportError;

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and makes every line end in `\n`.
/// More than 1 MiB, and anything that is not text, is refused.
pub fn decode_text(bytes: &[u8]) -> Result<String, ImportError> {
    within_limit(bytes.len())?;
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ if has_zeros(bytes, 1) => utf16(bytes, u16::from_le_bytes)?,
        _ if has_zeros(bytes, 0) => utf16(bytes, u16::from_be_bytes)?,
        _ => utf8(bytes)?,
    };
    if text.contains('\0') {
        return Err(binary());
    }
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"))
}

pub(crate) fn within_limit(length: usize) -> Result<(), ImportError> {
    if length > Plan::MAX_BYTES {
        return Err(ImportError::new("this is larger than the limit of 1 MiB; split it into smaller plans"));
    }
    Ok(())
}

/// The line, counted from 1, that holds this byte.
pub(crate) fn line_at(text: impl AsRef<[u8]>, offset: usize) -> u32 {
    text.as_ref().iter().take(offset).fold(1, |line, &byte| line + u32::from(byte == b'\n'))
}

/// In UTF-16, every ASCII character leaves a zero on the same side of its pair of bytes.
fn has_zeros(bytes: &[u8], side: usize) -> bool {
    let zeros = |side: usize| bytes.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    zeros(side) > bytes.len() / 64 && zeros(side) > 2 * zeros(1 - side)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, ImportError> {
    let (pairs, odd) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect();
    let broken = || ImportError::new("this is binary data or broken UTF-16, not a plan; save the plan as UTF-8 text");
    text.ok().filter(|_| odd.is_empty()).ok_or_else(broken)
}

fn utf8(bytes: &[u8]) -> Result<String, ImportError> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.to_owned()),
        Err(_) if bytes.contains(&0) => Err(binary()),
        Err(error) => {
            let message = "this is not UTF-8 or UTF-16 text; if it is a plan, save it as UTF-8";
            Err(ImportError::at(line_at(bytes, error.valid_up_to()), message))
        }
    }
}

fn binary() -> ImportError {
    ImportError::new("this is binary data, not a plan; choose a Markdown or JSON file")
}
