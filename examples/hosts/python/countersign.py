"""Loads countersign.wasm, and calls its functions by their names in wit/."""

import secrets
import time
from pathlib import Path
from typing import Any

from wasmtime import Config, Engine, Store
from wasmtime.component import Component, Linker, Record

MAX_MEMORY = 1 << 30


def record(**fields: object) -> Record:
    """A WIT record. Write each `-` in a field's name as `_`."""
    made = Record()
    vars(made).update({name.replace("_", "-"): value for name, value in fields.items()})
    return made


def succeeded(result: Any) -> Any:
    """The value of a `result<T, string>`. wasmtime gives either side bare."""
    if isinstance(result, str):
        raise ValueError(result)
    return result


def _now(_store: object) -> Record:
    seconds, nanoseconds = divmod(time.time_ns(), 1_000_000_000)
    return record(seconds=seconds, nanoseconds=nanoseconds)


class Countersign:
    """One instance. A trap is raised as an exception: make no tool call after one."""

    def __init__(self, component: Path) -> None:
        config = Config()
        config.cache = True
        engine = Engine(config)
        linker = Linker(engine)
        with linker.root() as root:
            with root.add_instance("wasi:clocks/wall-clock@0.2.0") as clock:
                clock.add_func("now", _now)
            with root.add_instance("wasi:random/random@0.2.0") as random:
                random.add_func("get-random-u64", lambda _store: secrets.randbits(64))
        self._store = Store(engine)
        self._store.set_limits(memory_size=MAX_MEMORY)
        self._instance = linker.instantiate(self._store, Component(engine, component.read_bytes()))

    def __call__(self, interface: str, function: str, *arguments: object) -> Any:
        """Such as `("agent", "call-tool", session, call)` or `("sessions", "[method]session.view", session)`."""
        store, instance = self._store, self._instance
        outer = instance.get_export_index(store, f"countersign:planner/{interface}@0.1.1")
        index = outer and instance.get_export_index(store, function, outer)
        found = index and instance.get_func(store, index)
        if not found:
            raise LookupError(f"the component has no function {function!r} in {interface!r}")
        result = found(store, *arguments)
        found.post_return(store)
        return result
