//! The `plans` interface.

use countersign_core::plan::Plan;
use countersign_core::review::{Card, Phrasebook, Table, diff};
use countersign_core::{Catalogue, Time};
use countersign_formats as formats;

use crate::bindings::countersign::planner::actions::ToolKind;
use crate::bindings::countersign::planner::tables::{TableCard, TableRow};
use crate::bindings::countersign::planner::{review, types};
use crate::bindings::exports::countersign::planner::plans as wit;
use crate::convert::{Convert, catalogue, enums, records};
use crate::{Component, now, tables};

/// The most runs that are listed at once.
const MAX_RUNS: u32 = 100_000;

pub(crate) struct HeldPlan {
    pub(crate) plan: Plan,
    pub(crate) notes: Vec<String>,
}

enums! {
    formats::Severity => wit::Severity { Error Warning };
}

records! {
    formats::Exported => wit::Exported { text warnings }
    formats::CopyState => wit::CopyState { written_for revision record_changed }
    formats::Finding => wit::Finding { path line severity message }
}

pub(crate) fn hold(plan: Plan) -> wit::Plan {
    wit::Plan::new(HeldPlan { plan, notes: Vec::new() })
}

fn read_catalogue(file: &[u8]) -> Result<Catalogue, String> {
    let text = formats::decode_text(file).map_err(|error| error.to_string())?;
    Catalogue::from_json(&text).map_err(|problem| format!("not a tool catalogue: {problem}"))
}

impl wit::Guest for Component {
    type Plan = HeldPlan;

    fn read_copy(file: Vec<u8>) -> Result<wit::CopyState, String> {
        formats::read_copy(&file).map(Convert::convert).map_err(|error| error.to_string())
    }

    fn read_tools(file: Vec<u8>) -> Result<Vec<types::Tool>, String> {
        Ok(read_catalogue(&file)?.iter().cloned().map(Convert::convert).collect())
    }

    fn read_kinds(file: Vec<u8>) -> Result<Vec<(String, ToolKind)>, String> {
        Ok(read_catalogue(&file)?.iter().filter_map(|tool| Some((tool.name.clone(), tool.kind?.convert()))).collect())
    }

    fn table_csv(rows: Vec<TableRow>) -> String {
        Table { rows: rows.convert() }.to_csv()
    }

    fn check(
        files: Vec<wit::SourceFile>,
        existing: Option<Vec<String>>,
        tools: Option<Vec<types::Tool>>,
    ) -> Result<Vec<wit::Finding>, String> {
        let files: Vec<_> =
            files.into_iter().map(|file| formats::SourceFile { path: file.path, bytes: file.bytes }).collect();
        Ok(formats::check(&files, existing.as_deref(), tools.map(catalogue).transpose()?.as_ref(), now()).convert())
    }
}

impl wit::GuestPlan for HeldPlan {
    fn read(file: Vec<u8>) -> Result<wit::Plan, String> {
        let imported = formats::import(&file).map_err(|error| error.to_string())?;
        Ok(wit::Plan::new(Self { plan: imported.plan, notes: imported.notes }))
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn revision(&self) -> String {
        self.plan.revision()
    }

    fn write(&self, format: wit::Format) -> Result<wit::Exported, String> {
        let format = match format {
            wit::Format::Json => formats::Format::Json,
            wit::Format::Markdown => formats::Format::Markdown,
            wit::Format::Webbrain => formats::Format::WebBrain,
            wit::Format::PiPlanner => formats::Format::PiPlanner,
            wit::Format::Planroom => formats::Format::Planroom,
            wit::Format::ExecPlan => formats::Format::ExecPlan,
        };
        formats::export(&self.plan, format, now()).map(Convert::convert).map_err(|error| error.to_string())
    }

    fn write_copy(&self, facts: wit::CopyFacts) -> Result<String, String> {
        let wit::CopyFacts { session, status, created, updated, brief, scope, done, decisions } = facts;
        let facts = formats::CopyFacts { session, status, created, updated, brief, scope, done, decisions };
        formats::write_copy(&self.plan, &facts).map_err(|error| error.to_string())
    }

    fn card(&self, tools: Vec<types::Tool>) -> Result<review::Card, String> {
        Ok(Card::of(&self.plan, &catalogue(tools)?, &Phrasebook::default(), now()).convert())
    }

    fn table_card(&self, tools: Vec<types::Tool>) -> Result<TableCard, String> {
        Ok(tables::card(Card::of(&self.plan, &catalogue(tools)?, &Phrasebook::default(), now())))
    }

    fn diff(&self, earlier: wit::PlanBorrow<'_>, tools: Vec<types::Tool>) -> Result<Vec<review::Change>, String> {
        Ok(diff(&earlier.get::<Self>().plan, &self.plan, &catalogue(tools)?, &Phrasebook::default()).convert())
    }

    fn next_runs(&self, now: String, count: u32) -> Result<Vec<String>, String> {
        if count > MAX_RUNS {
            return Err(format!("expected a count of at most {MAX_RUNS}, found {count}"));
        }
        let schedule = self.plan.schedule.as_ref().ok_or("the plan has no schedule: it runs once, on approval")?;
        let runs = Time::parse(&now).and_then(|now| schedule.next_runs(now, count as usize));
        Ok(runs.map_err(|problem| problem.to_string())?.iter().map(Time::to_string).collect())
    }

    fn without_schedule(&self) -> wit::Plan {
        hold(Plan { schedule: None, ..self.plan.clone() })
    }
}
