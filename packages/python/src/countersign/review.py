"""What an approver is asked, and what it may answer."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from .view import View


@dataclass(frozen=True)
class Review:
    """Something that only the person can settle."""

    kind: Literal["plan", "questions", "call", "step", "amendment", "paused"]
    text: str
    """All of it as plain text, which is safe to print."""
    view: View
    problem: str | None = None
    """Why the last answer to it could not be taken."""


@dataclass(frozen=True)
class Approve:
    """Approves a plan or an amendment."""

    by: str = "the user"


@dataclass(frozen=True)
class Allow:
    """Allows one call, also in place of an amendment, or confirms a step."""

    by: str = "the user"


@dataclass(frozen=True)
class Reject:
    """Rejects a plan, which ends the session, or says no to a call, a step or an amendment."""

    reason: str = ""
    """For a plan."""


@dataclass(frozen=True)
class AskForChanges:
    """Sends a plan back to the model."""

    feedback: str


@dataclass(frozen=True)
class Answers:
    """One answer for each of the view's questions, in order. This never approves."""

    texts: Sequence[str]


@dataclass(frozen=True)
class Resume:
    """Goes on with a run that is paused or has failed. If its approval is void, the plan is reviewed again."""

    by: str = "the user"


Answer = Approve | Allow | Reject | AskForChanges | Answers | Resume

Approver = Callable[[Review], Answer | Awaitable[Answer | None] | None]
"""Passes on a person's own answer, and never a model's. With no one there it gives `None`, and nothing is approved."""
