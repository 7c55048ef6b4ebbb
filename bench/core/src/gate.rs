//! Gate decisions: natively, through the component, and on a long plan or journal.

use std::fs;
use std::io::Write as _;
use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result, anyhow, ensure};
use countersign_core::{AgentCommand, Call, Observation, Outcome, Session};
use countersign_host::{Countersign, sessions, types};

use crate::table::{Unit, beside, row};
use crate::timing::{each, in_turn};
use crate::workload::{self, NOW};

const STEPS: usize = 20;

pub(crate) fn measure(dist: &Path, cedar: &Path, folder: &Path) -> Result<()> {
    let calls = workload::calls();
    let (verdicts, baseline) = in_cedar(cedar, folder, &calls)?;
    let mut sessions = [workload::approved(STEPS)?, workload::approved(500)?, workload::approved(STEPS)?];
    let line = journal(&mut sessions[2], 100_000)?.pop().unwrap_or_default();
    let decide = |(session, call): &(&Session, &String)| {
        Call::from_json(call).is_ok_and(|call| session.decide(&call, NOW).is_allowed())
    };
    let sets = sessions.each_ref().map(|session| calls.iter().map(|call| (session, call)).collect::<Vec<_>>());
    sets.iter().try_for_each(|set| require_same(&verdicts, set.iter().map(decide)))?;
    let [small, long_plan, long_journal] = in_turn(sets.each_ref().map(Vec::as_slice), decide);
    row("A gate decision, natively, against Cedar", Unit::Time, small, baseline, 0.1);
    row("The same through the component", Unit::Time, in_the_component(dist, &calls, &verdicts)?, baseline, 0.33);
    row("A decision on 500 steps, against 20", Unit::Time, long_plan, small, 2.0);
    row("A decision after 100,000 events, against none", Unit::Time, long_journal, small, 2.0);

    let mut session = workload::approved(STEPS)?;
    let recorded = each(&calls, |call| {
        let decision = Call::from_json(call).map(|call| session.agent(AgentCommand::Call(call), NOW));
        (decision, session.take_entries())
    });
    beside("A decision with its journal entry, in memory", Unit::Time, recorded);
    let mut file = fs::File::create(folder.join("appended"))?;
    let mut append = || writeln!(file, "{line}").and_then(|()| file.sync_data());
    append()?;
    beside("Appending that entry to a file, and syncing it", Unit::Time, each(&[()], |()| append()));
    Ok(())
}

/// Makes the workload's calls until the journal has this many entries, and returns them.
pub(crate) fn journal(session: &mut Session, entries: u64) -> Result<Vec<String>> {
    for call in workload::calls().iter().cycle() {
        if session.head().entries >= entries {
            break;
        }
        let decision = session.agent(AgentCommand::Call(Call::from_json(call).map_err(|why| anyhow!(why))?), NOW);
        if let Some(call) = decision.id.filter(|_| decision.is_allowed()) {
            session.observe(Observation::Outcome { call, outcome: Outcome::Succeeded, output: "Done".into() }, NOW)?;
        }
    }
    Ok(session.take_entries())
}

fn in_cedar(cedar: &Path, folder: &Path, calls: &[String]) -> Result<(String, f64)> {
    let (policies, lines) = (folder.join("policies.cedar"), folder.join("calls.jsonl"));
    fs::write(&policies, workload::cedar_policies(STEPS))?;
    fs::write(&lines, calls.join("\n"))?;
    let output = Command::new(cedar).args([policies, lines]).output()?;
    let printed = String::from_utf8(output.stdout)?;
    let (verdicts, time) = printed.split_once(' ').context(String::from_utf8(output.stderr)?)?;
    Ok((verdicts.to_owned(), time.trim().parse()?))
}

fn in_the_component(dist: &Path, calls: &[String], verdicts: &str) -> Result<f64> {
    let mut gate = Countersign::load(&fs::read(dist.join("countersign.wasm"))?, None)?;
    let tools = gate.read_tools(workload::TOOLS.as_bytes())?.map_err(|why| anyhow!(why))?;
    let session = gate.start(&sessions::Opening::of(""), &sessions::Environment::with_tools(tools))?;
    let session = session.map_err(|why| anyhow!(why))?;
    let plan = gate.read_plan(workload::plan(STEPS).as_bytes())?.map_err(|why| anyhow!(why))?;
    gate.edit(session, plan)??;
    let revision = gate.revision(plan)?;
    gate.approve(session, &revision, "the benchmark", &[])??;

    // As a host has it: the model's arguments are JSON text, and the context is what the host itself observed.
    let typed = |text: &String| {
        let call = Call::from_json(text).map_err(|why| anyhow!(why))?;
        let seen = call.context;
        let context =
            types::Context { url: seen.url, control: seen.control, role: seen.role, ..types::Context::none() };
        Ok(types::Call { tool: call.tool, args: serde_json::to_string(&call.args)?, context, row: None })
    };
    let calls: Vec<_> = calls.iter().map(typed).collect::<Result<_>>()?;
    let mut decide = |call: &types::Call| gate.decide(session, call).verdict == types::Verdict::Allow;
    require_same(verdicts, calls.iter().map(&mut decide))?;
    Ok(each(&calls, decide))
}

fn require_same(cedars: &str, allowed: impl Iterator<Item = bool>) -> Result<()> {
    let ours: String = allowed.map(|allowed| if allowed { 'a' } else { 'd' }).collect();
    ensure!(ours == cedars, "the rules are not equivalent: the gate said {ours}, and Cedar {cedars}");
    Ok(())
}
