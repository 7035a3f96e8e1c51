"""The OpenAI Agents SDK (pip install openai-agents). Set OPENAI_API_KEY, and MODEL if you like."""

import os

from agents import Agent, Runner, function_tool, set_tracing_disabled

from driftsim import Dialogue, load_cases

set_tracing_disabled(True)
case = next(case for case in load_cases("company") if case.fault == "missing_information")

with Dialogue(case) as dialogue:
    tools = [function_tool(function, strict_mode=False) for function in dialogue.afunctions]
    agent = Agent(name="clerk", model=os.getenv("MODEL", "gpt-4o-mini"), tools=tools)
    history = [{"role": "user", "content": dialogue.opening}]
    while not dialogue.done:
        result = Runner.run_sync(agent, history)
        history = [*result.to_input_list(), {"role": "user", "content": dialogue.say(result.final_output).text}]
    episode = dialogue.finish()
print(episode.transcript, f"success: {episode.success}", sep="\n")
