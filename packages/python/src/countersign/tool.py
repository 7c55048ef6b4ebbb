"""The types by which tools are described and answered."""

from dataclasses import dataclass
from typing import Any, Literal

Effect = Literal["read", "write", "destructive"]
"""The worst that a call can do. A read needs no plan, and what is destructive cannot be undone."""

Role = Literal["path", "url", "shell"]
"""What an argument is, where the gate needs to know."""


class Refusal(str):
    """What a call gives when it was not made. It is text for the model, which says what to do instead."""

    __slots__ = ()


@dataclass(frozen=True)
class ToolDefinition:
    """A tool, as a model's API takes it."""

    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON Schema for the arguments."""
