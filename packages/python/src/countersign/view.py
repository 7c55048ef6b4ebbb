"""What a person is shown. Hidden characters are written out, and the rest is untrusted text: escape it for a page."""

from dataclasses import dataclass
from typing import Literal

Phase = Literal[
    "planning",
    "questions",
    "proposed",
    "stale",
    "running",
    "waiting",
    "paused",
    "stalled",
    "completed",
    "failed",
    "rejected",
    "cancelled",
    "answered",
    "scheduled",
]


@dataclass(frozen=True)
class GrantLine:
    text: str
    """Such as: send message with to: “ada”, once."""
    content: list[str]
    """Fixed content, as `label: value`."""
    used: str | None


@dataclass(frozen=True)
class Step:
    id: str
    action: str
    details: str
    after: list[str] | None
    """The steps that it waits for. `None` is the step before."""
    tools: list[str]
    grants: list[GrantLine]
    done_when: str
    check: str | None
    state: Literal["ahead", "open", "done"]


@dataclass(frozen=True)
class Note:
    kind: str
    place: str
    text: str


@dataclass(frozen=True)
class Question:
    text: str
    options: list[str]
    recommended: str | None


@dataclass(frozen=True)
class Card:
    """Everything in a revision of the plan. Show all of it before an approval."""

    revision: str
    title: str
    goal: str
    sites: list[str]
    irreversible: list[str]
    warnings: list[Note]
    lints: list[Note]
    obstacles: list[str]
    """Why it cannot be approved here and now."""
    grants: list[GrantLine]
    """Those that hold for the whole run."""
    steps: list[Step]
    memory: list[str]
    risks: list[str]
    out_of_scope: list[str]
    questions: list[Question]
    context: str
    size: str


@dataclass(frozen=True)
class Change:
    """One difference from the approved revision, or before any approval from the last one."""

    kind: Literal["added", "removed", "changed"]
    subject: str
    before: str
    after: str
    widened: bool
    """The new revision may allow something that the old one did not."""


@dataclass(frozen=True)
class Waiting:
    """What the run needs the person for."""

    question: int
    kind: Literal["call", "step", "amendment"]
    subject: str
    values: list[str]
    reason: str


@dataclass(frozen=True)
class ReportLine:
    step: str
    evidence: str
    """What the host observed or a person confirmed, or that neither did."""
    claim: str
    """What the agent said of it."""


@dataclass(frozen=True)
class Report:
    done: list[ReportLine]
    not_done: list[ReportLine]
    changes: list[str]
    failures: list[str]
    unknown: list[str]
    """Calls that may or may not have had their effect."""
    refused: int
    partial: bool


@dataclass(frozen=True)
class View:
    id: str
    request: str
    phase: Phase
    message: str
    """The agent's summary, or why the session paused or failed."""
    card: Card | None
    changes: list[Change]
    questions: list[Question]
    waiting: Waiting | None
    approval: str | None
    """Who approved."""
    report: Report | None
    """Once a run has ended or stopped."""
