//! What the person is asked before there is a plan to approve.

use std::path::{Path, PathBuf};

use anyhow::Result;
use countersign_host::types::Question;

use super::Reviewer;
use crate::terminal::{self, ask, ask_text, say};

impl Reviewer<'_> {
    pub(super) fn answer_questions(&mut self, questions: &[Question]) -> Result<bool> {
        let mut answers = Vec::new();
        for question in questions {
            say(&format!("\n? {}", question.text.replace('\n', "\n  ")));
            (1..).zip(&question.options).for_each(|(number, option)| say(&format!("  {number}. {option}")));
            question.recommended.iter().for_each(|recommended| say(&format!("  Recommended: {recommended}")));
            let typed =
                ask_text(if question.options.is_empty() { "Your answer:" } else { "A number, or your own answer:" })?;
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
        self.decide(|core, session| Ok(core.answer_questions(session, &answers)?))?
            .unwrap_or_else(|refusal| say(&refusal.message));
        Ok(true)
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
