"""Time and peak memory of `driftsim agreement` on large files, as whole commands.

python -m benchmarks.agreement
"""

import random
import tempfile
from pathlib import Path

from benchmarks.measuring import measured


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
