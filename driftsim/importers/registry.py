"""Reading a task file in whichever format it has."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from driftsim.core import english, files, tables
from driftsim.core.errors import InputError, Rejected, describe_invalid
from driftsim.core.records import Fact, Rejection, Task
from driftsim.core.seeds import digest
from driftsim.importers.base import INSTRUCTION_FIELDS, Importer, Source, field_name
from driftsim.importers.dbbench import DBBENCH
from driftsim.importers.instructions import INSTRUCTIONS
from driftsim.importers.native import NATIVE

IMPORTERS = (NATIVE, DBBENCH, INSTRUCTIONS)


@dataclass(frozen=True)
class Imported:
    items: list[Task | Rejection]
    """In the file's order, with each task once."""
    duplicates: int


def _convert(importer: Importer, row: files.Row, source: Source) -> Task | Rejection:
    try:
        if row.problem or not isinstance(row.data, dict):
            raise Rejected(row.problem or "the row is not a mapping of fields")
        return importer.convert(row.data, source, row.line)
    except ValidationError as error:
        reason = f"the row is malformed: {describe_invalid(error)}"
    except Rejected as error:
        reason = str(error)
    where = f"{source.path.name}:{row.line}"
    return Rejection(id=digest("import", row.line, repr(row.data)), stage="import", source=where, reason=reason)


def _rows(path: Path) -> list[files.Row]:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        wanted = english.listed(INSTRUCTION_FIELDS, "or")
        return tables.read_table(path, lambda heading: field_name(heading) in INSTRUCTION_FIELDS, wanted)
    if suffix == ".txt" and not files.read_text(path).lstrip().startswith('{"'):
        return tables.read_lines(path, "instruction")
    rows = files.read_rows(path, under="tasks")
    only_text = all(isinstance(row.data, str) for row in rows) and len(rows) > 1
    return [files.Row(row.line, {"instruction": row.data}) for row in rows] if only_text else rows


def read_tasks(path: Path, profile: Sequence[Fact] = ()) -> Imported:
    """Raises `InputError` if the file holds no task at all. A bad row among good ones is only rejected."""
    if not (rows := _rows(path)):
        raise InputError(f"{path}:1: the list of tasks is empty")
    fields = set(map(field_name, {name for row in rows if isinstance(row.data, dict) for name in row.data}))
    importer = next((known for known in IMPORTERS if known.recognises(fields)), None)
    if importer is None:
        wanted = "; ".join(f"{known.name} rows have {known.needs}" for known in IMPORTERS)
        raise InputError(f"{path}:{rows[0].line}: not a known task format ({wanted})")
    source = Source(path, profile)
    items: dict[str, Task | Rejection] = {}
    for row in rows:
        item = _convert(importer, row, source)
        items.setdefault(item.id, item)
    first = next(iter(items.values()))
    if isinstance(first, Rejection) and not any(isinstance(item, Task) for item in items.values()):
        raise InputError(f"{path}:{rows[0].line}: {first.reason}. No row of the file could be read")
    return Imported(list(items.values()), len(rows) - len(items))
