"""Rows from a CSV, TSV, xlsx or Parquet file, or from a text file with one item a line."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median_low

from driftsim.core.errors import InputError, warn
from driftsim.core.files import MAX_FILE_BYTES, MAX_ROW_CHARACTERS, Row, read_bytes, read_text
from driftsim.core.workbooks import Records, read_workbook

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", *WORKBOOKS)

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 20
_HEADING = re.compile(r"(?!.*(?:@|[.?!]$))(?=.*[^\W\d])\S+(?: \S+){0,4}|")

IsKnown = Callable[[str], bool]


def _is_well_quoted(record: str, delimiter: str) -> bool:
    tight = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', record)
    try:
        return bool(list(csv.reader(io.StringIO(tight), delimiter=delimiter, skipinitialspace=True, strict=True)))
    except csv.Error:
        return False


def _as_typed(cells: list[str], lines: list[str], delimiter: str, where: str) -> list[str]:
    """A record that has quotes. A stray one must neither join rows nor vanish."""
    bare = [line.split(delimiter) for line in lines]
    if not _is_well_quoted("\n".join(lines), delimiter):
        if len(lines) > 1 or lines[0].count('"') % 2:
            raise InputError(f"{where}: a quote opens here and is never closed")
        if len(bare[0]) != len(cells):
            return cells
        return [typed if typed.strip()[-1:] != '"' else cell for typed, cell in zip(bare[0], cells, strict=True)]
    if len(lines) > 1 and all(len(row) == len(cells) > 1 and all(map(str.strip, row)) for row in bare):
        warn(f"{where}: quotes join {len(lines)} lines that each look like a row. If they are rows, remove the quotes")
    return cells


def _records(text: str, delimiter: str, path: Path, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 1
    lines = text.split("\n") if strict and '"' in text else []
    try:
        for cells in reader:
            if lines and '"' in lines[line - 1]:
                cells = _as_typed(cells, lines[line - 1 : reader.line_num], delimiter, f"{path}:{line}")
            if any(cells := [cell.strip().removeprefix("\ufeff") for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"{path}:{line}: a cell is over the limit of {MAX_ROW_CHARACTERS // 2**20} MB") from None


def _row(line: int, cells: list[str], header: list[str]) -> Row:
    if any(cells[len(header) :]):
        return Row(line, problem=f"the row is malformed: it has {len(cells)} cells, for {len(header)} columns")
    return Row(line, {name: cell for name, cell in zip(header, cells, strict=False) if name})


def _no_header(path: Path, wanted: str) -> InputError:
    first = next(iter(read_grids(path).values()))[0][1]
    found = ", ".join(cell[:30] for cell in first[:20] if cell)
    return InputError(f"{path}:1: no header row was found. The columns are {found}, and one must be named {wanted}")


def _requests_under(header: list[str], rows: Records, is_known: IsKnown) -> list[bool]:
    """For each row, whether it has a sentence in a known column."""
    known = [at for at, heading in enumerate(header) if is_known(heading)]
    return [any(len(cell.split()) > 2 for at in known for cell in cells[at : at + 1]) for _, cells in rows]


def _looks_like_a_header(records: Records, at: int, is_known: IsKnown) -> bool:
    below = _requests_under(cells := records[at][1], records[at + 1 : at + _TITLE_ROWS], is_known)
    return all(map(_HEADING.fullmatch, cells)) and 2 * sum(below) > len(below)


def _header(records: Records, is_known: IsKnown, path: Path) -> tuple[int, list[str]] | None:
    """The first row with a known column, unless that is a title such as "Task: refunds" and the header comes later."""
    found = [at for at, (line, cells) in enumerate(records) if line <= _TITLE_ROWS and any(map(is_known, cells))]
    chosen = found[0] if found else None
    for at in found[1:]:
        (first_line, first), (line, cells) = records[chosen or 0], records[at]
        if cells == first or not _looks_like_a_header(records, at, is_known):
            continue
        is_narrower = sum(map(bool, first)) < sum(map(bool, cells))
        if is_narrower or not any(_requests_under(first, records[(chosen or 0) + 1 : at], is_known)):
            chosen = at
        elif records[at - 1][0] < line - 1:
            raise InputError(f"{path}:{line}: this row and line {first_line} both look like the header. Keep one")
    return None if chosen is None else records[chosen]


def _rows(records: Records, header: tuple[int, list[str]], path: Path) -> list[Row]:
    start, names = header
    [(name, count)] = Counter(name.casefold() for name in names if name).most_common(1)
    if count > 1:
        raise InputError(f"{path}:{start}: {count} columns are named '{name}'. Rename or remove all but one")
    return [_row(line, cells, names) for line, cells in records if line > start and cells != names]


def _from_a_workbook(path: Path, is_known: IsKnown) -> list[Row] | None:
    """The rows of every sheet that has a known column. Notes to the right of the table are left out."""
    sheets = [(rows, header) for rows in read_workbook(path).values() if (header := _header(rows, is_known, path))]
    tables = (_rows([(line, cells[: len(one[1])]) for line, cells in rows], one, path) for rows, one in sheets)
    return [row for table in tables for row in table] if sheets else None


def _from_text(path: Path, is_known: IsKnown) -> list[Row] | None:
    text = read_text(path)
    top = "\n".join(text.split("\n", 2 * _TITLE_ROWS)[: 2 * _TITLE_ROWS])
    tops = {delimiter: list(_records(top, delimiter, path, strict=False)) for delimiter in _DELIMITERS}
    if not (found := {one: header for one, rows in tops.items() if (header := _header(rows, is_known, path))}):
        return None

    def merit(delimiter: str) -> tuple[bool, int, int]:
        line, cells = header = found[delimiter]
        rows = tops[delimiter]
        return len(cells) > 1 and _looks_like_a_header(rows, rows.index(header), is_known), -line, len(cells)

    delimiter = max(found, key=merit)
    (start, names), is_a_list = found[delimiter], path.suffix.lower() == ".txt"
    if is_a_list and not ((start == 1 or "\t" in top) and all(map(_HEADING.fullmatch, names))):
        return None
    records = list(_records(text, delimiter, path, strict=True))
    if len(names) == 1:  # With one column, nobody quotes their commas.
        lines = text.split("\n")
        records = [(line, [lines[line - 1].strip()] if any(cells[1:]) else cells[:1]) for line, cells in records]
    return _rows(records, found[delimiter], path)


def _unquoted(line: str) -> str:
    """A spreadsheet quotes a line that has a comma or a quote."""
    return line[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', line) else line


def read_table(path: Path, is_known: IsKnown, wanted: str) -> list[Row]:
    """A text file with no header is a list of instructions, one a line."""
    rows = (_from_a_workbook if path.suffix.lower() in WORKBOOKS else _from_text)(path, is_known)
    if rows is None and path.suffix.lower() == ".txt":
        lines = enumerate(read_text(path).split("\n"), 1)
        return [Row(number, {"instruction": _unquoted(line.strip())}) for number, line in lines if line.strip()]
    if rows is None:
        raise _no_header(path, wanted)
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
        grids = read_workbook(path)
    else:
        grids = {"": list(_records(text := read_text(path), _delimiter(text, path), path, strict=True))}
    if not (grids := {title: _from_the_header(rows) for title, rows in grids.items() if rows}):
        raise InputError(f"{path}:1: the file is empty")
    header = max(grids.values(), key=lambda rows: sum(len(cells) for _, cells in rows))[0][1]
    return {title: rows for title, rows in grids.items() if rows[0][1] == header}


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
