//! What a server turned out not to support.

use serde::{Deserialize, Serialize};

use crate::Prompt;
use crate::ollama::Description;
use crate::service::Service;

/// What was learnt about one model on one server, so that the next exchange can start from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Quirks {
    pub(crate) format: Format,
    pub(crate) tools: Tools,
    pub(crate) no_format_with_tools: bool,
    pub(crate) max_completion_tokens: bool,
    pub(crate) no_stream_options: bool,
    pub(crate) no_temperature: bool,
    pub(crate) description: Option<Description>,
}

/// How a reply is held to a schema, best first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    #[default]
    JsonSchema,
    ObjectWithSchema,
    Object,
    Unconstrained,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tools {
    /// Sent natively, with no sign yet that they reach the model.
    #[default]
    Untested,
    Native,
    Prompted,
}

impl Quirks {
    /// Whether the model has no tools of its own, so that they are described in its prompt.
    pub fn prompts_tools(&self) -> bool {
        self.tools == Tools::Prompted
    }

    /// What the server was found to lack. That its tools work is left out, since the next model there may ignore them.
    pub(crate) fn fallbacks(&self) -> Self {
        let tools = if self.prompts_tools() { Tools::Prompted } else { Tools::Untested };
        Self { tools, ..self.clone() }
    }

    /// What a service is known to take need not be tried. Hosted ones refuse the planner's schemas as grammars.
    pub(crate) fn with_known(self, service: Service) -> Self {
        match service {
            Service::Anthropic => Self { format: Format::Unconstrained, tools: Tools::Native, ..self },
            Service::Responses => Self { format: Format::Object, tools: Tools::Native, ..self },
            Service::HostedChat if self.format != Format::Unconstrained => Self { format: Format::Object, ..self },
            Service::Ollama => {
                let has_tools = self.description.is_none_or(|description| description.has_tools);
                let tools = if has_tools { Tools::Native } else { Tools::Prompted };
                Self { format: Format::JsonSchema, tools, ..self }
            }
            Service::HostedChat | Service::OtherChat => self,
        }
    }

    pub(crate) fn format_for(&self, prompt: &Prompt) -> Format {
        let clashes = self.no_format_with_tools && !prompt.tools.is_empty();
        if prompt.schema.is_none() || clashes { Format::Unconstrained } else { self.format }
    }

    /// Gives up the feature of `sent` that a lower-case complaint names. False if it names none.
    pub(crate) fn adapt(&mut self, complaint: &str, sent: &Prompt) -> bool {
        let names = |words: &[&str]| words.iter().any(|word| complaint.contains(word));
        let about_format = self.format_for(sent) != Format::Unconstrained
            && names(&[
                "response_format",
                "response format",
                "json_schema",
                "json schema",
                "json_object",
                "json mode",
                "response_schema",
                "mime type",
                "grammar",
                "structured output",
                "'schema'",
                "\"schema\"",
            ]);
        // A complaint about one call in the history is no reason to give up tools.
        let about_tools = !sent.tools.is_empty()
            && names(&["tools", "tool use", "tool choice", "tool_choice", "tool call", "function call"])
            && names(&[
                "support",
                "requires",
                "cannot",
                "not enabled",
                "not allowed",
                "not permitted",
                "unknown",
                "unrecognized",
            ]);

        if !self.no_stream_options && names(&["stream_options", "include_usage"]) {
            self.no_stream_options = true;
        } else if !self.max_completion_tokens && names(&["max_completion_tokens"]) {
            self.max_completion_tokens = true;
        } else if sent.compact && !self.no_temperature && names(&["temperature"]) {
            self.no_temperature = true;
        } else if about_format && about_tools {
            self.no_format_with_tools = true;
        } else if about_format {
            self.format = match self.format {
                Format::JsonSchema => Format::ObjectWithSchema,
                Format::ObjectWithSchema => Format::Object,
                _ => Format::Unconstrained,
            };
        } else if about_tools && self.tools == Tools::Untested {
            self.tools = Tools::Prompted;
        } else {
            return false;
        }
        true
    }
}
