//! The sandbox on Linux: bubblewrap for the confinement, and overlayfs for the layers.

mod bubblewrap;
mod build_output;
mod collect;
mod disk;
mod dropped;
mod environment;
mod forwarder;
mod git_config;
mod git_index;
mod index;
mod launch;
mod layer;
mod limits;
mod mounts;
mod network;
mod output;
mod places;
mod proxy;
mod reaches;
mod relay;
mod repository;
mod secrets;
mod staged;
mod stale;
mod system;
mod system_calls;
mod toolchains;
mod view;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ScopedJoinHandle};

use anyhow::{Context, Result, anyhow};

use self::bubblewrap::Bubblewrap;
use self::collect::{Collected, Collector};
use self::disk::Moment;
use self::dropped::Dropped;
pub use self::forwarder::forward;
use self::index::{Findings, Index};
use self::launch::{Launch, Waiting};
use self::layer::{Layer, Side};
pub use self::layer::{caller_folder, forget_layer};
use self::network::Network;
use self::output::Output;
use self::places::SandboxFolders;
use self::reaches::Reaches;
use self::secrets::Secrets;
use self::view::View;
use crate::{Ending, Finished, Options, Permission, Stop, Unavailable, credentials, secret_values};

pub struct Sandbox {
    options: Options,
    places: SandboxFolders,
    bubblewrap: Bubblewrap,
    layer: Layer,
    /// Held while a command runs, since a layer serves one at a time.
    index: Mutex<Index>,
}

struct Prepared<'a> {
    dropped: Dropped<'a>,
    secrets: Secrets,
    view: View,
    network: Option<Network>,
    waiting: Waiting,
}

impl Sandbox {
    /// Takes a layer, and tries the sandbox with a command that does nothing.
    pub fn open(options: Options) -> Result<Self, Unavailable> {
        let sandbox = Self::open_untried(options)?;
        sandbox.try_once().map_err(unavailable)?;
        Ok(sandbox)
    }

    /// For a caller that runs one command and has no other way to run it. If the sandbox does not work, the error from
    /// [`Sandbox::run`] is an [`Unavailable`].
    pub fn open_untried(options: Options) -> Result<Self, Unavailable> {
        let places = SandboxFolders::find(&options).map_err(unavailable)?;
        places.check_workspace()?;
        let bubblewrap = Bubblewrap::find(&options, &places)?;
        let layer = Layer::take(&places, options.layer.as_deref()).map_err(unavailable)?;
        let index = Mutex::new(Index::load(&places));
        Ok(Self { options, places, bubblewrap, layer, index })
    }

    /// Runs `line` with bash. `on_output` gets whole lines as they come, with secret values masked.
    ///
    /// Whether the changes are then applied need not be said. If they are not, the files look newly changed to the next
    /// command, so that no build takes what it made from them for fresh.
    pub fn run(
        &self,
        line: &str,
        permission: &Permission,
        on_output: &mut dyn FnMut(&str),
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Finished> {
        let Self { options, places, bubblewrap, layer, .. } = self;
        let mut index = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        let side = if permission.granted { Side::Granted } else { Side::Ungranted };
        let reaches = Reaches::parse(&permission.reaches, places)?;

        // A large workspace takes as long to look through as the sandbox takes to set up, so they are done side by side.
        let (started, known) = (Moment::now(), index.findings());
        let index = &mut *index;
        let (refreshed, early) = thread::scope(|scope| {
            let refreshing = thread::Builder::new().spawn_scoped(scope, || index.refresh(places));
            let early = self.prepare(line, side, &reaches, &known, started);
            (refreshing.map(ScopedJoinHandle::join), early)
        });
        let refreshed =
            refreshed.map_err(anyhow::Error::from).and_then(|ended| ended.map_err(|_| anyhow!("a thread failed"))?);
        let findings = index.findings();
        let Prepared { mut dropped, secrets, view, network, waiting } = if refreshed.is_ok() && findings == known {
            early?
        } else {
            // It was laid out for other secrets than there are now.
            if let Ok(outdated) = early {
                outdated.network.map(Network::stop);
                outdated.waiting.abandon()?;
            }
            refreshed.context("cannot look for secret files in the workspace")?;
            self.prepare(line, side, &reaches, &findings, started)?
        };

        layer.mark_running()?;
        let mut output = Output::new(&secrets.values, on_output);
        let launch = Launch { bubblewrap, layer, view: &view, limits: options.limits };
        let ending = launch.go(waiting, &mut |bytes| output.add(bytes), should_stop);
        let refused_hosts = network.map(Network::stop).unwrap_or_default();

        let collector = Collector { sandbox: self, side, permission, secrets: &secrets, index, started };
        let mut collected = collector.collect().context("cannot read what the command changed")?;
        dropped.note(&collected.written).context("cannot note what the command changed")?;
        layer.mark_finished()?;

        let ending = match (ending?, collected.objection.take()) {
            (Ending::Exited(_), Some(stop)) => Ending::Stopped(stop),
            (ending, _) => ending,
        };
        if let Ending::Stopped(stop) = &ending {
            collected = Collected::default();
            layer.drop_held()?;
            if matches!(stop, Stop::Written(_) | Stop::DiskFull(_) | Stop::Depth(_)) {
                layer.clear().context("cannot clear the sandbox's layer")?;
            }
        }
        let Collected { files, changed_meanwhile, stayed, hidden_changes, not_deleted, .. } = collected;
        let runs_git = line.split(|c: char| !c.is_alphanumeric() && !"./-_".contains(c)).any(|word| word == "git");
        Ok(Finished {
            ending,
            output: output.finish()?,
            files,
            changed_meanwhile,
            stayed,
            hidden_changes,
            refused_hosts,
            not_deleted,
            git_outside: secrets.repositories.outside(&places.workspace).filter(|_| runs_git && !reaches.has_folders()),
        })
    }

    /// Sets the sandbox up, and leaves the command waiting to begin.
    fn prepare(
        &self,
        line: &str,
        side: Side,
        reaches: &Reaches,
        findings: &Findings,
        started: Moment,
    ) -> Result<Prepared<'_>> {
        let Self { options, places, bubblewrap, layer, .. } = self;
        layer.prepare().context("cannot prepare the sandbox's layer")?;
        let mut dropped = Dropped::load(layer);
        dropped.refresh(places).context("cannot prepare the sandbox's layer")?;
        let secrets = Secrets::hide(self, findings, reaches).context("cannot hide the workspace's secret files")?;
        reaches.check_against(&secrets.repositories, places)?;
        let mut view = View::build(self, side, reaches, &secrets).context("cannot lay out the sandbox")?;
        stale::remove(layer, side, &view.overlays, started).context("cannot prepare the sandbox's layer")?;
        let network = Network::start(self, reaches, &mut view)?;
        let waiting = Launch { bubblewrap, layer, view: &view, limits: options.limits }.start(line)?;
        Ok(Prepared { dropped, secrets, view, network, waiting })
    }

    /// A folder that commands never see, and that lasts as long as the layer. It may not exist yet.
    pub fn caller_folder(&self) -> PathBuf {
        self.layer.folder().join(layer::FOR_CALLER)
    }

    /// For a process that is about to end, and should not wait for its layer to be removed.
    pub fn drop_in_background(self) {
        self.layer.drop_in_background();
    }

    /// Needs no index, which takes a while to make for a large workspace.
    fn try_once(&self) -> Result<()> {
        self.layer.prepare()?;
        let view = View::build(self, Side::Ungranted, &Reaches::default(), &Secrets::default())?;
        let limits = crate::Limits::default();
        let launch = Launch { bubblewrap: &self.bubblewrap, layer: &self.layer, view: &view, limits };
        let mut said = Vec::new();
        let mut keep = |bytes: &[u8]| {
            said.extend_from_slice(bytes);
            Ok(())
        };
        match launch.run("", &mut keep, &|| false)? {
            Ending::Exited(0) => Ok(()),
            _ => anyhow::bail!("bash does not run in the sandbox: {}", String::from_utf8_lossy(&said).trim()),
        }
    }
}

fn unavailable(error: anyhow::Error) -> Unavailable {
    error.downcast().unwrap_or_else(|error| Unavailable::new(format!("{error:#}"), None))
}
