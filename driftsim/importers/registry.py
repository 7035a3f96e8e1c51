"""Reading task files in whichever format they have."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from driftsim.core import files, tables, yaml_text
from driftsim.core.errors import InputError, Rejected, describe_invalid
from driftsim.core.plugins import added
from driftsim.core.records import Rejection, Task
from driftsim.core.seeds import digest
from driftsim.importers import columns
from driftsim.importers.agentbench_os import AGENTBENCH_OS, SCRIPTS
from driftsim.importers.base import Given, Importer, Source
from driftsim.importers.bfcl import ANSWERS, BFCL
from driftsim.importers.chats.layouts import is_a_chat
from driftsim.importers.chats.logs import Logs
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

_DOCUMENTS = (".json", ".jsonl", ".yaml", ".yml", ".parquet", ".gz")
_WRITTEN_FOR_US = {"instruction", "calls", "solution", "answer", "state", "responses", "facts"}
"""A row with one of these is a task that somebody wrote, even if it has `messages`."""


@dataclass(frozen=True)
class Imported:
    items: list[Task | Rejection]
    """In the files' order, with each task once."""
    duplicates: int
    notices: Sequence[str] = ()


def _as_it_reads(importer: Importer, data: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    return {names[heading]: value for heading, value in data.items()} if importer.renames else data


def _convert(importer: Importer, row: files.Row, names: dict[str, str], source: Source) -> Task:
    if row.problem or not isinstance(row.data, dict):
        raise Rejected(row.problem or "the row is not a mapping of fields")
    if files.too_deep(row.data):
        raise Rejected(f"the row is nested over the limit of {yaml_text.MAX_DEPTH} levels")
    data = _as_it_reads(importer, row.data, names)
    return importer.convert(data, source, row.line).model_copy(update={"format": importer.name})


def _or_rejection(make: Callable[[], Task], source: Source, line: int) -> Task | Rejection:
    try:
        return make()
    except ValidationError as error:
        return rejection(source, line, f"the row is malformed: {describe_invalid(error)}")
    except Rejected as error:
        return rejection(source, line, str(error))


def rejection(source: Source, line: int, reason: str) -> Rejection:
    where = f"{source.name}:{line}"
    return Rejection(id=digest("import", where, reason), stage="import", source=where, reason=reason)


def rows_of(path: Path, given: Given) -> list[files.Row]:
    suffix = path.suffix.lower()
    if suffix in tables.SUFFIXES or (suffix == ".txt" and not files.read_text(path).lstrip().startswith('{"')):
        names = columns.instruction_names(given.columns)
        known = set(
            map(english.field_name, [*names, *(name for one in added("importer").values() for name in one.fields)])
        )
        wanted = f"{english.listed(names, 'or')}. For another name, give --column instruction=NAME"
        return tables.read_table(path, lambda heading: english.field_name(heading) in known, wanted)
    if suffix == ".parquet":
        return tables.read_parquet(path)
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


def task_from(row: dict[str, Any], source: Source) -> Task | Rejection:
    """For a row with `solution` or `calls` that is in no file yet."""
    importer = OWN_CALLS if "calls" in row else OWN_SQL
    return _or_rejection(partial(importer.convert, row, source, 1), source, 1)


def _may_be_a_log(importer: Importer | None, first: Any, names: dict[str, str], given: Given) -> bool:
    if given.functions or importer not in (None, OWN_CALLS, INSTRUCTIONS):
        return False
    fields = {names[name] for name in first if not is_a_chat({name: first[name]})} if isinstance(first, dict) else {}
    return _WRITTEN_FOR_US.isdisjoint(fields)


def _read_file(source: Source, logs: Logs) -> list[Task | Rejection]:
    path, known = source.path, [*added("importer").values(), *IMPORTERS]
    if not (rows := rows_of(path, source.given)):
        raise InputError(f"{path}:1: the list of tasks is empty")
    try:
        importer, names = _importer_for([row.data for row in rows], source.given, known)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if _may_be_a_log(importer, rows[0].data, names, source.given) and (chats := logs.read(rows, source)):
        return [_or_rejection(make, source, line) for line, make in chats]
    if source.given.redact:
        raise InputError(f"{path}: only logs of chats are redacted, and this is none")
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
    return [_or_rejection(partial(_convert, importer, row, names, source), source, row.line) for row in rows]


def sources_in(folder: Path, given: Given) -> Iterator[Source]:
    for path in sorted(path for path in folder.rglob("*") if path.suffix.lower() in (*tables.SUFFIXES, *_DOCUMENTS)):
        inside = path.relative_to(folder)
        is_beside = path == Path(given.tools or "") or any(part in (ANSWERS, SCRIPTS) for part in inside.parts)
        if not is_beside and not any(part[0] in ".~" for part in inside.parts):
            yield Source(path, inside.as_posix(), given)


def _read_folder(folder: Path, given: Given, logs: Logs) -> Iterator[Task | Rejection]:
    for source in sources_in(folder, given):
        try:
            yield from _read_file(source, logs)
        except InputError as error:
            yield rejection(source, 1, f"the file cannot be read: {str(error).replace(str(source.path), source.name)}")


def read_tasks(*paths: Path, given: Given | None = None) -> Imported:
    """Raises `InputError` if a file or folder holds no task at all. A bad row among good ones is only rejected."""
    given, items = given or Given(), list[Task | Rejection]()
    logs = Logs(redact=given.redact)
    for path in paths:
        found = (
            list(_read_folder(path, given, logs)) if path.is_dir() else _read_file(Source(path, path.name, given), logs)
        )
        if not found:
            raise InputError(f"{path}: this folder holds no task file")
        if isinstance(first := found[0], Rejection) and not any(isinstance(item, Task) for item in found):
            where = (path if path.is_dir() else path.parent) / first.source
            raise InputError(f"{where}: {first.reason}. No row could be read")
        items += found
    unique: dict[str, Task | Rejection] = {}
    for item in items:
        unique.setdefault(item.id, item)
    return Imported(list(unique.values()), len(items) - len(unique), logs.notices)
