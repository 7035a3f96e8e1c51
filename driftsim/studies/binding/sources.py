"""Where workflows come from: the generator, or a user's file of entities and, if they like, workflows."""

import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from driftsim.core import files, tables
from driftsim.core.errors import InputError, Rejected, describe_invalid
from driftsim.core.records import Case, Fixture, Rejection, Task
from driftsim.core.seeds import digest
from driftsim.environments.records import APPEARS, RESURFACES, Entity
from driftsim.studies.binding.generator import invented_workflows, workflows_over
from driftsim.studies.binding.workflows import Workflow, verified
from driftsim.text import english

MAX_ENTITIES = 100_000

Rows = Iterator[Task | Case | Rejection]


def _entity(data: Any, where: str) -> Entity:
    if not isinstance(data, dict) or any(isinstance(value, dict | list) for value in data.values()):
        raise InputError(f"{where}: an entity maps the names of its fields to plain values")
    cells = {english.field_name(name): str(value).strip() for name, value in data.items() if value is not None}
    entity = {"id": "", "type": "record"} | {name: value for name, value in cells.items() if name and value}
    entity["type"] = unicodedata.normalize("NFKC", entity["type"]).lower()
    if missing := [name for name in ("id", "name") if not entity.get(name)]:
        raise InputError(f"{where}: field '{missing[0]}' is missing")
    for name in entity.keys() & {APPEARS, RESURFACES}:
        if entity[name] not in map(str, range(2, 100)):
            raise InputError(f"{where}: field '{name}' must be a step's number, from 2 up")
    return entity


def _entities(rows: list[tuple[str, Any]]) -> list[Entity]:
    if len(rows) > MAX_ENTITIES:
        raise InputError(f"{rows[MAX_ENTITIES][0]}: the limit is {MAX_ENTITIES:,} entities")
    by_id: dict[str, Entity] = {}
    for where, data in rows:
        if by_id.setdefault((entity := _entity(data, where))["id"], entity) != entity:
            raise InputError(f"{where}: another entity has the id '{entity['id']}'")
    return list(by_id.values())


def _entity_file(path: Path) -> list[Entity]:
    if path.suffix.lower() in tables.SUFFIXES:
        rows = tables.read_table(path, lambda heading: english.field_name(heading) == "id", "id and name")
    else:
        rows = files.read_rows(path, under="entities")
    if broken := next((row for row in rows if row.problem), None):
        raise InputError(f"{path}:{broken.line}: {broken.problem}")
    return _entities([(f"{path}:{row.line}", row.data) for row in rows])


def _rows(workflow: Workflow, entities: list[Entity], fixture: Fixture, source: str, *, own: bool) -> Rows:
    try:
        task, cases = verified(workflow, entities, fixture, source, own=own)
        yield from (task, *cases)
    except Rejected as reason:
        yield Rejection(id=digest(source, str(reason)), stage="task", source=source, reason=str(reason))


def _written(path: Path, rows: list[files.Row]) -> Rows:
    known: dict[int, tuple[list[Entity], Fixture]] = {}
    for row in rows:
        source, data = f"{path.name}:{row.line}", dict(row.data) if isinstance(row.data, dict) else {}
        try:
            if not (given := data.pop("entities", None)) or not isinstance(given, list | str):
                raise Rejected(row.problem or "field 'entities' is missing: give a list, or the name of a file")
            if id(given) not in known:
                listed = ((f"{path}: entity {n}", one) for n, one in enumerate(given, 1))
                entities = _entity_file(path.parent / given) if isinstance(given, str) else _entities(list(listed))
                known[id(given)] = entities, Fixture.of_json(entities)
            yield from _rows(Workflow.model_validate(data), *known[id(given)], source, own=True)
        except (Rejected, ValidationError) as error:
            reason = describe_invalid(error) if isinstance(error, ValidationError) else str(error)
            yield Rejection(id=digest(source, reason), stage="import", source=source, reason=reason)


def read_workflows(path: Path | None, how_many: int, seed: int) -> Rows:
    """Each task, and then its cases. `how_many` is for those that are generated."""
    rows = [] if path is None or path.suffix.lower() in tables.SUFFIXES else files.read_rows(path, under="workflows")
    if path and any(isinstance(row.data, dict) and "steps" in row.data for row in rows):
        yield from _written(path, rows)
        return
    made = list(islice(workflows_over(_entity_file(path), seed) if path else invented_workflows(seed), how_many))
    if not made:
        raise InputError(f"{path}: no two of its entities share a type and a name, so none can be mistaken for another")
    for number, (workflow, entities) in enumerate(made, 1):
        yield from _rows(workflow, entities, Fixture.of_json(entities), f"workflow {number}", own=bool(path))
