//! A session's plan, ledger and table as files to save.

use countersign_core::plan::Plan;
use countersign_core::review::Phrasebook;
use countersign_core::{Session, Time};
use countersign_formats as formats;
use countersign_messages::{Export, Format};

use crate::Result;

const NAME_WORDS: usize = 8;

pub fn plan(plan: &Plan, format: Format, now: Time) -> Result<Export> {
    let format = match format {
        Format::Json => formats::Format::Json,
        Format::Markdown => formats::Format::Markdown,
        Format::WebBrain => formats::Format::WebBrain,
        Format::PiPlanner => formats::Format::PiPlanner,
        Format::Planroom => formats::Format::Planroom,
        Format::ExecPlan => formats::Format::ExecPlan,
    };
    let formats::Exported { text, warnings } = formats::export(plan, format, now).map_err(|error| error.to_string())?;
    let file_name = file_name("plan", plan, if text.starts_with('{') { "json" } else { "md" });
    Ok(Export { revision: plan.revision(), file_name, text, warnings })
}

pub fn ledger(session: &Session, plan: &Plan) -> Result<Export> {
    let text = session.ledger_csv().ok_or("This run keeps no ledger.")?;
    Ok(Export { revision: plan.revision(), file_name: file_name("ledger", plan, "csv"), text, warnings: Vec::new() })
}

pub fn table(session: &Session, plan: &Plan, book: &Phrasebook, now: Time) -> Result<Export> {
    let table = session.table(book, now).ok_or("This plan has no table.")?;
    let (text, file_name) = (table.to_csv(), file_name("changes", plan, "csv"));
    Ok(Export { revision: plan.revision(), file_name, text, warnings: Vec::new() })
}

fn file_name(kind: &str, plan: &Plan, extension: &str) -> String {
    let title = plan.title.to_lowercase();
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    format!("{}.{extension}", std::iter::once(kind).chain(words.take(NAME_WORDS)).collect::<Vec<_>>().join("-"))
}
