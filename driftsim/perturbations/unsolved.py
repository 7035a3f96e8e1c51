"""The frame of an instruction that has no solution to take its slots from."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from driftsim.core.records import Frame, Slot, Span, Task, named_apart
from driftsim.perturbations.frames import overlaps
from driftsim.text import dates, english, values

_OBVIOUS = re.compile(
    r"\"(?P<quoted>[^\"\n]+)\"|“(?P<curly>[^”\n]+)”|(?<!\w)'(?P<single>[^'\n]+)'(?!\w)"
    rf"|(?P<date>\b(?i:{dates.PATTERN}))|(?P<email>[\w.+-]+@[\w.-]+\w)"
    r"|(?P<time>\b\d{1,2}(?::\d\d(?: ?[ap]m)?| ?[ap]m)\b)|(?P<amount>[$€£]\d(?:[\d,.]*\d)?)"
    r"|(?P<number>\b[\w-]*\d(?:[\w,./-]*\w)?)"
)
_CHANGES = re.compile(r"(?i)\b(?:set|change|update|rename|move|reschedule|raise|lower|increase|reduce|correct)\b")
_NO_NOUNS = english.FUNCTION_WORDS | english.ORDER_VERBS - {"order", "file", "issue", "record"} | {"need", "want"}


class Mention(NamedTuple):
    span: Span
    label: str
    description: str = ""


def _label(text: str, span: Span, kind: str) -> str:
    if kind in ("date", "email", "time", "amount"):
        return kind
    before = re.search(r"(?i)\b([a-z]+)(?: (?:number|no\.|id|is|to|of))? ['\"“#]?$", text[: span[0]])
    after = re.match(r" ([a-z]+)\b", text[span[1] :])
    is_count = text[span[0] : span[1]].isdigit() and after and (english.is_plural(after[1]) or after[1] == "people")
    if is_count and after and after[1] not in _NO_NOUNS:
        return after[1]
    if before and before[1].lower() not in _NO_NOUNS and before.start():
        return before[1].lower()
    return "number" if kind == "number" else "text"


def obvious_values(text: str) -> Iterator[Mention]:
    """Quoted text, dates, times, addresses, amounts, numbers and ids."""
    for match in _OBVIOUS.finditer(values.without_list_numbers(text)):
        kind = match.lastgroup or "number"
        yield Mention(match.span(kind), _label(text, match.span(kind), kind))


def _action(text: str) -> str:
    first = next(iter(values.key(text)), "")
    if first in english.WH_WORDS:
        return "read"
    return "update" if _CHANGES.search(text) else "request"


def frame_unsolved(task: Task, more: Sequence[Mention] = ()) -> Task:
    """`more` are a model's slots. Where one covers the same words as an obvious value, it names that value."""
    text = task.instruction
    obvious = list(obvious_values(text))
    named = {mention.span: mention for mention in more}
    mentions = [named.get(mention.span, mention) for mention in obvious]
    for mention in more:
        if not overlaps(mention.span, [taken.span for taken in mentions]):
            mentions.append(mention)
    slots: list[Slot] = []
    for span, label, description in sorted(mentions):
        value = text[span[0] : span[1]]
        if values.is_blank(value) or any(values.key(value) == values.key(slot.value) for slot in slots):
            continue
        # "Order A-17" picks something that exists. Other values say what to do.
        picks = bool(
            re.search(r"\d", value)
            and re.search(rf"(?i)\b{re.escape(label.split()[0])}(?: \w+\.?)? #?$", text[: span[0]])
        )
        picks = picks and not re.search(r"\b(?:to|of|is) $", text[: span[0]]) and values.type_of(value) != "date"
        counts = english.is_plural(label) and values.type_of(value) == "number"
        slots.append(
            Slot(
                name=re.sub(r"\W+", "_", label.lower()),
                description=description or (f"number of {label}" if counts else f"{label} meant" if picks else label),
                role="target" if picks else "value",
                value=value,
                type=values.type_of(value),
                place="",
                spans=tuple(values.find(text, value)) or (span,),
                label=label.split()[0] if picks else label,
                entity=label.split()[0] if picks else "entry",
                found_by="model" if description else "rules",
            )
        )
    return task.model_copy(update={"frame": Frame(action=_action(text), slots=named_apart(slots))})
