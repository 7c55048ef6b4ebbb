//! Server-sent events or lines of JSON, from bytes that may be split anywhere.

use std::mem::take;

#[derive(Default)]
pub(crate) struct Events {
    line: Vec<u8>,
    data: Vec<u8>,
    after_carriage_return: bool,
    /// Each line is an event's data.
    is_plain_lines: bool,
}

impl Events {
    pub(crate) fn of_plain_lines() -> Self {
        Self { is_plain_lines: true, ..Self::default() }
    }

    /// The data of each event that these bytes complete.
    pub(crate) fn feed(&mut self, bytes: &[u8]) -> Vec<Vec<u8>> {
        let mut complete = Vec::new();
        for &byte in bytes {
            match byte {
                b'\n' if self.after_carriage_return => {}
                b'\n' | b'\r' => complete.extend(self.end_line()),
                _ => self.line.push(byte),
            }
            self.after_carriage_return = byte == b'\r';
        }
        complete
    }

    /// The data of a last event that no blank line followed. It may be incomplete.
    pub(crate) fn finish(&mut self) -> Option<Vec<u8>> {
        self.end_line().or_else(|| self.end_line())
    }

    pub(crate) fn buffered(&self) -> usize {
        self.line.len() + self.data.len()
    }

    fn end_line(&mut self) -> Option<Vec<u8>> {
        let line = take(&mut self.line);
        if self.is_plain_lines {
            return Some(line).filter(|line| !line.trim_ascii().is_empty());
        }
        if line.is_empty() {
            return Some(take(&mut self.data)).filter(|data| !data.trim_ascii().is_empty());
        }
        if let Some(data) = line.strip_prefix(b"data:") {
            self.data.extend_from_slice(data);
            self.data.push(b'\n');
        } else if let Some(error) = line.strip_prefix(b"error:") {
            // Some versions of llama.cpp report a failure in a field of their own.
            self.data = [br#"{"error":"#, error, b"}"].concat();
        }
        None
    }
}
