"""`driftsim propose`."""

import shlex
from pathlib import Path

from rich.console import Console

from driftsim.cli.console import reporting_errors
from driftsim.jobs.propose import propose
from driftsim.reports.display import plain
from driftsim.text.english import counted


def propose_command(
    out: Path, database: str | None, tools: str | None, size: int, seed: int, model: str | None
) -> None:
    with reporting_errors():
        made = propose(out=out, database=database, tools=tools, size=size, seed=seed, model=model)
    given = database or tools or ""
    again = [str(out), "--database" if database else "--tools", "URL" if "://" in given else given]
    lines = [
        f"{counted(len(made.tasks), 'task')} verified, {sum(made.rejected.values()):,} rejected.",
        *(f"  {count:,}: {reason}" for reason, count in made.rejected.items()),
        *(f"For example: {task['instruction']}" for task in made.tasks[:2]),
        f"Written to {out}. The solutions run, but only you can tell which requests your users would send.",
        f"Next: read it, then driftsim generate {shlex.join(again)} --out DIR",
    ]
    Console().print(plain("\n".join(lines)), soft_wrap=True)
