//! Turns what arrived into a reply: reasoning set apart, written calls read, ids given.

use std::collections::BTreeSet;

use crate::draft::{Ending, PartialReply};
use crate::quirks::Tools;
use crate::service::Service;
use crate::{Prompt, Reply, ToolCall, prompted, reasoning, written_calls};

pub(crate) fn from_draft(mut draft: PartialReply, prompt: &Prompt, service: Service, tools: Tools) -> Reply {
    let mut calls: Vec<ToolCall> = draft.calls.drain(..).map(|(_, call)| call).collect();
    if let Some(first) = calls.first_mut() {
        reasoning::keep(&draft, prompt, service, &mut first.echo);
    }
    let PartialReply { mut text, mut reasoning, ending, .. } = draft;
    // A block with nothing after it stays in the text, where no reader will take it for the answer.
    if let Some((thought, answer)) = written_calls::split_reasoning(text.trim_start())
        && !(answer.trim().is_empty() && calls.is_empty())
    {
        reasoning.push_str(thought.trim());
        text = answer.trim_start().to_owned();
    }
    let cut_off = matches!(ending, Some(Ending::CutOff));
    let prompted = tools == Tools::Prompted;
    // With native tools, JSON in the text is a quotation unless it is tagged as a call.
    let may_hold_calls = prompted || (tools == Tools::Untested && text.contains("<tool_call>"));
    if cut_off {
        calls.clear();
    } else if calls.is_empty() && may_hold_calls && !prompt.tools.is_empty() {
        if let Some(found) = written_calls::find(&text, &prompt.tools) {
            (text, calls) = found;
        } else if let Some(answer) = prompted::unwrap_answer(prompt, &text) {
            text = answer;
        }
    }
    complete_calls(&mut calls, prompt);
    Reply { text, reasoning, calls, cut_off, ..Reply::default() }
}

/// Gives each call arguments, and an id that is unique in the conversation.
fn complete_calls(calls: &mut [ToolCall], prompt: &Prompt) {
    let mut taken: BTreeSet<String> = prompt.past_calls().map(|call| call.id.clone()).collect();
    let mut number = taken.len();
    for call in calls {
        while call.id.is_empty() || !taken.insert(call.id.clone()) {
            number += 1;
            // Mistral's chat templates accept only nine letters and digits.
            call.id = format!("call{number:05}");
        }
        if call.arguments.trim().is_empty() {
            call.arguments = "{}".into();
        }
    }
}
