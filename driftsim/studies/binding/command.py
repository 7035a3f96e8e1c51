"""Measure whether an agent keeps to one record over a workflow, with each defence."""

from typing import Annotated

from typer import Argument, Option

_SOURCE = "A file of your own entities or workflows, or an earlier run or export."
_AGENT = "A model, file.py:function, or a scripted reference: latest or carrier. Repeatable."
_DEFENCE = "none, lock, self_reverify, cross_reverify, oracle or confirm. Repeatable."

OPTIONS = {
    "tasks": (Annotated[str | None, Argument(metavar="WORKFLOWS", help=_SOURCE, show_default="generated")], None),
    "agents": (Annotated[list[str] | None, Option("--agent", help=_AGENT, show_default="both")], None),
    "workflows": (Annotated[int | None, Option(help="How many to generate.", show_default="200")], None),
    "modes": (Annotated[list[str] | None, Option("--mode", help="natural or injected.", show_default="both")], None),
    "defences": (Annotated[list[str] | None, Option("--defence", help=_DEFENCE, show_default="all")], None),
}
