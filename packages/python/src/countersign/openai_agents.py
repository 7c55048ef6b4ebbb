"""A gate's tools for the OpenAI Agents SDK. Install `countersign[openai-agents]` to use it."""

import asyncio

from agents import FunctionTool, Tool

from .gate import Gate
from .tool import ToolDefinition


def tools(gate: Gate) -> list[Tool]:
    """Your tools and the planning tools, for one agent. Each result ends with the gate's news."""
    # The SDK starts all calls of a reply at once, but `step_done` must come after the calls that do the step.
    in_order = asyncio.Lock()

    def adapted(tool: ToolDefinition) -> Tool:
        async def invoke(_context: object, arguments: str) -> str:
            async with in_order:
                result = await gate.acall(tool.name, arguments)
                return "\n\n".join(part for part in (result, gate.news()) if part)

        # A strict schema cannot have the open objects in which a plan writes its limits.
        return FunctionTool(tool.name, tool.description, tool.parameters, invoke, strict_json_schema=False)

    return [adapted(tool) for tool in gate.tools()]
