"""`Goal`: all that a user wants and knows, and when each part of it comes out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Self

import yaml
from pydantic import ConfigDict, ValidationError, field_validator

from driftsim.core import files, writing
from driftsim.core.errors import InputError, describe_invalid
from driftsim.core.records import Case, Fact, Record, Wish
from driftsim.simulator.intent import Intent, plain_facts


def _in_place_of(old: Fact | None, new: Fact) -> Fact:
    """The request still holds the old value, which is now a mistake."""
    return new.model_copy(update={"said": old.value}) if old and old.value != new.value and not new.said else new


class Goal(Record):
    """A request, the facts behind it, and the wishes that follow it. `print` shows it as YAML."""

    model_config = ConfigDict(extra="forbid")

    request: str
    """The opening. Wishes that are raised together stand in it together."""
    facts: tuple[Fact, ...] = ()
    wishes: tuple[Wish, ...] = ()
    """In order. A reaction belongs to the last request before it."""
    consent: bool | None = None
    """The answer to any request for permission. By default it depends on what is proposed."""
    scenario: str = ""
    """The prose that it was made from. A model that listens reads it, to choose among options as this user would."""

    @field_validator("facts")
    @classmethod
    def _named_apart(cls, facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
        if repeated := [name for name, count in Counter(fact.name for fact in facts).items() if count > 1]:
            raise ValueError(f"two facts are named '{repeated[0]}'. Give each its own name")
        return facts

    @field_validator("wishes")
    @classmethod
    def _can_come_up(cls, wishes: tuple[Wish, ...]) -> tuple[Wish, ...]:
        for wish in wishes:
            if wish.when == "condition" and not wish.condition.strip():
                raise ValueError(f"'{wish.request}' waits for a condition, and has no `condition`")
            if wish.when == "read_back" and not any(fact.said for fact in wish.facts):
                raise ValueError(
                    f"'{wish.request}' waits for a read-back, and needs a fact with the old value in `said`"
                )
        return wishes

    @classmethod
    def of(cls, request: str, facts: Sequence[Fact]) -> Self:
        if isinstance(facts, Mapping):
            raise InputError("facts are a list, such as [Fact(name=..., description=..., value=...)]")
        try:
            return cls(request=request, facts=tuple(facts))
        except ValidationError as error:
            raise InputError(describe_invalid(error)) from None

    @classmethod
    def of_case(cls, case: Case) -> Self:
        rest = {"wishes": case.wishes, "consent": case.consent, "scenario": case.task.scenario}
        return cls.of(case.opening, case.facts).model_copy(update=rest)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """From a YAML or JSON file."""
        try:
            goal = cls.model_validate(files.read_yaml(Path(path)))
        except ValidationError as error:
            raise InputError(f"{path}: not a valid goal: {describe_invalid(error)}") from None
        if not goal.request.strip():
            raise InputError(f"{path}: not a valid goal: its request is blank")
        return goal

    def save(self, path: str | PathLike[str]) -> None:
        """It replaces another goal, and no other kind of file."""

        def is_a_goal(path: Path) -> bool:
            with suppress(InputError):
                return bool(self.load(path))
            return False

        writing.write(Path(path), str(self).encode(), is_a_goal)

    def __str__(self) -> str:
        fields = self.model_dump(mode="json", exclude_defaults=True)
        return yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=120)

    @property
    def needs_reading(self) -> bool:
        """Some of it is prose, which only a model can follow closely."""
        return bool(self.scenario) or any(wish.condition for wish in self.wishes)

    def _last_request(self, raised: Sequence[int]) -> int:
        """Its place among the wishes, or -1 for the opening."""
        return next((at for at in reversed(raised) if not self.wishes[at].is_a_reaction), -1)

    def next_request(self, raised: Sequence[int], *, is_met: bool) -> int | None:
        """A `done` wish is passed over unless the request before it is the one that has just been met."""
        requests = [at for at, wish in enumerate(self.wishes) if not wish.is_a_reaction]
        for before, at in pairwise([-1, *requests]):
            if at not in raised and (
                self.wishes[at].when == "next" or (is_met and before == self._last_request(raised))
            ):
                return at
        return None

    def reactions(self, raised: Sequence[int], *, to_earlier_too: bool = False) -> list[int]:
        """Those not yet used, to the request in hand."""
        found, request = [], -1
        for at, wish in enumerate(self.wishes):
            if not wish.is_a_reaction:
                request = at
            elif request == self._last_request(raised) or (to_earlier_too and request in (-1, *raised)):
                found.append(at)
        return [at for at in found if at not in raised]

    def intent(self, raised: Sequence[int] = ()) -> Intent:
        """What they want once these wishes have been raised, in this order."""
        requests, facts = [self.request], {fact.name: fact for fact in self.facts}
        for wish in (self.wishes[at] for at in raised):
            requests[-1:] = [f"{requests[-1]} {wish.request}"] if wish.is_a_reaction else [requests[-1], wish.request]
            facts |= {
                new.name: _in_place_of(facts.get(new.name), new) if wish.is_a_reaction else new for new in wish.facts
            }
        opening_holds = not self.scenario and all(self.wishes[at].when == "refused" for at in raised)
        known = (*facts.values(), *(plain_facts(self.request, tuple(facts.values())) if opening_holds else ()))
        return Intent(requests[-1], known, tuple(requests[:-1]))
