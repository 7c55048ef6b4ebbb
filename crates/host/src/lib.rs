//! Runs the Countersign component under wasmtime. `wit/` documents each call; this crate adds no rule.
//!
//! Every method's outer `Result` is a trap. Treat it as a refusal, and open the session again in a new instance.

mod cache;
mod calls;
pub mod http;

use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use wasmtime::component::{HasSelf, Linker, ResourceAny};
use wasmtime::{Engine, Store, StoreLimits, StoreLimitsBuilder};

pub use self::bindings::countersign::planner::{review, types};
pub use self::bindings::exports::countersign::planner::{agent, driving, plans, sessions, tooling};
use self::bindings::wasi::{clocks::wall_clock, random::random};

#[allow(unreachable_pub, clippy::all, clippy::restriction)]
mod bindings {
    wasmtime::component::bindgen!({ path: "../../wit", world: "countersign", imports: { default: trappable } });
}

/// The most memory that the component may take.
const MAX_MEMORY: usize = 1 << 30;

/// Handles to what lives inside an instance. They last as long as it does.
pub type Plan = ResourceAny;
pub type Session = ResourceAny;
pub type Driver = ResourceAny;
pub type Toolkit = ResourceAny;

/// One instance of the component.
pub struct Countersign {
    store: Store<Imports>,
    exports: bindings::Countersign,
}

struct Imports {
    limits: StoreLimits,
    /// Since 1970, when the host has set the clock.
    clock: Option<Duration>,
}

impl Countersign {
    /// Compiling takes seconds, so with `cache` the result is kept in that folder.
    pub fn load(component: &[u8], cache: Option<&Path>) -> Result<Self> {
        let engine = Engine::default();
        let component = cache::compiled(&engine, component, cache)?;
        let mut linker = Linker::new(&engine);
        bindings::Countersign::add_to_linker::<_, HasSelf<_>>(&mut linker, |imports| imports)?;
        let mut store = Store::new(
            &engine,
            Imports { limits: StoreLimitsBuilder::new().memory_size(MAX_MEMORY).build(), clock: None },
        );
        store.limiter(|imports| &mut imports.limits);
        let exports = bindings::Countersign::instantiate(&mut store, &component, &linker)?;
        Ok(Self { store, exports })
    }

    /// Stops the component's clock at this long after 1970, as for replaying a recorded session.
    pub fn set_clock(&mut self, since_1970: Duration) {
        self.store.data_mut().clock = Some(since_1970);
    }
}

impl wall_clock::Host for Imports {
    fn now(&mut self) -> wasmtime::Result<wall_clock::Datetime> {
        let now = self.clock.map_or_else(|| SystemTime::now().duration_since(SystemTime::UNIX_EPOCH), Ok)?;
        Ok(wall_clock::Datetime { seconds: now.as_secs(), nanoseconds: now.subsec_nanos() })
    }
}

impl random::Host for Imports {
    fn get_random_u64(&mut self) -> wasmtime::Result<u64> {
        getrandom::u64().map_err(wasmtime::Error::msg)
    }
}

impl types::Host for Imports {}
impl review::Host for Imports {}

impl types::Context {
    /// For a call that is not on a page.
    pub fn none() -> Self {
        Self { url: None, control: None, role: None, link: None, destructive: false, fields: Vec::new(), secret: false }
    }
}

impl sessions::Opening {
    /// A request to act on, made on no page.
    pub fn of(request: impl Into<String>) -> Self {
        Self { id: None, request: request.into(), page: None, mode: types::Mode::Act }
    }
}

impl sessions::Environment {
    /// A host with these tools and nothing else, enforcing the plan.
    pub fn with_tools(tools: Vec<types::Tool>) -> Self {
        Self {
            tools,
            workspace: None,
            model: None,
            protected: Vec::new(),
            enforcement: sessions::Enforcement::Enforce,
            review: sessions::ReviewRule::Always,
            read_commands: Vec::new(),
            stale_after_seconds: None,
            stalled_after_seconds: None,
        }
    }
}

/// The name that `wit/` gives a case of one of its enums, such as `no-grant`.
pub fn case_name(case: impl std::fmt::Debug) -> String {
    let debug = format!("{case:?}");
    let letters = debug.rsplit("::").next().unwrap_or_default().char_indices();
    letters
        .flat_map(|(at, c)| {
            (at > 0 && c.is_ascii_uppercase()).then_some('-').into_iter().chain([c.to_ascii_lowercase()])
        })
        .collect()
}
