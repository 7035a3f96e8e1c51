"""Other records and attributes in the environment, which faults draw on for true and false detail."""

import re
from collections.abc import Iterator

from driftsim.core.records import Slot
from driftsim.core.seeds import shuffled
from driftsim.perturbations.drafts import Context
from driftsim.text import english, values


def is_sayable(value: str) -> bool:
    """Short and plain enough for a person to drop into a remark."""
    plain = re.fullmatch(r"[\w$€£][\w .,&'/:%$€£–+@-]*", value) and " ," not in value
    return bool(plain) and len(value) <= 32 and not values.is_blank(value)


def other_records(context: Context, slot: Slot) -> Iterator[tuple[str, dict[str, str]]]:
    """Records that the task does not touch, each with the name that a person would give it."""
    records, task = context.records(slot), context.task
    if (label := records.identifier) is None:
        return
    ours = [slot.value for slot in task.frame.having("target", "value")] + list(task.answer or ())
    ours += [record[label] for record in records.chosen[:20]]
    for record in shuffled(records.others, context.rng)[:40]:
        name = record[label]
        if is_sayable(name) and not any(values.betrays(name, value) for value in ours):
            if values.type_of(name) == "text" and name[0].isalpha() and len(name) > 3:
                yield english.quoted_if_unclear(name), record
            elif name.isdigit() and english.is_a_noun_phrase(label) and not english.is_plural(label):
                yield f"{label} {name}", record
