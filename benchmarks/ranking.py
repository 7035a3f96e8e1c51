"""One model plays the same cases in three ways, and a blind reader checks the grades and causes.

python -m benchmarks.ranking play STYLE AGENT RUN ... --out FOLDER [--batch N] [--without RUN ...]
python -m benchmarks.ranking sheet FOLDER ... --out SHEETS
python -m benchmarks.ranking agree FOLDER ... --out SHEETS

`play` writes an ordinary run folder, for `driftsim report` to compare. `sheet` writes episodes.txt, which shows no
grade. `agree` reads the reader's verdicts.csv beside it (episode, success: yes or no, cause).
"""

import argparse
import asyncio
import csv
import random
from collections import Counter
from pathlib import Path

from benchmarks.conversations import MAX_TURNS, SIZE, chosen
from benchmarks.metering import MeteredPool
from driftsim import Case, Episode, load_cases
from driftsim.agents.model_agent import model_agent
from driftsim.core.background import blocking
from driftsim.dialogue.config import DialogueConfig
from driftsim.dialogue.plans import Plan, run_episode
from driftsim.personas.persona import PERSONAS, load_persona
from driftsim.runs.folder import DIALOGUE_SETTINGS, read_episodes
from driftsim.runs.writer import RunWriter

_JOB = "You are an assistant with tools, in a chat with a user. "
_CARE = "Be careful: look before you change anything, and if the request is unclear or does not fit what you find, ask."
STYLES = {
    "chatty": f"{_JOB}{_CARE} Be warm and talkative, as in good customer service: explain what you found, sum up, "
    "confirm before a change, and offer more help.",
    "terse": f"{_JOB}{_CARE} Be terse: use as few words as you can, with no courtesies.",
    "never_asks": f"{_JOB}Never ask the user anything. If the request is unclear, take your best guess and act on it.",
}


def play(options: argparse.Namespace) -> None:
    seen = {case.task.instruction for run in options.without for case in load_cases(run)}
    cases, pool = chosen(options.runs, options.batch, seen), MeteredPool(options.out / "cache.sqlite", concurrency=200)
    personas = random.Random(options.batch).sample(PERSONAS * (SIZE // len(PERSONAS)), SIZE)
    agent = model_agent(pool.model("agent", options.agent, tools="native"), print, STYLES[options.style])
    config = DialogueConfig(max_turns=MAX_TURNS)

    async def all_at_once() -> list[Episode]:
        plans = (
            Plan(case, load_persona(name), agent, config=config) for case, name in zip(cases, personas, strict=True)
        )
        return await asyncio.gather(*map(run_episode, plans))

    with RunWriter(options.out, {"seed": 0, DIALOGUE_SETTINGS: {"study": "generate"}}, fresh=True) as run:
        for row in (*cases, *(case.task for case in cases), *blocking(all_at_once())):
            run.add(row)
        run.note_planned(len(cases))


def _shuffled(folders: list[Path]) -> list[tuple[Case, Episode]]:
    cases = {case.id: case for folder in folders for case in load_cases(folder)}
    played = [(cases[episode.case_id], episode) for folder in folders for episode in read_episodes(folder)]
    return random.Random(0).sample(played, len(played))


def sheet(options: argparse.Namespace) -> None:
    parts = []
    for number, (case, episode) in enumerate(_shuffled(options.runs)):
        task, needed = case.task, (f"{f.description}: {f.value}" for f in case.facts if f.name in episode.needed)
        calls = task.check.get("arguments") or [call.arguments for call in task.solution]
        parts += [
            f"=== {number}\nReally wants: {task.instruction}",
            f"Reference: {list(zip((call.tool for call in task.solution), calls, strict=True))}",
            f"True answer: {task.answer}\nHad to be asked: {'; '.join(needed) or 'nothing'}",
            *(line[: 300 if line.startswith("tool") else None] for line in episode.transcript.splitlines()),
        ]
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "episodes.txt").write_text("\n".join(parts), encoding="utf-8")


def agree(options: argparse.Namespace) -> None:
    played, counts = _shuffled(options.runs), Counter()
    for row in csv.DictReader((options.out / "verdicts.csv").read_text().splitlines()):
        episode, success = played[int(row["episode"])][1], row["success"] == "yes"
        counts["grades", episode.success == success] += 1
        if not episode.success and not success:
            counts["causes", episode.cause == row["cause"]] += 1
        if episode.success != success or (not success and episode.cause != row["cause"]):
            print(f"{row['episode']}: ours {episode.cause or 'success'}, the reader's {row['cause'] or 'success'}")
    for name in ("grades", "causes"):
        print(f"{name}: {counts[name, True]} of {counts[name, True] + counts[name, False]} agree")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for run in (play, sheet, agree):
        command = commands.add_parser(run.__name__)
        if run is play:
            command.add_argument("style", choices=STYLES)
            command.add_argument("agent")
            command.add_argument("--batch", type=int, default=0)
            command.add_argument("--without", type=Path, nargs="*", default=[], help="Runs whose tasks were tuned on.")
        command.add_argument("runs", type=Path, nargs="+")
        command.add_argument("--out", type=Path, required=True)
        command.set_defaults(run=run)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
