//! Where a file is both on an upper layer and below it, the one that was written last must show.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::disk::{self, Moment};
use super::layer::{Layer, Side};

/// Removes from the upper layers whatever hides a file that has changed since they were last checked.
pub(super) fn remove(layer: &Layer, side: Side, overlays: &[(String, Option<PathBuf>)], now: Moment) -> Result<()> {
    // The granted side lies under the other, so it is checked for every command.
    for checked in
        [Side::Granted, Side::Ungranted].into_iter().filter(|checked| *checked == Side::Granted || *checked == side)
    {
        if !disk::is_folder(&layer.side(checked)) {
            continue;
        }
        let record = layer.side(checked).join("checked");
        if let Some(since) = disk::look(&record).map(|found| Moment::modified(&found)) {
            for (name, real) in overlays {
                let granted = (checked == Side::Ungranted).then(|| layer.side(Side::Granted).join(name));
                for lower in real.iter().chain(&granted) {
                    remove_in(&layer.side(checked).join(name), lower, since)?;
                }
            }
        }
        fs::File::create(record)?.set_modified(now.time())?;
    }
    Ok(())
}

fn remove_in(upper: &Path, lower: &Path, since: Moment) -> io::Result<()> {
    for entry in disk::entries(upper) {
        let (above, below) = (entry.path(), lower.join(entry.file_name()));
        let Some(found) = disk::look(&below) else { continue };
        let mut is_newer = |file: &fs::Metadata| Moment::changed(file) > since;
        if found.is_dir() && entry.file_type()?.is_dir() && !disk::is_opaque(&above) {
            remove_in(&above, &below, since)?;
        } else if is_newer(&found) || found.is_dir() && disk::any_below(&below, &mut is_newer) {
            disk::open_up(upper, &upper.metadata()?)?;
            disk::remove(&above)?;
        }
    }
    Ok(())
}
