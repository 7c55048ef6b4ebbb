//! A skill of Claude Code's can hold commands, and those run as it is loaded, with no hook and no sandbox.

use anyhow::Result;
use serde_json::Value;

use super::json_settings::JsonSettings;
use super::{NewFile, read_text};
use crate::hooks::OtherAgent;

const SETTING: &str = "disableSkillShellExecution";

/// Returns the file that keeps the user's own value of the setting, for as long as Countersign is installed.
pub(super) fn switch_off_skill_commands(settings: &JsonSettings, is_wanted: bool) -> Result<NewFile> {
    let record = OtherAgent::Claude.skill_file()?.with_file_name("earlier-setting.json");
    let recorded = read_text(&record)?;
    if is_wanted {
        let earlier = recorded.unwrap_or_else(|| settings.get(SETTING).to_string());
        settings.set(SETTING, Value::Bool(true));
        return Ok((record, Some(earlier)));
    }
    if let Some(earlier) = recorded {
        settings.set(SETTING, serde_json::from_str(&earlier)?);
    }
    Ok((record, None))
}
