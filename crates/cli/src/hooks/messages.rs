//! The agents' events, and the gate's answers in each agent's own form.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::OtherAgent;

/// Gemini CLI's hooks cannot skip its prompts, but its policies can. Ours match a secret value of this argument.
pub(crate) const GRANTED_ARGUMENT: &str = "countersign_granted";

#[derive(Serialize, Deserialize)]
pub(crate) struct Event {
    pub(super) session_id: String,
    pub(super) cwd: PathBuf,
    hook_event_name: String,
    /// Set in a subagent's events.
    pub(super) agent_id: Option<String>,
    pub(super) transcript_path: Option<PathBuf>,
    #[serde(default)]
    pub(super) prompt: String,
    #[serde(default)]
    pub(super) tool_name: String,
    #[serde(default)]
    pub(super) tool_input: Value,
    /// Gemini CLI gives none.
    pub(super) tool_use_id: Option<String>,
    #[serde(default)]
    tool_response: Value,
    error: Option<String>,
    #[serde(default)]
    pub(super) is_interrupt: bool,
    #[serde(default)]
    pub(super) tool_target_is_remote: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EventKind {
    Prompt,
    /// The hook is installed for a start that follows a compaction, and for no other.
    Compacted,
    BeforeTool,
    /// Codex or Claude Code is about to ask the person.
    Permission,
    AfterTool,
    End,
}

impl Event {
    pub(super) fn kind(&self) -> Option<EventKind> {
        Some(match self.hook_event_name.as_str() {
            "UserPromptSubmit" | "BeforeAgent" => EventKind::Prompt,
            "SessionStart" => EventKind::Compacted,
            "PreToolUse" | "BeforeTool" => EventKind::BeforeTool,
            "PermissionRequest" => EventKind::Permission,
            "PostToolUse" | "PostToolUseFailure" | "AfterTool" => EventKind::AfterTool,
            "SessionEnd" => EventKind::End,
            _ => return None,
        })
    }

    pub(super) fn text(&self, argument: &str) -> Option<&str> {
        self.tool_input.get(argument)?.as_str()
    }

    /// Why the call failed, if it did.
    pub(super) fn failure(&self) -> Option<String> {
        let in_response = self.tool_response.get("error").filter(|error| !error.is_null());
        let is_flagged = self.tool_response.get("isError").is_some_and(|flag| flag == true);
        self.error.clone().or(in_response.map(Value::to_string)).or(is_flagged.then(|| self.tool_response.to_string()))
    }
}

pub(super) enum Answer {
    /// The agent's own rules decide.
    Nothing,
    /// Words for the model.
    Context(String),
    /// The call goes ahead, with these arguments changed.
    Go {
        skips_prompt: bool,
        changed: Map<String, Value>,
    },
    Refuse {
        for_model: String,
        for_person: Option<String>,
    },
}

impl Answer {
    pub(super) fn refuse(for_model: impl Into<String>) -> Self {
        Self::Refuse { for_model: for_model.into(), for_person: None }
    }

    pub(super) fn allow() -> Self {
        Self::Go { skips_prompt: true, changed: Map::new() }
    }

    pub(super) fn allow_with(argument: &str, value: String) -> Self {
        Self::Go { skips_prompt: true, changed: Map::from_iter([(argument.to_owned(), value.into())]) }
    }

    pub(super) fn in_form_of(self, agent: OtherAgent, event: &Event) -> Value {
        let specific = |mut output: Value| {
            if let Value::Object(members) = &mut output {
                members.insert("hookEventName".to_owned(), event.hook_event_name.clone().into());
            }
            json!({ "hookSpecificOutput": output })
        };
        match self {
            Self::Nothing => json!({}),
            Self::Context(text) => specific(json!({ "additionalContext": text })),
            Self::Go { .. } if event.kind() == Some(EventKind::Permission) => {
                specific(json!({ "decision": { "behavior": "allow" } }))
            }
            Self::Go { skips_prompt: false, changed } if changed.is_empty() => json!({}),
            Self::Go { changed, .. } if agent == OtherAgent::Gemini && changed.is_empty() => json!({}),
            Self::Go { skips_prompt, changed } => {
                let mut input = event.tool_input.as_object().cloned().unwrap_or_default();
                input.extend(changed);
                // Codex takes new arguments only with "allow", which there skips no prompt.
                if agent == OtherAgent::Gemini {
                    specific(json!({ "tool_input": input }))
                } else if skips_prompt || agent == OtherAgent::Codex {
                    specific(json!({ "permissionDecision": "allow", "updatedInput": input }))
                } else {
                    specific(json!({ "updatedInput": input }))
                }
            }
            Self::Refuse { for_model, for_person } => {
                let mut refusal = if agent == OtherAgent::Gemini {
                    json!({ "decision": "deny", "reason": for_model })
                } else {
                    specific(json!({ "permissionDecision": "deny", "permissionDecisionReason": for_model }))
                };
                if let (Value::Object(members), Some(text)) = (&mut refusal, for_person) {
                    members.insert("systemMessage".to_owned(), text.into());
                }
                refusal
            }
        }
    }
}
