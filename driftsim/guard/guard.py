"""`Guard`: a check before each risky call, kept apart from the agent that acts."""

import functools
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from driftsim.core.background import blocking
from driftsim.core.records import Call
from driftsim.environments.claims import argument_claims
from driftsim.environments.sql.claims import sql_claims
from driftsim.guard.check import as_text, judge
from driftsim.guard.evidence import LookUp
from driftsim.guard.rules import Verdict
from driftsim.models.model import unless_rules

_SQL = re.compile(r"(?is)\s*(?:select\b.+\bfrom|update \S+ set|delete from|insert into|drop table)\b")


class Guard:
    """Lets a risky call through only if each argument came from the user or a look-up, and its target is unique.

    It sees only what the agent sees. Use one for each conversation.

    Args:
        messages: The conversation in OpenAI's chat format. The list is read afresh at each check.
        model: A model for a second opinion. It can stop a call, and can vouch for a value that was worked out.
    """

    def __init__(self, messages: Sequence[Any], *, model: str | None = None) -> None:
        self._messages, self._look_ups = messages, list[LookUp]()
        self._model = unless_rules("guard", model)
        self.log: list[Verdict] = []
        """Every verdict so far."""

    def check(self, name: str, arguments: Mapping[str, Any]) -> Verdict:
        """The verdict on a risky call. Unless its `action` is `allow`, give the agent its `message`."""
        return blocking(self.acheck(name, arguments))

    async def acheck(self, name: str, arguments: Mapping[str, Any]) -> Verdict:
        call = Call(tool=name, arguments=dict(arguments))
        query = next((value for value in arguments.values() if isinstance(value, str) and _SQL.match(value)), None)
        claims = sql_claims(query, "sqlite") if query else argument_claims(call, {})
        self.log.append(verdict := await judge(call, claims, self._messages, self._model, look_ups=self._look_ups))
        return verdict

    def wrap(self, tool: Callable[..., Any], *, risky: bool = True) -> Callable[..., Any]:
        """The same function, sync or async. If it is risky it is checked first. If not, its results are look-ups."""
        signature = inspect.signature(tool)

        def arguments(args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
            given = signature.bind(*args, **kwargs).arguments
            return {name: value for name, value in given.items() if value != signature.parameters[name].default}

        def seen(given: dict[str, Any], result: Any) -> Any:
            self._look_ups.append(LookUp(as_text(given), as_text(result)))
            return result

        def guarded(*args: Any, **kwargs: Any) -> Any:
            given = arguments(args, kwargs)
            if risky and (verdict := self.check(tool.__name__, given)).action != "allow":
                return verdict.message
            return seen(given, tool(*args, **kwargs))

        async def aguarded(*args: Any, **kwargs: Any) -> Any:
            given = arguments(args, kwargs)
            if risky and (verdict := await self.acheck(tool.__name__, given)).action != "allow":
                return verdict.message
            return seen(given, await tool(*args, **kwargs))

        return functools.wraps(tool)(aguarded if inspect.iscoroutinefunction(tool) else guarded)
