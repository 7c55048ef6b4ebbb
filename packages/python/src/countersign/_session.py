"""A session in the component, whose every answer is stored before anyone sees it."""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wasmtime.component import Variant

from ._component import Instance, record
from ._journal import FolderJournal, Head, MemoryJournal
from ._tool import Tool
from .errors import CountersignError, StoreError


@dataclass(frozen=True)
class Settings:
    workspace: Path
    model: str | None
    protected: list[str]
    enforcement: str
    time_limit: float
    memory_limit: int


@dataclass(frozen=True)
class _Loaded:
    instance: Instance
    session: object
    toolkit: object


class Session:
    """It starts or opens at its first use, because an approval is void in a host that lacks a granted tool."""

    def __init__(self, id: str, request: str, journal: FolderJournal | MemoryJournal, settings: Settings) -> None:
        self.id = id
        self.settings = settings
        self.tools: dict[str, Tool] = {}
        self._request = request
        self._journal = journal
        self._lock = threading.RLock()
        self._loaded: _Loaded | None = None
        self._own_tools: set[str] = set()
        self._restart = "process"
        self._is_closed = False

    def add(self, tool: Tool) -> None:
        with self._lock:
            if self._restart != "process":
                raise CountersignError(f"{tool.name} comes too late; declare every tool before the gate's first use")
            if self.tools.setdefault(tool.name, tool) is not tool:
                raise ValueError(f"name: the gate has a tool {tool.name!r} already; give this one another name")

    def is_own_tool(self, name: str) -> bool:
        with self._lock:
            self._load()
            return name in self._own_tools

    def entries(self) -> list[str]:
        with self._lock:
            self._load()
            return list(self._journal.read())

    def method(self, name: str, *arguments: object) -> Any:
        return self.command("sessions", f"[method]session.{name}", *arguments)

    def toolkit(self, name: str, *arguments: object) -> Any:
        with self._lock:
            loaded = self._load()
            return self.call("tooling", f"[method]toolkit.{name}", loaded.toolkit, loaded.session, *arguments)

    def start_conversation(self) -> None:
        with self._lock:
            self.call("tooling", "[method]toolkit.start-conversation", self._load().toolkit)

    def command(self, interface: str, function: str, *arguments: object) -> Any:
        """A function whose first argument is the session."""
        with self._lock:
            return self.call(interface, function, self._load().session, *arguments)

    def call(self, interface: str, function: str, *arguments: object) -> Any:
        with self._lock:
            loaded = self._load()
            # After any failure, the instance may know of entries that the journal lacks.
            self._loaded = None
            result = loaded.instance.call(interface, function, *arguments)
            self._store(loaded)
            self._loaded = loaded
            return result

    def close(self) -> None:
        with self._lock:
            self._is_closed, self._loaded = True, None
            self._journal.close()

    def _store(self, loaded: _Loaded) -> None:
        if entries := loaded.instance.call("sessions", "[method]session.take-entries", loaded.session):
            end = loaded.instance.call("sessions", "[method]session.head", loaded.session)
            place = self.settings
            head = Head(entries=end.entries, hash=end.hash, workspace=place.workspace, model=place.model)
            self._journal.append(entries, head)

    def _load(self) -> _Loaded:
        if self._is_closed:
            raise CountersignError("the gate is closed; use Gate.open to go on with a stored session")
        if self._loaded:
            return self._loaded
        instance = Instance(self.settings.time_limit, self.settings.memory_limit)
        tools = [tool.for_component() for tool in self.tools.values()]
        # With no time zone, the model cannot propose a schedule.
        toolkit = instance.call("tooling", "[constructor]toolkit", None)
        own_tools = instance.call("tooling", "[method]toolkit.definitions", toolkit, tools)
        if isinstance(own_tools, str):
            raise CountersignError(own_tools)
        loaded = _Loaded(instance, self._start_or_open(instance, self._environment(tools)), toolkit)
        self._store(loaded)
        self._loaded, self._own_tools, self._restart = loaded, {tool.name for tool in own_tools}, "worker"
        return loaded

    def _start_or_open(self, instance: Instance, environment: object) -> object:
        if head := self._journal.head:
            known, entries = record(entries=head.entries, hash=head.hash), self._journal.read()
            session = instance.call("sessions", "[static]session.open", entries, known, environment, self._restart)
            if isinstance(session, str):
                raise StoreError(f"the session {self.id} cannot be used, and is left as it is: {session}")
        else:
            opening = record(id=self.id, request=self._request, page=None, mode="act")
            session = instance.call("sessions", "[static]session.start", opening, environment)
            if isinstance(session, str):
                raise CountersignError(session)
        return session

    def _environment(self, tools: list[object]) -> object:
        return record(
            tools=tools,
            workspace=str(self.settings.workspace),
            model=self.settings.model,
            protected=self.settings.protected,
            enforcement=Variant(self.settings.enforcement),
            review="always",
            read_commands=[],
            stale_after_seconds=None,
            stalled_after_seconds=None,
        )
