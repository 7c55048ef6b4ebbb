// One gated call: cargo run --release -p countersign-host --example gate
use countersign_host::Countersign;
use countersign_host::sessions::{Environment, Opening};
use countersign_host::types::{Outcome, Verdict};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut gate = Countersign::load(&std::fs::read("dist/countersign.wasm")?, Some("dist/compiled".as_ref()))?;
    let tools = gate.read_tools(br#"[{"name": "pay", "effect": "destructive"}]"#)??;
    let session = gate.start(&Opening::of("Pay the rent, 900 at most"), &Environment::with_tools(tools))??;
    let plan = gate.read_plan(
        br#"{"title": "Pay the rent", "steps": [{"id": "pay", "action": "Pay the rent",
             "allow": [{"tool": "pay", "args": {"amount": {"max": 900}}}]}]}"#,
    )??;
    gate.edit(session, plan)??;

    let revision = gate.revision(plan)?;
    println!("{}Approve? [y/N]", gate.review_text(session)?);
    if std::io::stdin().lines().next().transpose()?.as_deref() == Some("y") {
        gate.approve(session, &revision, "the user", &[])??;
    }

    let decision = gate.call_json(session, r#"{"tool": "pay", "args": {"amount": 850}}"#);
    let _entries = gate.take_entries(session)?; // A real host stores these before it acts.
    println!("{}", decision.message);
    if let (Verdict::Allow, Some(call)) = (decision.verdict, decision.id) {
        gate.report_outcome(session, call, Outcome::Succeeded, "Paid")??;
    }
    Ok(())
}
