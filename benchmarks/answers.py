"""How often a prose answer is graded wrongly.

python -m benchmarks.answers ANSWERS SOURCE ... [--database FILE] [--judge MODEL --out FOLDER]

ANSWERS has one JSON row for each: `question`, `answer` and whether it is `right`. A SOURCE is a run folder that holds
those questions as tasks, or a task file on the database.
"""

import argparse
import asyncio
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchmarks.generation import rows
from benchmarks.metering import MeteredPool
from driftsim import Episode
from driftsim.core.background import blocking
from driftsim.core.errors import Rejected
from driftsim.core.records import Task
from driftsim.dialogue.config import DialogueConfig
from driftsim.dialogue.engine import DialogueEngine
from driftsim.dialogue.model_roles import DialogueModels
from driftsim.importers.base import Given
from driftsim.importers.registry import read_tasks
from driftsim.personas.persona import load_persona
from driftsim.perturbations.tasks import check_determined, run_and_frame
from driftsim.runs.folder import each_task


def _tasks(source: Path, database: Path | None) -> list[Task]:
    if source.is_dir():
        return list(each_task(source))
    kept = []
    for task in read_tasks(source, given=Given(database=database)).items:
        with suppress(Rejected):
            kept.append(check_determined(run_and_frame(task)))
    return kept


async def _graded(task: Task, answer: str, config: DialogueConfig) -> Episode:
    dialogue = DialogueEngine(task, load_persona("rational"), config)
    await dialogue.say(answer)
    return await dialogue.finish()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--database", type=Path)
    parser.add_argument("--judge")
    parser.add_argument("--out", type=Path, default=Path())
    options = parser.parse_args()
    tasks = {task.instruction: task for source in options.sources for task in _tasks(source, options.database)}
    written = rows(options.answers)
    kept = [row for row in written if row["question"].strip() in tasks]
    judge = options.judge and MeteredPool(options.out / "cache.sqlite", 400).model("judge", options.judge)
    config = DialogueConfig(models=DialogueModels(judge=judge))

    async def all_at_once() -> list[Episode]:
        return await asyncio.gather(*(_graded(tasks[row["question"].strip()], row["answer"], config) for row in kept))

    counts = Counter()
    for row, episode in zip(kept, blocking(all_at_once()), strict=True):
        counts.update([row["right"], episode.answer.read_by, episode.answer.verdict])
        if episode.success != row["right"]:
            counts[row["right"], "wrongly"] += 1
            print(f"{row['question']} {row['answer']!r}: {episode.answer}")
    print(f"{len(written) - len(kept)} left out, since their tasks are not verified.")
    print(f"Unclear: {counts['unclear']}. Read by the judge: {counts['judge']}.")
    for right, name in ((True, "Right answers failed"), (False, "Wrong answers passed")):
        print(f"{name}: {counts[right, 'wrongly']} of {counts[right]}")


if __name__ == "__main__":
    main()
