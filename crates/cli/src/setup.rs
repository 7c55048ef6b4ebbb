//! What a session needs to know of this host: its tools, its models and the user's rules.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Error, Result, ensure};
use countersign_host::sessions::{Environment, Opening};
use countersign_host::{Countersign, Session, driving};

use crate::arguments::{ModelFlags, Output};
use crate::settings::{Models, Settings};
use crate::store::RunLocation;
use crate::tools::{self, Sandboxed, Tools};
use crate::{clock, draw, files, terminal};

pub(crate) struct Setup {
    pub(crate) place: RunLocation,
    pub(crate) settings: Settings,
    pub(crate) environment: Environment,
    pub(crate) driving: driving::Settings,
    pub(crate) tools: Tools,
    pub(crate) sandbox: Option<Sandboxed>,
    /// Why there is no model although one is named, such as a missing key. A plan of exact calls can do without.
    pub(crate) model_problem: Option<Error>,
}

impl Setup {
    pub(crate) fn new(core: &mut Countersign, place: RunLocation) -> Result<Self> {
        let workspace = place.workspace.clone();
        ensure!(
            workspace.canonicalize().is_ok_and(|real| real == workspace && real.is_dir()),
            "its workspace {} is gone or has moved; put it back, or use `clone` in the new folder",
            workspace.display()
        );
        let settings = Settings::load(&workspace)?;
        let tools = Tools::start(workspace.clone(), &settings, settings.key_variables(&core.presets()?))?;
        let mut environment = with_tools(core, &workspace, tools.catalogue()?.to_string().as_bytes())?;
        settings.apply_to(&mut environment);
        let driving = driving::Settings {
            model: None,
            planner: None,
            reviewer: None,
            zone: clock::zone(),
            compact: false,
            first_looks: tools.first_looks(),
            brief: None,
            window: None,
        };
        let flags = place.flags.clone();
        let mut setup = Self { place, settings, environment, driving, tools, sandbox: None, model_problem: None };
        match setup.settings.models(&flags, &core.presets()?) {
            Ok(models) => setup.use_models(models, flags),
            Err(problem) => (setup.model_problem, setup.place.model) = (Some(problem), None),
        }
        Ok(setup)
    }

    /// Call it before anything may run. Returns why there is no sandbox, unless the user turned it off.
    pub(crate) fn open_sandbox(&mut self) -> Option<String> {
        let opened = self.settings.sandbox.enabled.then(|| Sandboxed::open(&self.tools, &self.settings.sandbox));
        let problem = opened.transpose().map(|sandbox| self.sandbox = sandbox).err();
        self.place.confined = self.sandbox.is_some();
        problem.map(|why| format!("Commands will run without a sandbox. {why:#}"))
    }

    pub(crate) fn start(&self, core: &mut Countersign, opening: &Opening, earlier: Option<Session>) -> Result<Session> {
        core.start_with(opening, &self.environment, self.place.confined, earlier)?.map_err(Error::msg)
    }

    pub(crate) fn require_model(&self) -> Result<()> {
        ensure!(
            self.driving.model.is_some(),
            "no model is set. Add --preset ollama --model NAME (or --url), or put the same in {}. A plan of exact calls needs none: run --plan FILE",
            files::settings_file()?.display()
        );
        Ok(())
    }

    pub(crate) fn use_models(&mut self, models: Models, flags: ModelFlags) {
        let named = models.executor.as_ref().map(|model| format!("{} at {}", model.name, model.url));
        (self.environment.model, self.place.model, self.model_problem) = (named.clone(), named, None);
        let driving = &mut self.driving;
        (driving.model, driving.planner, driving.reviewer) = (models.executor, models.planner, models.reviewer);
        (driving.window, driving.compact) = (models.window, self.settings.compact || flags.compact);
        (self.tools.compact, self.place.flags) = (driving.compact, flags);
    }

    pub(crate) fn require_named_models(&mut self) -> Result<()> {
        self.model_problem.take().map_or(Ok(()), Err)
    }
}

/// The built-in tools in a workspace, without the user's settings.
pub(crate) fn environment(core: &mut Countersign, workspace: &Path) -> Result<Environment> {
    with_tools(core, workspace, tools::BUILT_IN)
}

pub(crate) fn with_tools(core: &mut Countersign, workspace: &Path, catalogue: &[u8]) -> Result<Environment> {
    let tools = core.read_tools(catalogue)?.map_err(Error::msg).context("the tools cannot be used")?;
    let protected = files::own_places(workspace);
    let workspace = workspace.to_str().context("the workspace's path is not valid Unicode")?.to_owned();
    Ok(Environment { workspace: Some(workspace), protected, ..Environment::with_tools(tools) })
}

/// Fails if a server did not start, after listing the tools that there are.
pub(crate) fn list_tools(core: &mut Countersign, output: Output) -> Result<ExitCode> {
    let Setup { tools, environment, .. } =
        Setup::new(core, RunLocation { workspace: files::workspace()?, ..RunLocation::default() })?;
    if output.json {
        terminal::print_json(&tools.catalogue()?)?;
    } else {
        terminal::print(&draw::tools(&environment.tools))?;
    }
    tools.problems.iter().for_each(|problem| terminal::say(problem));
    Ok(if tools.problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
