"""Text and tables for the terminal. Users' and models' text is never read as markup."""

import re
from typing import NamedTuple

import rich.table
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def plain(text: str, style: str = "") -> Text:
    return Text(_CONTROL.sub("", text), style=style)


def empty_table(title: str, labels: list[str], figures: list[str]) -> rich.table.Table:
    table = rich.table.Table(
        title=plain(title, "bold"),
        title_justify="left",
        box=None,
        pad_edge=False,
        min_width=min(len(title), 78),
    )
    for label in labels:
        table.add_column(label, header_style="dim", overflow="fold")
    for figure in figures:
        table.add_column(plain(figure), justify="right", header_style="dim", overflow="fold")
    return table


def render_table(table: Table) -> rich.table.Table:
    shown = empty_table(table.title, table.header[:1], table.header[1:])
    for row in table.rows:
        shown.add_row(*map(plain, row))
    shown.columns[0].no_wrap = True
    return shown
