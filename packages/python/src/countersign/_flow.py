"""Lets one piece of code serve both plain and async callers.

A flow is a generator. It yields each thing that may take long, and is sent its result or thrown its exception.
"""

import asyncio
import contextlib
import contextvars
import inspect
import threading
from collections.abc import Awaitable, Callable, Generator
from concurrent.futures import Future
from typing import Any, TypeVar

from .errors import CountersignError

T = TypeVar("T")

Flow = Generator[Callable[[], Any] | Future[Any], Any, T]

_held: contextvars.ContextVar[tuple[tuple["Turns", Future[None]], ...]] = contextvars.ContextVar("turns", default=())


def run(flow: Flow[T]) -> T:
    try:
        step = next(flow)
        while True:
            try:
                result = _wait_for(step) if isinstance(step, Future) else step()
                if inspect.isawaitable(result):
                    result = _in_thread(asyncio.run, _awaited(result)).result()
            except BaseException as error:
                step = flow.throw(error)
            else:
                step = flow.send(result)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


async def run_async(flow: Flow[T]) -> T:
    try:
        step = next(flow)
        while True:
            try:
                if isinstance(step, Future):
                    result = await asyncio.wrap_future(step)
                else:
                    result = (
                        step() if inspect.iscoroutinefunction(step) else await asyncio.wrap_future(_in_thread(step))
                    )
                if inspect.isawaitable(result):
                    result = await result
            except BaseException as error:
                step = flow.throw(error)
            else:
                step = flow.send(result)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


class Turns:
    """Lets threads and tasks through one at a time, in the order in which they came."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: Future[None] = Future()
        self._last.set_result(None)

    def take(self, flow: Flow[T]) -> Flow[T]:
        # What an approver or a check calls is part of its turn, and would otherwise wait for itself.
        if any(turns is self and not turn.done() for turns, turn in _held.get()):
            return (yield from flow)
        own: Future[None] = _uncancellable()
        with self._lock:
            before, self._last = self._last, own
        outer = _held.get()
        try:
            if not before.done():
                yield before
            _held.set((*outer, (self, own)))
            return (yield from flow)
        finally:
            _held.set(outer)
            before.add_done_callback(lambda _: own.set_result(None))


def _uncancellable() -> Future[Any]:
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    return future


def _wait_for(turn: Future[T]) -> T:
    with contextlib.suppress(RuntimeError):
        asyncio.get_running_loop()
        raise CountersignError("this call would block the event loop while another has the gate; await gate.acall")
    return turn.result()


async def _awaited(result: Awaitable[T]) -> T:
    return await result


def _in_thread(function: Callable[..., T], *arguments: object) -> Future[T]:
    """Not in asyncio's pool, which would keep Ctrl-C from ending a program that waits for the person."""
    future: Future[T] = _uncancellable()

    def work() -> None:
        try:
            future.set_result(function(*arguments))
        except StopIteration as error:
            # An asyncio future cannot hold this one.
            future.set_exception(RuntimeError(error))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True).start()
    return future
