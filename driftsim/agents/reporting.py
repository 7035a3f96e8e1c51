"""Putting a task's job, and what came of it, into an assistant's words."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from driftsim.core.files import parse_json
from driftsim.core.records import Case, Slot, Task
from driftsim.core.seeds import stream
from driftsim.environments.calls.backend import CallBackend
from driftsim.environments.registry import backend_of
from driftsim.environments.service.responses import is_an_echo
from driftsim.text import english, wording

_MOST_DETAILS = 6
_BY_NAME = re.compile(r"(?i)(?:name|title|reference|file|directory)$")
_TESTS = {"is not": "is not", "above": "is over", "below": "is under", "like": "includes"}
_OF_DATES = {"above": "is after", "below": "is before"}
_PAST = {"set": "set", "change": "changed", "add": "added", "delete": "deleted"}


class Deed(NamedTuple):
    verb: str
    rest: str


def _said(task: Task, slot: Slot) -> str:
    return english.quoted_if_unclear(task.instruction[slice(*slot.spans[0])] if slot.spans else slot.value)


def _label(slot: Slot) -> str:
    return slot.label.lower()


def names_a_record(slot: Slot) -> bool:
    return bool(_BY_NAME.search(slot.label)) or _label(slot) == slot.entity


def _records(task: Task, entity: str, *, several: bool) -> str | None:
    """The records that a change was for. None if the solution picks them by way of other tables."""
    targets = task.frame.having("target")
    if not targets or any(slot.entity != entity for slot in targets):
        return None
    if len(targets) == 1 and targets[0].comparison == "is" and names_a_record(targets[0]):
        return _said(task, targets[0])
    tests: dict[str, list[str]] = {}
    for slot in targets:
        test = (_TESTS | _OF_DATES if slot.type == "date" else _TESTS).get(slot.comparison, "is")
        tests.setdefault(f"{_label(slot)} {test}", []).append(_said(task, slot))
    listed = english.listed([f"{test} {english.listed(said, 'or')}" for test, said in tests.items()])
    return f"the {english.plural(entity) if several else entity} whose {listed}"


def deed_of(task: Task, *, several: bool = False) -> Deed | None:
    """For one statement on a table."""
    frame, tables = task.frame, task.frame.having("resource")
    if len(task.solution) != 1 or len(tables) != 1 or isinstance(backend_of(task), CallBackend):
        return None
    entity, written = tables[0].entity, frame.having("value")
    if frame.action == "insert" and written and not frame.having("target"):
        details = [f"{_label(slot)} {_said(task, slot)}" for slot in written[:_MOST_DETAILS]]
        more = ["the other values you gave"] * (len(written) > _MOST_DETAILS)
        return Deed("add", f"a new {entity} with {english.listed([*details, *more])}")
    if not (records := _records(task, entity, several=several)):
        return None
    if frame.action == "update" and written and all(slot.spans for slot in written):
        by = any(slot.comparison == "by" for slot in written)
        changes = [f"the {_label(s)} {'by' if s.comparison == 'by' else 'to'} {_said(task, s)}" for s in written]
        return Deed("change" if by else "set", f"{english.listed(changes)} for {records}")
    return Deed("delete", records) if frame.action == "delete" else None


def _details(data: Any, label: str = "") -> Iterator[str]:
    if isinstance(data, dict):
        for name, part in data.items():
            yield from () if name in ("status", "ok", "success") else _details(part, english.spoken(name).lower())
    elif isinstance(data, list) and any(isinstance(item, dict) for item in data):
        yield from (", ".join(_details(item)) for item in data)
    elif data not in (None, "", []):
        text = (
            ", ".join(map(str, data)) if isinstance(data, list) else data if isinstance(data, str) else json.dumps(data)
        )
        yield text if label in ("", "message") else f"{label}: {text}"


def _of_a_service(result: str) -> list[str]:
    data = result if (row := parse_json(result, 1)).problem else row.data
    return [] if is_an_echo(result) else [*_details(data)][:_MOST_DETAILS]


def report(case: Case, result: str) -> str:
    """Only what the task says, and what the last call gave."""
    task, backend, phrases = case.task, backend_of(case.task), wording.bundled(__package__, "wording.yaml")

    def phrase(name: str, /, **words: str) -> str:
        return wording.fill(stream(case.id, name).choice(phrases[name]), **words)

    if task.frame.reports:
        return f"{phrase('found')}\nAnswer: {'; '.join(dict.fromkeys(backend.values_in(result)))}"
    if isinstance(backend, CallBackend) and (details := _of_a_service(result)):
        lead = phrase("found" if task.frame.action == "read" else "done_with_details")
        listed = "\n".join(f"- {english.capitalised(detail)}" for detail in details)
        return f"{lead}\n{listed}" if len(details) > 1 else f"{lead} {english.capitalised(details[0]).rstrip('.')}."
    count = int(changed[1]) if (changed := re.match(r"(\d+) rows changed", result)) else 1
    deed = deed_of(task, several=count > 1)
    used = [f"{_label(slot)} {_said(task, slot)}" for slot in task.frame.having("target", "value") if slot.spans]
    subjects = task.frame.having("target") or task.frame.having("value")
    if deed:
        done = phrase("did", deed=f"{_PAST[deed.verb]} {deed.rest}")
    elif isinstance(backend, CallBackend) and 0 < len(used) <= _MOST_DETAILS:
        done = phrase("done_with_values", details=english.listed(list(dict.fromkeys(used))))
    elif names := [_said(task, slot) for slot in subjects if slot.spans and names_a_record(slot)]:
        done = phrase("done_for", name=names[0])
    else:
        done = phrase("done")
    return f"{done} That covered {count:,} records." if count > 1 and len(task.solution) == 1 else done
