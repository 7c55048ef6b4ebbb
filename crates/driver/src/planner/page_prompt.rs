//! What a capable model is told when it plans work on web pages. Compact mode keeps the shorter draft.

use countersign_core::{Catalogue, Effect, Tool};
use serde_json::Value;

use super::looks::MAX_CALLS_IN_A_TURN;
use super::memory::CARRY;
use super::when;
use crate::data;

const TASK: &str = "You plan work for a browser agent. A person approves your plan once, as a table of changes. The agent \
can then look around freely on the plan's sites, but it can send only those changes: the named control, on the named \
record, with the named values. Anything that you guess wrongly stops the work and interrupts the person, so look before \
you plan.";

const KINDS: &str = r#"{"kind":"answer","text":""} answers, in Markdown, a request that changes nothing and is for now. Look until you can.
{"kind":"ask","questions":[{"text":"","options":[""],"recommended":""}]} is only for what looking cannot tell you.
{"kind":"act","when":"now","title":"","steps":[{"action":"","changes":[],"done_when":""}]} is the plan. Use the kind "plan" if the user wants only the plan."#;

const CHANGES: &str = r#"Each entry of changes is one press that sends something:
{"record":"Garden chair","at":"https://shop.example/items/7/edit","sets":{"Colour":"Green"},"press":"Update"}
- record: the name of what is changed, copied whole: the text that identifies its row, or a name in its page's "record:" line. For something new, that line of the form's page. A list of names gives each of them the same change.
- at: the address of the page on which the control is pressed. For a list of records, the start that their addresses share.
- sets: every field that the agent fills in or chooses, by its label. Give a list its option's text, and a checkbox true or false. Give a text whole, as the form that you opened will then hold it. Leave out the ticks that choose rows. Give null for a value that cannot be known until the run; the person then confirms those together.
- from: optional, like sets: what the fields hold now, if you saw that in a list and did not open this record's form.
- press: the exact name of the control that sends the change, which after a confirmation is the confirming button. If its name may change as the form is filled in, or you could not open the form, give its first word and "…", as in "Reply…". For a confirmation that you could not open, name what opens it in that way.
- tool: only for a field that saves itself. Give the tool that fills it in, and its label as press. A list without options= saves when it is clicked shut, so give no tool. Or "drag", with the dragged text as press and its target as the field "Dropped on".
Find every record that the request means, on every page of a list; one look can open several pages. Where the change is made in a record's form, open the form of just one record: Countersign opens the others to see what they hold. Open more only if you need their values to work out the new ones. Plan a delete record by record, not by a list's action, and open one record's page that asks for confirmation: it says what else will go.
Only when the records cannot be known yet, as in a later run, give in place of record "times", the most that there may be, and "which". Code checks it on the row or page where the control is pressed: {"shows":"Overdue"} for a whole status, label or cell, or {"mentions":"refund"} for words in its text. If no such text marks them, give "ask", and the person confirms them in each run. Give "all" only if the request means every record there."#;

const FIELDS: &str = r#"Keep to one step unless later work depends on earlier work. A step with changes ends when they are made, so anything that the user wants to be told needs a step of its own. Write action and title for the person, in their language, and do not repeat the table in them. Put what the agent needs to find its way in the step's "details". done_when says what can then be seen.
A step that downloads or uploads also has "uses":[{"tool":"download","target":"the start of the control's name","times":1}].
The plan can have "sites" for sites beyond the user's, "items":"all" for work that reads item after item, and lists of text: "out_of_scope", "risks", and "remember" for facts that later steps need."#;

/// It follows the names of the attached files.
pub(super) const UPLOADS: &str = "An upload's entry in uses also names its \"file\", and it must come before other fields \
are filled in. If a press then sends the file, its sets give that field the file's name.\n";

/// Whether the host lets the planner move about on pages.
pub(super) fn can_look(tools: &Catalogue) -> bool {
    tools.iter().any(Tool::can_look)
}

pub(super) fn system(tools: &Catalogue, may_look: bool) -> String {
    let look = if may_look { looking() } else { "You have looked enough.".to_owned() };
    let timing = when::prompt::INSTRUCTIONS;
    let parts =
        [TASK, "Reply with one JSON object, of one kind:", &look, KINDS, CHANGES, timing, FIELDS, CARRY, data::RULE];
    parts.join("\n") + &tool_lines(tools)
}

pub(super) fn looking() -> String {
    format!(
        r#"{{"kind":"look","calls":[{{"tool":"","args":{{}}}}]}} makes up to {MAX_CALLS_IN_A_TURN} calls in order, in a tab of your own. You can follow links, go to addresses, search, and open menus, tabs and dialogs, on the user's site and those that they named. You cannot fill in other fields. If a click is held and leaves the page half empty, navigate to its address. You are shown the page after each move, and a ref is good only on the page that showed it, so use navigate to open several records in one look."#
    )
}

pub(super) fn tool_lines(tools: &Catalogue) -> String {
    let line = |tool: &Tool| {
        let argument = |(name, schema): (&String, &Value)| match schema.get("enum") {
            Some(choices) => format!("{name}: {choices}"),
            None => name.clone(),
        };
        let arguments: Vec<_> = tool.arguments().map(argument).collect();
        let note = if tool.effect == Effect::Read || tool.can_look() { "" } else { " (only in a plan's uses)" };
        format!("\n{}({}): {}{note}", tool.name, arguments.join(", "), tool.description)
    };
    "\nTools:".to_owned() + &tools.iter().map(line).collect::<String>()
}
