//! Turns a step's `apply` into the patches that its command made while planning.

use countersign_core::observed::ChangedFile;
use countersign_core::plan::ExactCall;
use countersign_core::{Call, Role};
use serde_json::Value;

use super::draft::Surroundings;

/// A larger diff is of no use on a card.
const MAX_DIFF_BYTES: usize = 200_000;

/// `earlier` are the files that the steps before this one patch.
pub(super) fn exact_call(
    apply: &Value,
    earlier: &mut Vec<String>,
    surroundings: &Surroundings,
) -> Result<ExactCall, String> {
    let line = apply.as_str().unwrap_or_default().trim();
    let ran_it = |call: &&Call| {
        let argument = surroundings.tools.get(&call.tool).and_then(|tool| tool.argument_with(Role::Shell));
        argument.and_then(|name| call.args.get(name)?.as_str()).is_some_and(|ran| ran.trim().starts_with(line))
    };
    let found = surroundings.rehearsals.iter().copied().rfind(ran_it);
    let Some((call, changed)) = found.and_then(|call| Some((call, call.context.changed.as_ref()?))) else {
        return Err(format!(
            "expected the start of a command line that you ran and that changed files, found {line:?}"
        ));
    };
    let instead = "name its files in \"files\" instead, and have a step run it";
    if let Some(file) = changed.files.iter().find(|file| file.patch.is_none()) {
        return Err(format!("the change to {:?} cannot be shown as a diff; {instead}", file.path));
    }
    let size = |file: &ChangedFile| file.patch.as_ref().map_or(0, |patch| patch.diff.len());
    if changed.files.iter().map(size).sum::<usize>() > MAX_DIFF_BYTES {
        return Err(format!("its diff is larger than {MAX_DIFF_BYTES} bytes; {instead}"));
    }
    if let Some(file) = changed.files.iter().find(|file| earlier.contains(&file.path)) {
        return Err(format!(
            "an earlier step patches {:?} too; run both commands in one line, and apply that",
            file.path
        ));
    }
    earlier.extend(changed.files.iter().map(|file| file.path.clone()));
    Ok(ExactCall {
        tool: call.tool.clone(),
        args: call.args.clone(),
        rehearsed: changed.files.clone(),
        ..ExactCall::default()
    })
}
