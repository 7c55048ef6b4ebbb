//! What a capable planner is told about work in a folder of files.

use countersign_core::Catalogue;

pub(super) fn applies_to(tools: &Catalogue) -> bool {
    tools.iter().any(|tool| tool.only_writes_files() || tool.is_shell())
}

const FILES: &str = r#"files: each file, folder or glob that the work may change, by any tool or command, at any step and any number of times. Name what the task may well need, such as its tests and changelog, since anything else is refused. Wildcards never match git hooks or settings, CI workflows or editor settings: name such a file in full. Editing these files needs nothing in "uses"."#;

const EXPLANATION: &str = r#"approach: how you will do it and why, in a few sentences. findings: a list of what you learnt, with paths, names and the commands that work. Whoever carries the plan out may see nothing else of your reading.
A path that "out_of_scope" names cannot be changed. A step waits for the one before, unless "after" lists the ids that it depends on."#;

const IN_A_SANDBOX: &str = r#"Commands run in a sandbox with no network, and need no grant, now or later. Run the failing test and try things before you plan. Until approval, what a command changes is dropped when it ends, so try a change and its test in one line.
List a command in "uses" only if it changes git's data, changes paths that are not in "files", or needs the network:
{"tool":"SHELL","target":"git commit","times":1} allows any arguments after these words, and git add needs one too. Add "changes":["dist/**"] for its other paths, and ".git/config" for one that sets an upstream or a remote. Ignored build output needs no grant and stays in the sandbox.
{"tool":"SHELL","target":"git push origin main","times":1,"reaches":["github.com"]} allows just that line. "reaches" has every host that it contacts (pip needs pypi.org and files.pythonhosted.org), or the folder of a remote on disk. Keep it to the command that needs the network. It does not see what other commands left in the sandbox, while later ones see what it downloaded."#;

pub(super) const REHEARSING: &str = r#"If a command that you ran made just the right changes, as a rename or a formatter does, give a step "apply":"the start of that line" and an empty "uses". The latest line that starts so is meant. The person sees its diff, which is then applied without you, and the step's check is run."#;

const UNCONFINED: &str = r#"Commands are not confined here. One that only reads needs no grant. For any other, the target is the whole line that will be run, and "times" allows for running it again."#;

/// The draft's fields for this host.
pub(super) fn fields(tools: &Catalogue, is_confined: bool) -> String {
    let commands = match tools.iter().find(|tool| tool.is_shell()) {
        Some(shell) if is_confined => IN_A_SANDBOX.replace("SHELL", &shell.name),
        Some(_) => UNCONFINED.to_owned(),
        None => String::new(),
    };
    [FILES, EXPLANATION, &commands].join("\n").trim_end().to_owned()
}
