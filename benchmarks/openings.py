"""How much a dataset's wording gives its generator away, and sheets for reading it blind.

python -m benchmarks.openings figures RUN ...
python -m benchmarks.openings sheet RUN ... --size N --out FOLDER
python -m benchmarks.openings labels FOLDER

Tasks whose id begins with an odd number in four hex digits were never tuned on. Sheets hold only those.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from itertools import permutations
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, recall_score
from sklearn.pipeline import make_pipeline

import driftsim
from benchmarks.generation import rows
from driftsim.perturbations.proposals import as_text
from driftsim.perturbations.setting import setting_of


def is_held_out(task_id: str) -> bool:
    return int(task_id[:4], 16) % 2 == 1


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[\w']+", text.lower())
    return set(zip(*(words[at:] for at in range(5)), strict=False))


def with_a_stock_phrase(cases: list[driftsim.Case]) -> int:
    """Openings with five words in a row that were added to ten or more tasks."""
    added, tasks = [_phrases(case.opening) - _phrases(case.task.instruction) for case in cases], defaultdict(set)
    for case, phrases in zip(cases, added, strict=True):
        for phrase in phrases:
            tasks[phrase].add(case.task_id)
    return sum(any(len(tasks[phrase]) >= 10 for phrase in phrases) for phrases in added)


def _transfer(train: list[driftsim.Case], test: list[driftsim.Case]) -> str:
    def predicted(label: str, cases: list[driftsim.Case]) -> list:
        model = make_pipeline(CountVectorizer(), LogisticRegression(max_iter=2000, class_weight="balanced"))
        model.fit([case.opening for case in train], [getattr(case, label) for case in train])
        return model.predict([case.opening for case in cases])

    train = [case for case in train if len(case.faults) == 1]
    shared = [case for case in test if len(case.faults) == 1 and case.fault in {one.fault for one in train}]
    faults = sorted({case.fault for case in shared})
    recalls = recall_score([case.fault for case in shared], predicted("fault", shared), labels=faults, average=None)
    asking = balanced_accuracy_score(
        [case.needs_clarification for case in test], predicted("needs_clarification", test)
    )
    easy = [fault for fault, recall in zip(faults, recalls, strict=True) if recall >= 0.8]
    return f"fault {recalls.mean():.0%} (chance {1 / len(faults):.0%}), at 80% or more {easy}; asking {asking:.0%}"


def figures(runs: list[Path]) -> None:
    loaded = {run.name: driftsim.load_cases(run) for run in runs}
    for run, cases in zip(runs, loaded.values(), strict=True):
        held = {row["id"] for row in rows(run / "tasks.jsonl") if is_held_out(row["id"])}
        asking = len(held & {case.task_id for case in cases if case.needs_clarification})
        print(f"{run.name}: {len(cases)} cases, {dict(Counter(case.worded_by for case in cases))}")
        print(f"  {dict(Counter(case.fault for case in cases if len(case.faults) == 1))}")
        print(f"  stock phrase in {with_a_stock_phrase(cases) / len(cases):.1%}")
        print(
            f"  a case that needs asking for {asking} of {len(held)} held-out tasks ({asking / max(len(held), 1):.0%})"
        )
    for train, test in permutations(loaded, 2):
        print(f"{train} to {test}: {_transfer(loaded[train], loaded[test])}")


def sheet(runs: list[Path], size: int, seed: int, out: Path) -> None:
    """`natural.jsonl` has the openings alone. `fair.jsonl`, for another reader, has all that is claimed of them."""
    rng, chosen = random.Random(seed), []
    for run in runs:
        cases = [case for case in driftsim.load_cases(run) if is_held_out(case.task_id)]
        chosen += [(run, case) for case in rng.sample(cases, min(size, len(cases)))]
    rng.shuffle(chosen)
    sheets = defaultdict(list)
    for number, (run, case) in enumerate(chosen):
        seen = {"item": number, "setting": setting_of(case.task), "opening": case.opening}
        sheets["key"].append({"item": number, "run": f"{run.parent.name}/{run.name}", "worded_by": case.worded_by})
        sheets["natural"].append(seen)
        hidden = [fact.model_dump(include={"description", "value", "kind", "options"}) for fact in case.hidden]
        claimed = {"clean": case.task.instruction, "solution": as_text(case.task, case.task.solution)}
        claimed |= {"faults": case.faults, "needs_asking": case.needs_clarification, "user_knows": hidden}
        sheets["fair"].append(seen | claimed)
    out.mkdir(parents=True, exist_ok=True)
    for name, items in sheets.items():
        lines = (json.dumps(item, ensure_ascii=False) + "\n" for item in items)
        (out / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")


def labels(folder: Path) -> None:
    """Each reader writes `{"item", "label"}` lines, to `natural_labels.jsonl` or `fair_labels.jsonl`."""
    runs = {row["item"]: row["run"] for row in rows(folder / "key.jsonl")}
    for path in sorted(folder.glob("*_labels.jsonl")):
        counts = defaultdict(Counter)
        for row in rows(path):
            counts[runs[row["item"]]][row["label"]] += 1
        for run, count in sorted(counts.items()):
            print(f"{path.stem}, {run}: {dict(count.most_common())} of {count.total()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["figures", "sheet", "labels"])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--size", type=int, default=50, help="cases from each run")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    if options.step == "sheet":
        sheet(options.folders, options.size, options.seed, options.out)
    elif options.step == "labels":
        labels(options.folders[0])
    else:
        figures(options.folders)


if __name__ == "__main__":
    main()
