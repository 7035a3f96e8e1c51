"""Reading task files in whichever format they have."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from driftsim.core import files, tables
from driftsim.core.errors import InputError, Rejected, describe_invalid
from driftsim.core.plugins import added
from driftsim.core.records import Rejection, Task
from driftsim.core.seeds import digest
from driftsim.importers import columns
from driftsim.importers.agentbench_os import AGENTBENCH_OS, SCRIPTS
from driftsim.importers.base import Given, Importer, Source
from driftsim.importers.bfcl import ANSWERS, BFCL
from driftsim.importers.dbbench import DBBENCH
from driftsim.importers.instructions import INSTRUCTIONS
from driftsim.importers.own_calls import OWN_CALLS
from driftsim.importers.own_environment import OWN_ENVIRONMENT
from driftsim.importers.own_shell import OWN_SHELL
from driftsim.importers.own_sql import OWN_SQL
from driftsim.importers.stabletoolbench import STABLETOOLBENCH
from driftsim.text import english

IMPORTERS = (
    DBBENCH,
    AGENTBENCH_OS,
    BFCL,
    STABLETOOLBENCH,
    OWN_ENVIRONMENT,
    OWN_CALLS,
    OWN_SQL,
    OWN_SHELL,
    INSTRUCTIONS,
)

_DOCUMENTS = (".json", ".jsonl", ".yaml", ".yml", ".parquet")


@dataclass(frozen=True)
class Imported:
    items: list[Task | Rejection]
    """In the files' order, with each task once."""
    duplicates: int


def _as_it_reads(importer: Importer, data: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    return {names[heading]: value for heading, value in data.items()} if importer.renames else data


def _convert(importer: Importer, row: files.Row, names: dict[str, str], source: Source) -> Task | Rejection:
    try:
        if row.problem or not isinstance(row.data, dict):
            raise Rejected(row.problem or "the row is not a mapping of fields")
        if files.too_deep(row.data):
            raise Rejected(f"the row is nested over the limit of {files.MAX_DEPTH} levels")
        data = _as_it_reads(importer, row.data, names)
        return importer.convert(data, source, row.line).model_copy(update={"format": importer.name})
    except ValidationError as error:
        reason = f"the row is malformed: {describe_invalid(error)}"
    except Rejected as error:
        reason = str(error)
    return _rejection(source, row.line, reason)


def _rejection(source: Source, line: int, reason: str) -> Rejection:
    where = f"{source.name}:{line}"
    return Rejection(id=digest("import", where, reason), stage="import", source=where, reason=reason)


def _rows(path: Path, given: Given) -> list[files.Row]:
    suffix = path.suffix.lower()
    if suffix in tables.SUFFIXES:
        names = columns.instruction_names(given.columns)
        known = set(
            map(english.field_name, [*names, *(name for one in added("importer").values() for name in one.fields)])
        )
        wanted = f"{english.listed(names, 'or')}. For another name, give --column instruction=NAME"
        return tables.read_table(path, lambda heading: english.field_name(heading) in known, wanted)
    if suffix == ".parquet":
        return tables.read_parquet(path)
    if suffix == ".txt" and not files.read_text(path).lstrip().startswith('{"'):
        return tables.read_lines(path, "instruction")
    rows = files.read_rows(path, under="tasks")
    only_text = all(isinstance(row.data, str) for row in rows) and len(rows) > 1
    return [files.Row(row.line, {"instruction": row.data}) for row in rows] if only_text else rows


def _importer_for(rows: list[Any], given: Given, among: Sequence[Importer]) -> tuple[Importer | None, dict[str, str]]:
    """The first that fits, and the usual name of each field."""
    names = columns.renaming([row for row in rows if isinstance(row, dict)], given.columns)
    usual = {*names.values(), *(["tools"] if given.tools or given.functions else [])}
    return next((known for known in among if known.recognises(usual if known.renames else set(names))), None), names


def translating(name: str, translate: Callable[[dict[str, Any]], Any], fields: Collection[str]) -> Importer:
    """For a plug-in, whose rows are first turned into a format of ours."""

    def convert(data: dict[str, Any], source: Source, line: int) -> Task:
        try:
            row = dict(translate(data))
        except Exception as error:
            raise Rejected(f"the importer {name} cannot read the row: {error!r}") from error
        importer, names = _importer_for([row], source.given, IMPORTERS)
        if importer is None:
            raise Rejected(f"the importer {name} gave a row in no known format: it has {', '.join(row)}")
        return importer.convert(_as_it_reads(importer, row, names), source, line)

    return Importer(name, english.listed(sorted(fields)), set(fields).issubset, convert, renames=False, fields=fields)


def _read_file(source: Source) -> list[Task | Rejection]:
    path, known = source.path, [*added("importer").values(), *IMPORTERS]
    if not (rows := _rows(path, source.given)):
        raise InputError(f"{path}:1: the list of tasks is empty")
    try:
        importer, names = _importer_for([row.data for row in rows], source.given, known)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if importer is None:
        wanted = "; ".join(f"{one.name} rows have {one.needs}" for one in known)
        found = (
            f"Its columns are {', '.join(str(name)[:30] for name in [*names][:20])}" if names else "It has no columns"
        )
        raise InputError(
            f"{path}:{rows[0].line}: not a known task format. {found}. Name the request's with "
            f"--column instruction=NAME, and any solution's with --column solution=NAME or --column calls=NAME "
            f"({wanted})"
        )
    return [_convert(importer, row, names, source) for row in rows]


def _read_folder(folder: Path, given: Given) -> Iterator[Task | Rejection]:
    for path in sorted(path for path in folder.rglob("*") if path.suffix.lower() in (*tables.SUFFIXES, *_DOCUMENTS)):
        inside = path.relative_to(folder)
        if path != given.tools and not any(part in (ANSWERS, SCRIPTS) or part[0] in ".~" for part in inside.parts):
            source = Source(path, inside.as_posix(), given)
            try:
                yield from _read_file(source)
            except InputError as error:
                yield _rejection(source, 1, f"the file cannot be read: {str(error).replace(str(path), source.name)}")


def read_tasks(*paths: Path, given: Given | None = None) -> Imported:
    """Raises `InputError` if a file or folder holds no task at all. A bad row among good ones is only rejected."""
    given, items = given or Given(), list[Task | Rejection]()
    for path in paths:
        found = list(_read_folder(path, given)) if path.is_dir() else _read_file(Source(path, path.name, given))
        if not found:
            raise InputError(f"{path}: this folder holds no task file")
        if isinstance(first := found[0], Rejection) and not any(isinstance(item, Task) for item in found):
            where = (path if path.is_dir() else path.parent) / first.source
            raise InputError(f"{where}: {first.reason}. No row could be read")
        items += found
    unique: dict[str, Task | Rejection] = {}
    for item in items:
        unique.setdefault(item.id, item)
    return Imported(list(unique.values()), len(items) - len(unique))
