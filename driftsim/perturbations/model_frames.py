"""A model's help with frames. Every span that it offers is checked against the instruction."""

import re
from difflib import SequenceMatcher

from pydantic import BaseModel, ConfigDict

from driftsim.core.errors import UnusableOutput
from driftsim.core.records import Slot, Span, Task
from driftsim.environments.registry import backend_of
from driftsim.models.model import Model
from driftsim.perturbations.frames import overlaps
from driftsim.perturbations.unsolved import Mention
from driftsim.text import english, values

MAX_VALUE_WORDS = 8


class _Words(BaseModel):
    model_config = ConfigDict(extra="forbid")
    words: str


class _Detail(_Words):
    name: str


class _Details(BaseModel):
    model_config = ConfigDict(extra="forbid")
    details: list[_Detail]


def _span_of(text: str, words: str) -> Span | None:
    spans = values.find(text, words) if not english.FUNCTION_WORDS.issuperset(values.key(words)) else []
    return spans[0] if len(spans) == 1 else None


def _abbreviates(short: str, words: str) -> bool:
    pattern = ".*".join(map(re.escape, values.fold(short)))
    return short.isalpha() and bool(re.match(pattern, values.fold(words)))


def _gives(words: str, value: str, known: list[str]) -> bool:
    """Whether code can see how the words lead to the value. The model's say-so is not enough."""
    said, wanted = values.key(words), [part for part in values.key(value) if part[-1].isalnum()]
    if len(said) > len(wanted) + 3:
        return False
    if set(wanted) <= set(said):  # "Irving with 38 points" gives "Irving (38)".
        return True

    def fits(other: str) -> bool:
        misspelt = SequenceMatcher(None, values.fold(words), values.fold(other)).ratio() >= 0.85
        return (misspelt and not re.search(r"\d", other)) or (len(other) <= 4 and _abbreviates(other, words))

    # "Forward" gives F, if F is in the data and nothing else there could be meant.
    return {values.key(other) for other in known if fits(other)} == {values.key(value)}


def ungrounded(task: Task) -> list[Slot]:
    return [slot for slot in task.frame.having("target", "value") if not slot.spans and not values.is_blank(slot.value)]


async def ground_the_rest(model: Model, task: Task, *, draw: object) -> Task:
    """The task, with spans for those slots that rules could not tie to words and the model can."""
    text, slots = task.instruction, {slot.name: slot for slot in task.frame.slots}
    for slot in ungrounded(task):
        prompt = model.prompts.render("frames.jinja", instruction=text, label=slot.label, value=slot.value)
        try:
            span = _span_of(text, (await model.structured(prompt, _Words, draw=draw)).words)
        except UnusableOutput:
            continue
        taken = [span for other in slots.values() if other.role != "field" for span in other.spans]
        known = backend_of(task).known(task, slot)
        if span and not overlaps(span, taken) and _gives(text[span[0] : span[1]], slot.value, known):
            slots[slot.name] = slot.model_copy(update={"spans": (span,), "found_by": "model"})
    return task.model_copy(update={"frame": task.frame.model_copy(update={"slots": tuple(slots.values())})})


async def details_in(model: Model, task: Task, *, draw: object) -> list[Mention]:
    """The details that an instruction with no solution depends on."""
    text, found = task.instruction, []
    try:
        answer = await model.structured(model.prompts.render("slots.jinja", instruction=text), _Details, draw=draw)
    except UnusableOutput:
        return []
    for detail in answer.details:
        span, label = _span_of(text, detail.words), english.spoken(detail.name.strip()).lower()
        a_name = re.fullmatch(r"[^\W\d_]+(?: [^\W\d_]+){0,3}", label) and not values.betrays(label, detail.words)
        a_value = len(detail.words.split()) <= MAX_VALUE_WORDS and span and span[0] > 0
        if span and a_name and a_value:
            found.append(Mention(span, label, label))
    return found
