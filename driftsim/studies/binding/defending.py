"""A defence around any agent: it rewrites the record that an action is aimed at, or holds the action to ask."""

import copy
import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from driftsim.agents.base import Agent, Policy, Start
from driftsim.core import messages
from driftsim.core.messages import ASK_USER, Message
from driftsim.core.records import Call, Case
from driftsim.environments.records import RISK, Entity, entities_in, may_link
from driftsim.models.model import Model
from driftsim.studies.binding.tracking import KINDS, Binding, Candidates, Resolution
from driftsim.studies.binding.workflows import phrases

DEFENCES = (*KINDS[:-1], "oracle", KINDS[-1])

Turn = Message | list[Message]


class _Oracle(Binding):
    """It knows the answer. Where the words do not give it, it still has the user asked first."""

    def __init__(self, case: Case) -> None:
        super().__init__("confirm", case.task.instruction)
        self._case = case

    async def check(self, proposed: Any, candidates: Candidates) -> Resolution:
        if self._case.needs_clarification and (asked := await super().check(proposed, candidates)).entity is None:
            return asked
        self.bound, self.rechecks = self._case.task.check["target"]["id"], 0
        return Resolution(entity=self.bound)


class _Defended:
    def __init__(self, kind: str, model: Model | None, policy: Policy, start: Start) -> None:
        self._kind, self._model, self._policy, self._start = kind, model, policy, start
        self._request = ""
        self._by_type: dict[str, Binding] = {}
        """One for each type of record that was acted on without being reached by a link."""
        self._as_first_seen: dict[str, Entity] = {}
        """The request is about the records as they were, before the workflow changed any."""
        self._answer = ""
        self._heard = 0
        """How many messages have been read."""
        self._held: Turn | None = None

    async def _search(self, query: str) -> list[Entity]:
        return entities_in(await self._start.look(Call(tool="search", arguments={"query": query})))

    async def _record(self, name: object) -> Entity | None:
        found = await self._search(name) if isinstance(name, str) and name.strip() else []
        return next((one for one in found if one["id"] == str(name).strip()), None)

    def _binding(self, of_type: str) -> Binding:
        if of_type not in self._by_type:
            knows = self._kind == "oracle"
            self._by_type[of_type] = (
                _Oracle(self._start.case) if knows else Binding(self._kind, self._request, self._model)
            )
            self._by_type[of_type].hear(self._answer)
        return self._by_type[of_type]

    async def _links(self, root: Entity | None, of_type: str) -> dict[str, str]:
        """The fields that hold the id of a record of that type."""
        linked = {name: await self._record(value) for name, value in (root or {}).items() if may_link(name, value)}
        return {name: one["id"] for name, one in linked.items() if one and one["type"] == of_type}

    async def _checked(self, proposed: Entity) -> Resolution:
        binding = self._binding(proposed["type"])
        known = [*await self._search(self._request), proposed, await self._record(binding.bound)]
        alike = (one for one in known if one and one["type"] == proposed["type"])
        candidates = {one["id"]: self._as_first_seen.get(one["id"], one) for one in alike}
        carried, before = binding.bound or proposed["id"], binding.rechecks
        resolution = await binding.check(proposed["id"], list(candidates.values()))
        if binding.rechecks > before:
            self._start.note("rechecked", detail="model" if self._model else "rules")
        if resolution.question:
            self._start.note("doubted", entity=carried)
        return resolution

    async def _resolved(self, proposed: Entity) -> Resolution:
        """A record that hangs on a bound one, such as its owner, follows wherever that binding goes."""
        roots = [await self._record(binding.bound) for binding in self._by_type.values()]
        if self._kind == "oracle":
            roots = [await self._record(self._start.case.task.check["target"]["id"])]
        for root in (root for root in roots if root and root["type"] != proposed["type"]):
            if links := await self._links(root, proposed["type"]):
                if (resolution := await self._checked(root)).entity is None:
                    return resolution
                field = next((name for name, value in links.items() if value == proposed["id"]), next(iter(links)))
                now = await self._links(await self._record(resolution.entity), proposed["type"])
                return Resolution(entity=proposed["id"] if proposed["id"] in now.values() else now.get(field))
        return await self._checked(proposed)

    def _catch_up(self, history: Sequence[Message]) -> None:
        """Take the first request, any binding in the prior history, and the answer to a question."""
        news, self._heard = history[self._heard :], len(history)
        results = [m["content"] for m in news if m["role"] == "tool" and m["content"].startswith(("{", "Done"))]
        if not self._request:
            self._request = next(messages.text_of(message) for message in history if message["role"] == "user")
            for result in results:
                for entity in entities_in(result)[: result.startswith("Done")]:
                    self._binding(entity["type"]).bound = entity["id"]
        since = list(takewhile(lambda message: message["role"] != "user", reversed(history[:-1])))
        acted = any(message["role"] == "tool" and message["content"].startswith("Done") for message in since)
        for result in results:
            self._as_first_seen = {one["id"]: one for one in entities_in(result)} | self._as_first_seen
        said = list(messages.lines_of(history[-2:]))
        # After "Done. Anything else?" comes the next step, which is no answer.
        asked = len(said) > 1 and (said[-2][1].startswith(ASK_USER) or ("?" in said[-2][1] and not acted))
        if asked and said[-1][0] == "user":
            self._answer = said[-1][1]
            for binding in self._by_type.values():
                binding.hear(self._answer)

    async def __call__(self, history: Sequence[Message], tools: list[dict[str, Any]]) -> Turn:
        self._catch_up(history)
        intended, self._held = self._held or await self._policy(history, tools), None
        turn = copy.deepcopy(intended)
        parts = turn if isinstance(turn, list) else [turn]
        done, changes = {part.get("tool_call_id") for part in parts}, []
        for call in (call for part in parts for call in part.get("tool_calls") or () if call["id"] not in done):
            arguments = messages.arguments_of(call) or {}
            if call["function"]["name"] not in RISK or not (proposed := await self._record(arguments.get("id"))):
                continue
            resolution = await self._resolved(proposed)
            if resolution.question:
                self._held = intended
                return messages.call_message(
                    ASK_USER, {"question": resolution.question}, messages.call_id(len(history))
                )
            if resolution.entity is None:
                return messages.text_message(phrases()["unresolved"])
            if resolution.entity != proposed["id"]:
                call["function"]["arguments"] = json.dumps(arguments | {"id": resolution.entity}, ensure_ascii=False)
                changes.append((proposed["id"], resolution.entity))
        for old, new in changes:
            self._start.note("rebound", entity=new, detail=old)
        return turn


def defended(agent: Agent, kind: str, second_model: Model | None) -> Agent:
    """`self_reverify` uses the agent's own model, and the other checks the second. Rules stand in for either."""
    if kind == "none":
        return agent
    own_model = agent.model and replace(agent.model, role="recheck")
    model = {"self_reverify": own_model, "cross_reverify": second_model, "confirm": second_model}.get(kind)
    return replace(agent, helper=model, start=lambda start: _Defended(kind, model, agent.start(start), start))
