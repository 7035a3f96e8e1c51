"""Speed and memory, each of whole commands.

python -m benchmarks.speed [start throughput cores growth]
"""

import json
import sys
import tempfile
from itertools import islice, product
from pathlib import Path
from statistics import median

from benchmarks.measuring import measured, python
from benchmarks.stand_in import stand_in, take_calls

CONCURRENCY, DELAY = 128, 0.5
_FIRST = ("Harbor", "Oak", "Maple", "Summit", "Cedar", "Willow", "Falcon", "Meadow")
_SECOND = ("Foods", "Bakery", "Farms", "Motors", "Textiles")
_CITIES = ("York", "Hull", "Leeds", "Bath", "Derby", "Ely", "Wells")


def _episodes(run: Path) -> int:
    return json.loads((run / "manifest.json").read_bytes())["planned"]


def start(scratch: Path) -> None:
    commands = {"import openai": "-cimport openai", "import driftsim": "-cimport driftsim"}
    rounds = [
        {name: python(code).seconds for name, code in commands.items()} | {"--help": measured("--help").seconds}
        for _ in range(7)
    ]
    seconds = {name: median(one[name] for one in rounds) for name in rounds[0]}
    for name, took in seconds.items():
        print(f"{name}: {took:.3f} s ({took / seconds['import openai']:.2f}x)")


def throughput(scratch: Path) -> None:
    with stand_in(DELAY) as url:
        agent = ("--agent", f"openai/m@{url}", "--role", "agent.tools=native", "--persona", "rational")
        cost = measured("generate", *agent, "--trials", 3, "--concurrency", CONCURRENCY, "--out", scratch)
        began, ended = zip(*take_calls(url), strict=True)
    rate = len(began) / (max(ended) - min(began))
    print(f"{len(began):,} calls, {rate:.0f} a second from first to last: {rate * DELAY / CONCURRENCY:.0%} of ideal")
    print(f"  the whole command, with verifying and the report: {cost}")


def cores(scratch: Path) -> None:
    alone = measured("generate", "--out", scratch / "pinned", one_core=True)
    print(f"one core: {alone}; {_episodes(scratch / 'pinned') / alone.seconds:.0f} episodes a second")
    for trials in (1, 4):
        command = ("generate", "--trials", trials, "--fresh", "--out", scratch / "run")
        rounds = [[measured(*command, "--workers", workers).seconds for workers in (1, 2)] for _ in range(3)]
        one, two = map(median, zip(*rounds, strict=True))
        each = ", ".join(f"{alone / shared:.2f}x" for alone, shared in rounds)
        print(f"{_episodes(scratch / 'run'):,} episodes: {one:.1f} s and {two:.1f} s, {one / two:.2f}x ({each})")


def _write_tasks(path: Path, how_many: int) -> None:
    names = [" ".join(words) for words in product(_FIRST, _SECOND)]
    values = (f"({at}, '{name}', '{_CITIES[at % 7]}', {1000 + at * 50})" for at, name in enumerate(names, 1))
    path.with_name("shop.sql").write_text(
        "CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, city TEXT, credit_limit INTEGER);"
        f"INSERT INTO customers VALUES {', '.join(values)};"
    )
    with path.open("w") as file:
        for limit, name in islice(product(range(5000, 10**6, 250), names), how_many):
            solution = f"UPDATE customers SET credit_limit = {limit} WHERE name = '{name}'"
            task = {"instruction": f"Set the credit limit of {name} to {limit:,}.", "solution": solution}
            print(json.dumps(task | {"database": "shop.sql"}), file=file)


def growth(scratch: Path) -> None:
    costs = []
    for tasks in (100, 1000):
        _write_tasks(scratch / "tasks.jsonl", tasks)
        costs.append(measured("generate", scratch / "tasks.jsonl", "--out", scratch / str(tasks)))
        print(f"{tasks:,} tasks, {_episodes(scratch / str(tasks)):,} episodes: {costs[-1]}")
        print(f"  its export: {measured('export', scratch / str(tasks), '--out', scratch / f'export {tasks}')}")
    small, large = costs
    print(f"{large.seconds / small.seconds:.1f}x the time, {large.megabytes / small.megabytes:.2f}x the memory")


MEASURES = {measure.__name__: measure for measure in (start, throughput, cores, growth)}

if __name__ == "__main__":
    for chosen in sys.argv[1:] or MEASURES:
        with tempfile.TemporaryDirectory() as folder:
            MEASURES[chosen](Path(folder))
