//! Reading a journal's lines from any offset, in parts, so that neither time nor memory goes with its length.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Take};
use std::path::Path;

use anyhow::{Result, ensure};

/// The core reads no longer entry.
const MAX_LINE_BYTES: u64 = 64 << 20;
const TOO_LONG: &str = "a line is longer than 64 MiB";
/// A part ends with the line that reaches either of these.
const PART_BYTES: usize = 4 << 20;
const PART_LINES: usize = 4096;
const BLOCK_BYTES: u64 = 16 << 10;

/// A journal as far as it went when it was opened. Another process may be adding to it.
pub(crate) struct JournalFile {
    file: File,
    /// Without a last line that a crash cut short.
    pub(crate) length: u64,
    /// Empty if there is none.
    pub(crate) last_entry: String,
    pub(crate) last_entry_offset: u64,
}

/// The lines from some offset to the journal's end.
pub(crate) struct Lines<'a>(BufReader<Take<&'a File>>);

impl JournalFile {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let length = start_of_line(&file, file.metadata()?.len())?;
        let last_entry_offset = start_of_line(&file, length.saturating_sub(1))?;
        let journal = Self { file, length, last_entry: String::new(), last_entry_offset };
        let last_entry = journal.read_from(last_entry_offset)?.next_line()?.unwrap_or_default();
        Ok(Self { last_entry, ..journal })
    }

    /// Readers share the file's position, so finish with one before making the next.
    pub(crate) fn read_from(&self, offset: u64) -> Result<Lines<'_>> {
        (&self.file).seek(SeekFrom::Start(offset))?;
        Ok(Lines(BufReader::new((&self.file).take(self.length.saturating_sub(offset)))))
    }

    pub(crate) fn has_entry_ending_at(&self, offset: u64) -> bool {
        offset <= self.length && start_of_line(&self.file, offset).is_ok_and(|start| start == offset)
    }
}

impl Lines<'_> {
    pub(crate) fn next_line(&mut self) -> Result<Option<String>> {
        let mut line = String::new();
        if (&mut self.0).take(MAX_LINE_BYTES + 1).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        ensure!(line.pop() == Some('\n'), TOO_LONG);
        Ok(Some(line))
    }

    pub(crate) fn next_part(&mut self) -> Result<Option<Vec<String>>> {
        let (mut lines, mut bytes) = (Vec::new(), 0);
        while bytes < PART_BYTES
            && lines.len() < PART_LINES
            && let Some(line) = self.next_line()?
        {
            bytes += line.len();
            lines.push(line);
        }
        Ok((!lines.is_empty()).then_some(lines))
    }
}

/// The offset after the last line feed that comes before `end`, or 0.
fn start_of_line(mut file: &File, end: u64) -> Result<u64> {
    let (mut searched_from, mut block) = (end, Vec::new());
    while searched_from > 0 {
        ensure!(end - searched_from <= MAX_LINE_BYTES, TOO_LONG);
        let start = searched_from.saturating_sub(BLOCK_BYTES);
        block.clear();
        file.seek(SeekFrom::Start(start))?;
        file.take(searched_from - start).read_to_end(&mut block)?;
        if let Some(at) = block.iter().rposition(|byte| *byte == b'\n') {
            return Ok(start + at as u64 + 1);
        }
        searched_from = start;
    }
    Ok(0)
}
