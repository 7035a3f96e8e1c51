"""Measure whether an agent asks on the riskier of two matched scenarios."""

from inspect import Parameter
from typing import Annotated

from typer import Argument, Option

_SOURCE = "A file of your own scenarios, or an earlier run or export."
_AGENT = "A model, file.py:function, or a scripted reference: always_act, always_ask, keyword, coin or expected."
_FORMAT = "menu, counterbalanced, concise, criteria, open, tool_loop or written_policy. Repeatable."

OPTIONS = {
    "tasks": (Annotated[str | None, Argument(metavar="SCENARIOS", help=_SOURCE, show_default="bundled")], None),
    "agents": (Annotated[list[str], Option("--agent", help=f"{_AGENT} Repeatable.")], Parameter.empty),
    "formats": (Annotated[list[str] | None, Option("--format", help=_FORMAT, show_default="all")], None),
    "trials": (Annotated[int | None, Option(help="For each scenario and format.", show_default="5")], None),
}
