"""Usage: python openai_agents.py <server command...>

An agent on Python's openai-agents that imports nothing of governor's. A script stands in for its model.
"""

import asyncio
import json
import os
import sys
from pathlib import Path

from agents import Agent, Model, ModelResponse, Runner, Usage, set_tracing_disabled
from agents.mcp import MCPServerStdio
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText

SCRIPT = json.loads(Path(__file__).with_name("script.json").read_text())


class ScriptedModel(Model):
    def __init__(self):
        self.turns = iter(SCRIPT)

    async def get_response(self, *args, **kwargs):
        call = next(self.turns, None)
        if call is None:
            text = ResponseOutputText(type="output_text", text="Done.", annotations=[])
            item = ResponseOutputMessage(type="message", id="end", role="assistant", status="completed", content=[text])
        else:
            name = call["name"]
            item = ResponseFunctionToolCall(
                type="function_call", call_id=name, name=name, arguments=json.dumps(call["args"])
            )
        return ModelResponse(output=[item], usage=Usage(), response_id=None)

    def stream_response(self, *args, **kwargs):
        raise NotImplementedError("This example does not stream.")


async def main():
    set_tracing_disabled(True)
    command, *args = sys.argv[1:]
    params = {"command": command, "args": args, "env": dict(os.environ)}
    async with MCPServerStdio(params, name="notes", client_session_timeout_seconds=60) as notes:
        print("tools:", ", ".join(tool.name for tool in await notes.list_tools()))
        agent = Agent(name="Note taker", model=ScriptedModel(), mcp_servers=[notes])
        result = await Runner.run(agent, "Note down my groceries, then tidy up.")
        outputs = (item.output for item in result.new_items if item.type == "tool_call_output_item")
        for call, output in zip(SCRIPT, outputs):
            print(f"{call['name']}: {output['text']}")


asyncio.run(main())
