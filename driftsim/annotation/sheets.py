"""A file of ratings as columns of text, whichever tool wrote it."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from driftsim.annotation import tool_exports
from driftsim.core import files, tables
from driftsim.core.errors import InputError
from driftsim.core.workbooks import Records
from driftsim.text.english import field_name

_DOCUMENTS = (".json", ".jsonl", ".ndjson", ".parquet")


@dataclass
class Sheet:
    path: Path
    lines: list[int]
    columns: dict[str, list[str]]
    tool: str | None = None
    data: list[str] = field(default_factory=list)
    """The columns that are known to hold the item's own content."""
    header_line: int | None = None

    def find(self, *names: str) -> str | None:
        """The heading that has the first of these names."""
        headings = {field_name(heading): heading for heading in reversed(self.columns)}
        return next((headings[field_name(name)] for name in names if field_name(name) in headings), None)

    def named(self, name: str) -> str:
        if (heading := name if name in self.columns else self.find(name, f"Answer.{name}", f"Input.{name}")) is None:
            raise InputError(f"{self.path}: no column is named '{name}'. The columns are {', '.join(self.columns)}")
        return heading


def as_text(value: Any) -> str:
    """Several choices make one label, whatever their order."""
    if isinstance(value, str):
        if value.startswith(('{"', '["', '[{"')):  # Label Studio's CSV holds JSON in its cells.
            with suppress(ValueError, RecursionError):
                return as_text(json.loads(value))
        return value.strip()
    if isinstance(value, dict):
        key = next(
            (key for key in (*tool_exports.VALUE_KEYS, "email") if key in value),
            "id" if value.keys() <= {"id", "first_name", "last_name"} else None,
        )
        return as_text(value.get(key)) if key else json.dumps(value, sort_keys=True, ensure_ascii=False)
    return " + ".join(sorted(map(as_text, value))) if isinstance(value, list) else "" if value is None else str(value)


def _flattener(rows: list[Any], path: Path) -> tuple[str | None, Callable[[Any], Iterator[dict[str, Any]]]]:
    first = rows[0] if rows else {}
    if "data" in first and "annotations" in first:
        return "Label Studio", tool_exports.label_studio
    if "_input_hash" in first:
        if "accept" not in first and any("spans" in row for row in rows):
            raise InputError(f"{path}: its labels are spans, and only labels of whole items can be compared")
        return "Prodigy", tool_exports.prodigy
    return (
        ("Argilla", tool_exports.argilla)
        if any(map(tool_exports.is_from_argilla, rows))
        else (None, tool_exports.plain)
    )


def _from_records(path: Path) -> Sheet:
    rows = tables.read_parquet(path) if path.suffix.lower() == ".parquet" else files.read_rows(path, under="ratings")
    for row in rows:
        if row.problem or not isinstance(row.data, dict) or files.too_deep(row.data):
            raise InputError(f"{path}:{row.line}: {row.problem or 'the row is not a flat enough mapping of fields'}")
    tool = None
    try:
        tool, flatten = _flattener([row.data for row in rows], path)
        flat = [(row.line, one) for row in rows for one in flatten(row.data)]
        data = list(rows[0].data["data"].keys()) if tool == "Label Studio" else []
    except InputError:
        raise
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(f"{path}: it looks like a {tool or 'tool’s'} export, but is malformed ({error!r})") from None
    names = dict.fromkeys(name for _, one in flat for name in one)
    columns = {name: [as_text(one.get(name)) for _, one in flat] for name in names}
    return Sheet(path, [line for line, _ in flat], columns, tool, data)


def _from_table(path: Path, grid: Records) -> Sheet:
    (start, header), *rows = grid
    rows = [(line, cells) for line, cells in rows if cells != header]
    if "ResponseId" in header:
        header, rows = tool_exports.qualtrics(header, rows)
    columns: dict[str, list[str]] = {}
    for line, cells in rows:
        if any(cells[len(header) :]) and path.suffix.lower() not in tables.WORKBOOKS:
            raise InputError(
                f"{path}:{line}: it has {len(cells)} cells, for {len(header)} columns. Is a comma unquoted?"
            )
    for at, heading in enumerate(header):
        cells = [row[at] if at < len(row) else "" for _, row in rows]
        if heading in columns or (
            at and heading in cells and re.search(r"\D|^.$", heading) and not field_name(header[0]).isalpha()
        ):
            raise InputError(
                f"{path}:{start}: '{heading}' is not the name of one column. Each needs its own, in a header row"
            )
        if heading or (not at and any(cells)):
            columns[heading or "row name"] = [as_text(cell) if cell.startswith(("{", "[")) else cell for cell in cells]
    return Sheet(path, [line for line, _ in rows], columns, header_line=start)


def _with_task_answers(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """MTurk may put all of a worker's answers into one cell, as JSON."""
    rows = [files.parse_json(cell, 1).data for cell in columns.get("Answer.taskAnswers", ())]
    if not rows or not all(isinstance(row, dict) and not files.too_deep(row) for row in rows):
        return columns
    flat = [dict(tool_exports.dotted("Answer", row)) for row in rows]
    answers = {name: [as_text(row.get(name)) for row in flat] for name in dict.fromkeys(chain(*flat))}
    return {name: cells for name, cells in columns.items() if name != "Answer.taskAnswers"} | answers


def _recognised(sheet: Sheet) -> Sheet:
    if not (sheet.lines and sheet.columns):
        raise InputError(f"{sheet.path}:1: it holds no ratings")
    if sheet.find("annotation_id") and sheet.find("annotator"):
        sheet.tool = "Label Studio"
    elif sheet.find("WorkerId") and any(heading.startswith("Answer.") for heading in sheet.columns):
        sheet.tool, sheet.columns = "MTurk", _with_task_answers(sheet.columns)
    elif any(heading.endswith(".responses.users") for heading in sheet.columns):
        raise InputError(f"{sheet.path}: a table does not keep Argilla's lists whole. Export it as JSON or Parquet")
    return sheet


def read_sheets(path: Path) -> list[Sheet]:
    """A workbook's sheets that are alike count as files of their own, such as one for each rater."""
    if path.suffix.lower() in _DOCUMENTS:
        return [_recognised(_from_records(path))]
    grids = tables.read_grids(path)
    return [
        _recognised(_from_table(path / f"{title}{path.suffix}" if len(grids) > 1 else path, grid))
        for title, grid in grids.items()
    ]
