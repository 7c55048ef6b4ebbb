//! The terminal agent: does what the driver asks, and stores each entry first.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, ensure};
use countersign_host::driving::{self, Action, Answer, Errand};
use countersign_host::review::{Phase, StepState};
use countersign_host::sessions::{Environment, Opening, Restart};
use countersign_host::types::Call;
use countersign_host::{Countersign, Driver, Session};

use crate::arguments::{ModelFlags, Run, RunOptions, Stored};
use crate::settings::Settings;
use crate::store::{self, Record, Writer};
use crate::terminal::{self, say};
use crate::tools::{self, Tools};
use crate::{draw, files};

pub(crate) struct Agent {
    pub(crate) core: Countersign,
    pub(crate) session: Session,
    pub(crate) driver: Driver,
    pub(crate) tools: Tools,
    /// The revision that a program passed with `--approve`, until it is used.
    pub(crate) approved_revision: Option<String>,
    writer: Writer,
    /// The last call, and the steps, already shown as progress.
    shown_call: u64,
    shown_steps: BTreeSet<String>,
}

/// What a session needs to know of this host.
struct Setup {
    environment: Environment,
    settings: driving::Settings,
    tools: Tools,
    flags: ModelFlags,
}

impl Setup {
    fn new(core: &mut Countersign, workspace: PathBuf, flags: ModelFlags) -> Result<Self> {
        let settings = Settings::load()?;
        let models = settings.models(&flags, &core.presets()?)?;
        let mut environment = environment(core, &workspace)?;
        environment.model = models.executor.as_ref().map(|model| format!("{} at {}", model.name, model.url));
        settings.apply_to(&mut environment);
        let compact = settings.compact || flags.compact;
        let tools = Tools { workspace, hidden_variables: models.key_variables, compact };
        let named_zone = std::env::var("TZ")
            .ok()
            .map(|zone| zone.trim_start_matches(':').to_owned())
            .filter(|zone| !zone.is_empty());
        let settings = driving::Settings {
            model: models.executor,
            planner: models.planner,
            reviewer: models.reviewer,
            zone: named_zone.or_else(|| iana_time_zone::get_timezone().ok()).unwrap_or_default(),
            compact,
            first_looks: tools.first_looks(),
            brief: None,
            window: None,
        };
        Ok(Self { environment, settings, tools, flags })
    }
}

/// This host's tools in a workspace, without the user's settings.
pub(crate) fn environment(core: &mut Countersign, workspace: &Path) -> Result<Environment> {
    let tools = core.read_tools(tools::CATALOGUE)?.map_err(Error::msg)?;
    let workspace = workspace.to_str().context("the workspace's path is not valid Unicode")?.to_owned();
    Ok(Environment { workspace: Some(workspace), protected: files::own_places(), ..Environment::with_tools(tools) })
}

pub(crate) fn start(mut core: Countersign, run: Run) -> Result<ExitCode> {
    let plan = run.plan.as_deref().map(|path| files::read_plan(&mut core, path)).transpose()?;
    let request = run.request.or_else(|| Some(format!("Carry out {}", run.plan?.display()))).unwrap_or_default();
    ensure!(!request.trim().is_empty(), "the request is empty; say what you want done");
    let mut setup = Setup::new(&mut core, std::env::current_dir()?.canonicalize()?, run.options.model.clone())?;
    if plan.is_none() {
        ensure!(
            setup.settings.model.is_some(),
            "no model is set. Add --preset ollama --model NAME (or --url), or put the same in {}. A plan of exact calls needs none: --plan FILE",
            files::settings_file()?.display()
        );
        let brief =
            run.brief.map_or_else(|| crate::review::offer_brief(&setup.tools.workspace), |path| Ok(Some(path)))?;
        setup.settings.brief = brief.as_deref().map(files::read).transpose()?;
    }
    let session = core.start(&Opening::of(request), &setup.environment)?.map_err(Error::msg)?;
    if let Some(plan) = plan {
        core.edit(session, plan)?.map_err(|refusal| anyhow!(refusal.message))?;
    }
    Agent::new(core, session, setup, None, &run.options)?.run()
}

pub(crate) fn resume(mut core: Countersign, stored: &Stored) -> Result<ExitCode> {
    let (writer, record) = Writer::open(&store::find(&stored.id)?)?;
    let mut setup = Setup::new(&mut core, record.workspace.clone(), stored.options.model.clone().over(&record.flags))?;
    setup.settings.brief = writer.kept(store::BRIEF)?;
    let session = open(&mut core, &record, &setup.environment, Restart::Process)?;
    Agent::new(core, session, setup, Some(writer), &stored.options)?.run()
}

pub(crate) fn clone(mut core: Countersign, stored: &Stored) -> Result<ExitCode> {
    let record = Record::read(&store::find(&stored.id)?)?;
    let setup = Setup::new(
        &mut core,
        std::env::current_dir()?.canonicalize()?,
        stored.options.model.clone().over(&record.flags),
    )?;
    let original = open(&mut core, &record, &setup.environment, Restart::Inspect)?;
    let session = core.clone_session(original)?.map_err(|refusal| anyhow!(refusal.message))?;
    Agent::new(core, session, setup, None, &stored.options)?.run()
}

pub(crate) fn open(
    core: &mut Countersign,
    record: &Record,
    environment: &Environment,
    restart: Restart,
) -> Result<Session> {
    core.open(&record.entries, Some(&record.head), environment, restart)?
        .map_err(Error::msg)
        .with_context(|| store::damaged(&record.folder))
}

impl Agent {
    fn new(
        mut core: Countersign,
        session: Session,
        setup: Setup,
        writer: Option<Writer>,
        options: &RunOptions,
    ) -> Result<Self> {
        let snapshot = writer.as_ref().map(|writer| writer.kept(store::CONVERSATION)).transpose()?.flatten();
        let snapshot = snapshot.as_deref().map(String::from_utf8_lossy);
        let driver = core.create_driver(&setup.settings, session, snapshot.as_deref())?.map_err(Error::msg)?;
        // Coming back to a session is asking to try again.
        core.start_errand(driver, session, Errand::TryAgain)?.map_err(Error::msg)?;
        let view = core.view(session)?;
        let mut writer = writer.map_or_else(|| Writer::create(&view.id, &setup.tools.workspace), Ok)?;
        writer.flags = setup.flags;
        setup.settings.brief.iter().try_for_each(|brief| writer.keep(store::BRIEF, brief))?;
        let steps = view.card.into_iter().flat_map(|card| card.steps);
        Ok(Self {
            core,
            session,
            driver,
            tools: setup.tools,
            approved_revision: options.approve.clone(),
            writer,
            shown_call: view.activity.last().map_or(0, |call| call.id),
            shown_steps: steps.filter(|step| step.state == StepState::Done).map(|step| step.id).collect(),
        })
    }

    fn run(mut self) -> Result<ExitCode> {
        let farewell = format!("Nothing is lost. To go on: countersign resume {}", self.core.id(self.session)?);
        terminal::catch_interrupts(farewell.clone())?;
        let ended = self.drive()?;
        let phase = self.core.phase(self.session)?;
        if ended {
            self.writer.forget(store::CONVERSATION)?;
            terminal::print(&draw::outcome(&self.core.view(self.session)?))?;
            return Ok(if matches!(phase, Phase::Completed | Phase::Answered) {
                ExitCode::SUCCESS
            } else {
                terminal::INCOMPLETE.into()
            });
        }
        say(&format!("\n{farewell}"));
        let only_planned = phase == Phase::Proposed && self.core.is_plan_only(self.driver)?;
        Ok(if only_planned { ExitCode::SUCCESS } else { terminal::INCOMPLETE.into() })
    }

    /// Returns whether the session came to its end, rather than being left for later.
    fn drive(&mut self) -> Result<bool> {
        let (driver, session) = (self.driver, self.session);
        loop {
            if terminal::take_interrupt() && self.core.pause(session)?.is_err() {
                self.save()?;
                return Ok(false);
            }
            let action = self.core.next_action(driver, session)?;
            self.save()?;
            self.show_progress()?;
            let answer = match action {
                Action::CallModel(request) => {
                    if self.core.phase(session)? != Phase::Running {
                        say("Asking the model…");
                    }
                    self.core.call_model(driver, session, request, terminal::is_interrupted)?;
                    continue;
                }
                Action::Observe(sighting) => self.tools.observe(&sighting),
                Action::RunTool(call) => self.run_tool(&call)?,
                Action::LookAtPage => Answer::Unobservable("The terminal has no page.".to_owned()),
                Action::Sleep(milliseconds) => {
                    std::thread::sleep(Duration::from_millis(milliseconds.min(200)));
                    continue;
                }
                Action::Finished if self.core.phase(session)? != Phase::Failed => return Ok(true),
                Action::AskPerson | Action::Finished => {
                    self.writer.keep(store::CONVERSATION, self.core.snapshot(driver, session)?.as_bytes())?;
                    let goes_on = self.ask_person()?;
                    self.save()?;
                    if goes_on { continue } else { return Ok(false) }
                }
            };
            self.core.answer(driver, session, &answer)?;
        }
    }

    fn run_tool(&mut self, call: &Call) -> Result<Answer> {
        if self.core.phase(self.session)? == Phase::Planning {
            for (path, digest) in self.tools.files_named_by(call) {
                self.core.report_file(self.session, &path, &digest)?.map_err(|refusal| anyhow!(refusal.message))?;
            }
        }
        Ok(Answer::Ran(self.tools.run(call)))
    }

    fn save(&mut self) -> Result<()> {
        let entries = self.core.take_entries(self.session)?;
        if entries.is_empty() { Ok(()) } else { self.writer.append(&entries, self.core.head(self.session)?) }
    }

    fn show_progress(&mut self) -> Result<()> {
        let view = self.core.view(self.session)?;
        let shown = self.shown_call;
        for call in view.activity.iter().filter(|call| call.id > shown) {
            if let Some(line) = draw::activity(call) {
                say(&line);
                self.shown_call = call.id;
            }
        }
        let done = view.card.into_iter().flat_map(|card| card.steps).filter(|step| step.state == StepState::Done);
        let announce = |step: countersign_host::review::StepCard| {
            if !self.shown_steps.contains(&step.id) {
                say(&draw::step_done(&step.action));
            }
            step.id
        };
        self.shown_steps = done.map(announce).collect();
        Ok(())
    }
}
