//! What `--json` prints. Programs rely on it: a field may be added, and never changed or removed.

use anyhow::{Error, Result};
use countersign_host::controls::WaitsFor;
use countersign_host::plans::Format;
use countersign_host::review::{Card, Change, JournalLine, Ledger, Phase, Report, ReportLine, Row, Schedule, View};
use countersign_host::tables::{Cell, TableRow};
use countersign_host::types::Fact;
use countersign_host::{Countersign, Session, case_name};
use serde_json::{Map, Value, json};

use crate::clock::utc;
use crate::store::RunLocation;

/// Whether it goes no further without the person. A stored session that was left while planning is theirs to resume.
pub(crate) fn is_pending(view: &View, waits_for: WaitsFor) -> bool {
    waits_for == WaitsFor::Person || view.phase == Phase::Planning
}

/// A session in a list.
pub(crate) fn summary(view: &View, waits_for: WaitsFor, place: &RunLocation) -> Value {
    json!({
        "id": view.id,
        "phase": case_name(view.phase),
        "pending": is_pending(view, waits_for),
        "request": view.request,
        "title": view.card.as_ref().map(|card| &card.title),
        "revision": view.card.as_ref().map(|card| &card.revision),
        "workspace": place.workspace,
        "message": view.message,
        "schedule": view.schedule.as_ref().map(schedule),
    })
}

pub(crate) fn session(core: &mut Countersign, session: Session, view: &View, place: &RunLocation) -> Result<Value> {
    // The plan that the card's hash names, which during an amendment is not yet the current one.
    let shown =
        view.revisions.iter().rfind(|line| view.card.as_ref().is_some_and(|card| card.revision == line.revision));
    let plan = match shown.map(|line| core.plan(session, Some(line.number))).transpose()?.flatten() {
        Some(plan) => serde_json::from_str(&core.write_plan(plan, Format::Json)?.map_err(Error::msg)?.text)?,
        None => Value::Null,
    };
    let rows = core.rows(session, 0, u32::MAX)?;
    let tables = core.table_view(session)?;
    let of_card = |part: fn(&Card) -> Vec<Value>| view.card.as_ref().map(part).unwrap_or_default();
    let details = json!({
        "model": place.model,
        "plan": plan,
        "runs_ended": core.runs_ended(session)?,
        "approves_one_run": core.approves_one_run(session)?,
        "table": table(&tables.changes),
        "steps": of_card(|card| each(&card.steps, |step| json!({"id": step.id, "state": case_name(step.state)}))),
        "irreversible": of_card(|card| each(&card.irreversible, |text| json!(text))),
        "warnings": of_card(|card| each(&card.warnings, |note| json!({"kind": case_name(note.kind), "text": note.text}))),
        "obstacles": of_card(|card| each(&card.obstacles, |text| json!(text))),
        "changes": changes(&view.changes),
        "questions": each(&view.questions, |question| {
            json!({"text": question.text, "options": question.options, "recommended": question.recommended})
        }),
        "waiting": view.waiting.as_ref().map(|waiting| json!({
            "kind": case_name(waiting.kind), "subject": waiting.subject, "values": waiting.values, "reason": waiting.reason,
            "table": table(&tables.values),
        })),
        "revisions": each(&view.revisions, |line| json!({
            "number": line.number, "revision": line.revision, "parent": line.parent,
            "author": case_name(line.author), "at": utc(line.at),
        })),
        "scratchpad": facts(&view.scratchpad),
        "ledger": view.ledger.as_ref().map(|found| ledger(found, &rows)),
        "usage": each(&tables.models, |used| json!({
            "role": case_name(used.role), "requests": used.requests, "input_tokens": used.input,
            "cached_tokens": used.cached, "output_tokens": used.output,
        })),
        "report": view.report.as_ref().map(report),
    });
    let fields = [summary(view, core.waits_for(session)?, place), details]
        .into_iter()
        .flat_map(|part| part.as_object().cloned())
        .flatten();
    Ok(Value::Object(fields.collect()))
}

pub(crate) fn changes(changes: &[Change]) -> Vec<Value> {
    each(changes, |change| {
        json!({
            "kind": case_name(change.kind), "subject": change.subject,
            "before": change.before, "after": change.after, "widened": change.widened,
        })
    })
}

pub(crate) fn journal(lines: &[JournalLine]) -> Vec<Value> {
    each(lines, |line| json!({"entry": line.entry, "at": utc(line.at), "kind": line.kind, "text": line.text}))
}

fn table(rows: &[TableRow]) -> Vec<Value> {
    let field = |cell: &Cell| json!({"field": cell.field, "from": cell.before, "to": cell.after, "exact": cell.exact});
    each(rows, |row| {
        json!({
            "record": row.record, "action": row.action, "fields": each(&row.cells, field), "also": row.also,
            "status": row.status.map(case_name), "sent": row.sent, "answer": row.answer,
        })
    })
}

fn schedule(schedule: &Schedule) -> Value {
    json!({
        "words": schedule.words,
        "next": schedule.next.map(utc),
        "expires": utc(schedule.expires),
        "suspended": schedule.suspended,
        "results": each(&schedule.results, |run| json!({
            "at": utc(run.at), "outcome": case_name(run.outcome), "count": run.count, "late": run.late,
            "manual": run.manual, "condition_met": run.condition_met, "summary": run.summary,
        })),
    })
}

fn ledger(ledger: &Ledger, rows: &[Row]) -> Value {
    let row = |row: &Row| json!({"item": row.item, "status": case_name(row.status), "calls": row.calls, "fields": facts(&row.fields)});
    json!({"action": ledger.action, "expected": ledger.expected, "rows": each(rows, row)})
}

fn report(report: &Report) -> Value {
    let line = |line: &ReportLine| json!({"step": line.step, "evidence": line.evidence, "claim": line.claim});
    json!({
        "done": each(&report.done, line),
        "not_done": each(&report.not_done, line),
        "changes": report.changes,
        "failures": report.failures,
        "unknown": report.unknown,
        "refused": report.refused,
        "partial": report.partial,
    })
}

fn facts(facts: &[Fact]) -> Map<String, Value> {
    facts.iter().map(|fact| (fact.name.clone(), fact.value.as_str().into())).collect()
}

fn each<T>(items: &[T], shape: impl Fn(&T) -> Value) -> Vec<Value> {
    items.iter().map(shape).collect()
}
