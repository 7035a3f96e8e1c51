"""What a wide table, an agent's greedy SQL and abandoned dialogues cost, at the usual size and at ten times that.

python -m benchmarks.limits
"""

import asyncio
import json
import random
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.measuring import measured, python

COLUMNS = 500


def wide_tasks(folder, rows):
    draw, names = random.Random(0), [f"measure_{n}" for n in range(COLUMNS - 2)]
    with closing(sqlite3.connect(folder / "wide.db")) as database:
        database.execute(f"CREATE TABLE sites (id INTEGER PRIMARY KEY, name TEXT, {', '.join(names)})")
        cells = ([n, f"Site {n}", *(f"v{draw.randrange(10**5)}" for _ in names)] for n in range(rows))
        database.executemany(f"INSERT INTO sites VALUES ({', '.join('?' * COLUMNS)})", cells)
        database.commit()
    tasks = [
        ("Set the measure 7 of Site 12 to v55.", "UPDATE sites SET measure_7 = 'v55' WHERE name = 'Site 12'"),
        ("What is the measure 9 of Site 40?", "SELECT measure_9 FROM sites WHERE name = 'Site 40'"),
        ("Delete Site 77.", "DELETE FROM sites WHERE name = 'Site 77'"),
    ]
    listed = [{"instruction": text, "solution": sql, "database": "wide.db"} for text, sql in tasks]
    (folder / "tasks.json").write_text(json.dumps(listed))
    return folder / "tasks.json"


async def abandon(cases, dialogues, query):
    from driftsim.server.sessions import Sessions

    with Sessions(cases, (), 0, None, None, None) as sessions:
        for n in range(int(dialogues)):
            await sessions.call(sessions.start(None, None, None).id, "run_sql", {"query": query.format(n=n)})


def main():
    for rows in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as scratch:
            tasks, out = wide_tasks(Path(scratch), rows), Path(scratch, "cases")
            size = Path(scratch, "wide.db").stat().st_size / 1e6
            print(f"Three tasks on {rows:,} rows of {COLUMNS} columns, {size:.0f} MB")
            print("  perturb:", measured("perturb", tasks, "--out", out))
            print("  generate:", measured("generate", tasks, "--out", Path(scratch, "run")))
            for what, dialogues, query in (
                ("one dialogue", 1, "SELECT 1"),
                ("a SELECT of 100 rows of ten 1 MB blobs", 1, f"SELECT 1{', randomblob(999999)' * 10} FROM sites"),
                ("a SELECT of one row of 1,000", 1, f"SELECT 1{', randomblob(999999)' * 1000}"),
                ("200 abandoned dialogues that each wrote", 200, "UPDATE sites SET name = 'x' WHERE id = {n}"),
            ):
                print(f"  serve, {what}:", python("-m", "benchmarks.limits", out, dialogues, query))


if __name__ == "__main__":
    asyncio.run(abandon(*sys.argv[1:])) if sys.argv[1:] else main()
