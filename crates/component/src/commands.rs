//! The types of the `commands` interface.

use countersign_core::Permission;
use countersign_core::observed::{Changed, ChangedFile, FileChange, Patch};

use crate::bindings::countersign::planner::commands as wit;
use crate::convert::{Convert, enums, records};

enums! {
    wit::FileChange => FileChange { Added Modified Deleted };
    FileChange => wit::FileChange { Added Modified Deleted };
}

records! {
    Permission => wit::Permission { granted reaches keeps }
    wit::Patch => Patch { before diff }
    Patch => wit::Patch { before diff }
    wit::ChangedFile => ChangedFile { path change ignored patch }
    ChangedFile => wit::ChangedFile { path change ignored patch }
    Changed => wit::Changed { id files }
}

impl Convert<Changed> for wit::Changed {
    fn convert(self) -> Changed {
        Changed { id: self.id, files: self.files.convert(), ..Changed::default() }
    }
}
