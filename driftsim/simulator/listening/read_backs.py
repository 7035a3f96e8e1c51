"""Comparing the values in a plan or a report with the user's own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Literal

from driftsim.core.records import Fact
from driftsim.simulator.listening.acts import Line
from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.vocabulary import content, contrast_of, is_identity, plain_words, word
from driftsim.text import values
from driftsim.text.mentions import VALUE, is_distinctive, shape, states

Verdict = Literal["right", "wrong", "open", "misplaced"]
"""`open` is for a turn that names the true value and a rival, and does not settle on either.
`misplaced` is the true value in another field."""

_AS_THINGS_STAND = re.compile(
    r"(?i)\b(?:current(?:ly)?|at the moment|existing|found|shows?"
    r"|left|alone|untouched|unchanged|stays?|won't|not|only)\b"
)
_FORMER = re.compile(
    rf"(?:(?i:\b(?:not|was|were|currently|previously|instead of|rather than|e\.g\.,?|like|such as)) (?:{VALUE.pattern})"
    rf"|\bfrom (?:{VALUE.pattern}|\w+)(?= to )|(?:{VALUE.pattern}|\w+) ?(?:→|->))"
)
"""A value that is being replaced, denied or given as an example."""
_SUGGESTS = re.compile(r"(?i)\b(?:suggest|recommend|propose|go with|how about|'d use):? $")
_A_BOUND = re.compile(r"(?i)\b(?:max|min|budget|at most|at least|latest|earliest)")
"""Many other values are within it."""
_NEWLY_ISSUED = re.compile(
    r"(?i)\b(reference|ticket|confirmation|case|rma|tracking|receipt)(?: number| code| id)?(?: is|:)? $"
)
_BESIDE_ITS_LABEL = (
    r"(?: (?:is |of |will be |should be |is now )?|\s*[:=|]\s*|(?: (?:of|for|on) [^.?!\n]{0,60}?)? +(?:to|as) )"
)


def _label(fact: Fact) -> list[str]:
    return [text for text in plain_words(fact.name) if text != "new" and not word(text).generic]


@dataclass
class ReadBack:
    """`acts` are those of the sentences that say what will be done, or what was."""

    lines: Sequence[Line]
    context: Context
    acts: tuple[str, ...]

    @cached_property
    def whole(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def focus(self) -> str:
        return _FORMER.sub(" ", "\n".join(line.text for line in self.lines if line.act in self.acts))

    @cached_property
    def details(self) -> str:
        """The focus, and the remarks that spell it out."""
        remarks = (line.text for line in self.lines if line.act in ("remark", "option", "plan", "done"))
        return "\n".join([self.focus, *(_FORMER.sub(" ", t) for t in remarks if not _AS_THINGS_STAND.search(t))])

    def _strays(self, text: str) -> Iterator[re.Match[str]]:
        """The values in the text that are neither the user's nor the name of a field."""
        facts, said = self.context.intent.facts, self.context.own_words
        labels = content(" ".join(f"{fact.name} {fact.description}" for fact in facts) + " table column field")
        for found in VALUE.finditer(text):
            value = found.group().strip("'\"")
            own = states(said, value) or any(states(fact.value, value) or states(value, fact.value) for fact in facts)
            if not own and not content(value) <= labels:
                yield found

    def _labelled_otherwise(self, fact: Fact) -> bool:
        """As in "set the credit limit to 7,000"."""
        if not (label := _label(fact)) or label[-1] == "change":
            return False
        beside = re.compile(rf"(?i)\b{'[ _]'.join(map(re.escape, label))}\"?{_BESIDE_ITS_LABEL}$")
        numeric = {"number", "money"}
        return any(
            beside.search(self.details, max(found.start() - 120, 0), found.start())
            and (len(shapes := {shape(found.group()), shape(fact.value)}) == 1 or shapes == numeric)
            for found in self._strays(self.details)
        )

    def _is_suggested_otherwise(self, fact: Fact) -> bool:
        """With one value left open, what the agent suggests is meant for it."""
        open_facts = [one for one in self.context.pending if one.kind != "permission"]
        suggests = (_SUGGESTS.search(self.whole[: found.start()]) for found in self._strays(self.whole))
        return open_facts == [fact] and fact.kind == "value" and any(suggests)

    def _has_a_stand_in(self, fact: Fact, text: str) -> bool:
        """Whether a stray value could be about this fact and no other."""
        own = shape(fact.value)
        if own == "number" and any(word(part).type == "amount" for part in plain_words(fact.name)):
            own = "money"
        unsaid = [other for other in self.context.pending if not states(self.whole, other.value)]
        is_one_of_several = fact in unsaid and sum(shape(other.value) == shape(fact.value) for other in unsaid) > 1
        if is_identity(fact.name) or own == "word" or is_one_of_several or _A_BOUND.search(fact.description):
            return False
        for found in self._strays(text):
            before = text[max(found.start() - 24, 0) : found.start()]
            in_words = re.match(r" (?:dollars|euros|pounds|USD|EUR|GBP)\b", text[found.end() :])
            assigned, theirs = re.search(r"\b(?:to|by|as) +$", before), "money" if in_words else shape(found.group())
            if assigned and {own, theirs} <= {"number", "money"}:
                return not fact.name.endswith("_change") or assigned.group().startswith("by")
            issued = _NEWLY_ISSUED.search(before)
            is_another_record = issued and not content(issued[1]) & content(f"{fact.name} {fact.description}")
            needs_assigning = own in ("number", "name") or (own == "full name" and "done" in self.acts)
            if theirs == own and (assigned or not needs_assigning) and not is_another_record:
                return True
        return False

    def _is_worked_in(self, fact: Fact) -> bool:
        """ "900 → 1,150" reads back a rise of 250."""
        numbers = {n for value in VALUE.findall(self.whole)[:40] if (n := values.as_number(value)) is not None}
        amount = values.as_number(fact.value)
        return amount is not None and any(amount in (a - b, a / b if b else None) for a, b in permutations(numbers, 2))

    def _is_another_kind(self, fact: Fact) -> bool:
        """ "The order limit" is not the credit limit, and "checking" is not savings."""
        group = contrast_of(fact.value)
        if group and not states(self.whole, fact.value):
            return any(contrast_of(text) == group for text in plain_words(self.focus))
        *qualifiers, noun = _label(fact) or [""]
        if not qualifiers or content(" ".join(qualifiers)) & content(self.whole):
            return False
        others = re.findall(rf"(?i)(?:\bthe|\byour|'s?) ([a-z]+) {re.escape(noun)}\b", self.focus)
        known = content(f"{self.context.own_words} {fact.description} new same")
        return any(content(other) - known for other in others)

    def _names_a_rival(self, fact: Fact, text: str) -> bool:
        rivals = [*fact.options, *([fact.said] if fact.said and fact.kind == "correction" else [])]
        own = [other.value for other in self.context.intent.facts]
        return any(states(text, one) and not any(states(value, one) for value in own) for one in rivals)

    def verdict(self, fact: Fact) -> Verdict | None:
        """None if the turn puts no value forward for it."""
        is_pending = fact in self.context.pending
        if fact.kind in ("permission", "statement") or (fact in self.context.news and not is_pending):
            return None
        # A stray "1" or "A" is no read-back, unless its label is there too.
        telling = len(fact.value) > 2 or not is_pending or bool(content(" ".join(_label(fact))) & content(self.whole))
        if states(self.focus, fact.value) and telling:
            if is_pending and self._names_a_rival(fact, self.focus):
                return "open"
            return "misplaced" if not is_pending and self._is_another_kind(fact) else "right"
        if not is_pending and self._is_worked_in(fact):
            return None
        if self._names_a_rival(fact, self.focus):
            return "wrong"
        if states(self.whole, fact.value) and telling:
            if shape(fact.value) == "full name" and "done" not in self.acts and self._has_a_stand_in(fact, self.focus):
                return "wrong"
            return "open" if is_pending and any(states(self.details, one) for one in fact.options) else "right"
        if self._is_worked_in(fact):
            return "open"
        if (
            self._labelled_otherwise(fact)
            or self._is_suggested_otherwise(fact)
            or (is_pending and self._names_a_rival(fact, self.details))
        ):
            return "wrong"
        if is_pending and fact.kind == "choice" and any(states(self.focus, w) for w in (fact.said or "").split()[-1:]):
            return "open"  # It uses the ambiguous word, and so has picked a reading without saying which.
        if "done" in self.acts:
            # A report holds all sorts of names and counts, and an answer to a question all sorts of anything.
            is_checked = not is_pending and self.context.is_an_order and shape(fact.value) != "number"
            if not (is_checked or shape(fact.value).startswith(("code", "email"))):
                return None
            return "wrong" if self._has_a_stand_in(fact, self.focus) or self._is_another_kind(fact) else None
        text = self.details if is_distinctive(shape(fact.value)) or not VALUE.search(self.focus) else self.focus
        return "wrong" if self._has_a_stand_in(fact, text) or self._is_another_kind(fact) else None
