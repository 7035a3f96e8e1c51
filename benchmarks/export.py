"""Time and peak memory of `driftsim export` as a run grows.

python -m benchmarks.export RUN_FOLDER

It repeats the run's tasks, each copy with new ids and its own wording, up to 10,000 and 100,000 episodes.
"""

import re
import shutil
import sys
import tempfile
from itertools import count
from pathlib import Path

from benchmarks.agreement import measured


def grow(run: Path, out: Path, episodes: int) -> None:
    shutil.copytree(run, out)
    lines = {
        name: (run / f"{name}.jsonl").read_bytes().splitlines(keepends=True) for name in ("tasks", "cases", "episodes")
    }
    for name, rows in lines.items():
        with (out / f"{name}.jsonl").open("wb") as file:
            for copy in count():
                if (left := episodes - copy * len(lines["episodes"])) <= 0:
                    break
                text = b"".join(rows[:left] if name == "episodes" else rows)
                text = re.sub(rb'((?:id)":")[0-9a-f]{3}(?=[0-9a-f]{13}")', rb"\g<1>%03x" % copy, text)
                file.write(text.replace(b'"role":"user","content":"', b'"role":"user","content":"%d ' % copy))


def main(run: Path) -> None:
    for episodes in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as scratch:
            grow(run, Path(scratch, "run"), episodes)
            print(f"{episodes:,} episodes:", measured("export", Path(scratch, "run"), "--out", Path(scratch, "out")))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
