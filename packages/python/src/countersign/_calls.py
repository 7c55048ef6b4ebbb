"""Takes one call through the gate, makes it if it is allowed, and reports how it ended."""

import asyncio
import contextlib
import functools
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json
from wasmtime.component import Variant

from . import _paths
from ._component import record
from ._flow import Flow, Turns
from ._session import Session
from ._tool import Tool
from .errors import ComponentError, NotRun, OutcomeUnknown
from .tool import Refusal

# The journal keeps far less of an output, and the rest would only fill the component's memory.
_REPORTED_CHARACTERS = 100_000
# A request that timed out or broke off may still have arrived.
_LOST = (OutcomeUnknown, TimeoutError, asyncio.TimeoutError, ConnectionError)

# The id by which a call's outcome is reported, and the call itself.
_Allowed = tuple[int, Callable[[], Any]]


@dataclass(frozen=True)
class _Ended:
    outcome: str
    text: str
    value: Any = None
    error: BaseException | None = None


class Calls:
    def __init__(self, session: Session, ask: Callable[[], Flow[bool]]) -> None:
        self._session, self._ask = session, ask
        # The person is asked one thing at a time, and the toolkit takes one call at a time.
        self._turns = Turns()

    def from_model(self, name: str, arguments: str) -> Flow[str]:
        try:
            if self._session.is_own_tool(name):
                return (yield from self._turns.take(self._carry_out(name, arguments)))
        except ComponentError as error:
            return Refusal(f"Refused: {error}.")
        ended = yield from self._gated(name, arguments)
        return ended if isinstance(ended, Refusal) else _for_model(ended)

    def from_code(self, name: str, arguments: str) -> Flow[Any]:
        ended = yield from self._gated(name, arguments)
        if isinstance(ended, Refusal):
            return ended
        if ended.error:
            raise ended.error
        return ended.value

    def review(self) -> Flow[str]:
        def until_settled() -> Flow[str]:
            while (yield from self._ask()):
                pass
            self._session.start_conversation()
            return str(self._session.toolkit("news"))

        return self._turns.take(until_settled())

    def _gated(self, name: str, arguments: str) -> Flow[_Ended | Refusal]:
        try:
            allowed = yield from self._turns.take(self._decide(name, arguments))
        except ComponentError as error:
            return Refusal(f"Refused: {error}.")
        if isinstance(allowed, Refusal):
            return allowed
        id, prepared = allowed
        ended = yield from self._run(self._session.tools[name], prepared)
        # The call was made, so this is no refusal. The journal shows its outcome as unknown.
        with contextlib.suppress(ComponentError):
            self._session.method("report-outcome", id, ended.outcome, ended.text[:_REPORTED_CHARACTERS])
        return ended

    def _prepare(self, tool: Tool, call: Any) -> Callable[[], Any] | None:
        """Resolves the links in the call's paths. Arguments that cannot be read are left for the gate to refuse."""
        try:
            written = json.loads(call.args)
        except (ValueError, RecursionError):
            return None
        if not isinstance(written, dict):
            return None
        workspace = self._session.settings.workspace
        judged = tool.role_defaults() | written
        absolute = {}
        for name in (name for name, role in tool.roles.items() if role == "path" and name in judged):
            judged[name] = _paths.each(judged[name], functools.partial(_paths.for_gate, workspace))
            absolute[name] = _paths.each(judged[name], functools.partial(_paths.for_tool, workspace))
        if judged != written:
            call.args = json.dumps(judged)
        return tool.bind(json.dumps(judged | absolute) if absolute else call.args)

    def _decide(self, name: str, arguments: str, *, may_ask: bool = True) -> Flow[_Allowed | Refusal]:
        session, tool = self._session, self._session.tools.get(name)
        call = session.call("tooling", "read-call", name, arguments)
        try:
            prepared = self._prepare(tool, call) if tool else None
        except (TypeError, ValueError) as error:
            return Refusal(f"Refused: {error}")
        decision = session.command("agent", "call-tool", call)
        if decision.verdict == "ask" and may_ask:
            yield from self._ask()
            if text := session.command("tooling", "declined", decision.id):
                return Refusal(text)
            # From the start, since a link may have changed while the person read.
            return (yield from self._decide(name, arguments, may_ask=False))
        if decision.verdict != "allow":
            return Refusal(f"Refused: {decision.message}")
        if not tool or not prepared:
            # Only a gate that merely logs lets such a call pass.
            session.method("report-outcome", decision.id, "not-run", "")
            return Refusal(f"Refused: there is no tool {name!r}, or its arguments are not a JSON object.")
        if tool.effect == "read" and session.method("phase") in ("planning", "questions", "proposed"):
            self._report_files(tool, call)
        return decision.id, prepared

    def _report_files(self, tool: Tool, call: Any) -> None:
        """A plan cannot be approved once a file that was read for it has changed."""

        def report(path: str) -> str:
            if digest := _paths.digest(self._session.settings.workspace / path):
                self._session.method("report-file", path, digest)
            return path

        for name, value in json.loads(call.args).items():
            if tool.roles.get(name) == "path":
                _paths.each(value, report)

    def _run(self, tool: Tool, prepared: Callable[[], Any]) -> Flow[_Ended]:
        try:
            value = yield prepared
        except GeneratorExit:
            raise
        except BaseException as error:
            ended = _Ended(_outcome_of(error), f"Failed: {type(error).__name__}: {error}", error=error)
        else:
            ended = _Ended("succeeded", _text_of(value), value)
        if "shell" not in tool.roles.values():
            return ended
        try:
            masked = self._session.call("tooling", "mask-output", ended.text)
        except ComponentError:
            masked = "The output is withheld, since it could not be checked for secrets."
        return _Ended(ended.outcome, masked, masked if isinstance(ended.value, str) else ended.value, ended.error)

    def _carry_out(self, name: str, arguments: str) -> Flow[str]:
        progress = self._session.toolkit("carry-out", name, arguments)
        while progress.tag != "reply":
            if progress.tag == "ask-person":
                yield from self._ask()
                answer = Variant("person")
            elif progress.tag == "run-check":
                answer = Variant("ran", (yield from self._run_check(progress.payload)))
            else:
                answer = Variant("unobservable", "This host has no page.")
            progress = self._session.toolkit("go-on", answer)
        reply = progress.payload
        return Refusal(reply.text) if reply.refused else str(reply.text)

    def _run_check(self, call: Any) -> Flow[object]:
        tool = self._session.tools[call.tool]
        try:
            prepared = tool.bind(call.args)
        except TypeError as error:
            return record(outcome="not-run", output=str(error))
        ended = yield from self._run(tool, prepared)
        return record(outcome=ended.outcome, output=_for_model(ended)[-_REPORTED_CHARACTERS:])


def _for_model(ended: _Ended) -> str:
    """Ctrl-C and cancellation are the caller's to handle, and not the model's."""
    if ended.error and not isinstance(ended.error, Exception):
        raise ended.error
    return ended.text


def _outcome_of(error: BaseException) -> str:
    if isinstance(error, NotRun):
        return "not-run"
    return "unknown" if isinstance(error, _LOST) or not isinstance(error, Exception) else "failed"


def _text_of(value: object) -> str:
    if value is None:
        return "Done."
    if isinstance(value, str):
        return value
    try:
        return to_json(value, fallback=str).decode()
    except ValueError:
        return repr(value)
