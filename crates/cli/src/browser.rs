//! Opening an address in the person's browser.

use std::process::{Child, Command, Stdio};

use anyhow::Result;

use crate::tools::process;

pub(crate) struct Browser {
    program: String,
    arguments: Vec<String>,
}

impl Browser {
    /// The one that `BROWSER` names.
    pub(crate) fn chosen() -> Option<Self> {
        let mut words = shlex::split(&std::env::var("BROWSER").ok()?)?.into_iter();
        Some(Self { program: words.next()?, arguments: words.collect() })
    }

    /// The desktop's, if there is a desktop. A `BROWSER` that is set and empty means that none is wanted.
    pub(crate) fn usual() -> Option<Self> {
        let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
        let program = if cfg!(target_os = "macos") { Some("open") } else { has_display.then_some("xdg-open") };
        let program = program.filter(|_| std::env::var_os("BROWSER").is_none())?;
        Some(Self { program: program.to_owned(), arguments: Vec::new() })
    }

    pub(crate) fn open(&self, address: &str) -> Result<Child> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        process::start(&mut command)
    }
}
