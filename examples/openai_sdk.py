"""The plain OpenAI SDK as the agent. Set OPENAI_API_KEY, and MODEL if you like."""

import os

from openai import OpenAI

from driftsim import Dialogue, load_cases

client = OpenAI()


def agent(messages, tools):
    return client.chat.completions.create(model=os.getenv("MODEL", "gpt-4o-mini"), messages=messages, tools=tools)


if __name__ == "__main__":
    case = next(case for case in load_cases("company") if case.fault == "missing_information")
    episode = Dialogue(case).run(agent)
    print(episode.transcript, f"success: {episode.success}", sep="\n")
