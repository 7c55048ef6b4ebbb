"""A small agent with its own loop, held to its plan by Countersign. See docs/hosts.md."""

import json
import os
import sys
import urllib.request
from pathlib import Path
from typing import Any

from wasmtime.component import Variant

from countersign import Countersign, record, succeeded

PERSON = "the user"
MAX_TURNS = 50
MODEL_SECONDS = 600


class Host:
    def __init__(self, model: str, folder: Path, request: str) -> None:
        self.gate = Countersign(Path("dist/countersign.wasm"))
        tools = succeeded(self.gate("plans", "read-tools", Path("examples/hosts/tools.json").read_bytes()))
        # With no time zone, the model cannot propose a schedule.
        self.toolkit = self.gate("tooling", "[constructor]toolkit", None)
        own = succeeded(self.gate("tooling", "[method]toolkit.definitions", self.toolkit, tools))
        self.own = {tool.name for tool in own}
        environment = record(
            tools=tools,
            workspace=None,
            model=model,
            protected=[],
            enforcement=Variant("enforce"),
            review="always",
            read_commands=[],
            stale_after_seconds=None,
            stalled_after_seconds=None,
        )
        opening = record(id=None, request=request, page=None, mode="act")
        self.session = succeeded(self.gate("sessions", "[static]session.start", opening, environment))
        folder.mkdir()
        self.folder = folder
        self.store()

    def on_session(self, method: str, *arguments: object) -> Any:
        return self.gate("sessions", f"[method]session.{method}", self.session, *arguments)

    def on_toolkit(self, method: str, *arguments: object) -> Any:
        return self.gate("tooling", f"[method]toolkit.{method}", self.toolkit, self.session, *arguments)

    def add_news(self, messages: list[dict[str, Any]]) -> None:
        """Nothing that was sent is ever changed, so that the model's server can reuse its work on it."""
        if news := self.on_toolkit("news"):
            messages[-1]["content"] += f"\n\n{news}"

    def ask_model(self, url: str, model: str, messages: list[dict[str, Any]]) -> Any:
        system = self.gate("tooling", "guidance")
        tools = [
            {"type": "function", "function": vars(tool) | {"parameters": json.loads(tool.parameters)}}
            for tool in self.on_toolkit("tools")
        ]
        body = {"model": model, "messages": [{"role": "system", "content": system}, *messages], "tools": tools}
        headers = {"content-type": "application/json"}
        request = urllib.request.Request(f"{url}/chat/completions", json.dumps(body).encode(), headers)
        with urllib.request.urlopen(request, timeout=MODEL_SECONDS) as response:
            return json.load(response)["choices"][0]["message"]

    def handle(self, tool: str, args: str) -> str:
        """Gives the text for the model."""
        if tool in self.own:
            return self.carry_out(tool, args)
        call = self.gate("tooling", "read-call", tool, args)
        decision = self.gate("agent", "call-tool", self.session, call)
        if decision.verdict == "ask":
            self.ask_person()
            if text := self.gate("tooling", "declined", self.session, decision.id):
                return str(text)
            decision = self.gate("agent", "call-tool", self.session, call)
        self.store()
        if decision.verdict != "allow":
            print(f"Refused: {json.dumps(tool)}")
            return f"Refused: {decision.message}"
        try:
            outcome, output = "succeeded", self.run(call)
        except OSError as error:
            outcome, output = "failed", str(error)
        if refusal := self.on_session("report-outcome", decision.id, outcome, output):
            raise RuntimeError(refusal.message)
        self.store()
        return output

    def carry_out(self, tool: str, args: str) -> str:
        progress = self.on_toolkit("carry-out", tool, args)
        while True:
            self.store()
            if progress.tag == "reply":
                return str(progress.payload.text)
            if progress.tag == "ask-person":
                self.ask_person()
                answer = Variant("person")
            else:
                answer = Variant("unobservable", "This host has no shell and no page.")
            progress = self.on_toolkit("go-on", answer)

    def ask_person(self) -> None:
        """The only code that speaks for the person. The end of input answers nothing."""
        self.store()
        view = self.on_session("view")
        print(self.on_session("review-text"), end="")
        try:
            command, *arguments = read_command(view)
        except EOFError:
            return
        if refusal := self.gate("person", command, self.session, *arguments):
            print(refusal.message)
        self.store()

    def run(self, call: Any) -> str:
        if call.tool == "list_contacts":
            return Path("examples/hosts/contacts.txt").read_text(encoding="utf-8")
        with (self.folder / "outbox.jsonl").open("ab") as outbox:
            outbox.write(f"{call.args}\n".encode())
        return "Sent."

    def store(self) -> None:
        """Nothing is done on the gate's word until that word is on the disk."""
        with (self.folder / "journal.jsonl").open("ab") as journal:
            journal.writelines(f"{entry}\n".encode() for entry in self.on_session("take-entries"))
            journal.flush()
            os.fsync(journal.fileno())


def read_command(view: Any) -> tuple[Any, ...]:
    """A function of the `person` interface, and its arguments."""
    if view.waiting:
        allows = input("Allow? [y/n]\n").strip() == "y"
        return ("allow", view.waiting.question, PERSON) if allows else ("decline", view.waiting.question)
    if view.phase == "questions":
        return ("answer", [input(f"{question.text}\n").strip() for question in view.questions])
    said = input("Approve? [y/n, or say what to change]\n").strip()
    if said == "y":
        return ("approve", view.card.revision, PERSON, [])
    return ("reject", "") if said in ("n", "") else ("ask-for-changes", said)


def main(url: str, model: str, folder: str, request: str) -> None:
    host = Host(model, Path(folder), request)
    messages: list[dict[str, Any]] = [{"role": "user", "content": request}]
    for _ in range(MAX_TURNS):
        host.add_news(messages)
        message = host.ask_model(url, model, messages)
        if not message.get("tool_calls"):
            # A model's words could hold control characters, so they are printed quoted.
            print(repr(message.get("content") or ""))
            return
        messages.append(message)
        for call in message["tool_calls"]:
            result = host.handle(call["function"]["name"], call["function"]["arguments"])
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        view = host.on_session("view")
        if view.phase not in ("planning", "running"):
            print(f"{view.phase}. {view.message}")
            return
    sys.exit(f"the model was stopped after {MAX_TURNS} turns")


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit("usage: agent.py MODEL_URL MODEL NEW_FOLDER REQUEST")
    try:
        main(*sys.argv[1:])
    except OSError as error:
        sys.exit(f"agent.py: {error}")
