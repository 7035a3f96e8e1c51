"""Time and peak memory of `driftsim agreement` on large files, as whole commands.

python -m benchmarks.agreement
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def measured(*arguments: object) -> str:
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-m", "driftsim", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s ({cpu:.1f} s of CPU), {usage.ru_maxrss / 1024:.0f} MB, exit status {status}"


def main() -> None:
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        for items, values, level in ((100_000, 5, "nominal"), (2_000, 2_000, "interval")):
            rows = ["item,a,b,c"]
            for item in range(items):
                labels = (
                    item % values if not rater or rng.random() < 0.7 else rng.randrange(values) for rater in range(3)
                )
                rows.append(",".join(map(str, (item, *labels))))
            (path := Path(scratch, "ratings.csv")).write_text("\n".join(rows))
            print(
                f"{items:,} items, 3 raters, {values:,} {level} values:", measured("agreement", path, "--level", level)
            )


if __name__ == "__main__":
    main()
