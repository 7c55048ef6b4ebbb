"""Runs countersign.wasm within limits of time and memory, and calls its functions by their names in wit/."""

import contextlib
import functools
import math
import os
import secrets
import sys
import threading
import time
from pathlib import Path
from typing import Any

from wasmtime import Config, Engine, Store, WasmtimeError
from wasmtime.component import Component, Linker, Record, Variant

from .errors import ComponentError, CountersignError

_PACKAGE = Path(__file__).resolve().parent
_TICK_SECONDS = 0.1
_starting = threading.Lock()


def record(**fields: object) -> Record:
    """A WIT record. Write each `-` in a field's name as `_`."""
    made = Record()
    vars(made).update({name.replace("_", "-"): _encodable(value) for name, value in fields.items()})
    return made


def plain(value: Any) -> Any:
    """A WIT value as dictionaries and lists, with Python's spelling of each field's name."""
    if isinstance(value, Record):
        return {name.replace("-", "_"): plain(field) for name, field in vars(value).items()}
    return [plain(item) for item in value] if isinstance(value, list) else value


def own_places() -> list[Path]:
    """This package, the code that wasmtime compiled, and the program's store and settings."""
    home = Path(os.path.expanduser("~"))
    if sys.platform == "darwin":
        library = home / "Library"
        return [_PACKAGE, library / "Caches/BytecodeAlliance.wasmtime", library / "Application Support/countersign"]
    return [
        _PACKAGE,
        Path(os.environ.get("XDG_CACHE_HOME") or home / ".cache") / "wasmtime",
        Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share") / "countersign",
        Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / "countersign",
    ]


def _encodable(value: object) -> object:
    """Half of a surrogate pair has no UTF-8, so it is written out."""
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, Variant):
        return Variant(value.tag, _encodable(value.payload))
    return [_encodable(item) for item in value] if isinstance(value, list) else value


def _now(_store: object) -> Record:
    seconds, nanoseconds = divmod(time.time_ns(), 1_000_000_000)
    return record(seconds=seconds, nanoseconds=nanoseconds)


@functools.cache
def _compiled() -> tuple[Engine, Linker, Component]:
    path = _PACKAGE / "countersign.wasm"
    if not path.exists():
        raise CountersignError(f"{path} is missing; install the wheel that `./dev package` builds")
    config = Config()
    config.epoch_interruption = True
    # A cache that cannot be used only costs time.
    with contextlib.suppress(WasmtimeError):
        config.cache = True
    engine = Engine(config)
    linker = Linker(engine)
    with linker.root() as root:
        with root.add_instance("wasi:clocks/wall-clock@0.2.0") as clock:
            clock.add_func("now", _now)
        with root.add_instance("wasi:random/random@0.2.0") as random:
            random.add_func("get-random-u64", lambda _store: secrets.randbits(64))
    return engine, linker, Component(engine, path.read_bytes())


@functools.cache
def _keep_time(engine: Engine, _process: int) -> None:
    """Once for each process, since a fork has none of its parent's threads."""

    def tick() -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            engine.increment_epoch()

    threading.Thread(target=tick, name="countersign-clock", daemon=True).start()


class Instance:
    """One instance, for one thread at a time. It is of no use after a `ComponentError`."""

    def __init__(self, time_limit: float, memory_limit: int) -> None:
        with _starting:
            self._engine, linker, component = _compiled()
        self._limits = f"it has a time_limit of {time_limit:g} s and a memory_limit of {memory_limit} bytes"
        # The first tick may come at once.
        self._ticks = math.ceil(time_limit / _TICK_SECONDS) + 1
        self._store = Store(self._engine)
        self._store.set_limits(memory_size=memory_limit)
        self._store.set_epoch_deadline(self._ticks)
        try:
            self._instance = linker.instantiate(self._store, component)
        except WasmtimeError as error:
            raise ComponentError(f"Countersign's component could not start; {self._limits}") from error

    def call(self, interface: str, function: str, *arguments: object) -> Any:
        """Such as `("agent", "call-tool", session, call)`. wasmtime gives either side of a `result` bare."""
        store, instance = self._store, self._instance
        outer = instance.get_export_index(store, f"countersign:planner/{interface}@0.1.1")
        index = outer and instance.get_export_index(store, function, outer)
        found = index and instance.get_func(store, index)
        if not found:
            raise CountersignError(f"the component has no function {function!r} in {interface!r}")
        with _starting:
            _keep_time(self._engine, os.getpid())
        store.set_epoch_deadline(self._ticks)
        try:
            result = found(store, *map(_encodable, arguments))
            found.post_return(store)
        except WasmtimeError as error:
            raise ComponentError(f"Countersign's component was stopped; {self._limits}") from error
        return result
