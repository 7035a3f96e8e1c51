"""Tying each slot of a solution to the words of the instruction that give it."""

from collections.abc import Sequence

from driftsim.core.records import Frame, Slot, Span, Task
from driftsim.environments.editing import Editable
from driftsim.perturbations.readability import is_english
from driftsim.text import english, locales, values


def overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def _distance_to_label(text: str, span: Span, slot: Slot) -> int:
    """A label usually comes just before its value ("wins to 2"), and sometimes just after ("2 wins")."""
    labels = values.find(text, slot.label, loose=True)
    gaps = (span[0] - end if end <= span[0] else 3 * abs(start - span[1]) for start, end in labels)
    return min(gaps, default=len(text))


def _share_out(text: str, slots: list[Slot], spans: list[Span]) -> dict[str, list[Span]]:
    """Give slots that hold the same value one mention each, where there are enough to go round."""
    if len(slots) == 1 or len(spans) < len(slots):
        return {slot.name: spans for slot in slots}
    given: dict[str, list[Span]] = {}
    pairs = sorted((_distance_to_label(text, span, s), span, n) for n, s in enumerate(slots) for span in spans)
    for _, span, n in pairs:
        if slots[n].name not in given and [span] not in given.values():
            given[slots[n].name] = [span]
    return given


def _short_form(text: str, slot: Slot, known: list[str], taken: list[Span]) -> list[Span]:
    """Words that fit this value and no other one in the data, as "united states" fits "United States (USA)"."""
    words = slot.value.split()
    others = [value for value in known if values.key(value) != values.key(slot.value)]
    if len(others) == len(known):
        return []
    for size in range(len(words) - 1, 0, -1):
        for start in range(len(words) - size + 1):
            part = " ".join(words[start : start + size])
            telling = len(part) > 3 and not english.FUNCTION_WORDS.issuperset(values.key(part))
            if telling and not any(values.find(other, part) for other in others):
                spans = [span for span in values.find(text, part) if not overlaps(span, taken)]
                if spans:
                    return spans
    return []


def _mentions(text: str, forms: Sequence[str]) -> list[Span]:
    """Where two forms overlap, as "New York" and "New York City" do, the longer one counts."""
    spans: list[Span] = []
    for span in sorted((span for form in forms for span in values.find(text, form)), key=lambda s: s[0] - s[1]):
        if not overlaps(span, spans):
            spans.append(span)
    return sorted(spans)


def _order(slot: Slot) -> tuple[int, int]:
    """Long values claim their words first, so that 2008 is not found inside "Championship 2008 standings"."""
    return slot.role == "field", -max(len(values.key(form)) for form in slot.forms) * 2 + (slot.role == "resource")


def _with_local_spellings(text: str, slot: Slot) -> Slot:
    found = locales.spellings_in(text, slot.value) if slot.type != "text" and not values.find(text, slot.value) else []
    return slot.model_copy(update={"spellings": (*slot.spellings, *found)})


def ground(task: Task, backend: Editable) -> Frame:
    text, frame = task.instruction, backend.frame(task)
    if not is_english(task):
        frame = frame.model_copy(update={"slots": tuple(_with_local_spellings(text, slot) for slot in frame.slots)})
    groups: dict[tuple[bool, values.Key], list[Slot]] = {}
    for slot in sorted(frame.slots, key=_order):
        if slot.value.strip():
            groups.setdefault((slot.role in ("target", "value"), values.key(slot.value)), []).append(slot)

    spans: dict[str, list[Span]] = {}
    taken: list[Span] = []
    for (is_value, _), slots in groups.items():
        value = slots[0].value if is_value else english.spoken(slots[0].value)
        exact = _mentions(text, [value, *slots[0].spellings])
        free = [span for span in exact if not overlaps(span, taken)]
        if not free and slots[0].role != "resource":
            free = [span for span in values.find(text, value, loose=True) if not overlaps(span, taken)]
        if not free and is_value:
            free = exact or _short_form(text, slots[0], backend.known(task, slots[0]), taken)
        spans |= _share_out(text, slots, free) if is_value else {slot.name: free for slot in slots}
        taken += free
    slots = [slot.model_copy(update={"spans": tuple(spans.get(slot.name, ()))}) for slot in frame.slots]
    return frame.model_copy(update={"slots": tuple(slots)})
