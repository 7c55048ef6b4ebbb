//! Writing a plan for another tool.

mod exec_plan;
mod parts;
mod pi_planner;
mod planroom;
mod text;
mod webbrain;

use countersign_core::plan::Plan;
use countersign_core::{Problem, Time};
use serde::{Deserialize, Serialize};

use crate::{ExportError, native};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// The native form.
    Json,
    /// The native form, for reading and editing. It holds every plan without loss.
    Markdown,
    #[serde(rename = "webbrain")]
    WebBrain,
    PiPlanner,
    Planroom,
    ExecPlan,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Exported {
    pub text: String,
    /// What the format could not hold.
    pub warnings: Vec<String>,
}

/// Writes a valid plan. The result never carries an approval or a tick. `now` dates the formats that have a date.
pub fn export(plan: &Plan, format: Format, now: Time) -> Result<Exported, ExportError> {
    let problems = plan.problems();
    if !problems.is_empty() {
        let problems = countersign_core::text::visible(&Problem::list(&problems));
        return Err(ExportError(format!("the plan is not valid; mend it first:\n{problems}")));
    }
    let whole = |text| Exported { text, warnings: Vec::new() };
    let mut exported = match format {
        Format::Json => whole(text::json_file(plan.to_json())),
        Format::Markdown => whole(native::write(plan)),
        Format::WebBrain => webbrain::write(plan),
        Format::PiPlanner => pi_planner::write(plan, now),
        Format::Planroom => planroom::write(plan)?,
        Format::ExecPlan => exec_plan::write(plan, now),
    };
    let is_markdown = matches!(format, Format::PiPlanner | Format::Planroom | Format::ExecPlan);
    if is_markdown && exported.text.contains("<U+") && !plan.to_json().contains("<U+") {
        exported.warnings.push("Hidden characters are written out, as in <U+202E>.".to_owned());
    }
    if exported.text.len() > Plan::MAX_BYTES {
        return Err(ExportError(
            "in this format the plan is larger than the 1 MiB that can be read back; split it".to_owned(),
        ));
    }
    Ok(exported)
}
