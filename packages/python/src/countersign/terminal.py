"""The approver that asks at the terminal."""

import getpass
import sys
from typing import TextIO

from .review import Allow, Answer, Answers, Approve, AskForChanges, Reject, Resume, Review

_YES, _NO = ("y", "yes"), ("n", "no")


class TerminalApprover:
    """Asks on standard error and reads standard input. Unless both are a terminal, it answers nothing.

    With `input` and `output` it uses those streams, whatever they are. Only a person may be writing to `input`.
    """

    def __init__(self, input: TextIO | None = None, output: TextIO | None = None) -> None:
        self._input, self._output = input, output

    def __call__(self, review: Review) -> Answer | None:
        if not (self._input or _is_terminal(sys.stdin)) or not (self._output or has_terminal()):
            return None
        if not self._input:
            _drop_typed_ahead()
        self._say(review.text.rstrip("\n"))
        if review.problem:
            self._say(review.problem)
        try:
            return self._ask(review)
        except EOFError:
            return None

    def _ask(self, review: Review) -> Answer | None:
        if review.kind == "questions":
            return Answers([self._read(question.text) for question in review.view.questions])
        if review.kind == "plan":
            said = self._read("Approve? [y/n, or say what to change]")
            if said.lower() in _YES:
                return Approve(login())
            return Reject() if said.lower() in _NO else AskForChanges(said)
        if review.kind == "paused":
            return Resume(login()) if self._choose("Resume? [y/n]") in _YES else None
        if review.kind == "amendment":
            said = self._choose("Allow this call once? [y/n, or approve to amend the plan]", "approve")
            return Approve(login()) if said == "approve" else Allow(login()) if said in _YES else Reject()
        return Allow(login()) if self._choose("Allow? [y/n]") in _YES else Reject()

    def _choose(self, question: str, *others: str) -> str:
        while (said := self._read(question).lower()) not in (*_YES, *_NO, *others):
            pass
        return said

    def _read(self, question: str) -> str:
        """Enter alone answers nothing."""
        while True:
            self._say(question)
            line = self._input.readline() if self._input else _typed_line()
            if not line:
                raise EOFError
            if line.strip():
                return line.strip()

    def _say(self, text: str) -> None:
        print(text, file=self._output or sys.stderr, flush=True)


def has_terminal() -> bool:
    return _is_terminal(sys.stderr)


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and not stream.closed and stream.isatty()


def _typed_line() -> str:
    """Unbuffered, since Python cannot exit while another thread waits on `sys.stdin`."""
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as keys:
        return keys.readline().decode(sys.stdin.encoding, errors="replace")


def _drop_typed_ahead() -> None:
    """What was typed before the card was shown is no answer to it."""
    if sys.platform != "win32":
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


def login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "the user"
