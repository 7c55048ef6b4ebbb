//! The files that git tracks, read from its index, because running git on a repository runs what it configures.

use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use sha2::Digest;

use super::disk;

const MOST_BYTES: u64 = 1 << 30;
/// The times, device, inode, mode, owner and size with which an entry starts.
const STAT_BYTES: usize = 40;
const HAS_MORE_FLAGS: u16 = 0x4000;

/// An index that cannot be read tracks nothing, so every secret file stays hidden.
#[derive(Default)]
pub(super) struct GitIndex {
    file: Vec<u8>,
    /// The paths one after another. Version 4 does not store them whole.
    paths: Vec<u8>,
    /// In order of path: where each is in `paths`, and where its hash is in `file`.
    entries: Vec<(Range<usize>, Range<usize>)>,
}

impl GitIndex {
    pub(super) fn read(path: &Path, hash_bytes: usize) -> Self {
        disk::read(path, MOST_BYTES).and_then(|file| parse(file, hash_bytes)).unwrap_or_default()
    }

    /// The hash of the content that is staged for this path.
    pub(super) fn hash(&self, path: &Path) -> Option<&[u8]> {
        let wanted = path.as_os_str().as_bytes();
        self.first_from(wanted).filter(|(found, _)| *found == wanted).map(|(_, hash)| hash)
    }

    pub(super) fn tracks_below(&self, folder: &Path) -> bool {
        let prefix = [folder.as_os_str().as_bytes(), b"/"].concat();
        self.first_from(&prefix).is_some_and(|(found, _)| found.starts_with(&prefix))
    }

    fn first_from(&self, start: &[u8]) -> Option<(&[u8], &[u8])> {
        let at = self.entries.partition_point(|(path, _)| self.paths.get(path.clone()) < Some(start));
        let (path, hash) = self.entries.get(at)?;
        self.paths.get(path.clone()).zip(self.file.get(hash.clone()))
    }
}

/// Whether git would give `content` this hash.
pub(super) fn is_hash_of(hash: &[u8], content: &[u8]) -> bool {
    let object = [format!("blob {}\0", content.len()).as_bytes(), content].concat();
    match hash.len() {
        20 => sha1_smol::Sha1::from(&object).digest().bytes() == hash,
        _ => sha2::Sha256::digest(&object).as_slice() == hash,
    }
}

fn parse(file: Vec<u8>, hash_bytes: usize) -> Option<GitIndex> {
    let number = |at: usize| Some(u32::from_be_bytes(*file.get(at..)?.first_chunk()?));
    let version = number(4).filter(|version| file.starts_with(b"DIRC") && (2..=4).contains(version))?;
    let (mut paths, mut entries) = (Vec::new(), Vec::new());
    let (mut at, mut last) = (12, 0..0);
    for _ in 0..number(8)? {
        let hash = at + STAT_BYTES..at + STAT_BYTES + hash_bytes;
        let flags = u16::from_be_bytes(*file.get(hash.end..)?.first_chunk()?);
        let mut name_at = hash.end + if flags & HAS_MORE_FLAGS == 0 { 2 } else { 4 };
        let start = paths.len();
        if version == 4 {
            let shared = last.len().checked_sub(variable_number(&file, &mut name_at)?)?;
            paths.extend_from_within(last.start..last.start + shared);
        }
        let name = std::ffi::CStr::from_bytes_until_nul(file.get(name_at..)?).ok()?.to_bytes();
        paths.extend_from_slice(name);
        last = start..paths.len();
        if last.len() > 4096 {
            return None;
        }
        entries.push((last.clone(), hash));
        let length = name_at + name.len() + 1 - at;
        at += if version == 4 { length } else { length.next_multiple_of(8) };
    }
    Some(GitIndex { file, paths, entries })
}

fn variable_number(file: &[u8], at: &mut usize) -> Option<usize> {
    let mut number = 0_usize;
    loop {
        let byte = *file.get(*at)?;
        *at += 1;
        number = number.checked_add(usize::from(byte & 0x7f))?;
        if byte & 0x80 == 0 {
            return Some(number);
        }
        number = number.checked_add(1)?.checked_mul(0x80)?;
    }
}
