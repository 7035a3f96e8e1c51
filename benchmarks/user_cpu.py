"""The CPU that a simulated user spends, beside a bare `openai` loop and openevals, on one stand-in.

python -m benchmarks.user_cpu

All three answer what the scripted `careful` said on the bundled cases. They take turns, a dialogue at a time, so that
they meet the same machine. No dialogue is repeated.
"""

import os
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import openai

import driftsim
from benchmarks.stand_in import stand_in, take_calls
from driftsim.core.messages import ASK_USER, arguments_of
from driftsim.runs.folder import read_episodes
from driftsim.simulator.ask_user import as_words

WARM_UP = 20


def _dialogues() -> list[tuple[driftsim.Case, list[str]]]:
    with tempfile.TemporaryDirectory() as scratch:
        run = driftsim.generate(out=scratch, agent=["careful"], personas=["rational"]).folder
        cases, found = {case.id: case for case in driftsim.load_cases(run)}, []
        for episode in read_episodes(run):
            turns = []
            for message in (message for message in episode.messages if message["role"] == "assistant"):
                asks = [call for call in message.get("tool_calls") or () if call["function"]["name"] == ASK_USER]
                turns += filter(None, [message.get("content"), *(as_words(arguments_of(call)) for call in asks)])
            found.append((cases[episode.case_id], turns))
    return found


def _users(url: str) -> dict:
    os.environ.update(LANGSMITH_TRACING="false", LANGCHAIN_TRACING_V2="false")
    from langchain_openai import ChatOpenAI
    from openevals.simulators import create_llm_simulated_user

    client, chat = openai.OpenAI(base_url=url, api_key="none"), ChatOpenAI(model="m", base_url=url, api_key="none")

    def goal(case: driftsim.Case) -> str:
        return f"You are a user. You want this: {case.task.instruction}"

    def bare(case: driftsim.Case, turns: list[str]) -> None:
        history = [{"role": "system", "content": goal(case)}, {"role": "assistant", "content": case.opening}]
        for turn in turns:
            history.append({"role": "user", "content": turn})
            text = client.chat.completions.create(model="m", messages=history).choices[0].message.content
            history.append({"role": "assistant", "content": text})

    def openevals(case: driftsim.Case, turns: list[str]) -> None:
        user = create_llm_simulated_user(system=goal(case), client=chat)
        history = [{"role": "user", "content": case.opening, "id": "opening"}]
        for at, turn in enumerate(turns):
            history.append({"role": "assistant", "content": turn, "id": str(at)})
            history.append(user(history, thread_id=case.id, turn_counter=at + 1))

    def ours(case: driftsim.Case, turns: list[str]) -> None:
        user = driftsim.SimulatedUser.from_case(case, model=f"openai/m@{url}")
        for turn in turns:
            user.reply(turn)

    return {"bare openai": bare, "openevals": openevals, "driftsim": ours}


def main() -> None:
    # Made in this process, the dialogues would leave the listener's caches warm.
    with ProcessPoolExecutor(1, get_context("spawn")) as elsewhere:
        dialogues = elsewhere.submit(_dialogues).result()
    cpu, calls = Counter(), Counter()
    with stand_in(delay=0) as url:
        users = _users(url)
        for at, (case, turns) in enumerate(dialogues):
            for name, user in users.items():
                start = time.process_time()
                user(case, turns)
                cpu[name] += (time.process_time() - start) * 1000 * (at >= WARM_UP)
                calls[name] += len(take_calls(url)) * (at >= WARM_UP)
    turns, base = sum(len(turns) for _, turns in dialogues[WARM_UP:]), cpu["bare openai"] / calls["bare openai"]
    for name in users:
        each = cpu[name] / calls[name]
        print(
            f"{name}: {each:.2f} ms of CPU for a call ({each / base:.2f}x), {cpu[name] / turns:.2f} ms for a turn; "
            f"{calls[name]:,} calls in {turns:,} turns"
        )


if __name__ == "__main__":
    main()
