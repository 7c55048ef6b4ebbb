//! What outlives a stopped worker. The journal is the record, so losing this costs only the conversation.

use countersign_core::{Session, json};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::executor::ExecutorMemory;
use crate::model_calls::QuirksByServer;
use crate::planner::PlannerMemory;

const FORMAT: u32 = 1;
const QUIRKS: &str = "quirks";

#[derive(Serialize, Deserialize)]
struct Snapshot {
    format: u32,
    session: String,
    entries: u64,
    /// The members of all parts, side by side.
    memory: Map<String, Value>,
}

pub(crate) fn write(
    session: &Session,
    planner: &PlannerMemory,
    executor: &ExecutorMemory,
    quirks: &QuirksByServer,
) -> String {
    let mut memory = Map::new();
    memory.insert(QUIRKS.to_owned(), json::encode(quirks));
    for part in [json::encode(planner), json::encode(executor)] {
        if let Value::Object(members) = part {
            memory.extend(members);
        }
    }
    let (id, entries) = (session.opening().id.clone(), session.head().entries);
    json::encode(&Snapshot { format: FORMAT, session: id, entries, memory }).to_string()
}

/// `None` if it is unreadable, or is not of this point in this session.
pub(crate) fn read(text: &str, session: &Session) -> Option<(PlannerMemory, ExecutorMemory, QuirksByServer)> {
    let mut snapshot: Snapshot = json::decode(serde_json::from_str(text).ok()?).ok()?;
    let last_call = session.last_call().unwrap_or(0);
    let fits = snapshot.format == FORMAT
        && snapshot.session == session.opening().id
        && (last_call..=session.head().entries).contains(&snapshot.entries);
    if !fits {
        return None;
    }
    let quirks = json::decode(snapshot.memory.remove(QUIRKS)?).ok()?;
    let planner = json::decode(snapshot.memory.clone().into()).ok()?;
    let executor = json::decode(snapshot.memory.into()).ok()?;
    Some((planner, executor, quirks))
}
