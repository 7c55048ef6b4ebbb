//! The person's side of a run: the only code in the program that approves.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Error, Result, bail};
use countersign_host::driving::Errand;
use countersign_host::plans::Format;
use countersign_host::review::{Phase, View, WaitingKind};
use countersign_host::types::{Question, Refusal};

use crate::agent::Agent;
use crate::terminal::{self, ask, choose, say};
use crate::{draw, tools};

impl Agent {
    /// Shows where the session stands and takes one decision. Returns false when the person leaves, or there is none.
    pub(crate) fn ask_person(&mut self) -> Result<bool> {
        let view = self.core.view(self.session)?;
        let trouble = self.core.trouble(self.driver)?;
        let can_approve = view.card.as_ref().is_some_and(|card| card.obstacles.is_empty());
        let (shown, choices): (String, &[&str]) = match (view.phase, view.waiting.as_ref().map(|waiting| waiting.kind))
        {
            (Phase::Planning, _) => (format!("\nYour request: {}", view.request), &["again", "cancel", "leave"]),
            (Phase::Questions, _) if view.card.is_none() => return self.answer_questions(&view.questions),
            (Phase::Questions, _) => (draw::proposal(&view), &["answer", "edit", "cancel", "leave"]),
            (Phase::Proposed, _) if can_approve => (
                draw::proposal(&view),
                &["approve", "edit", "changes", "scope", "critique", "reject", "cancel", "leave"],
            ),
            (Phase::Proposed, _) => (draw::proposal(&view), &["edit", "changes", "scope", "reject", "cancel", "leave"]),
            (Phase::Stale, _) => (draw::outcome(&view), &["changes", "edit", "reject", "cancel", "leave"]),
            (Phase::Waiting, Some(WaitingKind::Amendment)) => {
                (draw::waiting(&view), &["allow", "approve", "refuse", "cancel", "leave"])
            }
            (Phase::Waiting, Some(WaitingKind::Step)) => {
                (draw::waiting(&view), &["confirm", "refuse", "cancel", "leave"])
            }
            (Phase::Waiting, _) => (draw::waiting(&view), &["allow", "refuse", "cancel", "leave"]),
            (Phase::Failed, _) => (draw::outcome(&view), &["retry", "edit", "changes", "vouch", "leave"]),
            _ => (draw::outcome(&view), &["resume", "edit", "changes", "vouch", "cancel", "leave"]),
        };
        // A model can have written some of these, so they never come between the card and its prompt.
        let notices = trouble.iter().chain((view.phase == Phase::Proposed).then_some(&view.message));
        let notices = draw::notices(notices);
        let parts = match view.phase {
            Phase::Proposed => vec![notices, shown, format!("Workspace {}", self.tools.workspace.display())],
            _ => vec![shown, notices],
        };
        parts.iter().filter(|part| !part.is_empty()).for_each(|part| say(part));
        if choices.contains(&"approve")
            && let Some(revision) = self.approved_revision.take()
        {
            return match self.approve(&revision, &format!("{} (with --approve)", person()))? {
                Ok(()) => Ok(true),
                Err(refusal) => bail!("--approve: {}", refusal.message),
            };
        }
        if view.phase == Phase::Proposed && !terminal::has_person() {
            say("\nApproval needs a person at a terminal, or --approve with the revision above.");
        }
        if choices.contains(&"allow") && choices.contains(&"approve") {
            say("\n\"allow\" lets this one call through. \"approve\" makes the change part of the plan.");
        }
        match choose(choices)? {
            None | Some("leave") => Ok(false),
            Some(choice) => self.carry_out(choice, &view),
        }
    }

    fn carry_out(&mut self, choice: &str, view: &View) -> Result<bool> {
        let (session, by) = (self.session, person());
        let question = view.waiting.as_ref().map_or(0, |waiting| waiting.question);
        let result = match choice {
            "approve" => self.approve(view.card.as_ref().map_or("", |card| &card.revision), &by)?,
            "allow" | "confirm" => self.core.allow(session, question, &by)?,
            "refuse" => self.core.decline(session, question)?,
            "resume" => self.core.resume(session, &by)?,
            "retry" => self.core.retry(session, &by)?,
            "cancel" => self.core.cancel(session)?,
            "answer" => return self.answer_questions(&view.questions),
            "edit" => return self.edit().map(|()| true),
            "changes" | "reject" | "vouch" => {
                let prompt = match choice {
                    "changes" => "What should change?",
                    "reject" => "Why?",
                    _ => "The id of the step whose check you vouch for:",
                };
                let Some(text) = ask(prompt)? else { return Ok(false) };
                match choice {
                    "changes" if text.is_empty() && view.phase != Phase::Stale => Ok(()),
                    "changes" => self.core.ask_for_changes(session, &text)?,
                    "reject" => self.core.reject(session, &text)?,
                    _ => self.core.confirm_step(session, &text, &by)?,
                }
            }
            _ => {
                let errand = match choice {
                    "scope" => Errand::Scope,
                    "critique" => Errand::Critique,
                    _ => Errand::TryAgain,
                };
                self.core.start_errand(self.driver, session, errand)?.unwrap_or_else(|message| say(&message));
                Ok(())
            }
        };
        result.unwrap_or_else(|refusal| say(&refusal.message));
        Ok(true)
    }

    fn approve(&mut self, revision: &str, by: &str) -> Result<Result<(), Refusal>> {
        let present = |path: String| Some((path.clone(), tools::digest(&self.tools.workspace.join(path)).ok()?));
        let files: Vec<_> = self.core.relied_on(self.session)?.into_iter().filter_map(present).collect();
        Ok(self.core.approve(self.session, revision, by, &files)?)
    }

    fn answer_questions(&mut self, questions: &[Question]) -> Result<bool> {
        let mut answers = Vec::new();
        for question in questions {
            say(&format!("\n? {}", question.text.replace('\n', "\n  ")));
            (1..).zip(&question.options).for_each(|(number, option)| say(&format!("  {number}. {option}")));
            question.recommended.iter().for_each(|recommended| say(&format!("  Recommended: {recommended}")));
            let typed =
                ask(if question.options.is_empty() { "Your answer:" } else { "A number, or your own answer:" })?;
            let option = |typed: &str| question.options.get(typed.parse::<usize>().ok()?.checked_sub(1)?).cloned();
            match typed {
                Some(typed) => answers.push(option(&typed).unwrap_or(typed)),
                // With nobody there, the other questions are still worth printing.
                None if !terminal::has_person() => {}
                None => return Ok(false),
            }
        }
        if answers.is_empty() {
            return Ok(false);
        }
        self.core.answer_questions(self.session, &answers)?.unwrap_or_else(|refusal| say(&refusal.message));
        Ok(true)
    }

    /// Opens the plan as Markdown in the person's editor, again and again until it reads or they give up.
    fn edit(&mut self) -> Result<()> {
        let plan = self.core.plan(self.session, None)?.context("there is no plan to edit")?;
        let original = self.core.write_plan(plan, Format::Markdown)?.map_err(Error::msg)?.text;
        let mut file = tempfile::Builder::new().prefix("plan-").suffix(".md").tempfile()?;
        file.write_all(original.as_bytes())?;
        let editor = ["VISUAL", "EDITOR"]
            .into_iter()
            .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
        loop {
            // The variable may hold flags, and the path stays one word.
            let line = format!("{} \"$1\"", editor.as_deref().unwrap_or("vi"));
            let status = Command::new("sh").args(["-c", &line, "sh"]).arg(file.path()).status()?;
            terminal::take_interrupt();
            let edited = std::fs::read(file.path())?;
            if edited == original.as_bytes() || !status.success() {
                say(if status.success() {
                    "The plan is unchanged."
                } else {
                    "The editor failed, so the plan is unchanged. Check EDITOR."
                });
                return Ok(());
            }
            let problem = match self.core.read_plan(&edited)? {
                Ok(plan) => self.core.edit(self.session, plan)?.err().map(|refusal| refusal.message),
                Err(message) => Some(message),
            };
            let Some(problem) = problem else { return Ok(()) };
            // From here the file outlives the program, so that leaving loses no edit.
            file.disable_cleanup(true);
            say(&format!("\n{problem}\nYour edits are in {}", file.path().display()));
            if choose(&["edit", "back"])? != Some("edit") {
                return Ok(());
            }
        }
    }
}

/// Offers the briefs in docs/briefs. None is used unless the person picks it.
pub(crate) fn offer_brief(workspace: &Path) -> Result<Option<PathBuf>> {
    let found =
        std::fs::read_dir(workspace.join("docs/briefs")).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut briefs: Vec<_> = found.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect();
    if briefs.is_empty() {
        return Ok(None);
    }
    briefs.sort();
    say("These briefs could be the source of the goal and scope, as with --brief FILE:");
    (1..).zip(&briefs).for_each(|(number, brief)| {
        say(&format!("  {number}. {}", brief.strip_prefix(workspace).unwrap_or(brief).display()))
    });
    loop {
        let Some(typed) = ask("A number, or Enter for none:")?.filter(|typed| !typed.is_empty()) else {
            return Ok(None);
        };
        if let Some(brief) = typed.parse::<usize>().ok().and_then(|number| briefs.get(number.checked_sub(1)?)) {
            return Ok(Some(brief.clone()));
        }
    }
}

fn person() -> String {
    std::env::var("USER")
        .or_else(|_| std::env::var("LOGNAME"))
        .unwrap_or_else(|_| "the person at the terminal".to_owned())
}
