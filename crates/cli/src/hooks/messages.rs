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

#[cfg(test)]
mod tests {
    use super::*;

    fn event(name: &str, more: Value) -> Event {
        let mut event = json!({"session_id": "s", "cwd": "/project", "hook_event_name": name, "unknown": 1});
        event.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap());
        serde_json::from_value(event).unwrap()
    }

    #[test]
    fn a_failure_is_found_in_each_agents_form() {
        let failure = |more| event("PostToolUse", more).failure();
        assert_eq!(failure(json!({"error": "no"})).as_deref(), Some("no"));
        assert!(failure(json!({"tool_response": {"error": {"message": "no"}}})).is_some());
        assert!(failure(json!({"tool_response": {"isError": true}})).is_some());
        assert_eq!(failure(json!({"tool_response": {"error": null, "isError": false}})), None);
    }

    #[test]
    fn a_refusal_denies_in_each_agents_form() {
        let refusal = || Answer::Refuse { for_model: "No".into(), for_person: Some("Review it".into()) };
        assert_eq!(
            refusal().in_form_of(OtherAgent::Gemini, &event("BeforeTool", json!({}))),
            json!({"decision": "deny", "reason": "No", "systemMessage": "Review it"})
        );
        for agent in [OtherAgent::Claude, OtherAgent::Codex] {
            let output =
                json!({"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "No"});
            assert_eq!(
                refusal().in_form_of(agent, &event("PreToolUse", json!({}))),
                json!({"hookSpecificOutput": output, "systemMessage": "Review it"})
            );
        }
    }

    #[test]
    fn a_rewritten_call_keeps_its_other_arguments_and_its_prompt() {
        let before = event("PreToolUse", json!({"tool_input": {"command": "ls", "timeout": 5}}));
        let rewritten = json!({"command": "pwd", "timeout": 5});
        let output = |agent| {
            let changed = Map::from_iter([("command".to_owned(), "pwd".into())]);
            Answer::Go { skips_prompt: false, changed }.in_form_of(agent, &before)["hookSpecificOutput"].take()
        };
        assert_eq!(output(OtherAgent::Claude), json!({"hookEventName": "PreToolUse", "updatedInput": rewritten}));
        assert_eq!(output(OtherAgent::Gemini)["tool_input"], rewritten);
        assert_eq!(output(OtherAgent::Codex)["updatedInput"], rewritten);
        let unchanged = Answer::Go { skips_prompt: false, changed: Map::new() };
        assert_eq!(unchanged.in_form_of(OtherAgent::Claude, &before), json!({}));
    }
}
