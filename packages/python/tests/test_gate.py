"""The installed package, as its users call it. `./dev test` installs the wheel and runs this."""

import asyncio
import io
import json
import os
import tempfile
import time
import unittest
import urllib.parse
import urllib.request
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path
from typing import Any, cast
from unittest import mock

from countersign import (
    Allow,
    Answer,
    Approve,
    BrowserApprover,
    CountersignError,
    Gate,
    NotRun,
    Refusal,
    Reject,
    Resume,
    Review,
    StoreError,
)


def plan(*uses: dict[str, Any], **step: object) -> dict[str, Any]:
    return {"title": "Do it", "steps": [{"action": "Do it", "uses": uses, **step}]}


PAY_ADA = plan({"tool": "pay", "times": 3, "limits": {"to": "ada", "amount": {"max": 50, "total": 80}}})


class GateTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.store = self.folder / "sessions"
        self.answers: list[Answer] = [Approve("Ada")]
        self.reviews: list[Review] = []
        self.paid: list[float] = []

    def approver(self, review: Review) -> Answer | None:
        self.reviews.append(review)
        return self.answers.pop(0) if self.answers else None

    def gate(self, **options: Any) -> Gate:
        usual: dict[str, Any] = {"approver": self.approver, "store": self.store, "workspace": self.folder}
        gate = Gate("Pay ada", **usual | options)
        self.addCleanup(gate.close)
        return gate

    def reopen(self, gate: Gate) -> Gate:
        gate.close()
        gate = Gate.open(gate.id, store=self.store, approver=self.approver)
        self.addCleanup(gate.close)
        return gate

    def with_pay(
        self, gate: Gate, during: Callable[[], object] = lambda: None
    ) -> Callable[[str, float], int | Refusal]:
        @gate.tool()
        def pay(to: str, amount: float) -> int:
            """Pay someone."""
            during()
            self.paid.append(amount)
            return len(self.paid)

        return pay

    def journal(self, gate: Gate) -> Path:
        return self.store / gate.id / "journal.jsonl"

    def assert_refused(self, result: object, pattern: str) -> None:
        self.assertIsInstance(result, Refusal)
        self.assertRegex(str(result), pattern)

    def test_a_call_runs_only_within_its_grant_and_once_it_is_on_the_disk(self) -> None:
        gate = self.gate()
        synced: list[bytes] = []
        pay = self.with_pay(gate, lambda: self.assertIn(b'"amount":50', synced[-1].splitlines()[-1]))
        self.assert_refused(pay("ada", 5), "Until a plan is approved")
        self.assertRegex(gate.call("propose_plan", PAY_ADA), "^The plan is approved")
        self.assertIn(
            "pay with amount: a number from 0 to 50, 80 in total; to: “ada”, up to 3 times", self.reviews[0].text
        )
        with mock.patch("os.fsync", lambda _: synced.append(self.journal(gate).read_bytes())):
            self.assertEqual(pay("ada", cast(float, Decimal("50.00"))), 1)
        for to, amount in [("eve", 1), ("ada", 51), ("ada", 31), ("ada\ud800", 1)]:
            self.assertIsInstance(gate.call("pay", {"to": to, "amount": amount}), Refusal)
        self.assert_refused(gate.call("pay", '{"to": "eve", "to": "ada", "amount": 1}'), "cannot be read")
        self.assertEqual(self.paid, [50])
        self.assertEqual(self.journal(gate).stat().st_mode & 0o077, 0)

    def test_with_no_terminal_nothing_is_approved(self) -> None:
        gate = self.gate(approver=None)
        pay = self.with_pay(gate)
        with mock.patch("sys.stdin", io.StringIO("y\n")), mock.patch("sys.stderr.isatty", lambda: True):
            self.assertRegex(gate.call("propose_plan", PAY_ADA), "not approved. Stop here")
        self.assertEqual((type(pay("ada", 1)), gate.phase), (Refusal, "proposed"))

    def test_the_person_can_approve_in_a_browser(self) -> None:
        missing = self.gate(approver=BrowserApprover(self.folder / "missing"))
        self.assertRaisesRegex(CountersignError, "missing cannot be started", missing.call, "propose_plan", plan())
        gate = self.gate(approver=BrowserApprover(os.environ["COUNTERSIGN_PROGRAM"], by="Ada"))
        pay = self.with_pay(gate)
        opened, settings = self.folder / "opened", self.folder / "countersign/settings.toml"
        settings.parent.mkdir()
        settings.write_text("browser_opens_file = false")
        os.mkfifo(opened)

        def as_the_page() -> str:
            address, ticket = opened.read_text().strip().split("#")
            headers = {"origin": address.split("/.")[0]}

            def post(path: str, body: str) -> str:
                request = urllib.request.Request(urllib.parse.urljoin(address, path), body.encode(), headers)
                with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                    return str(response.read().decode())

            headers["authorization"] = f"Bearer {post('open', ticket)}"
            approval = {"revision": (gate.view().card or self.fail()).revision, "start": "Kept", "model": None}
            post("ask", json.dumps({"request": {"Do": {"command": {"Approve": approval}}}}))
            return post("ask", '{"request": {"Journal": {}}}')

        with mock.patch.dict(os.environ, XDG_CONFIG_HOME=str(self.folder)), mock.patch("sys.stderr", io.StringIO()):
            with mock.patch.dict(os.environ, BROWSER="false"), self.assertLogs("countersign") as logged:
                self.assertRegex(gate.call("propose_plan", PAY_ADA), "not approved")
            self.assertIn("the browser did not open", logged.output[0])
            os.environ["BROWSER"] = f"sh -c 'echo \"$0\" > {opened}'"
            with ThreadPoolExecutor() as pool:
                told = pool.submit(gate.review)
                try:
                    self.assertIn("Ada (in a browser)", as_the_page())
                    self.assertRegex(told.result(), "^The plan is approved")
                    self.assertEqual(pay("ada", 5), 1)
                finally:
                    gate.close()

    def test_threads_cannot_overspend(self) -> None:
        gate = self.gate(store=None)
        pay = self.with_pay(gate)
        gate.call("propose_plan", PAY_ADA)
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(pay, ["ada"] * 16, [1] * 16))
        self.assertEqual(self.paid, [1, 1, 1])

    def test_async_calls_are_asked_about_in_turn_and_a_cancelled_one_is_unknown(self) -> None:
        async def approver(review: Review) -> Answer | None:
            await asyncio.sleep(0)
            return self.approver(review)

        gate = self.gate(approver=approver)
        self.answers += [Reject(), Allow(), Allow()]

        @gate.tool()
        async def send(to: str) -> str:
            if to == "slow":
                (asyncio.current_task() or self.fail()).cancel()
            await asyncio.sleep(0)
            return f"Sent to {to}"

        async def main() -> list[object]:
            await gate.acall("propose_plan", plan({"tool": "send", "times": 5, "limits": {"to": "ask"}}))
            calls = send("eve"), gate.acall("send", {"to": "bo"}), send("slow")
            return list(await asyncio.gather(*calls, return_exceptions=True))

        declined, sent, cancelled = asyncio.run(main())
        self.assert_refused(declined, "^The person said no")
        self.assertEqual((sent, type(cancelled)), ("Sent to bo", asyncio.CancelledError))
        asked = [review.view.waiting.values for review in self.reviews if review.view.waiting]
        self.assertEqual(asked, [["to: eve"], ["to: bo"], ["to: slow"]])
        self.answers.append(Allow())
        self.assertEqual(gate.call("send", {"to": "cy"}), "Sent to cy")
        gate.cancel()
        self.assertEqual(len((gate.view().report or self.fail()).unknown), 1)

    def test_an_exception_is_text_for_the_model_and_decides_the_outcome(self) -> None:
        gate = self.gate()
        errors = [NotRun("offline"), ValueError("no funds"), TimeoutError("late")]
        pay = self.with_pay(gate, mock.Mock(side_effect=errors))
        gate.call("propose_plan", PAY_ADA)
        self.assertRaises(NotRun, pay, "ada", 50)
        self.assertEqual(gate.call("pay", {"to": "ada", "amount": 40}), "Failed: ValueError: no funds")
        self.assertRaises(TimeoutError, pay, "ada", 2)
        self.assert_refused(pay("ada", 2), "has not allowed")
        self.assertEqual(self.reviews[-1].kind, "call")

    def test_a_wrong_type_is_named(self) -> None:
        gate = self.gate()
        pay: Any = self.with_pay(gate)
        make: Any = Gate
        tool: Any = gate.tool

        def lookup(socket: unittest.TestCase) -> None: ...

        mistakes: list[tuple[Callable[[], object], str]] = [
            (lambda: make(None), "Gate: request: .*string, found None"),
            (lambda: make("Pay", approver="yes"), "approver.*callable"),
            (lambda: make("Pay", memory_limit="1G"), "memory_limit: .*integer"),
            (lambda: tool(effect="safe"), "effect: .*'read', 'write' or 'destructive', found 'safe'"),
            (lambda: tool(free="text"), "free: "),
            (lambda: tool(roles={"to": "file"}), r"roles\.to: "),
            (lambda: tool(free=["txt"])(lookup), "free: lookup has no argument 'txt'"),
            (lambda: tool()(lookup), "lookup: socket: a model cannot write"),
            (lambda: pay("ada", "5"), "pay: amount: .*number, found '5'"),
            (lambda: gate.call("pay", pay), "arguments"),
        ]
        for mistake, message in mistakes:
            self.assertRaisesRegex((TypeError, ValueError), message, mistake)
        self.assert_refused(gate.call("pay", {"to": ["ada"], "sum": 1}), "to: .*string.*amount: .*required; sum: ")
        self.assertRaisesRegex(CountersignError, "comes too late", tool(name="late"), lambda: None)
        wrong: list[tuple[Any, str]] = [(True, "expected Approve.*found True"), (Approve(make), r"Approve\.by: ")]
        for answer, message in wrong:
            self.answers = [answer]
            self.assertRaisesRegex(TypeError, f"approver: {message}", gate.call, "propose_plan", PAY_ADA)
        self.assertEqual(gate.phase, "proposed")

    def test_a_stored_session_comes_back_paused_with_its_counts(self) -> None:
        self.answers = []
        gate = self.gate()
        self.with_pay(gate)
        self.assertRegex(gate.call("propose_plan", PAY_ADA), "not approved")
        self.assertRaisesRegex(StoreError, "another Gate", Gate.open, gate.id, store=self.store)
        self.assertRaisesRegex(StoreError, "no session 'gone'", Gate.open, "gone", store=self.store)

        gate, self.answers = self.reopen(gate), [Approve()]
        pay = self.with_pay(gate)
        self.assertRegex(gate.review(), "^The plan is approved")
        pay("ada", 50)
        with self.journal(gate).open("a") as journal:
            journal.write('{"hash":"half of an ent')

        gate, self.answers = self.reopen(gate), [Resume()]
        pay = self.with_pay(gate)
        self.assert_refused(pay("ada", 1), "paused")
        gate.review()
        self.assertEqual((type(pay("ada", 31)), pay("ada", 30)), (Refusal, 2))

        gate, self.answers = self.reopen(gate), [Resume(), Approve()]

        @gate.tool(name="pay", description="Pay in another way.")
        def changed(to: str, amount: float) -> None: ...

        gate.review()
        self.assertEqual([review.kind for review in self.reviews[-2:]], ["paused", "plan"])

        whole = self.journal(gate).read_text()
        for damaged in (whole.replace('"amount":50', '"amount":5'), "".join(whole.splitlines(True)[:-1])):
            self.journal(gate).write_text(damaged)
            gate = self.reopen(gate)
            self.assertRaisesRegex(StoreError, "left as it is", gate.view)
            self.assertEqual(self.journal(gate).read_text(), damaged)

    def test_a_call_that_cannot_be_stored_is_not_made(self) -> None:
        gate = self.gate()
        pay = self.with_pay(gate)
        gate.call("propose_plan", PAY_ADA)
        with mock.patch("os.fsync", side_effect=OSError("No space left on device")):
            self.assertRaisesRegex(StoreError, "could not be recorded.*No space", pay, "ada", 5)
        self.assertEqual((pay("ada", 6), self.paid), (1, [6]))

    def test_the_component_is_stopped_at_its_limits_and_the_run_goes_on(self) -> None:
        gate = self.gate(time_limit=1, memory_limit=16 << 20)
        pay = self.with_pay(gate)
        gate.call("propose_plan", PAY_ADA)
        pay("ada", 50)
        self.assert_refused(pay("a" * (7 << 20), 1), "was stopped.*memory_limit of 16777216")
        self.assertEqual(gate.phase, "running")

        def slow_clock(now: Callable[[], int] = time.time_ns) -> int:
            time.sleep(0.5)
            return now()

        # The component reads the clock in each call, and is held there until the limit has stopped it.
        with mock.patch("time.time_ns", slow_clock), mock.patch("countersign._component._TICK_SECONDS", 0.001):
            self.assert_refused(pay("ada", 1), "was stopped.*time_limit of 1 s")
        self.assertEqual((type(pay("ada", 31)), pay("ada", 30)), (Refusal, 2))

    def test_paths_are_judged_where_they_lead_and_a_changed_file_stops_approval(self) -> None:
        gate = self.gate()
        notes = self.folder / "notes"
        notes.mkdir()
        (self.folder / "keep.txt").write_text("mine")
        os.symlink("../keep.txt", notes / "link.md")

        @gate.tool(effect="read", roles={"path": "path"})
        def read(path: Path = Path(".env")) -> str:
            return path.read_text()

        @gate.tool(effect="write", free=["text"], roles={"path": "path"})
        def write(path: Path, text: str) -> None:
            path.write_text(text)

        self.assertIsInstance(read(), Refusal)
        self.assert_refused(read(self.journal(gate)), "Countersign's own")
        self.assertEqual(read(Path("notes/link.md")), "mine")
        (self.folder / "keep.txt").write_text("changed")
        gate.call("propose_plan", plan({"tool": "write", "target": "notes/"}))
        self.assertEqual(gate.phase, "stale")
        self.assertIn("keep.txt", self.reviews[-1].problem or "")

        gate, self.answers = self.gate(), [Approve()]
        gate.tool(effect="write", free=["text"], roles={"path": "path"})(vars(write)["__wrapped__"])
        gate.call("propose_plan", plan({"tool": "write", "target": "notes/"}))
        self.assertEqual(gate.call("write", {"path": "notes/a.md", "text": "new"}), "Done.")
        self.assertIsInstance(gate.call("write", {"path": "notes/link.md", "text": "new"}), Refusal)
        self.assertEqual([(notes / name).read_text() for name in ("a.md", "link.md")], ["new", "changed"])

    def test_a_check_runs_through_the_shell_tool_whose_output_is_masked(self) -> None:
        gate = self.gate()
        token = "ghp_" + "aB3dE6gH9" * 4
        results = mock.Mock(side_effect=[RuntimeError("1 test failed"), "ok", json.dumps({"token": token})])

        @gate.tool(effect="write", roles={"command": "shell"})
        def shell(command: str) -> str:
            return str(results(command))

        gate.call("propose_plan", plan(check={"command": "make test"}))
        self.assert_refused(gate.call("step_done", {"step": "1"}), "1 test failed")
        self.assertNotIsInstance(gate.call("step_done", {"step": "1"}), Refusal)
        self.assertRegex(shell("cat settings.json"), f'^{{"token": (?!.*{token})')
        gate.call("finish", {"summary": "Tested"})
        self.assertEqual((gate.phase, results.call_args_list[0]), ("completed", mock.call("make test")))
