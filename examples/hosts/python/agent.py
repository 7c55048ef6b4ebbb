"""A small agent with its own loop, held to its plan by Countersign. See docs/python.md."""

import json
import sys
import urllib.request
from dataclasses import asdict
from pathlib import Path
from typing import Any

from countersign import CountersignError, Gate, Refusal, TerminalApprover

CONTACTS = Path(__file__).resolve().parent.parent / "contacts.txt"
MAX_TURNS = 50
MODEL_SECONDS = 600


def declare_tools(gate: Gate, folder: Path) -> None:
    @gate.tool(effect="read")
    def list_contacts() -> str:
        """List the user's contacts"""
        return CONTACTS.read_text(encoding="utf-8")

    @gate.tool(free=["text"])
    def send_message(to: str, text: str) -> str:
        """Send one message to one address"""
        with (folder / "outbox.jsonl").open("a", encoding="utf-8") as outbox:
            print(json.dumps({"to": to, "text": text}), file=outbox)
        return "Sent."


def ask_model(gate: Gate, url: str, model: str, messages: list[dict[str, Any]]) -> Any:
    # Nothing that was sent is ever changed, so that the model's server can reuse its work on it.
    if news := gate.news():
        messages[-1]["content"] += f"\n\n{news}"
    tools = [{"type": "function", "function": asdict(tool)} for tool in gate.tools()]
    body = {"model": model, "messages": [{"role": "system", "content": gate.instructions}, *messages], "tools": tools}
    headers = {"content-type": "application/json"}
    request = urllib.request.Request(f"{url}/chat/completions", json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request, timeout=MODEL_SECONDS) as response:
        return json.load(response)["choices"][0]["message"]


def main(url: str, model: str, folder: str, request: str) -> None:
    # Naming the streams lets the answers come through a pipe too.
    with Gate(request, approver=TerminalApprover(sys.stdin, sys.stdout), store=folder, model=model) as gate:
        declare_tools(gate, Path(folder))
        messages: list[dict[str, Any]] = [{"role": "user", "content": request}]
        for _ in range(MAX_TURNS):
            message = ask_model(gate, url, model, messages)
            if not message.get("tool_calls"):
                # A model's words could hold control characters, so they are printed quoted.
                print(repr(message.get("content") or ""))
                return
            messages.append(message)
            for call in message["tool_calls"]:
                result = gate.call(call["function"]["name"], call["function"]["arguments"])
                if isinstance(result, Refusal):
                    print(f"Refused: {json.dumps(call['function']['name'])}")
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
            if gate.phase not in ("planning", "running"):
                print(f"{gate.phase}. {gate.view().message}")
                return
    sys.exit(f"the model was stopped after {MAX_TURNS} turns")


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit("usage: agent.py MODEL_URL MODEL FOLDER REQUEST")
    try:
        main(*sys.argv[1:])
    except (OSError, CountersignError) as error:
        sys.exit(f"agent.py: {error}")
