"""Puts a review to the approver, and passes its answer on. Only this and `_page` speak for the person."""

import functools
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError

from . import _paths
from ._checks import problems
from ._component import plain
from ._flow import Flow
from ._session import Session
from .review import Allow, Answer, Answers, Approve, Approver, AskForChanges, Reject, Resume, Review
from .view import View

_VIEW = TypeAdapter(View)
_FITTING: dict[str, tuple[type[Answer], ...]] = {
    "plan": (Approve, Reject, AskForChanges),
    "questions": (Answers, Reject, AskForChanges),
    "call": (Allow, Reject),
    "step": (Allow, Reject),
    "amendment": (Allow, Approve, Reject),
    "paused": (Resume, AskForChanges),
}


def view_of(session: Session) -> View:
    return _VIEW.validate_python(plain(session.method("view")))


def is_awaited(session: Session) -> bool:
    """Whether it is the person's turn, as it also is after a run has failed."""
    return session.method("waits-for") in ("person", "retry")


def present_digests(session: Session) -> list[tuple[str, str]]:
    """Of the files that were read for the plan, and are still there."""
    digests = [(path, _paths.digest(session.settings.workspace / path)) for path in session.method("relied-on")]
    return [(path, digest) for path, digest in digests if digest]


def ask(session: Session, approver: Approver) -> Flow[bool]:
    """Gives whether the person settled something."""
    refusals: list[str] = []
    while review := _review(session, refusals[-1] if refusals else None):
        answer = yield functools.partial(approver, review)
        if answer is None:
            break
        _check(review, answer)
        command, *arguments = _command(session, review, answer)
        refusal = session.command("person", command, *arguments)
        if refusal is None:
            return True
        # An approver that always gives the same answer must not be asked for ever.
        if refusal.message in refusals:
            break
        refusals.append(refusal.message)
    return False


def _review(session: Session, problem: str | None) -> Review | None:
    if not is_awaited(session):
        return None
    view, text = view_of(session), session.method("review-text")
    if view.waiting:
        return Review(view.waiting.kind, text, view, problem)
    if view.phase == "questions":
        return Review("questions", text, view, problem)
    if view.phase in ("proposed", "stale"):
        return Review("plan", text, view, problem)
    why = " ".join(view.message.split())
    return Review("paused", f"{text}\nThe run is {view.phase}. {why}", view, problem)


def _check(review: Review, answer: Any) -> None:
    fitting = _FITTING[review.kind]
    if type(answer) not in fitting:
        names = ", ".join(f"{kind.__name__}(…)" for kind in fitting)
        raise TypeError(f"approver: expected {names} or None for a review of kind {review.kind!r}, found {answer!r}")
    for name, hint in get_type_hints(type(answer)).items():
        try:
            TypeAdapter(hint).validate_python(getattr(answer, name), strict=True)
        except ValidationError as error:
            raise TypeError(f"approver: {problems(error, type(answer).__name__, name)}") from None


def _command(session: Session, review: Review, answer: Answer) -> tuple[Any, ...]:
    """A function of the `person` interface, with arguments that name what was shown."""
    card, question = review.view.card, review.view.waiting and review.view.waiting.question
    match answer:
        case Approve(by):
            return "approve", card.revision if card else "", by, present_digests(session)
        case Allow(by):
            return "allow", question, by
        case Reject(reason):
            return ("reject", reason) if question is None else ("decline", question)
        case AskForChanges(feedback):
            return "ask-for-changes", feedback
        case Answers(texts):
            return "answer", list(texts)
        case Resume(by):
            controls = session.method("controls")
            if "review-again" in controls and "resume" not in controls and "retry" not in controls:
                return ("review-again",)
            return "retry" if "retry" in controls else "resume", by
