//! The gate's rules for paths and shell lines, and the detectors of secrets and of hidden characters in text.
//!
//! Everything here is decided from text alone. The crate never reads a file, follows a link or runs a program, and
//! whatever it does not understand it does not accept.
//!
//! ```
//! let scope = countersign_scope::Scope::new(Some("/project"), &[], &[]);
//! assert!(scope.matches("src/**", "./src/a/b.rs"));
//! assert_eq!(scope.readable(".env").unwrap_err().to_string(), "`.env` may hold secrets");
//! ```

mod changes;
mod glob;
pub mod hidden;
mod objection;
mod own;
mod path;
mod pattern;
mod secret;
pub mod secret_text;
mod shell;

pub use changes::{covers_change, each_alternative, fixed_starts, runs_later};
pub use glob::{check_glob, glob_covers};
pub use objection::Objection;
pub use secret::is_secret;
pub use shell::{ShellCommand, command_names, has_pipe, same_line};

/// A workspace, the places that are Countersign's own, and the user's own read commands.
#[derive(Clone, Debug)]
pub struct Scope {
    root: Option<String>,
    protected: own::Protected,
    read_commands: Vec<String>,
}

impl Scope {
    /// `root` is the workspace's absolute folder; without one, no path is inside. `protected` holds the paths of
    /// Countersign's store and settings, absolute or starting with `~/`. `read_commands` holds word prefixes such as
    /// `cargo tree`; one that fails [`check_words`] matches nothing.
    pub fn new(root: Option<&str>, protected: &[String], read_commands: &[String]) -> Scope {
        Scope {
            root: root.filter(|root| root.starts_with('/')).map(|root| path::normalise(&[root])),
            protected: own::Protected::new(protected),
            read_commands: read_commands.iter().filter(|words| check_words(words).is_ok()).cloned().collect(),
        }
    }

    /// Checks that `path` is inside the workspace and is neither a secret nor in a secret folder.
    pub fn readable(&self, path: &str) -> Result<(), Objection> {
        self.locate_readable("", path).map(drop)
    }

    /// The `path` limit. `*` and `?` stay in one segment, `**` crosses folders, and `{a,b}` is either.
    /// A wildcard never matches `.git`, a secret, anything in a secret folder, or a file that [`runs_later`].
    pub fn matches(&self, glob: &str, path: &str) -> bool {
        self.locate("", path).is_ok_and(|inside| glob::matches(glob, &inside))
    }

    /// Checks that the shell line provably only reads inside the workspace.
    pub fn reads_only(&self, line: &str) -> Result<(), Objection> {
        shell::check(self, None, line)
    }

    /// The `command` limit: every command in the line starts with the whole `words` or is a read.
    /// It does not cover a `git push` that forces or deletes unless `words` say so, a `sed` script that runs or opens
    /// something, or a path outside the workspace for `sed`, `rm`, `cp` and their kin.
    pub fn runs_only(&self, words: &str, line: &str) -> Result<(), Objection> {
        check_words(words)?;
        shell::check(self, Some(words), line)
    }

    /// Each command in the line that is neither a provable read nor `cd`, in order and once for each occurrence.
    /// It refuses a line whose commands its text does not fix, or that redirects output to a file.
    pub fn acting_commands(&self, line: &str) -> Result<Vec<ShellCommand>, Objection> {
        shell::acting_commands(self, line)
    }

    /// Whether the line has a read beside its acting commands, other than a `head` or `tail` that trims their output.
    pub fn has_other_reads(&self, line: &str) -> bool {
        shell::has_other_reads(self, line)
    }

    /// The paths and globs that a read names, so that a host can look for links among them. They are absolute or start
    /// at the workspace, and some may be no file, as a git revision is not. A line that is not a read has none.
    pub fn paths_read(&self, line: &str) -> Vec<String> {
        shell::paths_read(self, line)
    }

    /// Whether `path` is, or lies in, Countersign's store or settings.
    pub fn path_names_own(&self, path: &str) -> bool {
        own::path_names_own(self, path, false)
    }

    /// Whether the line names Countersign's store, settings or variables, or runs a command of it that can approve.
    /// It errs towards true, and also answers for lines that [`Scope::reads_only`] cannot parse.
    pub fn line_names_own(&self, line: &str) -> bool {
        own::line_names_own(self, line)
    }

    /// Whether free text contains the path of Countersign's store or settings.
    pub fn text_names_own(&self, text: &str) -> bool {
        own::text_names_own(self, text)
    }
}

/// Checks that `words` is usable as a `command` limit: one or more plain words, in at most 512 bytes.
pub fn check_words(words: &str) -> Result<(), Objection> {
    let plain = |character: char| character.is_alphanumeric() || " -_./:=@+,%^".contains(character);
    match words.split_ascii_whitespace().next() {
        None => Err(Objection::new("the command is empty; give its first words, such as `cargo test`")),
        Some(_) if words.len() > 512 => objection::refuse(words, "is longer than 512 bytes"),
        Some(program) if program.contains('=') => objection::refuse(program, "sets a variable; start with the program"),
        Some(_) if words.chars().all(plain) => Ok(()),
        Some(_) => objection::refuse(words, "must be plain words, without quotes, globs, variables or operators"),
    }
}
