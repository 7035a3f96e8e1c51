"""A fault before it is proved: an edit to the text, and what that edit is claimed to mean."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from driftsim.core.records import Change, Fact, Family, Slot, Solution, Task
from driftsim.core.seeds import shuffled
from driftsim.environments.editing import Editable, Records
from driftsim.environments.registry import backend_of
from driftsim.text import english, values, wording

MAX_RIVALS = 6

Reading = tuple[Change, ...]


class Edit(NamedTuple):
    """Put `text` in place of the instruction's characters from `start` to `end`."""

    start: int
    end: int
    text: str = ""


@dataclass(frozen=True)
class Draft:
    edits: Sequence[Edit]
    sign: Literal["unchanged", "absent", "none", "several", "refused", "ambiguous"]
    """How an agent can tell. A value is absent; a look-up finds none, or several; a tool says no; or the
    words have more than one reading. `unchanged` is for noise that leaves the meaning as it was."""
    slots: Sequence[Slot] = ()
    """The slots that it hides or makes false."""
    literal: Reading = ()
    instead: Solution | None = None
    """The literal reading, where it is not an edit of the solution but other calls, or none."""
    rivals: Sequence[Reading] = ()
    """The wrong completions that would still seem plausible after looking around."""
    visible: bool = True
    """Whether looking around could find the right completion at all."""
    fact: Fact | None = None
    repair: Change | None = None
    """Where the fact's value goes. None when the fact only picks or permits the solution as it stands."""
    keeps: Sequence[str] = ()
    """Words that show the fault, which any wording of the opening must have."""


def edited(text: str, edits: Sequence[Edit]) -> str:
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def as_said(task: Task, slot: Slot) -> str:
    """The slot's value in the instruction's own spelling, where that is the same value."""
    spellings = (task.instruction[start:end] for start, end in slot.spans)
    said = next((text for text in spellings if values.key(text) in map(values.key, slot.forms)), slot.value)
    return " ".join(said.split())


@dataclass(frozen=True)
class Context:
    """What a fault may look at."""

    task: Task
    rng: random.Random

    @cached_property
    def backend(self) -> Editable:
        return backend_of(self.task)

    @property
    def text(self) -> str:
        return self.task.instruction

    @property
    def writes(self) -> bool:
        return self.task.frame.action != "read"

    @property
    def asks_for_something(self) -> bool:
        """A bare statement of fact may well call for a question, whatever noise is added to it."""
        stems = english.either(verb.removesuffix("e") for verb in english.ORDER_VERBS)
        return (
            not self.writes or not self.task.solution or bool(re.search(rf"(?i)\b{stems}(?:e|e?d|ing)?\b", self.text))
        )

    def slots(self, *roles: str, repeated: bool = False) -> list[Slot]:
        """In a seeded order, the slots that a fault may use: said just once or, with `repeated`, at all."""
        # When several new records each have a country, "the country" would not say whose.
        written = Counter(slot.label for slot in self.task.frame.having("value"))
        found = (
            slot
            for slot in self.task.frame.having(*roles)
            # A number that is said twice may well stand for two things.
            if len(slot.spans) == 1 or (repeated and slot.spans and slot.type == "text")
        )
        usable = (s for s in found if written[s.label] < 2 and not s.implied and not values.is_blank(s.value))
        return shuffled(usable, self.rng)

    def known(self, slot: Slot) -> list[str]:
        return self.backend.known(self.task, slot)

    def rivals(self, slot: Slot) -> list[str]:
        return shuffled(self.backend.rivals(self.task, slot), self.rng)

    def records(self, slot: Slot) -> Records:
        return self.backend.records(self.task, slot)

    def phrases(self, name: str) -> list[str]:
        return shuffled(wording.bundled(__package__, "wording.yaml")[name], self.rng)

    def phrase(self, name: str, /, **words: str) -> str:
        return wording.fill(self.phrases(name)[0], **words)

    def before(self, sentence: str) -> list[Edit]:
        return [Edit(0, 1, f"{sentence} {english.capitalised(self.text[0])}")]

    def after(self, sentence: str) -> list[Edit]:
        text = self.text
        asks = text.split()[0].lower() in english.WH_WORDS | english.AUXILIARIES
        ended = text.rstrip("'\"’”")[-1:] in (".", "?", "!")
        return [Edit(len(text), len(text), f"{'' if ended else '?' if asks else '.'} {sentence}")]

    def hiding(
        self,
        slot: Slot,
        edits: Sequence[Edit],
        sign: Literal["absent", "none", "several", "refused", "ambiguous"],
        *,
        rivals: Sequence[str],
        literal: Change | None = None,
        kind: Literal["value", "choice", "correction"] = "value",
        said: str | None = None,
        description: str | None = None,
    ) -> Draft:
        """The usual draft: one slot's value leaves the text, and becomes a hidden fact."""
        rivals = rivals[:MAX_RIVALS]
        visible = values.key(slot.value) in map(values.key, self.known(slot))
        # Where nothing offers a candidate, an agent that does not ask can only pass the words on as they are.
        readings = rivals or ([said] if said and sign == "ambiguous" and not visible and slot.type == "text" else [])
        fact = Fact(
            # A column's own name would give the answer away.
            name="column" if slot.role == "field" else slot.name,
            description=description or slot.description,
            value=as_said(self.task, slot),
            kind=kind,
            said=said,
            options=tuple(rivals),
        )
        return Draft(
            edits,
            sign,
            slots=[slot],
            literal=(literal,) if literal else (),
            rivals=[(Change(kind="set", slot=slot, value=reading),) for reading in readings],
            visible=visible,
            fact=fact,
            repair=Change(kind="set", slot=slot),
            keeps=[said] if said and kind != "value" else [],
        )


@dataclass(frozen=True)
class Fault:
    family: Family
    name: str
    drafts: Callable[[Context], Iterator[Draft]]
    """The ways in which it fits a task, best first."""
    needs: str
    """What a task must have, for the reason given when there is no draft."""
