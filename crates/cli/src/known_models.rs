//! What the driver has learnt about models' servers. It is only a cache, so failing to read or write it is no error.

use crate::files;

const FILE: &str = "known-models.json";

pub(crate) fn read() -> String {
    let Ok(folder) = files::data_folder() else { return String::new() };
    std::fs::read_to_string(folder.join(FILE)).unwrap_or_default()
}

pub(crate) fn write(known: &str) {
    if let Ok(folder) = files::data_folder() {
        let _ = files::replace_private(&folder.join(FILE), known.as_bytes());
    }
}
