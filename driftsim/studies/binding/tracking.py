"""The record that a conversation carries, and each kind of defence for it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from driftsim.core.errors import InputError
from driftsim.core.records import Record
from driftsim.models.model import Model
from driftsim.studies.binding.recheck import fitting, recheck
from driftsim.text import english, values

KINDS = ("none", "lock", "self_reverify", "cross_reverify", "confirm")
MAX_QUESTIONS = 3
_MOST_OFFERED = 4
_RULED_OUT = re.compile(r"(?i)(?:\bnot|n't|\bexcept|\brather than)\b.*?(?=[,;!]|\.(?: |$)| but |$)")

Candidates = Sequence[Mapping[str, Any]]


class Resolution(Record):
    entity: Any = None
    """The id to act on. None means that nothing may be done yet."""
    question: str | None = None
    """What to ask the user first. With neither, they have been asked in vain."""


def which_one(offered: Candidates) -> str:
    """Each is told by what sets it apart."""
    options = []
    for one in offered:
        own = [
            f"{english.spoken(name)} {value}"
            for name, value in one.items()
            if name != "id" and any(other.get(name) != value for other in offered)
        ]
        options.append(f"- {one['id']}" + (f" ({', '.join(own[:3])})" if own else ""))
    return "\n".join([f"Which {offered[0].get('type', 'one')} do you mean?", *options])


class Binding:
    def __init__(self, kind: str, request: str, model: Model | None = None) -> None:
        if kind not in KINDS:
            raise InputError(f"unknown defence '{kind}'. Give one of {', '.join(KINDS)}")
        self._kind, self._request, self._model = kind, request, model
        self._answer, self._questions, self._settled, self._supported = "", 0, False, False
        self._offered: Candidates = ()
        self.bound: Any = None
        """The id that is being carried."""
        self.rechecks = 0

    def hear(self, answer: str) -> None:
        """The user's answer to a question, whether the agent or the defence put it."""
        self._answer = answer

    async def check(self, proposed: Any, candidates: Candidates) -> Resolution:
        if self._kind == "none" or self.bound is None:
            self.bound = proposed
        if self._kind == "confirm":
            return await self._confirm(candidates)
        if self._kind.endswith("reverify") and len(found := await self._recheck(candidates)) == 1:
            self.bound = found[0]["id"]
        return Resolution(entity=self.bound)

    async def _recheck(self, candidates: Candidates) -> Candidates:
        self.rechecks += 1
        return await recheck(self._request, candidates, self._model) if candidates else ()

    def _chosen(self, candidates: Candidates) -> Candidates:
        """What they rule out, as in "not the York one", does not count as named."""
        answer, self._answer = _RULED_OUT.sub("", self._answer), ""
        by_number = [
            one
            for at, one in enumerate(self._offered, 1)
            if any(
                values.find(answer, word) and not values.find(answer, f"a {word}")
                for word, n in english.ORDINAL_WORDS.items()
                if n == str(at)
            )
        ]
        return fitting(answer, self._offered) or fitting(answer, candidates) or by_number

    async def _confirm(self, candidates: Candidates) -> Resolution:
        if len(chosen := self._chosen(candidates)) == 1:
            self.bound, self._settled, self._offered = chosen[0]["id"], True, ()
        if not self._settled and not self._offered:
            found = await self._recheck(candidates)
            carried = [one for one in candidates if one["id"] == self.bound] or [{"id": self.bound}]
            self._supported |= found == carried
            # A look-alike that turns up later casts no doubt on a binding that was once the only fit.
            if found and not (self._supported and carried[0] in found):
                self._offered = [*carried, *(one for one in found if one not in carried)][:_MOST_OFFERED]
        if len(self._offered) < 2:
            self._offered = ()
            return Resolution(entity=self.bound)
        self._questions += 1
        return Resolution(question=which_one(self._offered) if self._questions <= MAX_QUESTIONS else None)
