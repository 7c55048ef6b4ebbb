"""Checks of what callers pass, with errors that name the field."""

import functools
import inspect
from collections.abc import Awaitable, Callable
from typing import Any, ParamSpec, TypeVar, cast, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

P = ParamSpec("P")
R = TypeVar("R")

_STRICT = ConfigDict(strict=True, arbitrary_types_allowed=True)


def problems(error: ValidationError, *within: str) -> str:
    """Each problem with its place, such as `to[1]: Input should be a valid string, found 7`."""
    lines = []
    for problem in error.errors():
        parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in (*within, *problem["loc"]))
        found = "" if problem["type"] == "missing" else f", found {problem['input']!r:.80}"
        lines.append(f"{''.join(parts).lstrip('.')}: {problem['msg']}{found}")
    return "; ".join(lines)


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Holds a function's arguments to its annotations, and converts none of them."""
    signature = inspect.signature(function)

    @functools.cache
    def adapter(name: str) -> TypeAdapter[Any]:
        return TypeAdapter(get_type_hints(function, include_extras=True).get(name, Any), config=_STRICT)

    def check(*args: P.args, **kwargs: P.kwargs) -> None:
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            try:
                adapter(name).validate_python(value)
            except ValidationError as error:
                raise TypeError(f"{function.__qualname__.removesuffix('.__init__')}: {problems(error, name)}") from None

    def checking(*args: P.args, **kwargs: P.kwargs) -> R:
        check(*args, **kwargs)
        return function(*args, **kwargs)

    async def checking_async(*args: P.args, **kwargs: P.kwargs) -> Any:
        return await cast(Awaitable[Any], checking(*args, **kwargs))

    wrapper = checking_async if inspect.iscoroutinefunction(function) else checking
    return cast(Callable[P, R], functools.wraps(function)(wrapper))
