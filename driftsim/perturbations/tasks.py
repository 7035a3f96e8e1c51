"""Verifying a task: its solution passes, doing nothing fails, and its instruction determines it."""

import re

from driftsim.core.errors import Rejected
from driftsim.core.records import Slot, Task
from driftsim.environments.answers.key import same_values
from driftsim.environments.editing import Editable
from driftsim.environments.registry import backend_of
from driftsim.perturbations.execution import execute
from driftsim.perturbations.frames import ground
from driftsim.text import dates, english, values
from driftsim.text.equality import same_quantity
from driftsim.text.quantities import parse, scan
from driftsim.text.stems import stem

_MOST_CODES = 8


def _preview(found: tuple[str, ...]) -> str:
    return str(list(found[:4]))[:120]


def _is_a_factor(slot: Slot, instruction: str) -> bool:
    return slot.comparison == "by" and values.as_number(slot.value) in values.factors_in(instruction)


def _is_looked_up(slot: Slot, task: Task, backend: Editable) -> bool:
    """The solution picks a record by its id, and the instruction names that record."""
    if slot.role != "target" or slot.comparison != "is":
        return False
    records = backend.records(task, slot)
    if len(records.chosen) != 1 or records.identifier in (None, slot.label):
        return False
    name = records.chosen[0][records.identifier or ""]
    return bool(values.find(task.instruction, name)) and all(name not in other.values() for other in records.others)


def _is_an_unexplained_code(slot: Slot, task: Task, known: list[str]) -> bool:
    """An agent can guess "F" from "female", or a yes-or-no flag. It cannot guess 3 from "gold"."""
    code = slot.value.lower()
    if code.isdigit():
        is_an_id = re.search(r"(?i)\b(?:id|no|number)$", slot.label)
        return slot.comparison == "is" and not is_an_id and len(known) <= _MOST_CODES and len(code) < 3
    nouns = {*english.FUNCTION_WORDS, *values.key(f"{slot.entity} {slot.entity}s {slot.label}")}
    words = [word for word in values.key(task.instruction) if word not in nouns]
    is_a_flag = any({value.lower() for value in known} <= pair for pair in ({"t", "f"}, {"y", "n"}))
    return len(code) == 1 and code.isalpha() and not is_a_flag and not any(word.startswith(code) for word in words)


def _is_said_by_type(slot: Slot, instruction: str) -> bool:
    """As 0.4 is by "40%" and 14:00 by "2 pm". A year or a month gives the dates at its ends."""
    said = [reading for found in scan(instruction) for reading in found.readings]
    if any(same_quantity(one, wanted) for one in said for wanted in parse(slot.value)):
        return True
    edge = re.fullmatch(r"(\d{4})-(\d\d)(?:-(?:01|28|29|30|31))?", slot.value)
    if not edge or slot.role != "target":
        return False
    year, month = int(edge[1]), int(edge[2])
    months = (dates.MONTHS[(month - back - 1) % 12] for back in (0, 1))
    has_its_month = month in (1, 12) or any(values.find(instruction, name) for name in months)
    return has_its_month and any(values.find(instruction, str(year - back)) for back in {0, int(month == 1)})


def _is_only_part_of_a_name(slot: Slot, task: Task) -> bool:
    """The solution writes "Cowell" where the instruction has only "Simon Cowell", which it writes too."""
    wider = [span for other in task.frame.having("value") if other.value != slot.value for span in other.spans]
    ends_one = (any(start < span[0] and end == span[1] for start, end in wider) for span in slot.spans)
    return slot.role == "value" and slot.value.isalpha() and bool(slot.spans) and all(ends_one) and not slot.spellings


def _is_determined(slot: Slot, task: Task, backend: Editable) -> bool:
    if _is_only_part_of_a_name(slot, task):
        return False
    explained = values.find(task.system or "", slot.value) or _is_said_by_type(slot, task.instruction)
    if slot.spans or explained or not slot.value.strip() or backend.vouches_for(task, slot):
        return True
    known = backend.known(task, slot)
    in_the_data = values.key(slot.value) in map(values.key, known)
    a_flag = {slot.value, *known} <= {"0", "1"}
    # "Cancel the order" gives the status "cancelled".
    is_a_status = in_the_data and slot.role == "value" and slot.value.lower().endswith("ed")
    is_the_deed = is_a_status and stem(slot.value.lower()) in map(stem, values.key(task.instruction))
    if a_flag or is_the_deed or _is_a_factor(slot, task.instruction) or _is_looked_up(slot, task, backend):
        return True
    if task.answer is not None:
        # A read may go by way of values that it looks up, and "none" or "any" is a comparison with zero.
        return (in_the_data and not _is_an_unexplained_code(slot, task, known)) or slot.value == "0"
    # That a value is somewhere in the data does not tell an agent to write it, unless it marks a blank.
    return in_the_data and values.is_blank(slot.value)


def run_and_frame(task: Task, seed: int = 0) -> Task:
    """The task with its frame and its answer. Raises `Rejected` unless its solution passes and nothing fails."""
    outcome = execute(task, task.solution)
    if outcome.error:
        raise Rejected(f"the solution does not run: {outcome.error.removeprefix('Error: ')}")
    task = backend_of(task).prepared(task, seed)
    frame = ground(task, backend_of(task))
    if frame.reports:
        if not outcome.values:
            raise Rejected("the solution finds nothing")
        if task.answer is not None and not same_values(outcome.values, task.answer):
            found, wanted = _preview(outcome.values), _preview(task.answer)
            raise Rejected(f"the solution contradicts the expected answer: it gives {found}, not {wanted}")
        if 1 < (rows := outcome.results[-1].matched or 0) < len(outcome.values):
            raise Rejected(f"the answer is a table, which cannot be graded from words: it has {rows} rows")
        task = task.model_copy(update={"answer": tuple(dict.fromkeys(outcome.values))})
    has_to_tell = task.telling and (task.telling.words or task.telling.why_not)
    if not has_to_tell and execute(task, ()).passed:
        raise Rejected("doing nothing passes the check: the solution changes nothing, or only case and accents")
    if not execute(task, task.solution).passed:
        raise Rejected("the solution fails its own check: it gives another result each time, or a wrong one")
    return task.model_copy(update={"frame": frame})


def check_determined(task: Task) -> Task:
    """The last step to a verified task. Raises `Rejected` if the instruction leaves anything open."""
    for slot in task.frame.having("target", "value"):
        if not _is_determined(slot, task, backend_of(task)):
            raise Rejected(f"the instruction does not give a value: {slot.label} is {slot.value[:80]!r}")
    for doubt, solution in backend_of(task).other_solutions(task):
        if not (other := execute(task, solution)).passed and not other.error:
            raise Rejected(f"the instruction does not determine the answer: {doubt}")
    return task.model_copy(update={"verified": task.graded_by == "outcome"})
