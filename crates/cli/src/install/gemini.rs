//! Gemini CLI's hooks cannot skip its prompts. A policy does, for the calls that the hook has marked as granted.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{command_prefix, read_text};
use crate::hooks::{GRANTED_ARGUMENT, OtherAgent};

const SECRET_LINE: &str = "# The mark: ";

pub(super) fn policy_file() -> Result<PathBuf> {
    Ok(OtherAgent::Gemini.folder()?.join("policies/countersign.toml"))
}

/// The mark is secret so that a model cannot use it where the hooks are switched off.
pub(crate) fn secret() -> Result<String> {
    let policy = read_text(&policy_file()?)?.unwrap_or_default();
    let secret = policy.lines().find_map(|line| line.strip_prefix(SECRET_LINE));
    Ok(secret.context("its policy file is missing; run `countersign install gemini`")?.to_owned())
}

pub(super) fn policy() -> Result<String> {
    let secret = secret().unwrap_or_else(|_| uuid::Uuid::new_v4().simple().to_string());
    let prefix = toml_edit::Value::from(command_prefix()?);
    let is_marked = format!(r#"argsPattern = '"{GRANTED_ARGUMENT}":"{secret}"'"#);
    let allow = "decision = \"allow\"\npriority = 100";
    let outside_plan_mode = r#"modes = ["default", "autoEdit"]"#;
    Ok(format!(
        "# Written by `countersign install gemini`. These calls have passed Countersign's gate.\n{SECRET_LINE}{secret}\n\n\
         [[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = {prefix}\n{outside_plan_mode}\n{allow}\n\n\
         [[rule]]\ntoolName = [\"write_file\", \"replace\", \"run_shell_command\"]\n{is_marked}\n{outside_plan_mode}\n{allow}\n\n\
         [[rule]]\ntoolName = \"exit_plan_mode\"\n{is_marked}\nmodes = [\"plan\"]\n{allow}\n"
    ))
}
