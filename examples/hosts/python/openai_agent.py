"""An agent of the OpenAI Agents SDK, held to its plan. Usage: openai_agent.py MODEL_URL MODEL FOLDER REQUEST"""

import sys

from agents import Agent, OpenAIChatCompletionsModel, Runner, set_tracing_disabled
from countersign import Gate, openai_agents
from openai import AsyncOpenAI

url, model_name, folder, request = sys.argv[1:]
gate = Gate(request, store=folder)


@gate.tool(free=["text"])
async def send_message(to: str, text: str) -> str:
    """Send one message to one address."""
    print(f"To {to!r}: {text!r}")
    return "Sent."


set_tracing_disabled(True)
model = OpenAIChatCompletionsModel(model_name, AsyncOpenAI(base_url=url, api_key="none"))
agent = Agent("Messenger", instructions=gate.instructions, tools=openai_agents.tools(gate), model=model)
print(repr(Runner.run_sync(agent, request, max_turns=50).final_output))
