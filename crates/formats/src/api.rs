use countersign_core::plan::{Plan, Question};
use countersign_core::{Catalogue, Time};
use serde::{Deserialize, Serialize};

use crate::{ExportError, ImportError, decode_text, import};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Json,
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
    pub warnings: Vec<String>,
}
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub path: String,
    pub bytes: Vec<u8>,
}
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub path: String,
    pub line: u32,
    pub severity: Severity,
    pub message: String,
}
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Brief {
    pub text: String,
    pub gaps: Vec<Question>,
}

pub fn export(plan: &Plan, format: Format, _now: Time) -> Result<Exported, ExportError> {
    match format {
        Format::Json => Ok(Exported { text: plan.to_json() + "\n", warnings: Vec::new() }),
        Format::Markdown => Ok(Exported { text: crate::native::write(plan), warnings: Vec::new() }),
        _ => Err(ExportError("this format is not written yet; use json".to_owned())),
    }
}
pub fn check(
    files: &[SourceFile],
    _existing: Option<&[String]>,
    _tools: Option<&Catalogue>,
    _now: Time,
) -> Vec<Finding> {
    let finding = |file: &SourceFile| {
        let error = import(&file.bytes).err()?;
        Some(Finding {
            path: file.path.clone(),
            line: error.line.unwrap_or(1),
            severity: Severity::Error,
            message: error.message(),
        })
    };
    files.iter().filter_map(finding).collect()
}
pub fn read_brief(bytes: &[u8]) -> Result<Brief, ImportError> {
    Ok(Brief { text: decode_text(bytes)?, gaps: Vec::new() })
}
