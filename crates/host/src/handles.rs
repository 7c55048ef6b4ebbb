//! Handles to what lives inside an instance, each of a type of its own.

use wasmtime::component::ResourceAny;

/// A handle is good for the instance that made it, until [`Countersign::release`](crate::Countersign::release).
#[allow(private_bounds)]
pub trait Handle: Cast<ResourceAny> {}

/// Between the public types and the bindings'. All but handles are the same in both.
pub(crate) trait Cast<T> {
    fn cast(self) -> T;
}

impl<T> Cast<T> for T {
    fn cast(self) -> T {
        self
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => { $(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(ResourceAny);

        impl Handle for $name {}

        impl Cast<ResourceAny> for $name {
            fn cast(self) -> ResourceAny {
                self.0
            }
        }

        impl Cast<$name> for ResourceAny {
            fn cast(self) -> $name {
                $name(self)
            }
        }

        impl Cast<Option<$name>> for Option<ResourceAny> {
            fn cast(self) -> Option<$name> {
                self.map($name)
            }
        }

        impl Cast<Option<ResourceAny>> for Option<$name> {
            fn cast(self) -> Option<ResourceAny> {
                self.map(|handle| handle.0)
            }
        }

        impl<E> Cast<Result<$name, E>> for Result<ResourceAny, E> {
            fn cast(self) -> Result<$name, E> {
                self.map($name)
            }
        }
    )* };
}

handles! {
    /// A valid plan, which never changes.
    Plan
    /// A journal that is being read a part at a time.
    Replay
    /// One request, its plan and its run.
    Session
    /// Countersign's own tools, for a host with its own loop.
    Toolkit
    /// The agent loop, for a host with none.
    Driver
}
