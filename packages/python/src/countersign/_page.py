"""Passes the requests of a review page to the session. The person's commands are among them."""

import contextlib
import logging
import subprocess
import tempfile
import threading
from typing import IO

from . import _person
from ._flow import Flow
from ._session import Session
from .browser import BrowserApprover
from .errors import CountersignError
from .terminal import has_terminal, login

# How long the page is given to fetch the report, and its program to end.
_PARTING_SECONDS = 1


class Page:
    """It opens when the person is first needed, and stays open so that they can follow the run."""

    def __init__(self, session: Session, approver: BrowserApprover) -> None:
        self._session, self._program = session, approver.program
        self._by = f"{approver.by or login()} (in a browser)"
        self._changed = threading.Condition()
        self._server: subprocess.Popen[bytes] | None = None
        self._answered = 0
        self._error: CountersignError | None = None

    def ask(self) -> Flow[bool]:
        """Gives whether the person settled what waited. Closing the page settles nothing."""
        if not _person.is_awaited(self._session):
            return False
        yield self._wait
        return not _person.is_awaited(self._session)

    def close(self) -> None:
        with self._changed:
            # The page asks for the status, and then for what has changed.
            enough = self._answered + 3
            self._changed.wait_for(lambda: not self._server or self._answered >= enough, _PARTING_SECONDS)
            if server := self._server:
                server.terminate()
                self._changed.wait_for(lambda: not self._server, _PARTING_SECONDS)

    def _wait(self) -> None:
        with self._changed:
            if not self._server:
                self._start()
            self._changed.wait_for(lambda: not self._server or not _person.is_awaited(self._session))
            error, self._error = self._error, None
        if error:
            raise error

    def _start(self) -> None:
        # A terminal is shown the page's address. Nothing else may be, so the program then writes only why it failed.
        said = None if has_terminal() else tempfile.TemporaryFile()  # noqa: SIM115
        command = [self._program, "review", "--web", "--stdio"]
        try:
            self._server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=said)
        except OSError as error:
            if said:
                said.close()
            raise CountersignError(
                f"{self._program} cannot be started ({error.strerror}); install Countersign's program, or give "
                "BrowserApprover its path"
            ) from error
        threading.Thread(target=self._serve, args=[self._server, said], name="countersign-page", daemon=True).start()

    def _serve(self, server: subprocess.Popen[bytes], said: IO[bytes] | None) -> None:
        try:
            # The program may end at any time, and it ends once its input is closed.
            with contextlib.suppress(BrokenPipeError), server:
                assert server.stdin and server.stdout
                for request in server.stdout:
                    server.stdin.write(f"{self._answer(request.decode().rstrip())}\n".encode())
                    server.stdin.flush()
                    with self._changed:
                        self._answered += 1
                        self._changed.notify_all()
        except CountersignError as error:
            self._error = error
        finally:
            if said:
                with said:
                    said.seek(0)
                    if server.wait() > 0:
                        why = said.read().decode(errors="replace").strip()
                        logging.getLogger("countersign").warning("The review in a browser has ended: %s", why)
            with self._changed:
                self._server = None
                self._changed.notify_all()

    def _answer(self, request: str) -> str:
        files, journal = None, None
        while True:
            reply = self._session.command("web-review", "answer", None, request, self._by, files, journal)
            if reply.tag == "line":
                return str(reply.payload)
            if reply.tag == "needs-files":
                files = _person.present_digests(self._session)
            else:
                journal = self._session.entries()
