"""The plain Anthropic SDK, in a loop of your own. Set ANTHROPIC_API_KEY, and MODEL if you like."""

import os

from anthropic import Anthropic

from driftsim import Dialogue, load_cases

client, model = Anthropic(), os.getenv("MODEL", "claude-haiku-4-5")
case = next(case for case in load_cases("company") if case.fault == "missing_information")

with Dialogue(case) as dialogue:
    functions = [tool["function"] for tool in dialogue.tools]
    tools = [{"name": f["name"], "description": f["description"], "input_schema": f["parameters"]} for f in functions]
    messages = [{"role": "user", "content": dialogue.opening}]
    while not dialogue.done and len(messages) < 40:
        blocks = client.messages.create(model=model, max_tokens=1000, messages=messages, tools=tools).content
        results = [
            {"type": "tool_result", "tool_use_id": block.id, "content": dialogue.call(block.name, block.input)}
            for block in blocks
            if block.type == "tool_use"
        ]
        reply = results or dialogue.say("".join(block.text for block in blocks if block.type == "text")).text
        messages += [{"role": "assistant", "content": blocks}, {"role": "user", "content": reply}]
    episode = dialogue.finish()
print(episode.transcript, f"success: {episode.success}", sep="\n")
