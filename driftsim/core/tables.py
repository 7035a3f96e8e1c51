"""Rows from a CSV, TSV, xlsx or Parquet file, or from a text file with one item a line."""

import csv
import io
import json
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, time
from pathlib import Path
from statistics import median_low

from driftsim.core.errors import InputError
from driftsim.core.files import MAX_FILE_BYTES, MAX_ROW_CHARACTERS, Row, read_bytes, read_text

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", *WORKBOOKS)

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 20

Records = list[tuple[int, list[str]]]


def _records(text: str, delimiter: str, path: Path, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 1
    lines = text.split("\n") if strict and text.count('"') % 2 else []
    try:
        for cells in reader:
            if (
                lines
                and "\n" in "".join(cells)
                and sum(part.count('"') for part in lines[line - 1 : reader.line_num]) % 2
            ):
                raise InputError(f"{path}:{line}: a quote opens here and is never closed")
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"{path}:{line}: a cell is over the limit of {MAX_ROW_CHARACTERS // 2**20} MB") from None


def _row(line: int, cells: list[str], header: list[str]) -> Row:
    if any(cells[len(header) :]):
        return Row(line, problem=f"the row is malformed: it has {len(cells)} cells, for {len(header)} columns")
    return Row(line, {name: cell for name, cell in zip(header, cells, strict=False) if name})


def _cell_text(cell: object) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return "" if cell is None else str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _sheets(path: Path) -> dict[str, Records]:
    import openpyxl

    content = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(content) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
                raise InputError(f"{path}: unpacked, the workbook is over the limit of {MAX_FILE_BYTES // 2**20} MB")
        with warnings.catch_warnings(action="ignore"):
            book, sheets = openpyxl.load_workbook(content, read_only=True, data_only=True), dict[str, Records]()
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # Some programs state a wrong size.
                lines = enumerate((list(map(_cell_text, row)) for row in sheet.iter_rows(values_only=True)), 1)
                sheets[sheet.title] = [(line, cells) for line, cells in lines if any(cells)]
        return sheets
    except InputError:
        raise
    except Exception as error:  # openpyxl lets its zip and XML parsers' many errors through.
        raise InputError(f"{path}:1: not a workbook that can be read ({error}). Save it as xlsx or CSV") from None


def _no_header(path: Path, wanted: str) -> InputError:
    first = next(iter(read_grids(path).values()))[0][1]
    found = ", ".join(cell[:30] for cell in first[:20] if cell)
    return InputError(f"{path}:1: no header row was found. The columns are {found}, and one must be named {wanted}")


def _read_workbook(path: Path, is_known_column: Callable[[str], bool], wanted: str) -> list[Row]:
    """The rows of every sheet that has a known column."""
    rows, found = [], False
    for records in _sheets(path).values():
        header: list[str] = []
        for line, cells in records:
            if header and cells != header:
                rows.append(_row(line, cells[: len(header)], header))
            elif not header and line <= _TITLE_ROWS and any(map(is_known_column, cells)):
                header, found = cells, True
    if not found:
        raise _no_header(path, wanted)
    return rows


def read_table(path: Path, is_known_column: Callable[[str], bool], wanted: str) -> list[Row]:
    """The header is the first row that has a known column, so titles above it do no harm."""
    if path.suffix.lower() in WORKBOOKS:
        return _read_workbook(path, is_known_column, wanted)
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
        raise _no_header(path, wanted)
    _, start, delimiter, header = min(headers, key=lambda found: (found[1], found[0], _DELIMITERS.index(found[2])))
    rows = []
    for line, cells in _records(text, delimiter, path, strict=True):
        if line <= start or cells == header:
            continue
        if len(header) == 1:  # With one column, nobody quotes their commas.
            cells = [text.split("\n", line)[line - 1].strip()] if any(cells[1:]) else cells[:1]
        rows.append(_row(line, cells, header))
    return rows


def _delimiter(text: str, path: Path) -> str:
    """The one that cuts the most rows alike. A comma loses a tie, since it may be a decimal one."""

    def evenness(delimiter: str) -> tuple[int, bool]:
        widths = Counter(len(cells) for _, cells in _records(text[:200_000], delimiter, path, strict=False))
        return max((count for width, count in widths.items() if width > 1), default=0), delimiter != ","

    best = max(_DELIMITERS, key=evenness)
    return best if evenness(best)[0] else ","


def _from_the_header(rows: Records) -> Records:
    """A title has fewer cells than the rows below it. A header may leave its first or its last cell blank."""
    filled = [sum(map(bool, cells[1:])) + 1 for _, cells in rows[:200]]
    usual = median_low([count for count in filled if count > 1] or [1])
    return rows[next(at for at, count in enumerate(filled) if count >= (usual - 1 if usual > 3 else usual)) :]


def read_grids(path: Path) -> dict[str, Records]:
    """Tables whose columns are not known beforehand. Of a workbook, the fullest sheet and any with its header."""
    if path.suffix.lower() in WORKBOOKS:
        grids = _sheets(path)
    else:
        grids = {"": list(_records(text := read_text(path), _delimiter(text, path), path, strict=True))}
    if not (grids := {title: _from_the_header(rows) for title, rows in grids.items() if rows}):
        raise InputError(f"{path}:1: the file is empty")
    header = max(grids.values(), key=lambda rows: sum(len(cells) for _, cells in rows))[0][1]
    return {title: rows for title, rows in grids.items() if rows[0][1] == header}


def read_lines(path: Path, field: str) -> list[Row]:
    lines = enumerate(read_text(path).split("\n"), 1)
    return [Row(number, {field: line.strip()}) for number, line in lines if line.strip()]


def read_parquet(path: Path) -> list[Row]:
    """Rows are numbered from 1. Parquet pads a record with nulls for the fields that others have, and those go."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(read_bytes(path)))
        if sum(file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups)) > MAX_FILE_BYTES:
            raise InputError(f"{path}: unpacked, the file is over the limit of {MAX_FILE_BYTES // 2**20} MB")
        text = json.dumps(file.read().to_pylist(), default=str)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{path}:1: not a Parquet file that can be read ({str(error)[:200]})") from None
    rows = json.loads(text, object_hook=lambda row: {name: cell for name, cell in row.items() if cell is not None})
    return [Row(number, row) for number, row in enumerate(rows, 1)]
