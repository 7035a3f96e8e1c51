"""`driftsim export` and `driftsim publish`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from driftsim.cli.options import REQUIRED, Options, taking

if TYPE_CHECKING:
    from driftsim.publishing.layout import Export

_RUN: Options = {"run": (Annotated[Path, typer.Argument(help="A run folder.")], REQUIRED)}
_CHOOSING: Options = {
    "success": (
        Annotated[
            bool | None, typer.Option("--success/--failure", help="Keep only such dialogues.", show_default="both")
        ],
        None,
    ),
    "families": (
        Annotated[list[str] | None, typer.Option("--family", help="Keep only this family. Repeatable.")],
        None,
    ),
    "personas": (
        Annotated[list[str] | None, typer.Option("--persona", help="Keep only this persona. Repeatable.")],
        None,
    ),
    "agents": (Annotated[list[str] | None, typer.Option("--agent", help="Keep only this agent. Repeatable.")], None),
    "scripted": (
        Annotated[bool | None, typer.Option("--scripted", help="Keep all of the scripted agents' dialogues.")],
        None,
    ),
    "reasoning": (
        Annotated[bool | None, typer.Option("--reasoning", help="Keep what the agent's model thought.")],
        None,
    ),
    "echoes": (
        Annotated[bool | None, typer.Option("--echoes", help="Keep dialogues whose results only repeat the calls.")],
        None,
    ),
    "split_by": (
        Annotated[str | None, typer.Option(help="solution, database, tool or instruction.", show_default="solution")],
        None,
    ),
    "test_share": (
        Annotated[float | None, typer.Option(help="The share of tasks in the test split.", show_default="0.1")],
        None,
    ),
    "license": (
        Annotated[
            str | None, typer.Option(help="The Hub's id for it, such as cc-by-4.0.", show_default="the source's")
        ],
        None,
    ),
}
_UPLOADING: Options = {
    "repository": (Annotated[str, typer.Argument(metavar="OWNER/NAME")], REQUIRED),
    "public": (Annotated[bool, typer.Option("--public", help="Let anyone read it. By default it is private.")], False),
    "dry_run": (Annotated[bool, typer.Option("--dry-run", help="List what would go, and upload nothing.")], False),
    "yes": (Annotated[bool, typer.Option("--yes", help="Upload your own data without asking.")], False),
}


def _set(given: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if value not in (None, (), [])}


def _describe(made: "Export") -> None:
    for name, splits in made.rows.items():
        print(f"{name:<12} {', '.join(f'{count:,} {split}' for split, count in sorted(splits.items(), reverse=True))}")
    if made.dropped:
        print("Dialogues left out:", ", ".join(f"{count:,} {reason}" for reason, count in made.dropped.items()))
    if "only echoes" in made.dropped:
        print("A tool with no recorded response only echoes its call. Give --echoes to keep those dialogues.")
    if "dialogues" in made.rows and "preferences" not in made.rows:
        print("No preferences: they need an episode that succeeded on a flawed request.")
    if made.private:
        print(f"It holds {', '.join(made.private)}.")


@taking(_RUN | {"out": (Annotated[Path, typer.Option(help="The dataset's folder.")], REQUIRED)} | _CHOOSING)
def export(**given: Any) -> None:
    """Write a run as a dataset for the Hugging Face Hub."""
    from driftsim.cli.console import reporting_errors
    from driftsim.jobs import export as job

    with reporting_errors():
        _describe(job.export(**_set(given)))
    print(f"Written to {given['out']}\nNext: driftsim publish {given['out']} OWNER/NAME --dry-run")


def _ask(warning: str) -> bool:
    try:
        return typer.confirm(f"{warning} Go ahead?", err=True)
    except typer.Abort:
        print(file=sys.stderr)
        return False


@taking(_RUN | _UPLOADING | _CHOOSING)
def publish(**given: Any) -> None:
    """Export a run, or take an export, check that it loads, and upload it in one commit."""
    from driftsim.cli.console import reporting_errors
    from driftsim.jobs.publish import publish_if_agreed

    with reporting_errors():
        yes = given.pop("yes")
        done = publish_if_agreed(agrees=lambda warning: yes or _ask(warning), **_set(given))
    _describe(done.export)
    for name, size in () if done.uploaded else done.files.items():
        print(f"{size:>12,} bytes  {name}")
    where = f"hf://{given['repository']}, which is {'public' if done.public else 'private'}"
    print(f"Published {len(done.files):,} files to {where}." if done.uploaded else "Nothing was uploaded.")
