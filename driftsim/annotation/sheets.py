"""A file of ratings as columns of text, whichever tool wrote it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from driftsim.core import files, tables
from driftsim.core.errors import InputError
from driftsim.text.english import field_name

_DOCUMENTS = (".json", ".jsonl", ".ndjson")
_VALUE_KEYS = ("choices", "rating", "number", "taxonomy")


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
            (key for key in (*_VALUE_KEYS, "email") if key in value),
            "id" if value.keys() <= {"id", "first_name", "last_name"} else None,
        )
        return as_text(value.get(key)) if key else json.dumps(value, sort_keys=True, ensure_ascii=False)
    return " + ".join(sorted(map(as_text, value))) if isinstance(value, list) else "" if value is None else str(value)


def _label_studio(task: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for annotation in (one for one in task["annotations"] if not one.get("was_cancelled")):
        results = [r for r in annotation.get("result") or () if "start" not in r.get("value", {})]
        answers = {r["from_name"]: r["value"] for r in results if not r.get("value", {}).keys().isdisjoint(_VALUE_KEYS)}
        yield (
            task["data"]
            | answers
            | {"id": task.get("id"), "annotator": annotation.get("completed_by"), "annotation_id": ""}
        )


def _prodigy(row: dict[str, Any]) -> dict[str, Any]:
    # Without options, the question is whether the task's own label fits, and `answer` is the reply.
    if "accept" in row:
        return row | {"accept": None if row.get("answer") == "ignore" else row["accept"]}
    return row | {"answer": None if row.get("answer") == "ignore" else row.get("answer")}


def _flattened(row: dict[str, Any]) -> dict[str, Any]:
    inner = next((row[name] for name in ("labels", "ratings") if isinstance(row.get(name), dict)), None)
    return row if inner is None else {name: value for name, value in row.items() if value is not inner} | inner


def _from_json(path: Path) -> Sheet:
    rows = files.read_rows(path, under="ratings")
    for row in rows:
        if row.problem or not isinstance(row.data, dict) or files.too_deep(row.data):
            raise InputError(f"{path}:{row.line}: {row.problem or 'the row is not a flat enough mapping of fields'}")
    first, tool, data = rows[0].data if rows else {}, None, []
    if "data" in first and "annotations" in first:
        try:
            flat = [(row.line, one) for row in rows for one in _label_studio(row.data)]
            data = list(first["data"].keys())
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{path}: it looks like a Label Studio export, but is malformed ({error!r})") from None
    elif "_input_hash" in first:
        if "accept" not in first and any("spans" in row.data for row in rows):
            raise InputError(f"{path}: its labels are spans, and only labels of whole items can be compared")
        flat, tool = [(row.line, _prodigy(row.data)) for row in rows], "Prodigy"
    else:
        flat = [(row.line, _flattened(row.data)) for row in rows]
    names = dict.fromkeys(name for _, one in flat for name in one)
    return Sheet(
        path,
        [line for line, _ in flat],
        {name: [as_text(one.get(name)) for _, one in flat] for name in names},
        tool,
        data,
    )


def _from_table(path: Path, grid: tables.Records) -> Sheet:
    (start, header), *rows = grid
    rows = [(line, cells) for line, cells in rows if cells != header]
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


def _recognised(sheet: Sheet) -> Sheet:
    if not sheet.lines:
        raise InputError(f"{sheet.path}:1: it holds no ratings")
    if sheet.find("annotation_id") and sheet.find("annotator"):
        sheet.tool = "Label Studio"
    elif sheet.find("WorkerId") and any(heading.startswith("Answer.") for heading in sheet.columns):
        sheet.tool = "MTurk"
    return sheet


def read_sheets(path: Path) -> list[Sheet]:
    """A workbook's sheets that are alike count as files of their own, such as one for each rater."""
    if path.suffix.lower() in _DOCUMENTS:
        return [_recognised(_from_json(path))]
    grids = tables.read_grids(path)
    return [
        _recognised(_from_table(path / f"{title}{path.suffix}" if len(grids) > 1 else path, grid))
        for title, grid in grids.items()
    ]
