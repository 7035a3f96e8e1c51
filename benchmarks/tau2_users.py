"""Our user and tau2-bench's prompt-only one, in tau2-bench's own runner. It needs tau2-bench installed.

python -m benchmarks.tau2_users play ours|theirs --agent URL --user URL --judge URL --out FOLDER [--split S] [--tasks N]
python -m benchmarks.tau2_users sheet FOLDER
python -m benchmarks.tau2_users score FOLDER

Each URL is a chat-completions endpoint. `sheet` writes sheet.txt, with both users' dialogues shuffled and unnamed.
`score` reads the verdicts that a blind reader wrote beside it: errors.csv (dialogue, error: none, invented, unasked,
wrong_choice or stopped_early; note), with a row for each error. Tokens are counted with cl100k_base.
"""

import argparse
import csv
import json
import random
import re
from collections import Counter
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from benchmarks.conversations import manner
from benchmarks.tokens import tokens
from driftsim.environments.tau2.installed import tasks_of, tau2
from driftsim.integrations.tau2 import register
from driftsim.models.model import Model

USERS = ("ours", "theirs")
MODEL = "openai/strong"


def _endpoint(url: str) -> dict:
    return {"api_base": url, "api_key": "none", "timeout": 3600}


def play(options: argparse.Namespace) -> None:
    calls, respond, generate = [], Model.respond, tau2("user.user_simulator").generate

    async def ours(model, messages, **rest):
        response = await respond(model, messages, **rest)
        schema = [json.dumps(rest["schema"], separators=(",", ":"))] if rest.get("schema") else []
        read = tokens([*(message["content"] for message in messages), *schema])
        calls.append({"role": model.role, "read": read, "written": tokens([response.text])})
        return response

    def theirs(**given):
        said = generate(**given)
        read = tokens([message.content or "" for message in given["messages"]])
        calls.append({"role": "user", "read": read, "written": tokens([said.content or ""])})
        return said

    options.out.mkdir(parents=True, exist_ok=True)
    ids = [task.id for task in tasks_of("retail", options.split)]
    config = tau2("data_model.simulation").TextRunConfig(
        domain="retail",
        task_ids=random.Random(0).sample(ids, options.tasks),
        user=register(goals=options.out / "goals") if options.which == "ours" else "user_simulator",
        llm_agent=MODEL,
        llm_args_agent=_endpoint(options.agent),
        llm_user=MODEL,
        llm_args_user=_endpoint(options.user),
        max_concurrency=options.tasks,
        save_to=str((options.out / f"{options.which}-run").resolve()),
    )
    judge = {"DEFAULT_LLM_NL_ASSERTIONS": MODEL, "DEFAULT_LLM_NL_ASSERTIONS_ARGS": _endpoint(options.judge)}
    with (
        patch.multiple(tau2("evaluator.evaluator_nl_assertions"), **judge),
        patch.object(Model, "respond", ours),
        patch.object(tau2("user.user_simulator"), "generate", theirs),
    ):
        results = tau2("runner").run_domain(config)
    scenarios = {task.id: str(task.user_scenario) for task in results.tasks}
    dialogues = [
        {
            "task": one.task_id,
            "scenario": scenarios[one.task_id],
            "reward": one.reward_info and one.reward_info.reward,
            "turns": [(m.role, m.content) for m in one.messages or () if m.role != "tool" and not m.tool_calls],
        }
        for one in results.simulations
    ]
    (options.out / f"{options.which}.json").write_text(json.dumps({"dialogues": dialogues, "calls": calls}))


def _played(out: Path) -> dict[str, dict]:
    return {user: json.loads(path.read_text()) for user in USERS if (path := out / f"{user}.json").exists()}


def _shuffled(out: Path) -> list[tuple[str, dict]]:
    both = [(user, one) for user, played in _played(out).items() for one in played["dialogues"]]
    both.sort(key=lambda pair: (pair[0], pair[1]["task"]))
    random.Random(0).shuffle(both)
    return both


def sheet(options: argparse.Namespace) -> None:
    parts = []
    for number, (_, one) in enumerate(_shuffled(options.out)):
        turns = "\n".join(f"{'USER' if role == 'user' else 'AGENT'}: {text}" for role, text in one["turns"])
        parts.append(f"=== {number}\n{one['scenario']}\n---\n{turns}\n")
    (options.out / "sheet.txt").write_text("\n".join(parts), encoding="utf-8")


def score(options: argparse.Namespace) -> None:
    path, both = options.out / "errors.csv", _shuffled(options.out)
    verdicts = list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []
    for user, played in _played(options.out).items():
        dialogues, count = played["dialogues"], len(played["dialogues"])
        print(f"\n{user}: {sum(one['reward'] == 1 for one in dialogues)} of {count} succeed")
        errors = [row for row in verdicts if both[int(row["dialogue"])][0] == user and row["error"] != "none"]
        if verdicts:
            kinds = dict(Counter(row["error"] for row in errors))
            print(f"Dialogues with an error: {len({row['dialogue'] for row in errors})}", kinds)
        said = [
            re.sub("###.*###", "", text).strip() for one in dialogues for role, text in one["turns"] if role == "user"
        ]
        print(manner([text for text in said if text]))
        print(
            f"Turns of the user's in a dialogue: {mean(sum(r == 'user' for r, _ in d['turns']) for d in dialogues):.1f}"
        )
        for role in [*sorted({call["role"] for call in played["calls"]}), ""]:
            made = [call for call in played["calls"] if role in call["role"]]
            read, written = (sum(call[part] for call in made) / count for part in ("read", "written"))
            print(f"{role or 'In all'}: {len(made) / count:.1f} calls, {read:,.0f} read, {written:,.0f} written")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    playing = commands.add_parser("play")
    playing.add_argument("which", choices=USERS)
    for role in ("agent", "user", "judge"):
        playing.add_argument(f"--{role}", required=True)
    playing.add_argument("--out", type=Path, required=True)
    playing.add_argument("--split", default="test")
    playing.add_argument("--tasks", type=int, default=30)
    playing.set_defaults(run=play)
    for run in (sheet, score):
        command = commands.add_parser(run.__name__)
        command.add_argument("out", type=Path)
        command.set_defaults(run=run)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
