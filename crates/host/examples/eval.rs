//! `./dev eval`: how well a real model plans, through the component and with the browser's tools.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Error, Result, ensure};
use clap::Parser;
use countersign_host::driving::{Action, Answer, Api, Model, Settings};
use countersign_host::plans::Format;
use countersign_host::review::Phase;
use countersign_host::sessions::{Environment, Opening};
use countersign_host::{Countersign, case_name};
use serde::Deserialize;
use serde_json::Value;

const COMPONENT: &[u8] = include_bytes!(env!("COUNTERSIGN_COMPONENT"));
const TOOLS: &[u8] = include_bytes!("../../../extension/tools.json");

/// Plans each request in a file with a real model, and scores the plans. The key is read from COUNTERSIGN_API_KEY.
#[derive(Parser)]
#[command(bin_name = "./dev eval")]
struct Arguments {
    /// The server's base address, such as http://127.0.0.1:8080/v1
    #[arg(long)]
    url: String,
    #[arg(long)]
    model: String,
    /// The server speaks Anthropic's API, not OpenAI's
    #[arg(long)]
    anthropic: bool,
    /// Use the shorter prompts, for a small model
    #[arg(long)]
    compact: bool,
    /// One JSON object a line, with request, url, now, zone, ledger, schedule and first_run
    #[arg(default_value = "tests/requests.jsonl")]
    requests: PathBuf,
}

#[derive(Deserialize)]
struct Case {
    request: String,
    url: String,
    now: String,
    zone: String,
    #[serde(flatten)]
    expected: Fields,
}

#[derive(Debug, Deserialize)]
struct Fields {
    ledger: bool,
    /// `once`, `repeating` or `resume`.
    schedule: Option<String>,
    first_run: Option<String>,
}

struct Attempt {
    /// The plan's fields, or why there is no plan.
    fields: Result<Fields, String>,
    calls: u32,
    tokens: (u64, u64),
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let text = std::fs::read_to_string(&arguments.requests)
        .with_context(|| format!("cannot read {}", arguments.requests.display()))?;
    let lines = (1..).zip(text.trim_start_matches('\u{FEFF}').lines()).filter(|(_, line)| !line.trim().is_empty());
    let cases: Vec<Case> = lines
        .map(|(number, line)| serde_json::from_str(line).with_context(|| format!("line {number}")))
        .collect::<Result<_>>()?;
    ensure!(!cases.is_empty(), "{} holds no requests", arguments.requests.display());

    let mut core = Countersign::load(COMPONENT, None)?;
    let started = Instant::now();
    let mut results = Vec::new();
    for case in &cases {
        let attempt = plan(&mut core, case, &arguments)?;
        println!(
            "{}\n  expected {:?}\n  got      {:?}, in {} model calls",
            case.request, case.expected, attempt.fields, attempt.calls
        );
        results.push((&case.expected, attempt));
    }

    let score = |label: &str, out_of: usize, is_right: &dyn Fn(&Fields, &Fields) -> bool| {
        let right = results
            .iter()
            .filter(|(expected, attempt)| attempt.fields.as_ref().is_ok_and(|found| is_right(expected, found)))
            .count();
        println!("{label:<16} {right}/{out_of} ({}%)", (right * 100).checked_div(out_of).unwrap_or(100));
    };
    let all = cases.len();
    println!();
    score("Valid plans", all, &|_, _| true);
    score("Right memory", all, &|expected, found| expected.ledger == found.ledger);
    score("Right schedule", all, &|expected, found| expected.schedule == found.schedule);
    score("Both right", all, &|expected, found| {
        (expected.ledger, &expected.schedule) == (found.ledger, &found.schedule)
    });
    let timed = cases.iter().filter(|case| case.expected.first_run.is_some()).count();
    score("Right first run", timed, &|expected, found| {
        expected.first_run.is_some() && expected.first_run == found.first_run
    });
    let (input, output) =
        results.iter().fold((0, 0), |sum, (_, attempt)| (sum.0 + attempt.tokens.0, sum.1 + attempt.tokens.1));
    println!("Tokens a request {} in, {} out", input / all as u64, output / all as u64);
    println!("Time a request   {:.1} s", started.elapsed().as_secs_f64() / all as f64);
    Ok(())
}

fn plan(core: &mut Countersign, case: &Case, arguments: &Arguments) -> Result<Attempt> {
    let mut clock = humantime::parse_rfc3339(&case.now)?.duration_since(SystemTime::UNIX_EPOCH)?;
    core.set_clock(clock);
    let environment = Environment::with_tools(core.read_tools(TOOLS)?.map_err(Error::msg)?);
    let opening = Opening { page: Some(case.url.clone()), ..Opening::of(&case.request) };
    let session = core.start(&opening, &environment)?.map_err(Error::msg)?;
    let model = Model {
        api: if arguments.anthropic { Api::Anthropic } else { Api::Openai },
        url: arguments.url.clone(),
        name: arguments.model.clone(),
        key: std::env::var("COUNTERSIGN_API_KEY").unwrap_or_default(),
    };
    let (zone, compact) = (case.zone.clone(), arguments.compact);
    let settings = Settings {
        model: Some(model),
        planner: None,
        reviewer: None,
        zone,
        compact,
        first_looks: Vec::new(),
        brief: None,
        window: None,
    };
    let driver = core.create_driver(&settings, session, None)?.map_err(Error::msg)?;
    let mut calls = 0;
    loop {
        match core.next_action(driver, session)? {
            Action::CallModel(request) => {
                calls += 1;
                core.call_model(driver, session, request, || false)?;
            }
            Action::Sleep(milliseconds) => {
                std::thread::sleep(Duration::from_millis(milliseconds));
                clock += Duration::from_millis(milliseconds);
                core.set_clock(clock);
            }
            Action::AskPerson | Action::Finished => break,
            _ => core.answer(
                driver,
                session,
                &Answer::Unobservable("The page has not loaded. Plan without it.".to_owned()),
            )?,
        }
    }
    let view = core.view(session)?;
    let tokens = view.tokens.iter().fold((0, 0), |sum, used| (sum.0 + used.input, sum.1 + used.output));
    let Some(plan) = core.plan(session, None)?.filter(|_| view.phase == Phase::Proposed) else {
        let why = core.trouble(driver)?.unwrap_or_else(|| format!("no plan: {}", case_name(view.phase)));
        return Ok(Attempt { fields: Err(why), calls, tokens });
    };
    let written: Value = serde_json::from_str(&core.write_plan(plan, Format::Json)?.map_err(Error::msg)?.text)?;
    let kind = written.pointer("/schedule/kind").and_then(Value::as_str);
    let fields = Fields {
        ledger: written.pointer("/memory/ledger").is_some(),
        schedule: kind.map(|kind| if matches!(kind, "interval" | "calendar") { "repeating" } else { kind }.to_owned()),
        first_run: core.next_runs(plan, &case.now, 1)?.unwrap_or_default().pop(),
    };
    Ok(Attempt { fields: Ok(fields), calls, tokens })
}
