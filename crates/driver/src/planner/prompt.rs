//! What the planner is told.

use std::fmt::Write as _;

use countersign_core::{Catalogue, Effect, Mode, Role, Session, Time, Tool};
use countersign_models::{Message, Prompt};

use super::arguments::is_required;
use super::grants::{takes_a_target, takes_limits};
use super::schema::{answer_schema, page_reply_schema, reply_schema, scoping_schema};
use super::{PlanningRound, examples, one_line, page_prompt, what_to_revise, when, workspace_prompt};
use crate::{Settings, briefing, data, executor};

const KINDS: &str = r#"You plan work for an agent. A person approves the plan, and the agent can then do only what its steps use. Reply with one JSON object, of one kind:
"act": a plan to carry out. "plan": the same, when the user wants only the plan.
{"kind":"answer","text":""} for a question you can answer already.
{"kind":"ask","questions":[{"text":"","options":[""],"recommended":""}]} only if no plan is possible without it."#;

const ANSWERING: &str = r#"You answer the user's question. You can read, and change nothing; if they want something done, tell them to switch to Act. Reply with one JSON object, of one kind:
{"kind":"answer","text":""} with the answer in Markdown."#;

const LOOK: &str = r#"{"kind":"look","calls":[{"tool":"","args":{}}]} to read something first. Look before you ask."#;

const FIELDS: &str = r#"items: 1, unless the same work is repeated for each item of a list: then how many, or "all".
steps: each delivers something, and done_when says what can then be seen."#;

const USES: &str = "uses: each tool that the step needs, with its target and how many times.";
const USES_WITHOUT_TARGETS: &str = "uses: each tool that the step needs, and how many times.";
const CONTROL_TARGETS: &str = r#"The target of a control is the start of its label. Name each control that submits, sends, pays or deletes; for others give a role, such as "link" or "textbox"."#;
const ROLE_TARGETS: &str = "The target of a file is its path or a glob, and of a command its line.";
const FILES: &str = "files: the paths or globs of the files that may change.";
const LIMITS: &str = r#"Each other argument in a tool's brackets goes in "limits", or is refused: {"tool":"pay","times":2,"limits":{"id":"A7","to":["ann","bo"],"amount":{"max":50,"total":80},"account":"ask"}}. A list allows any of its values, and "ask" has the person confirm one that you cannot know yet."#;
const EXTRAS: &str = r#"Add "goal", and lists of text: "out_of_scope", "risks", and "remember" for ids and paths that later steps need."#;
const COMMAND_CHECK: &str =
    r#"A step can have "check":{"command":"npm test"}, which must then pass. Do not pipe it into head or grep -q."#;
const TEXT_CHECK: &str = r#"A step can have "check":{"text":"Order placed"} if you know what the page will show."#;

impl PlanningRound {
    pub(super) fn planning_prompt(&self, settings: &Settings, session: &Session, now: Time) -> Prompt {
        let (tools, compact) = (&session.environment().tools, settings.compact);
        let may_look = !compact && self.looks.has_room();
        let is_confined = session.environment().confines_commands;
        let on_a_page = !compact && page_prompt::can_look(tools);
        if session.opening().mode == Mode::Ask && on_a_page && may_look {
            let system = [ANSWERING, &page_prompt::looking(), data::RULE].join("\n") + &page_prompt::tool_lines(tools);
            return self.with_repairs(
                settings,
                system,
                self.with_looks(settings, Vec::new(), session, now),
                answer_schema(true),
            );
        }
        if session.opening().mode == Mode::Ask {
            let reads = tools.iter().filter(|tool| may_look && (tool.effect == Effect::Read || tool.is_shell()));
            let system = [ANSWERING, if may_look { LOOK } else { "" }, data::RULE].join("\n");
            let system = reads.fold(system, |text, tool| text + &tool_line(tool, is_confined));
            return self.with_repairs(
                settings,
                system,
                self.with_looks(settings, Vec::new(), session, now),
                answer_schema(may_look),
            );
        }
        if on_a_page {
            let (system, schema) = (page_prompt::system(tools, may_look), page_reply_schema(tools, may_look));
            return self.with_repairs(settings, system, self.with_looks(settings, Vec::new(), session, now), schema);
        }
        let rehearsing = (is_confined && !compact).then_some(workspace_prompt::REHEARSING);
        let lines =
            [Some(KINDS), may_look.then_some(LOOK), rehearsing, Some(&how_to_write(tools, compact, true, is_confined))];
        let system = lines.into_iter().flatten().collect::<Vec<_>>().join("\n");

        let has = |name| tools.get(name).is_some();
        let examples: &[_] = match (has("click"), has("edit_file") && has("write_file")) {
            (true, _) => &examples::ON_A_PAGE,
            (_, true) if compact => &examples::WITH_FILES,
            _ => &[],
        };
        let examples = examples
            .iter()
            .flat_map(|(request, reply)| [Message::User(format!("Request: {request}")), said(reply)])
            .collect();
        self.with_repairs(
            settings,
            system,
            self.with_looks(settings, examples, session, now),
            reply_schema(tools, compact, may_look),
        )
    }

    fn with_looks(
        &self,
        settings: &Settings,
        mut messages: Vec<Message>,
        session: &Session,
        now: Time,
    ) -> Vec<Message> {
        messages.push(Message::User(self.situation(settings, session, now)));
        messages.extend(self.looks.messages(self.look_limit(settings)));
        messages
    }

    pub(super) fn scoping_prompt(&self, settings: &Settings, session: &Session) -> Prompt {
        let tools = &session.environment().tools;
        let system = format!(
            "The plan below says what to do, but not which tools that takes. For each step, by its id, list the least that it needs. \
             Reply with one JSON object: {{\"steps\":[{{\"id\":\"\",\"uses\":[{{\"tool\":\"\",{}\"times\":1}}]}}]}}\n{}",
            if tools.iter().any(takes_a_target) { r#""target":"","# } else { "" },
            about_tools(tools, settings.compact, session.environment().confines_commands)
        );
        let plan = data::marked(&session.plan().map(one_line).unwrap_or_default(), usize::MAX);
        self.with_repairs(settings, system, vec![Message::User(plan)], scoping_schema(tools))
    }

    fn with_repairs(&self, settings: &Settings, system: String, mut messages: Vec<Message>, schema: String) -> Prompt {
        for (reply, problems) in &self.repairs {
            messages.push(said(if reply.trim().is_empty() { "…" } else { reply }));
            messages.push(Message::User(format!(
                "That cannot be used:\n{problems}\nReply again with the whole JSON object, mended."
            )));
        }
        Prompt {
            system: system + &briefing::instructions(settings),
            messages,
            schema: Some(schema),
            max_tokens: if settings.compact { 1_000 } else { 8_000 },
            ..Prompt::default()
        }
    }

    /// What changes from request to request comes last, so that a server can reuse its work on the rest.
    fn situation(&self, settings: &Settings, session: &Session, now: Time) -> String {
        let mut text = format!("(It is {}.", when::prompt::time_now(&settings.zone, now));
        text.extend(session.opening().page.iter().map(|page| format!(" The user is on {page}")));
        text += ")\n";
        text += &self.looks.first_results(self.look_limit(settings));
        if let Some(brief) = &settings.brief {
            let _ = writeln!(text, "Take the goal and the scope from this brief:\n{}", data::marked(brief, usize::MAX));
        }
        text += &briefing::site_notes(settings, session);
        text += &briefing::earlier_turns(session, self.look_limit(settings));
        text += &briefing::attachments(session);
        if !session.opening().attachments.is_empty() && !settings.compact {
            text += page_prompt::UPLOADS;
        }
        let _ = write!(text, "Request: {}", session.opening().request);
        text + &what_to_revise(session)
    }

    fn look_limit(&self, settings: &Settings) -> usize {
        settings.result_limit() >> self.halvings
    }
}

/// The fields of a draft, and the tools that it may use.
pub(super) fn how_to_write(tools: &Catalogue, compact: bool, schedules: bool, is_confined: bool) -> String {
    let in_a_workspace = workspace_prompt::applies_to(tools);
    let workspace = if compact { FILES.to_owned() } else { workspace_prompt::fields(tools, is_confined) };
    let timing = if compact {
        when::prompt::compact_instructions(tools.get("click").is_some())
    } else {
        when::prompt::INSTRUCTIONS.to_owned()
    };
    let lines = [
        schedules.then_some(timing.as_str()),
        schedules.then_some(super::memory::CARRY),
        Some(FIELDS),
        (!compact).then_some(EXTRAS),
        in_a_workspace.then_some(workspace.as_str()),
        (!compact && has_role(tools, Role::Shell)).then_some(COMMAND_CHECK),
        (!compact && tools.iter().any(Tool::operates_controls)).then_some(TEXT_CHECK),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n") + "\n" + &about_tools(tools, compact, is_confined)
}

fn said(text: &str) -> Message {
    Message::Assistant { text: text.to_owned(), calls: Vec::new() }
}

fn has_role(tools: &Catalogue, role: Role) -> bool {
    tools.iter().any(|tool| tool.argument_with(role).is_some())
}

/// How to name what a step uses, and a line for each tool.
fn about_tools(tools: &Catalogue, compact: bool, is_confined: bool) -> String {
    let lines = [
        Some(if tools.iter().any(takes_a_target) { USES } else { USES_WITHOUT_TARGETS }),
        tools.iter().any(Tool::operates_controls).then_some(CONTROL_TARGETS),
        (has_role(tools, Role::Path) || has_role(tools, Role::Shell)).then_some(ROLE_TARGETS),
        takes_limits(tools).then_some(LIMITS),
        Some(data::RULE),
        Some("Tools:"),
    ];
    let text = lines.into_iter().flatten().collect::<Vec<_>>().join("\n");
    tools.iter().fold(text, |text, tool| {
        if compact && executor::prompt::is_rarely_needed(tool) {
            return format!("{text}\n{}()", tool.name);
        }
        text + &tool_line(tool, is_confined)
    })
}

fn tool_line(tool: &Tool, is_confined: bool) -> String {
    // The planner calls only the tools that read. Of the others it needs just what a grant must limit.
    let arguments = tool.arguments().filter(|(name, _)| tool.effect == Effect::Read || !tool.is_free(name));
    let is_optional = |name| tool.effect != Effect::Read && !is_required(tool, name);
    let arguments: Vec<_> =
        arguments.map(|(name, _)| name.clone() + if is_optional(name) { "?" } else { "" }).collect();
    let effect = match tool.effect {
        Effect::Read => " (reads)",
        Effect::Write => "",
        Effect::Destructive => " (cannot be undone)",
    };
    format!(
        "\n{}({}): {}{effect}",
        tool.name,
        arguments.join(", "),
        executor::prompt::description(tool, is_confined).lines().next().unwrap_or_default()
    )
}
