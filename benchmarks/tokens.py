"""Model calls and input tokens of our user and of tau2-bench's, on the agent's turns in its recorded retail dialogues.

python -m benchmarks.tokens SHARED --listener MODEL --speaker MODEL --out FOLDER

Both are counted with the cl100k_base tokenizer, with four tokens for each message. Ours include the JSON schemas and
the hearing test. Our user is kept in the dialogue to its recorded end, and the personas take turns.
"""

import argparse
import asyncio
import gzip
import json
import os
import re
import textwrap
from dataclasses import replace
from pathlib import Path

from benchmarks.metering import MeteredPool
from driftsim import Fact
from driftsim.core.background import blocking
from driftsim.personas.persona import PERSONAS, load_persona
from driftsim.simulator.engine import UserEngine, UserModels
from driftsim.simulator.goal import Goal

KNOWN = {
    "user_id": ("my user ID", r"\b[a-z]+_[a-z]+_\d{4}\b"),
    "email": ("my email address", r"[\w.]+@[\w.]+\w"),
    "zip": ("my zip code", r"\b\d{5}\b"),
    "full_name": ("my full name", r"(?<=You are )[A-Z]\w+ [A-Z]\w+|(?<=name is )[A-Z]\w+ [A-Z]\w+"),
    "order_id": ("number of the order", r"#W\d+"),
}


def tokens(texts: list[str]) -> int:
    os.environ |= {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_MODE": "PRODUCTION"}
    import litellm  # It ships the tokenizer.

    return sum(len(litellm.encoding.encode(text)) + 4 for text in texts)


def _spoken(simulation: dict) -> list[str]:
    """The agent's turns and the user's, in turn."""
    return [m["content"] or "" for m in simulation["messages"] if m["role"] != "tool" and not m.get("tool_calls")]


def theirs(guidelines: str, scenario: dict, spoken: list[str]) -> int:
    told = "\n".join(f"{name}:\n{textwrap.indent(text, chr(9))}" for name, text in scenario.items() if text)
    return sum(tokens([f"{guidelines}\n\n{told}", *spoken[:at]]) for at in range(1, len(spoken), 2))


async def ours(scenario: dict, spoken: list[str], persona: str, models: UserModels) -> None:
    text = f"{scenario['known_info']} {scenario['reason_for_call']}"
    found = {name: (about, re.search(pattern, text)) for name, (about, pattern) in KNOWN.items()}
    facts = [Fact(name=name, description=about, value=value[0]) for name, (about, value) in found.items() if value]
    user = UserEngine(Goal.of(spoken[1], facts), load_persona(persona), models, seed=0, first="agent")
    for turn in spoken[:-1:2]:
        await user.take_turn(turn)
        user.state = replace(user.state, ending=None, patience=user.persona.patience)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--listener", required=True)
    parser.add_argument("--speaker", required=True)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    recorded = json.loads(gzip.decompress((options.shared / "public/tau2/results-retail-gpt41.json.gz").read_bytes()))
    scenarios = {task["id"]: task["user_scenario"]["instructions"] for task in recorded["tasks"]}
    dialogues = [(scenarios[one["task_id"]], _spoken(one)) for one in recorded["simulations"]]
    pool = MeteredPool(options.out / "cache.sqlite", concurrency=200)
    models = UserModels(pool.model("listener", options.listener), pool.model("speaker", options.speaker))

    async def replay() -> None:
        await asyncio.gather(*(ours(*one, PERSONAS[at % len(PERSONAS)], models) for at, one in enumerate(dialogues)))

    blocking(replay())
    calls, turns = pool.take_log(), sum(len(spoken) // 2 for _, spoken in dialogues)
    guidelines = recorded["info"]["user_info"]["global_simulation_guidelines"]
    print(f"{len(dialogues)} dialogues, {turns} turns")
    print(f"tau2-bench: {sum(theirs(guidelines, *one) for one in dialogues) / len(dialogues):,.0f} tokens a dialogue")
    for role in ("listener", "speaker", ""):
        made = [call for call in calls if role in call["role"]]
        read = [message["content"] for call in made for message in call["messages"]]
        read += [json.dumps(call["schema"], separators=(",", ":")) for call in made if call["schema"]]
        print(f"{role or 'ours'}: {len(made) / turns:.2f} calls a turn, {tokens(read) / len(dialogues):,.0f} tokens")


if __name__ == "__main__":
    main()
