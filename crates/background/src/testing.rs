//! What the unit tests share.

use countersign_core::{Opening, Session, Time};
use countersign_messages::Settings;
use countersign_requests::commands::{import, proposal};
use serde_json::{Value, json};

use crate::settings;

pub(crate) const NOW: Time = Time(1_800_000_000_000);

/// A session whose plan awaits approval. The plan has one step, and these other members.
pub(crate) fn proposed(mut plan: Value) -> Session {
    let members = plan.as_object_mut().unwrap();
    members.insert("title".to_owned(), json!("Look around"));
    members.insert("steps".to_owned(), json!([{"id": "1", "action": "Look"}]));
    let opening = Opening { id: "one".to_owned(), request: "Look".to_owned(), ..Opening::default() };
    let mut session = Session::start(opening, settings::environment(&Settings::default(), None).unwrap(), NOW);
    session.human(proposal(import(plan.to_string().as_bytes()).unwrap()), NOW).unwrap();
    session
}
