//! What the planner reads before it plans.

use std::collections::VecDeque;

use countersign_core::observed::Context;
use countersign_core::plan::Plan;
use countersign_core::{Call, Catalogue, Effect, Tool, ToolKind};
use countersign_models::Message;
use serde_json::{Value, json};

use super::draft::comparable;
use crate::data;
use crate::records::Places;
use crate::work::Ending;

/// How often the planner may ask to read.
const MAX_TURNS: usize = 30;
pub(super) const MAX_CALLS_IN_A_TURN: usize = 20;
/// All that was read may take the room of this many whole results. The oldest give way.
const RESULTS_SHOWN: usize = 8;
/// How many results the executing model may be handed.
const FINDINGS: usize = 12;

#[derive(Default)]
pub(super) struct Looks {
    /// Those that the host makes unasked.
    first: Vec<Look>,
    turns: Vec<LookingTurn>,
    waiting: VecDeque<Call>,
    /// Those that code makes for a draft's rows. No model is shown them.
    fetched: Vec<Look>,
    is_fetching: bool,
}

struct LookingTurn {
    asked: Vec<Call>,
    looks: Vec<Look>,
}

struct Look {
    call: Call,
    /// Why it was refused or failed.
    message: String,
    output: Option<String>,
}

impl Looks {
    pub(super) fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }

    pub(super) fn has_room(&self) -> bool {
        self.turns.len() < MAX_TURNS
    }

    /// `read_page` follows each call that may lead to another page, so that the model need not ask for it.
    pub(super) fn ask(&mut self, asked: Vec<Call>, tools: &Catalogue, read_page: Option<&Call>) {
        let moves = |call: &Call| {
            tools.get(&call.tool).is_some_and(|tool| matches!(tool.kind, Some(ToolKind::Navigate | ToolKind::Press)))
        };
        let reads = |call: &Call| tools.get(&call.tool).is_some_and(|tool| tool.effect == Effect::Read);
        for (at, call) in asked.iter().enumerate() {
            self.waiting.push_back(call.clone());
            if moves(call) && !asked.get(at + 1).is_some_and(reads) {
                self.waiting.extend(read_page.cloned());
            }
        }
        self.turns.push(LookingTurn { asked, looks: Vec::new() });
    }

    pub(super) fn fetch(&mut self, calls: Vec<Call>) {
        (self.waiting, self.is_fetching) = (calls.into(), true);
    }

    pub(super) fn next(&mut self) -> Option<Call> {
        self.is_fetching &= !self.waiting.is_empty();
        self.waiting.pop_front()
    }

    /// A first look that failed is left out.
    pub(super) fn note(&mut self, call: Call, observed: Option<Context>, ending: Ending) {
        let context = observed.filter(|observed| ending.succeeded || observed.changed.is_some()).unwrap_or_default();
        let look =
            Look { call: Call { context: context.into(), ..call }, message: ending.message, output: ending.output };
        match self.turns.last_mut() {
            _ if self.is_fetching => self.fetched.push(look),
            Some(turn) => turn.looks.push(look),
            None if ending.succeeded => self.first.push(look),
            None => {}
        }
    }

    /// All that was read, as [`comparable`] writes it.
    pub(super) fn seen(&self) -> String {
        let outputs = self.all().filter_map(|look| look.output.as_deref());
        let names = self.all().flat_map(|look| &look.call.context.record).flat_map(|record| &record.names);
        let labels = self.all().flat_map(|look| &look.call.context.inputs).map(|input| &input.label);
        comparable(&outputs.chain(names.chain(labels).map(String::as_str)).collect::<Vec<_>>().join("\n"))
    }

    /// What the host observed on the pages that were read.
    pub(super) fn sightings(&self, tools: &Catalogue) -> Vec<&Context> {
        let reads = |look: &&Look| tools.get(&look.call.tool).is_some_and(|tool| tool.effect == Effect::Read);
        self.all().chain(&self.fetched).filter(reads).map(|look| &*look.call.context).collect()
    }

    /// Where the plan's records were seen.
    pub(super) fn places(&self, plan: &Plan, tools: &Catalogue) -> Places {
        let mut places = Places::default();
        places.watch(plan);
        for Look { call, output, .. } in self.all().chain(&self.fetched) {
            places.note(call, &call.context, output.as_deref().unwrap_or_default(), tools);
        }
        places
    }

    /// The commands that changed files on their layer, oldest first.
    pub(super) fn rehearsals(&self) -> Vec<&Call> {
        self.all().map(|look| &look.call).filter(|call| call.context.changed.is_some()).collect()
    }

    /// The latest calls, each with its output. Moving about finds nothing.
    pub(super) fn findings(&self, tools: &Catalogue) -> Vec<(String, String)> {
        let reads = self.all().rev().filter(|look| !tools.get(&look.call.tool).is_some_and(Tool::can_look));
        let found = reads.filter_map(|look| Some((look.name(), look.output.clone()?)));
        let mut latest: Vec<_> = found.take(FINDINGS).collect();
        latest.reverse();
        latest
    }

    pub(super) fn first_results(&self, limit: usize) -> String {
        let line = |look: &Look| {
            let target: Vec<_> = look.call.args.values().filter_map(Value::as_str).collect();
            format!("{} {}\n{}\n", look.call.tool, target.join(" "), look.shown(limit))
        };
        self.first.iter().map(line).collect()
    }

    /// Each turn as the model's request and its results, where one result may have `limit` characters.
    pub(super) fn messages(&self, limit: usize) -> Vec<Message> {
        let mut to_remove = self.removed_results(limit);
        let mut messages = Vec::new();
        for turn in &self.turns {
            let mut results = Vec::new();
            for look in &turn.looks {
                let is_removed = to_remove > 0 && look.size(limit) > 0;
                to_remove = to_remove.saturating_sub(1);
                let shown = if is_removed { "[Removed to save room.]".to_owned() } else { look.shown(limit) };
                results.push(if turn.looks.len() == 1 { shown } else { format!("{}\n{shown}", look.name()) });
            }
            messages.push(Message::Assistant { text: turn.request().to_string(), calls: Vec::new() });
            messages.push(Message::User(results.join("\n")));
        }
        messages
    }

    /// How many of the oldest results have given way. They go several at a time, so that the next requests only grow.
    fn removed_results(&self, limit: usize) -> usize {
        let room = limit * RESULTS_SHOWN;
        let (mut kept, mut removed) = (VecDeque::new(), 0);
        let total = |kept: &VecDeque<usize>| kept.iter().sum::<usize>();
        for turn in &self.turns {
            kept.extend(turn.looks.iter().map(|look| look.size(limit)));
            if total(&kept) <= room {
                continue;
            }
            while total(&kept) > room || (total(&kept) > room / 2 && kept.len() > turn.looks.len()) {
                kept.pop_front();
                removed += 1;
            }
        }
        removed
    }

    fn all(&self) -> impl DoubleEndedIterator<Item = &Look> {
        self.first.iter().chain(self.turns.iter().flat_map(|turn| &turn.looks))
    }
}

impl LookingTurn {
    fn request(&self) -> Value {
        let calls: Vec<_> = self.asked.iter().map(|call| json!({"tool": call.tool, "args": call.args})).collect();
        json!({"kind": "look", "calls": calls})
    }
}

impl Look {
    fn name(&self) -> String {
        format!("{} {}", self.call.tool, Value::from(self.call.args.clone()))
    }

    fn size(&self, limit: usize) -> usize {
        self.output.as_ref().map_or(0, |output| output.len().min(limit))
    }

    fn shown(&self, limit: usize) -> String {
        let output = self.output.as_deref().map(|output| data::marked(output, limit));
        format!("{} {}", self.message, output.unwrap_or_default()).trim().to_owned()
    }
}
