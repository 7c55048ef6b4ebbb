//! `countersign table`: the table of changes of a stored session or a plan file.

use anyhow::{Error, Result, ensure};
use countersign_host::Countersign;

use crate::arguments::Table;
use crate::terminal::{print, print_document};
use crate::{draw, files, store, stored};

pub(crate) fn run(core: &mut Countersign, table: &Table) -> Result<()> {
    let rows = match &table.plan {
        Some(path) => {
            let plan = files::read_plan(core, path)?;
            core.table_card(plan, &[])?.map_err(Error::msg)?.changes
        }
        None => {
            let session = stored::inspect(core, &store::find(table.id.as_deref().unwrap_or_default())?)?.session;
            core.table_view(session)?.changes
        }
    };
    ensure!(!rows.is_empty(), "there is no table: it takes a grant with \"row\", \"enters\" or a named \"record\"");
    if table.csv { print_document(&core.table_csv(&rows)?) } else { print(draw::table("Changes", &rows).trim_start()) }
}
