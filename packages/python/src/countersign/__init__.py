"""Holds an AI agent's tool calls to a plan that a person has approved. Start with `Gate`."""

from .browser import BrowserApprover
from .errors import ComponentError, CountersignError, NotRun, OutcomeUnknown, StoreError
from .gate import Gate
from .review import Allow, Answer, Answers, Approve, Approver, AskForChanges, Reject, Resume, Review
from .terminal import TerminalApprover
from .tool import Effect, Refusal, Role, ToolDefinition
from .view import Card, Change, GrantLine, Note, Phase, Question, Report, ReportLine, Step, View, Waiting

__all__ = [
    "Allow",
    "Answer",
    "Answers",
    "Approve",
    "Approver",
    "AskForChanges",
    "BrowserApprover",
    "Card",
    "Change",
    "ComponentError",
    "CountersignError",
    "Effect",
    "Gate",
    "GrantLine",
    "NotRun",
    "Note",
    "OutcomeUnknown",
    "Phase",
    "Question",
    "Refusal",
    "Reject",
    "Report",
    "ReportLine",
    "Resume",
    "Review",
    "Role",
    "Step",
    "StoreError",
    "TerminalApprover",
    "ToolDefinition",
    "View",
    "Waiting",
]
