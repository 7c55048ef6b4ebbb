//! How long an agent waits for a hook. Each answer comes from a fresh `countersign hook`, for a write that a plan grants.

use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};

use crate::table::{Unit, row};
use crate::timing::in_turn;

const MOST: f64 = 0.2;
const CALLS: usize = 1_000;
const PLAN: &str = "# Notes\n\n## Steps\n\n1. Write them\n\n```countersign\n{\"files\": [\"notes/**\"]}\n```";

enum Timed {
    Hook,
    Node,
}

struct Agent {
    program: PathBuf,
    folder: PathBuf,
}

pub(crate) fn measure(dist: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let agent = Agent { program: dist.canonicalize()?.join("countersign"), folder: folder.path().canonicalize()? };
    std::fs::create_dir(agent.workspace())?;
    agent.have_plan_approved()?;
    agent.compare("A hook's answer, against `node -e 0`")?;
    for _ in 0..CALLS {
        agent.ask_to_write()?;
        agent.event("PostToolUse", &json!({"tool_name": "Write", "tool_use_id": "1"}))?;
    }
    agent.compare("The same after 1,000 more calls")?;
    agent.event("SessionEnd", &json!({})).map(drop)
}

impl Agent {
    fn compare(&self, what: &str) -> Result<()> {
        let mut all_ran = true;
        let [hook, node] = in_turn([&[Timed::Hook], &[Timed::Node]], |timed| {
            all_ran &= match timed {
                Timed::Hook => self.ask_to_write().is_ok(),
                Timed::Node => Command::new("node").args(["-e", "0"]).status().is_ok_and(|status| status.success()),
            };
        });
        ensure!(all_ran, "a hook refused its call, or node did not run");
        row(what, Unit::Time, hook, node, MOST);
        Ok(())
    }

    fn have_plan_approved(&self) -> Result<()> {
        let refusal = self.event("PreToolUse", &json!({"tool_name": "ExitPlanMode", "tool_input": {"plan": PLAN}}))?;
        let message = refusal.get("systemMessage").and_then(Value::as_str).with_context(|| refusal.to_string())?;
        let id = message.rsplit(' ').next().unwrap_or_default();
        let shown: Value = serde_json::from_slice(&self.command().args(["show", id, "--json"]).output()?.stdout)?;
        let revision = shown.get("revision").and_then(Value::as_str).context("the plan has no revision")?;
        ensure!(self.command().args(["approve", id, revision]).output()?.status.success(), "it was not approved");
        Ok(())
    }

    fn ask_to_write(&self) -> Result<()> {
        let input = json!({"file_path": self.workspace().join("notes/a.md"), "content": "A note.\n"});
        let answer =
            self.event("PreToolUse", &json!({"tool_name": "Write", "tool_input": input, "tool_use_id": "1"}))?;
        ensure!(answer.pointer("/hookSpecificOutput/permissionDecision") == Some(&json!("allow")), "{answer}");
        Ok(())
    }

    fn event(&self, name: &str, more: &Value) -> Result<Value> {
        let mut event = more.as_object().cloned().unwrap_or_default();
        event.insert("hook_event_name".to_owned(), name.into());
        event.insert("session_id".to_owned(), "bench".into());
        event.insert("cwd".to_owned(), json!(self.workspace()));
        let mut hook = self.command().args(["hook", "claude"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        hook.stdin.take().context("the hook has no input")?.write_all(&serde_json::to_vec(&event)?)?;
        Ok(serde_json::from_slice(&hook.wait_with_output()?.stdout)?)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.env_clear().env("PATH", "/usr/bin:/bin").env("BROWSER", "false").env("HOME", self.folder.join("home"));
        command.current_dir(self.workspace()).stdin(Stdio::null());
        command
    }

    fn workspace(&self) -> PathBuf {
        self.folder.join("work")
    }
}
