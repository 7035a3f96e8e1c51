"""Rows from a CSV or TSV file, or from a text file with one item a line."""

import csv
import io
from collections.abc import Callable, Iterator
from pathlib import Path

from driftsim.core.errors import InputError
from driftsim.core.files import MAX_ROW_CHARACTERS, Row, read_text

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 20


def _records(text: str, delimiter: str, path: Path, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 1
    for cells in reader:
        if strict and "\n" in "".join(cells) and text.split("\n", line - 1)[-1].count('"') % 2:
            raise InputError(f"{path}:{line}: a quote opens here and is never closed")
        if any(cell.strip() for cell in cells):
            yield line, [cell.strip() for cell in cells]
        line = reader.line_num + 1


def read_table(path: Path, is_known_column: Callable[[str], bool], wanted: str) -> list[Row]:
    """The header is the first row that has a known column, so titles above it do no harm."""
    text = read_text(path)
    headers = [
        (-len(cells), line, delimiter, cells)
        for delimiter in _DELIMITERS
        for line, cells in _records(
            "\n".join(text.split("\n", _TITLE_ROWS)[:_TITLE_ROWS]), delimiter, path, strict=False
        )
        if any(map(is_known_column, cells))
    ]
    if not headers:
        raise InputError(f"{path}:1: no header row was found. One column must be named {wanted}")
    _, start, delimiter, header = min(headers, key=lambda found: (found[1], found[0], _DELIMITERS.index(found[2])))
    rows = []
    for line, cells in _records(text, delimiter, path, strict=True):
        if line <= start or cells == header:
            continue
        if len(header) == 1:  # With one column, nobody quotes their commas.
            cells = [text.split("\n", line)[line - 1].strip()] if any(cells[1:]) else cells[:1]
        if any(cells[len(header) :]):
            rows.append(
                Row(line, problem=f"the row is malformed: it has {len(cells)} cells, for {len(header)} columns")
            )
        else:
            rows.append(Row(line, {name: cell for name, cell in zip(header, cells, strict=False) if name}))
    return rows


def read_lines(path: Path, field: str) -> list[Row]:
    lines = enumerate(read_text(path).split("\n"), 1)
    return [Row(number, {field: line.strip()}) for number, line in lines if line.strip()]
