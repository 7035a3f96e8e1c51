"""How many faulty openings a model words itself, and how many fall back to the rules.

python -m benchmarks.openings MODEL TASK_FILE... --out FOLDER [--size N] [--seed N]

It takes a seeded sample of each file's cases, and writes every opening to the folder for reading.
"""

import argparse
import json
import random
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.metering import MeteredPool
from driftsim.core.background import blocking
from driftsim.core.errors import Rejected
from driftsim.core.records import Task
from driftsim.importers.registry import read_tasks
from driftsim.perturbations.cases import Made, proved_cases
from driftsim.perturbations.model_openings import reworded
from driftsim.perturbations.tasks import check_determined, run_and_frame
from driftsim.text.grounding import NEAR_COPY, similarity


def cases_of(path: Path) -> Iterator[Made]:
    for task in (item for item in read_tasks(path).items if isinstance(item, Task)):
        with suppress(Rejected):
            yield from (m for m in proved_cases(check_determined(run_and_frame(task)), seed=0) if isinstance(m, tuple))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--size", type=int, default=20, help="cases from each file")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    pool = MeteredPool(options.out / "cache.sqlite")
    model = pool.model("faults", options.model, temperature=0.7, max_tokens=200)
    with (options.out / "openings.jsonl").open("w", encoding="utf-8") as file:
        for path in options.files:
            by_model = own = 0
            for case, drafts in random.Random(options.seed).sample(list(cases_of(path)), options.size):
                (worded,) = blocking(reworded(model, case, drafts, variants=1, seed=0))
                likeness = similarity(worded.opening, case.opening)
                by_model += worded.worded_by == "model"
                own += worded.worded_by == "model" and likeness < NEAR_COPY
                row = {"faults": case.faults, "rules": case.opening, "opening": worded.opening, "similarity": likeness}
                row |= {"worded_by": worded.worded_by, "attempts": [call["text"] for call in pool.take_log()]}
                print(json.dumps(row, ensure_ascii=False), file=file, flush=True)
            print(f"{path.name}: {options.size} cases, {by_model} worded by the model, {own} of them not a near copy")


if __name__ == "__main__":
    main()
