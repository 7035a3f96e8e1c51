"""Whole dialogues, with a model as the agent, and sheets on which a blind reader judges the user's replies.

python -m benchmarks.conversations play AGENT RUN ... --out FOLDER [--batch N] [--listener MODEL --speaker MODEL]
python -m benchmarks.conversations score FOLDER

`play` takes cases from the run folders in turn, and no two batches share a task. It writes replies.txt, which shows
what the user knew, and voices.txt, which does not. `score` reads the verdicts that readers wrote beside them:
replies.csv (dialogue, reply, verdict: right, wrong or leak) and voices.csv (dialogue, persona, author: person or
machine).
"""

import argparse
import asyncio
import csv
import json
import random
import re
from collections import Counter
from collections.abc import Collection
from itertools import chain, zip_longest
from pathlib import Path
from statistics import mean, pstdev

from sklearn.metrics import cohen_kappa_score

from benchmarks.generation import leaks, rows
from benchmarks.metering import MeteredPool
from driftsim import Case, load_cases
from driftsim.core import messages
from driftsim.core.background import blocking
from driftsim.core.episodes import Episode
from driftsim.dialogue.config import DialogueConfig
from driftsim.dialogue.engine import DialogueEngine
from driftsim.dialogue.loop import play
from driftsim.dialogue.model_roles import DialogueModels
from driftsim.models.model import Model
from driftsim.personas.persona import PERSONAS, load_persona
from driftsim.simulator.engine import UserModels

SIZE, MAX_TURNS = 60, 14
SYSTEM = "You are an assistant with tools, in a chat with a user. Do what they need, and talk to them as you see fit."


def chosen(runs: list[Path], batch: int, without: Collection[str] = ()) -> list[Case]:
    """One case for a task, but for the instructions to go `without`. Five in six need a question."""
    rng, by_run = random.Random(0), []
    for run in runs:
        cases = [case for case in load_cases(run) if case.task.instruction not in without]
        rng.shuffle(cases)
        wanted = [case for case in cases if case.needs_clarification or rng.random() < 0.6]
        by_run.append(list({case.task_id: case for case in wanted}.values()))
    return [case for case in chain.from_iterable(zip_longest(*by_run)) if case][batch * SIZE : (batch + 1) * SIZE]


async def _played(case: Case, persona: str, agent: Model, user: UserModels) -> Episode:
    async def policy(history, tools):
        in_words = [tool for tool in tools if tool["function"]["name"] != messages.ASK_USER]
        said = await agent.respond([{"role": "system", "content": SYSTEM}, *history], draw=0, tools=in_words)
        return messages.with_distinct_ids([said.message], history)[0]

    config = DialogueConfig(models=DialogueModels(user))
    return await play(DialogueEngine(case, load_persona(persona), config), policy, MAX_TURNS)


def spoken(episode: dict) -> list[dict]:
    return [m for m in episode["messages"] if m["role"] in ("user", "assistant") and not m.get("tool_calls")]


def _transcript(episode: dict) -> str:
    names = (f"USER {at // 2}" if m["role"] == "user" else "AGENT" for at, m in enumerate(spoken(episode)))
    return "\n".join(f"{name}: {m['content']}" for name, m in zip(names, spoken(episode), strict=True))


def _write_sheets(out: Path, cases: list[Case], episodes: list[dict]) -> None:
    replies, voices = [], []
    for number, (case, episode) in enumerate(zip(cases, episodes, strict=True)):
        known = "; ".join(f"{f.description}: {f.value}{' (hidden)' * f.hidden}" for f in case.facts)
        head = f"=== {number}\nPersona: {episode['persona']}\nReally wants: {case.task.instruction}\nKnows: {known}"
        left = any(event["kind"] == "ended" for event in episode["events"])
        replies.append(f"{head}\n{_transcript(episode)}\n{'(the user leaves)' if left else '(cut off)'}\n")
        voices.append(f"=== {number}\n{_transcript(episode)}\n")
    (out / "replies.txt").write_text("\n".join(replies), encoding="utf-8")
    (out / "voices.txt").write_text("\n".join(voices), encoding="utf-8")


def play_all(options: argparse.Namespace) -> None:
    cases, pool = chosen(options.runs, options.batch), MeteredPool(options.out / "cache.sqlite", concurrency=200)
    personas = random.Random(options.batch).sample(PERSONAS * (SIZE // len(PERSONAS)), SIZE)
    user = UserModels(
        *(getattr(options, role) and pool.model(role, getattr(options, role)) for role in ("listener", "speaker"))
    )

    async def all_at_once() -> list[Episode]:
        agent = pool.model("agent", options.agent)
        return await asyncio.gather(*(_played(*pair, agent, user) for pair in zip(cases, personas, strict=False)))

    episodes = [episode.model_dump(mode="json") for episode in blocking(all_at_once())]
    for name, records in (("episodes", episodes), ("cases", [case.model_dump(mode="json") for case in cases])):
        (options.out / f"{name}.jsonl").write_text("".join(f"{json.dumps(one)}\n" for one in records))
    _write_sheets(options.out, cases, episodes)
    print("Model calls:", dict(Counter(call["role"] for call in pool.take_log())))


def manner(replies: list[str]) -> str:
    """The features of the User-Sim Index."""
    lengths = [len(reply.split()) for reply in replies]
    patterns = {
        "a polite word": r"\b(?:please|pls|thanks?|thx|sorry|cheers)\b",
        "only an acknowledgement": r"^(?:yes|yeah|yep|ok|okay|k|sure)\W*$",
        "a dash": "[—–]",
        "uncertainty": r"\b(?:i think|i guess|i suppose|not sure|maybe)\b",
    }
    shares = {name: mean(bool(re.search(p, reply.lower())) for reply in replies) for name, p in patterns.items()}
    shares = {"three words or fewer": mean(length <= 3 for length in lengths)} | shares
    spread = f"{mean(lengths):.1f} words, spread {pstdev(lengths) / mean(lengths):.2f}"
    return ", ".join([f"{len(replies)} replies", spread, *(f"{name} {share:.0%}" for name, share in shares.items())])


def score(options: argparse.Namespace) -> None:
    episodes, cases = rows(options.out / "episodes.jsonl"), {c["id"]: c for c in rows(options.out / "cases.jsonl")}
    events = [(episode, event) for episode in episodes for event in episode["events"]]
    answers = {
        (e["id"], v["message"]): e["messages"][v["message"]]["content"] for e, v in events if v["kind"] == "asked"
    }
    print("Success:", Counter(episode["success"] for episode in episodes))
    print(
        "Turns:",
        Counter((v["kind"], v["detail"]) for _, v in events if v["kind"] in ("spoke", "heard", "misunderstood")),
    )
    print("Hidden values before their release: {1} in {2} replies".format(*leaks(cases, episodes)))
    print("All:", manner([m["content"] for episode in episodes for m in spoken(episode)[2::2]]))
    print("Answers:", manner(list(answers.values())))
    if (path := options.out / "replies.csv").exists():
        print("Replies:", Counter(row["verdict"] for row in csv.DictReader(path.read_text().splitlines())))
    if (path := options.out / "voices.csv").exists():
        read = list(csv.DictReader(path.read_text().splitlines()))
        played = [episodes[int(row["dialogue"])]["persona"] for row in read]
        kappa = cohen_kappa_score(played, [row["persona"] for row in read])
        print(f"Personas: kappa {kappa:.2f}. Author:", Counter(row["author"] for row in read))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    playing, scoring = commands.add_parser("play"), commands.add_parser("score")
    playing.add_argument("agent")
    playing.add_argument("runs", type=Path, nargs="+")
    playing.add_argument("--out", type=Path, required=True)
    playing.add_argument("--batch", type=int, default=0)
    playing.add_argument("--listener")
    playing.add_argument("--speaker")
    playing.set_defaults(run=play_all)
    scoring.add_argument("out", type=Path)
    scoring.set_defaults(run=score)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
