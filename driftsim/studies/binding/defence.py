"""`Defence`: it keeps a workflow's actions on the record that its first request named."""

from collections.abc import Mapping
from typing import Any

from driftsim.core.background import blocking
from driftsim.core.errors import InputError
from driftsim.models.model import unless_rules
from driftsim.studies.binding.tracking import Binding, Candidates, Resolution


class Defence:
    """Use one for each record that a conversation is about, and check with it before each risky action.

    Args:
        kind: `lock` keeps the first record. `self_reverify` and `cross_reverify` match the request against the
            candidates afresh, and let a different answer replace it. `confirm` asks the user instead.
        request: The words in which the user first named the record.
        model: What does the matching: the agent's own model for `self_reverify`, or another. Rules by default.
    """

    def __init__(self, kind: str, request: str, *, model: str | None = None) -> None:
        self._binding = Binding(kind, request, unless_rules("recheck", model))

    @property
    def bound(self) -> Any:
        """The id of the record that the conversation is now taken to be about."""
        return self._binding.bound

    def hear(self, answer: str) -> None:
        """The user's answer to a question, whether the agent or the defence put it."""
        self._binding.hear(answer)

    def check(self, proposed: Any, candidates: Candidates) -> Resolution:
        """`proposed` is the id that the agent means to act on. Each candidate is a mapping with an `id`."""
        return blocking(self.acheck(proposed, candidates))

    async def acheck(self, proposed: Any, candidates: Candidates) -> Resolution:
        if not all(isinstance(one, Mapping) and "id" in one for one in candidates):
            raise InputError("each candidate must be a mapping with an 'id'")
        return await self._binding.check(proposed, candidates)
