"""Reading a task file in whichever format it has."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from driftsim.core import files
from driftsim.core.errors import InputError, Rejected, describe_invalid
from driftsim.core.records import Rejection, Task
from driftsim.core.seeds import digest
from driftsim.importers.base import Importer, Source
from driftsim.importers.dbbench import DBBENCH
from driftsim.importers.native import NATIVE

IMPORTERS = (NATIVE, DBBENCH)


@dataclass(frozen=True)
class Imported:
    format: str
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


def read_tasks(path: Path) -> Imported:
    """Raises `InputError` if the file holds no task at all. A bad row among good ones is only rejected."""
    rows = files.read_rows(path, under="tasks")
    if not rows:
        raise InputError(f"{path}:1: the list of tasks is empty")
    mappings = (row.data for row in rows if isinstance(row.data, dict))
    importer = next((known for data in mappings for known in IMPORTERS if known.recognises(data)), None)
    if importer is None:
        wanted = "; ".join(f"{known.name} rows have {known.needs}" for known in IMPORTERS)
        raise InputError(f"{path}:{rows[0].line}: not a known task format ({wanted})")
    source = Source(path)
    items: dict[str, Task | Rejection] = {}
    for row in rows:
        item = _convert(importer, row, source)
        items.setdefault(item.id, item)
    first = next(iter(items.values()))
    if isinstance(first, Rejection) and not any(isinstance(item, Task) for item in items.values()):
        raise InputError(f"{path}:{rows[0].line}: {first.reason}. No row of the file could be read")
    return Imported(importer.name, list(items.values()), len(rows) - len(items))
