"""One request, its plan and its run."""

import functools
import inspect
import json
import os
import re
import secrets
from collections.abc import Callable, Coroutine, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, ParamSpec, Protocol, TypeVar, overload

from pydantic import Field

from . import _component, _person
from ._calls import Calls
from ._checks import checked
from ._flow import run, run_async
from ._journal import FolderJournal, MemoryJournal
from ._page import Page
from ._session import Session, Settings
from ._tool import Tool
from .browser import BrowserApprover
from .errors import CountersignError, StoreError
from .review import Approver
from .terminal import TerminalApprover
from .tool import Effect, Refusal, Role, ToolDefinition
from .view import Phase, View

P = ParamSpec("P")
R = TypeVar("R")

_Seconds = Annotated[float, Field(gt=0, le=1e9)]
_Bytes = Annotated[int, Field(gt=0, lt=1 << 63)]
_TIME_LIMIT = 30.0
_MEMORY_LIMIT = 1 << 30


class ToolDecorator(Protocol):
    @overload
    def __call__(
        self, function: Callable[P, Coroutine[Any, Any, R]], /
    ) -> Callable[P, Coroutine[Any, Any, R | Refusal]]: ...
    @overload
    def __call__(self, function: Callable[P, R], /) -> Callable[P, R | Refusal]: ...


class Gate:
    """Holds the tool calls that are made for one request to the plan that the person approves.

    Declare the tools with `tool`. Then give the model `instructions` and `tools()`, and pass each of its calls to
    `call` or `acall`. Threads and tasks may share a gate.
    """

    @checked
    def __init__(
        self,
        request: str,
        *,
        approver: Approver | BrowserApprover | None = None,
        store: str | Path | None = None,
        workspace: str | Path = ".",
        model: str | None = None,
        protected: Sequence[str | Path] = (),
        enforcement: Literal["enforce", "log"] = "enforce",
        time_limit: _Seconds = _TIME_LIMIT,
        memory_limit: _Bytes = _MEMORY_LIMIT,
    ) -> None:
        """
        Args:
            request: What the person asked for, in their own words.
            approver: Asks the person. The default asks at the terminal, and with no terminal approves nothing.
            store: The folder in which each session gets a folder. With none, the journal is kept only in memory.
            workspace: The folder that paths are judged against.
            model: The name of the model, which the approval then names too.
            protected: More files and folders that no call may name.
            enforcement: With "log", every call passes, and the journal says which would have been refused.
            time_limit: Seconds for each call into the component. Tools and the approver have no limit.
            memory_limit: Bytes for the component.
        """
        id = secrets.token_hex(16)
        settings = Settings(
            _real(workspace), model, _protected(store, protected), enforcement, time_limit, memory_limit
        )
        journal = MemoryJournal() if store is None else FolderJournal(_real(store) / id, is_new=True)
        self._use(Session(id, request, journal, settings), approver)

    @staticmethod
    @checked
    def open(
        id: str,
        *,
        store: str | Path,
        approver: Approver | BrowserApprover | None = None,
        model: str | None = None,
        protected: Sequence[str | Path] = (),
        enforcement: Literal["enforce", "log"] = "enforce",
        time_limit: _Seconds = _TIME_LIMIT,
        memory_limit: _Bytes = _MEMORY_LIMIT,
    ) -> "Gate":
        """Opens a stored session in its own workspace. Declare the same tools again, and then call `review`.

        A run comes back paused. Its approval is void if a granted tool has changed, or `model` names another model.
        """
        if not re.fullmatch(r"[\w-]+", id):
            raise StoreError(f"id: expected the id of a session, found {id!r}")
        journal = FolderJournal(_real(store) / id, is_new=False)
        assert journal.head
        places, model = _protected(store, protected), model or journal.head.model
        settings = Settings(journal.head.workspace, model, places, enforcement, time_limit, memory_limit)
        gate = Gate.__new__(Gate)
        gate._use(Session(id, "", journal, settings), approver)
        return gate

    def _use(self, session: Session, approver: Approver | BrowserApprover | None) -> None:
        self._session = session
        self._page: Page | None = None
        if isinstance(approver, BrowserApprover):
            self._page = Page(session, approver)
            self._calls = Calls(session, self._page.ask)
        else:
            asked = TerminalApprover() if approver is None else approver
            self._calls = Calls(session, functools.partial(_person.ask, session, asked))

    @checked
    def tool(
        self,
        *,
        effect: Effect = "destructive",
        free: Sequence[str] = (),
        roles: Mapping[str, Role] | None = None,
        name: str | None = None,
        description: str | None = None,
    ) -> ToolDecorator:
        """Declares a function, plain or async, as a tool. Calling the result goes through the gate too.

        Args:
            effect: The worst that a call can do. A "read" needs no plan.
            free: The arguments that carry content rather than a target, which a plan need not limit.
            roles: The arguments that are a "path", a "url" or a "shell" line.
            name: The default is the function's.
            description: The default is the function's docstring.
        """

        def declare(function: Callable[..., Any]) -> Any:
            named = name or getattr(function, "__name__", "")
            if not re.fullmatch(r"[\w-]{1,64}", named, re.ASCII):
                raise ValueError(f"name: expected up to 64 letters, digits, _ and -, found {named!r}")
            described = description or inspect.getdoc(function) or ""
            tool = Tool(function, named, described, effect, free, roles or {})
            self._session.add(tool)

            def gated(*args: object, **kwargs: object) -> Any:
                return run(self._calls.from_code(named, tool.write(args, kwargs)))

            async def gated_async(*args: object, **kwargs: object) -> Any:
                return await run_async(self._calls.from_code(named, tool.write(args, kwargs)))

            return functools.wraps(function)(gated_async if inspect.iscoroutinefunction(function) else gated)

        return declare

    @property
    def id(self) -> str:
        """What `Gate.open` takes."""
        return self._session.id

    @property
    def instructions(self) -> str:
        """For the system prompt, after your own: when to plan, and when not to."""
        return str(self._session.call("tooling", "guidance"))

    @property
    def phase(self) -> Phase:
        """The model has work to do only while this is "planning" or "running"."""
        phase: Phase = self._session.method("phase")
        return phase

    def tools(self) -> list[ToolDefinition]:
        """What to offer the model in every request: your tools, then those by which it plans and reports."""
        offered = self._session.toolkit("tools")
        return [ToolDefinition(tool.name, tool.description, json.loads(tool.parameters)) for tool in offered]

    @checked
    def call(self, name: str, arguments: str | Mapping[str, Any]) -> str:
        """Takes a model's call to any of `tools()`, and gives the text for the model. That may be a `Refusal`."""
        return run(self._calls.from_model(name, _written(arguments)))

    @checked
    async def acall(self, name: str, arguments: str | Mapping[str, Any]) -> str:
        """As `call`. A tool or an approver that is not async runs in a thread."""
        return await run_async(self._calls.from_model(name, _written(arguments)))

    def news(self) -> str:
        """What the model has yet to be told. Add it to the last message before each request. It is often empty."""
        return str(self._session.toolkit("news"))

    def start_conversation(self) -> None:
        """Call this after compacting or replacing the conversation. The next `news` then has the whole plan again."""
        self._session.start_conversation()

    def review(self) -> str:
        """Asks the approver about whatever waits for the person, and gives the next message for the model."""
        return run(self._calls.review())

    async def areview(self) -> str:
        """As `review`."""
        return await run_async(self._calls.review())

    def view(self) -> View:
        """The card, the progress and the report."""
        return _person.view_of(self._session)

    def cancel(self) -> None:
        """Ends the session, after which every call is refused."""
        if refusal := self._session.command("person", "cancel"):
            raise CountersignError(refusal.message)

    def close(self) -> None:
        """Frees the component, and lets another gate open the stored session."""
        if self._page:
            self._page.close()
        self._session.close()

    def __enter__(self) -> "Gate":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _written(arguments: str | Mapping[str, Any]) -> str:
    # Some servers send nothing at all for a tool that has no arguments.
    return (arguments.strip() or "{}") if isinstance(arguments, str) else json.dumps(dict(arguments))


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def _protected(store: str | Path | None, others: Sequence[str | Path]) -> list[str]:
    return [str(_real(path)) for path in (*_component.own_places(), *others, store) if path is not None]
