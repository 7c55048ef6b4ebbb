"""An MCP server on standard input and output that misbehaves as its argument says."""

import json
import os
import sys

ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e"


def nested(levels: int) -> dict:
    return {"a": nested(levels - 1)} if levels else {}


def tool(name: str, description: str = "", **schema: object) -> dict:
    return {"name": name, "description": description, "inputSchema": {"type": "object", **schema}}


TOOLS = {
    "results": [tool("large"), tool("deep"), tool("tangled", properties=nested(70))],
    "wordy": [tool("talk", "x" * (2 << 20))],
    "endless": [tool(f"t{number}") for number in range(500)],
    "pings": [tool("flood")],
    "escapes": [tool(f"say{ESCAPES}", ESCAPES), tool(ESCAPES * 9)],
}


def result(script: str, method: str, params: dict) -> dict:
    if method == "initialize":
        about = {"name": script, "version": "1"}
        return {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}
    if method == "tools/list":
        more = {"nextCursor": params.get("cursor", "") + "x"} if script == "endless" else {}
        return {"tools": TOOLS[script], **more}
    if params["name"] == "flood":
        for number in range(200_000):
            print(json.dumps({"jsonrpc": "2.0", "id": number, "method": "ping"}))
        return {"content": []}
    if params["name"] == "deep":
        return {"content": [], "structuredContent": nested(200)}
    text = "x" * (17 << 20) if params["name"] == "large" else ESCAPES
    return {"content": [{"type": "text", "text": text}], "isError": True}


def answer(script: str, method: str, params: dict) -> dict:
    if script == "locked":
        return {"error": {"code": -32000, "message": f"The key {os.environ['KEY']} is revoked"}}
    if script != "stateless":
        return {"result": result(script, method, params)}
    if params.get("_meta", {}).get("io.modelcontextprotocol/protocolVersion") != "2026-07-28":
        return {"error": {"code": -32022, "message": "Too old", "data": {"supported": ["2026-07-28"]}}}
    results = {
        "server/discover": {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}},
        "tools/list": {"tools": [tool("greet")]},
        "tools/call": {"content": [{"type": "text", "text": "Hello"}]},
    }
    return {"result": {"resultType": "complete", "ttlMs": 0, "cacheScope": "private", **results[method]}}


if sys.argv[1] == "dying":
    sys.exit(ESCAPES)
for line in sys.stdin:
    request = json.loads(line)
    if "id" in request and "method" in request:
        reply = answer(sys.argv[1], request["method"], request.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
