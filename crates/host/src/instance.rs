//! Loading the component, and stopping it when it goes wrong.

use std::path::Path;
use std::time::Duration;

use wasmtime::component::{HasSelf, Linker, ResourceAny};
use wasmtime::{Config, Engine, Store, Trap};

use crate::handles::Cast;
use crate::imports::Imports;
use crate::{Error, Handle, bindings, cache};

const MAX_MEMORY: usize = 1 << 30;
/// Where addresses are scarce, the memory is moved each time that it has grown by this much.
const ROOM_TO_GROW: u64 = 64 << 20;
const MAX_CALL_TIME: Duration = Duration::from_secs(30);
/// Time is counted in ticks, so that a process that was suspended in the middle of a call is not charged for that.
const TICK: Duration = Duration::from_millis(50);

/// One instance of the component. It can hold any number of sessions, and takes one call at a time.
pub struct Countersign {
    compiled: bindings::CountersignPre<Imports>,
    store: Store<Imports>,
    exports: bindings::Countersign,
    max_call_time: Duration,
    /// A call that was cut short may have left the component's state half changed.
    stopped: Option<Error>,
}

impl Countersign {
    /// Compiles the component, which takes a second or more, and starts an instance.
    ///
    /// With `cache`, the compiled code is kept in that folder, which is made if need be. It is native code, so the
    /// folder is used only on Unix and only if no other user has access to it. No tool of the agent's should be able
    /// to write there: list it in [`Environment::protected`](crate::sessions::Environment::protected).
    pub fn load(component: &[u8], cache: Option<&Path>) -> Result<Self, Error> {
        let compile = || {
            let engine = Engine::new(&config())?;
            let component = cache::compiled(&engine, component, cache)?;
            let mut linker = Linker::new(&engine);
            bindings::Countersign::add_to_linker::<_, HasSelf<_>>(&mut linker, |imports| imports)?;
            keep_time(&engine)?;
            bindings::CountersignPre::new(linker.instantiate_pre(&component)?)
        };
        let imports = Imports { max_memory: MAX_MEMORY, clock: None };
        Self::instantiate(compile().map_err(Error::not_loaded)?, imports, MAX_CALL_TIME)
    }

    /// Another instance with the same limits and clock, and no sessions. Nothing is compiled again.
    pub fn fresh(&self) -> Result<Self, Error> {
        Self::instantiate(self.compiled.clone(), *self.store.data(), self.max_call_time)
    }

    /// The most memory that the instance may grow to. It is 1 GiB until set.
    pub fn limit_memory(&mut self, bytes: usize) {
        self.store.data_mut().max_memory = bytes;
    }

    /// The longest that one call may take, to within a tenth of a second. It is 30 seconds until set.
    pub fn limit_time(&mut self, per_call: Duration) {
        self.max_call_time = per_call;
    }

    /// Stops the component's clock at this long after 1970, as for a test or for replaying a recorded session.
    pub fn set_clock(&mut self, since_1970: Duration) {
        self.store.data_mut().clock = Some(since_1970);
    }

    /// Frees what a handle names. Otherwise it lasts as long as the instance. Store a session's entries first.
    pub fn release(&mut self, handle: impl Handle) -> Result<(), Error> {
        self.enter(|_, store| Cast::<ResourceAny>::cast(handle).resource_drop(store))
    }

    /// The only way into the component.
    pub(crate) fn enter<T>(
        &mut self,
        call: impl FnOnce(&bindings::Countersign, &mut Store<Imports>) -> wasmtime::Result<T>,
    ) -> Result<T, Error> {
        if let Some(error) = &self.stopped {
            return Err(error.clone());
        }
        self.store.set_epoch_deadline(ticks(self.max_call_time));
        call(&self.exports, &mut self.store).map_err(|error| {
            let error = match (error.downcast_ref::<Error>(), error.downcast_ref::<Trap>()) {
                (Some(ours), _) => ours.clone(),
                (_, Some(Trap::Interrupt)) => Error::OutOfTime(self.max_call_time),
                _ => Error::Trapped(error.root_cause().to_string()),
            };
            self.stopped.insert(error).clone()
        })
    }

    fn instantiate(
        compiled: bindings::CountersignPre<Imports>,
        imports: Imports,
        max_call_time: Duration,
    ) -> Result<Self, Error> {
        let mut store = Store::new(compiled.engine(), imports);
        store.limiter(|imports| imports);
        store.set_epoch_deadline(ticks(max_call_time));
        let exports = compiled.instantiate(&mut store).map_err(Error::not_loaded)?;
        Ok(Self { compiled, store, exports, max_call_time, stopped: None })
    }
}

fn config() -> Config {
    let mut config = Config::new();
    config.epoch_interruption(true);
    // Wasmtime sets 4 GiB of addresses aside to spare a check at each access, and each compiling thread takes more.
    if has_address_limit() {
        config.memory_reservation(0).memory_reservation_for_growth(ROOM_TO_GROW).parallel_compilation(false);
    }
    config
}

/// As `ulimit -v` sets on Linux.
fn has_address_limit() -> bool {
    let limits = std::fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let limit = limits.lines().find_map(|line| line.strip_prefix("Max address space"));
    limit.is_some_and(|limit| !limit.trim_start().starts_with("unlimited"))
}

/// One more than fits, since the first tick may come at once.
fn ticks(time: Duration) -> u64 {
    u64::from(u32::try_from(time.as_nanos().div_ceil(TICK.as_nanos())).unwrap_or(u32::MAX)) + 1
}

/// The thread ends with the engine's last instance.
fn keep_time(engine: &Engine) -> std::io::Result<()> {
    let engine = engine.weak();
    let tick = move || {
        while engine.upgrade().map(|engine| engine.increment_epoch()).is_some() {
            std::thread::sleep(TICK);
        }
    };
    std::thread::Builder::new().name("countersign-time".to_owned()).spawn(tick).map(drop)
}
