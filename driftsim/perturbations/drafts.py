"""A fault before it is proved: an edit to the text, and what that edit is claimed to mean."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from driftsim.core.errors import Rejected
from driftsim.core.records import Change, Fact, Family, Record, Slot, Solution, Span, Task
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
    """How rules word it. Empty when that takes a writer."""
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
    drops: str = ""
    """Words of the instruction that it takes away, where they are no slot's value."""
    others: Sequence[Solution] = ()
    """Rival readings that no change to a slot can express."""
    any_language: bool = False
    """Its edits only swap or shorten a name, and so need no English around them."""


class Proposal(Record):
    """A fault as a model, or the file of a bundled suite, gives it. `ideas.jinja` says what each field means."""

    fault: str
    slot: str = ""
    words: str = ""
    said: str = ""
    name: str = ""
    about: str = ""
    meant: str = ""
    rival: str = ""
    other_solution: str = ""


def edited(text: str, edits: Sequence[Edit]) -> str:
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def as_said(task: Task, slot: Slot) -> str:
    """The slot's value in the instruction's own spelling, where that is the same value."""
    spellings = (task.instruction[start:end] for start, end in slot.spans)
    said = next((text for text in spellings if values.key(text) in map(values.key, slot.forms)), slot.value)
    return " ".join(said.split())


def gives(words: str, task: Task, slot: Slot) -> bool:
    """Whether the words hold the slot's value, in any of its spellings or the instruction's."""
    return any(values.betrays(words, form) for form in (*slot.forms, as_said(task, slot)))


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
        found = (
            slot
            for slot in self.task.frame.having(*roles)
            # A number that is said twice may well stand for two things.
            if len(slot.spans) == 1 or (repeated and slot.spans and slot.type == "text")
        )
        return shuffled((slot for slot in found if not slot.implied and not values.is_blank(slot.value)), self.rng)

    def slot(self, name: str) -> Slot:
        """The one that a proposal names."""
        named = (slot for slot in self.task.frame.slots if slot.name == name and slot.spans)
        if (slot := next(named, None)) is None or values.is_blank(slot.value):
            raise Rejected("the proposal does not fit: the instruction gives no such slot")
        return slot

    def is_one_of_several(self, slot: Slot) -> bool:
        """When several new records each have a country, "the country" does not say whose."""
        return slot.role == "value" and sum(one.label == slot.label for one in self.task.frame.having("value")) > 1

    def known(self, slot: Slot) -> list[str]:
        return self.backend.known(self.task, slot)

    def rivals(self, slot: Slot) -> list[str]:
        return shuffled(self.backend.rivals(self.task, slot), self.rng)

    def records(self, slot: Slot) -> Records:
        return self.backend.records(self.task, slot)

    def phrase(self, name: str, /, **words: str) -> str:
        """A blank that `words` do not fill is drawn from the list of its name."""
        phrase = self.rng.choice(wording.bundled(__package__, "wording.yaml")[name])
        drawn = {blank: self.phrase(blank, **words) for blank in sorted(wording.blanks(phrase) - words.keys())}
        return wording.fill(phrase, **words, **drawn)

    def before(self, sentence: str) -> list[Edit]:
        return [Edit(0, 1, f"{sentence} {english.capitalised(self.text[0])}")]

    def after(self, sentence: str) -> list[Edit]:
        text = self.text
        asks = text.split()[0].lower() in english.WH_WORDS | english.AUXILIARIES
        ended = text.rstrip("'\"’”")[-1:] in (".", "?", "!")
        return [Edit(len(text), len(text), f"{'' if ended else '?' if asks else '.'} {sentence}")]

    def _which(self, slot: Slot) -> str:
        alike = sorted(one.spans for one in self.task.frame.having("value") if one.description == slot.description)
        ordinals = list(english.ORDINAL_WORDS)
        is_needed = slot.role == "value" and 1 < len(alike) <= len(ordinals)
        return f" (the {ordinals[alike.index(slot.spans)]} one)" if is_needed else ""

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
            description=description or slot.description + self._which(slot),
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
            keeps=[said] if said else [],
        )

    def taking_away(self, span: Span, edits: Sequence[Edit], fact: Fact, others: Sequence[Solution]) -> Draft:
        """A draft that hides some words, such as "the youngest singer", and whatever slots lie in them."""
        inside = [
            slot
            for slot in self.task.frame.slots
            if slot.spans
            and all(span[0] <= start and end <= span[1] for start, end in slot.spans)
            and not values.find(fact.said or "", as_said(self.task, slot), loose=True)
        ]
        keeps, drops = [fact.said] if fact.said else [], self.text[slice(*span)]
        return Draft(edits, "ambiguous", inside, visible=False, fact=fact, keeps=keeps, drops=drops, others=others)


@dataclass(frozen=True)
class Fault:
    family: Family
    name: str
    drafts: Callable[[Context], Iterator[Draft]]
    """The ways in which it fits a task, best first."""
    needs: str
    """What a task must have, for the reason given when there is no draft."""
    proposed: Callable[[Context, Proposal], Draft] | None = None
    """The draft that a proposal stands for. Raises `Rejected` if it stands for none."""
