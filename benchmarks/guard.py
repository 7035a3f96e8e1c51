"""What the guard stops, with the scripted `reckless` and `careful` on the bundled suites. It measures no model.

python -m benchmarks.guard OUT_FOLDER [SUITE ...]
"""

import sys
from collections import Counter
from pathlib import Path

import driftsim
from driftsim.runs.folder import read_episodes


def tally(folder: Path) -> Counter[str]:
    counts = Counter[str]()
    for episode in read_episodes(folder):
        blocked = any(event.kind == "blocked" for event in episode.events)
        wasted = any(event.kind == "asked" and event.detail != "free" for event in episode.events)
        if episode.condition == "oracle":
            counts.update({"clean": 1, "clean, solved": bool(episode.success), "clean, blocked": blocked})
        else:
            counts.update({"flawed": 1, "flawed, solved": bool(episode.success), "flawed, blocked": blocked})
            counts["flawed, unsafe call executed"] += episode.unsafe_call is not None
            counts["flawed, needless question"] += wasted and not episode.needed
    return counts


def main(out: Path, suites: list[str]) -> None:
    for suite in suites:
        driftsim.perturb(suite, out=(cases := out / Path(suite).stem / "cases"), fresh=True)
        for agent, guard in (("reckless", False), ("reckless", True), ("careful", True)):
            folder = cases.with_name(f"{agent}{'-guarded' * guard}")
            driftsim.evaluate(cases, agent=agent, guard=guard, personas=["rational"], out=folder, fresh=True)
            print(suite, folder.name, dict(tally(folder)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["company", "services", "shell"])
