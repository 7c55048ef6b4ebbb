use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use countersign_edits::Edits;
use countersign_sandbox::{Ending, Finished, Forwarder, NewContent, Options, Permission, Sandbox};
use tempfile::TempDir;

pub(crate) struct Fixture {
    pub(crate) root: TempDir,
    pub(crate) home: PathBuf,
    pub(crate) workspace: PathBuf,
    pub(crate) options: Options,
}

impl Fixture {
    /// `script` makes the workspace's files, outside the sandbox.
    pub(crate) fn new(script: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let (home, workspace) = (root.path().join("home"), root.path().join("home/project"));
        fs::create_dir_all(&workspace).unwrap();
        fs::write(
            home.join(".gitconfig"),
            "[user]\nname = Ada\nemail = ada@example.com\n[init]\ndefaultBranch = main\n",
        )
        .unwrap();
        let mut options = Options::new(&workspace, &home.join(".cache/sandbox"));
        options.environment =
            vec![("HOME".into(), home.display().to_string()), ("PATH".into(), std::env::var("PATH").unwrap())];
        options.forwarder =
            Some(Forwarder { program: env!("CARGO_BIN_EXE_countersign-forwarder").into(), arguments: Vec::new() });
        let fixture = Self { root, home, workspace, options };
        fixture.outside(script);
        fixture
    }

    /// The same, with everything committed.
    pub(crate) fn committed(script: &str) -> Self {
        Self::new(&format!("{script}\ngit init -q --template= && git add -A && git commit -qm first"))
    }

    pub(crate) fn set(&mut self, name: &str, value: impl AsRef<Path>) {
        self.options.environment.push((name.into(), value.as_ref().display().to_string()));
    }

    pub(crate) fn open(&self) -> Sandbox {
        Sandbox::open_untried(self.options.clone()).unwrap()
    }

    /// As the person.
    pub(crate) fn outside(&self, script: &str) -> String {
        let mut command = Command::new("bash");
        command.args(["-ec", script]).current_dir(&self.workspace).env_clear().envs(self.options.environment.clone());
        let output = command.output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub(crate) fn apply(&self, finished: Finished) {
        let edits =
            Edits::open(&self.workspace, &self.root.path().join("record"), &self.root.path().join("state")).unwrap();
        edits.apply(&edits.hold(finished.files).unwrap().unwrap().id).unwrap();
    }
}

pub(crate) fn granted() -> Permission {
    Permission { granted: true, ..Permission::default() }
}

pub(crate) fn reaching(reaches: &[&str]) -> Permission {
    Permission { reaches: reaches.iter().map(|&text| text.to_owned()).collect(), ..granted() }
}

pub(crate) fn attempt(sandbox: &Sandbox, line: &str, permission: &Permission) -> Finished {
    sandbox.run(line, permission, &mut |_| {}, &|| false).unwrap()
}

/// It must succeed.
pub(crate) fn run_with(sandbox: &Sandbox, line: &str, permission: &Permission) -> Finished {
    let finished = attempt(sandbox, line, permission);
    assert_eq!(finished.ending, Ending::Exited(0), "{line}: {}", finished.output);
    finished
}

pub(crate) fn run(sandbox: &Sandbox, line: &str) -> Finished {
    run_with(sandbox, line, &Permission::default())
}

/// Such as `a=text`, `-deleted`, `link->target` and `!ignored=text`.
pub(crate) fn changes(finished: &Finished) -> Vec<String> {
    let describe = |file: &countersign_sandbox::NewFile| {
        let path = format!("{}{}", if file.ignored { "!" } else { "" }, file.path.display());
        match &file.content {
            NewContent::Deleted => format!("-{path}"),
            NewContent::EmptyFolder => format!("{path}/"),
            NewContent::NoFolder => format!("-{path}/"),
            NewContent::Link(target) => format!("{path}->{}", target.display()),
            NewContent::File(held) => format!("{path}={}", String::from_utf8_lossy(&fs::read(held).unwrap()).trim()),
        }
    };
    let mut described: Vec<_> = finished.files.iter().map(describe).collect();
    described.sort();
    described
}
