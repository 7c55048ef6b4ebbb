"""Where a tool's paths really lead."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any


def each(value: Any, change: Callable[[str], str]) -> Any:
    """Changes a path, or each path in a list."""
    if isinstance(value, list):
        return [each(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def for_gate(workspace: Path, given: str) -> str:
    """As it was written unless a link is on the way, so that a limit on its exact text still holds."""
    real = Path(os.path.realpath(workspace / given))
    if real == Path(os.path.normpath(workspace / given)):
        return given
    return str(real.relative_to(workspace) if real.is_relative_to(workspace) else real)


def for_tool(workspace: Path, judged: str) -> str:
    """Absolute, so that it names the same file whatever the current folder is."""
    return os.path.normpath(workspace / judged)


def digest(path: Path) -> str | None:
    """`None` for what is not a file that can be read."""
    try:
        if not path.is_file():
            return None
        hashed = hashlib.sha256()
        with path.open("rb") as file:
            while part := file.read(1 << 20):
                hashed.update(part)
        return hashed.hexdigest()
    except OSError:
        return None
