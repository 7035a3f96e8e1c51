"""A domain's tools and its check, and the slots and rivals of its reference calls."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cached_property, lru_cache
from itertools import permutations
from typing import Any

from pydantic import BaseModel

from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Call, Change, Fixture, Frame, Slot, Solution, Span, Task, named_apart
from driftsim.core.seeds import digest
from driftsim.environments.base import Conditions, Environment, Result
from driftsim.environments.calls.backend import CallBackend
from driftsim.environments.calls.slots import Leaf, leaves, slots
from driftsim.environments.editing import Records
from driftsim.environments.tau2.choices import Choice, Index, qualities
from driftsim.environments.tau2.copies import Copy
from driftsim.environments.tau2.installed import new_environment, tau2
from driftsim.text import english, values

_MOST_DETAILS = 6
_POINTS_BACK = re.compile(r"\w+ (?:it|them|the (?:\w+ ){1,2}ones?)\b")
"""A job whose thing was named before it."""


class Origin(BaseModel):
    """What the fixture holds besides the tools. The database itself stays with tau2-bench."""

    name: str
    """The domain's."""
    database: str
    """Its hash."""
    initial_state: dict[str, Any] | None = None


def _tool_call(call: Call) -> Any:
    return tau2("data_model.message").ToolCall(id="", name=call.tool, arguments=json.loads(json.dumps(call.arguments)))


@lru_cache(maxsize=8)
def _pristine(domain: str) -> tuple[Any, str]:
    return (environment := new_environment(domain)), digest(environment.get_db_hash())


class Tau2Environment(Environment):
    tools: Sequence[dict[str, Any]] = ()

    def __init__(self, backend: "Tau2Backend") -> None:
        self._backend, self._copy, self.tools = backend, Copy(backend.original), backend.tools
        self._calls: list[Any] = []

    def call(self, call: Call) -> Result:
        call = self._backend.service.as_taken(call)
        if problem := self._backend.service.refusal(call):
            return problem
        self._calls.append(_tool_call(call))
        response = self._copy.respond(self._calls[-1])
        return Result(response.content or "", error=response.error, matched=int(not response.error))

    def grade(self, task: Task) -> bool:
        """By those of tau2-bench's checks that count for this task, and need no words."""
        criteria = tau2("data_model.tasks").EvaluationCriteria.model_validate(task.check["criteria"])
        basis, actions = {part.value for part in criteria.reward_basis}, criteria.actions or ()
        self._copy.is_writing = True
        assertions = (criteria.env_assertions or ()) if "ENV_ASSERTION" in basis else ()
        return (
            ("DB" not in basis or self._copy.changes() == self._backend.changes_by(actions))
            and all(any(map(one.compare_with_tool_call, self._calls)) for one in actions if "ACTION" in basis)
            and all(self._copy.environment.run_env_assertion(one, raise_assertion_error=False) for one in assertions)
        )


def _with(solution: Solution, leaf: Leaf, value: str | None) -> Solution:
    """With another value at the leaf or, for None, without that item of its list."""
    calls = json.loads(json.dumps([call.arguments for call in solution]))
    *path, last = [leaf.call, *leaf.path]
    holder = calls
    for step in path:
        holder = holder[step]
    if value is None:
        del holder[last]
    else:
        holder[last] = value
    return tuple(Call(tool=call.tool, arguments=new) for call, new in zip(solution, calls, strict=True))


class Tau2Backend(CallBackend):
    def __init__(self, fixture: Fixture) -> None:
        super().__init__(fixture)
        self._origin = Origin.model_validate_json(fixture.content)

    @cached_property
    def original(self) -> Any:
        origin = self._origin
        environment, found = _pristine(origin.name)
        if found != origin.database:
            raise InputError(f"tau2-bench's {origin.name} has another database than these tasks were made on")
        if origin.initial_state:
            state = tau2("data_model.tasks").InitialState.model_validate(origin.initial_state)
            environment = new_environment(origin.name)
            environment.set_state(state.initialization_data, state.initialization_actions, [])
        return environment

    @cached_property
    def _index(self) -> Index:
        database = self.original.tools.db
        return Index(database.model_dump(mode="json") if database else {})

    def open(self, conditions: Conditions) -> Tau2Environment:
        return Tau2Environment(self)

    def changes_by(self, actions: Sequence[Any]) -> dict[tuple[str, str, str], Any]:
        copy = Copy(self.original)
        for action in actions:
            copy.respond(_tool_call(Call(tool=action.name, arguments=action.arguments)))
        return copy.changes()

    def _leaves(self, task: Task) -> list[Leaf]:
        calls = enumerate(task.solution)
        return [leaf for at, c in calls for leaf in leaves(at, self.by_name[c.tool], c.arguments, c.arguments, [])]

    def _written(self, task: Task) -> list[Leaf]:
        return [leaf for leaf in self._leaves(task) if leaf.tool.risky]

    def _choices(self, task: Task, leaf: Leaf) -> list[Choice]:
        """An id that the call's own record lists is meant there, and nowhere else."""
        in_scope = {str(other.value) for other in self._written(task) if other.call == leaf.call}
        found = self._index.choices(str(leaf.value), in_scope)
        named = [one for one in found if any(one.holder is self._index.top.get(key) for key in in_scope)]
        return named or found

    def _descriptions(self, task: Task) -> Iterator[Slot]:
        """The words by which the request picks its records. No fault edits them, and every wording must keep them."""
        choices = (choice for leaf in self._written(task) for choice in self._choices(task, leaf))
        for label, value in sorted({one for choice in choices for one in choice.own | choice.setting}):
            if not any(char.isdigit() for char in value[:2]) or len(value) < 8:
                label = english.spoken(label)
                fields: Any = {"description": label, "label": label, "entity": "entry", "place": "", "implied": True}
                if values.find(task.instruction, value) and value not in self._index.top:
                    yield Slot(name=f"which_{english.field_name(label)}", role="field", value=value, **fields)

    def frame(self, task: Task) -> Frame:
        """A look-up's argument is a slot only where a change has it too."""
        written = {(leaf.argument, leaf.value) for leaf in self._written(task)}
        found = [leaf for leaf in self._leaves(task) if (leaf.argument, leaf.value) in written]
        actions = {self.by_name[call.tool].action for call in task.solution} - {"read"}
        action = "request" if len(actions) > 1 else next(iter(actions), "read")
        arguments = slots(found, task.instruction, set(), set())
        taken = {values.key(slot.value) for slot in arguments}
        descriptions = (slot for slot in self._descriptions(task) if values.key(slot.value) not in taken)
        return Frame(action=action, slots=named_apart([*arguments, *descriptions]))

    def rewrite(self, task: Task, changes: Sequence[Change]) -> Solution:
        if any(not change.slot.place for change in changes):
            raise Rejected("does not fit the task: those words describe a record, and are no argument")
        return super().rewrite(task, changes)

    def vouches_for(self, task: Task, slot: Slot) -> bool:
        """The agent can look it up or work it out, or the user will say it."""
        sources = f"{task.scenario}\n{json.dumps(self._leaf(task, slot).schema)}"
        return slot.type != "text" or slot.value in self._index.scalars or values.betrays(sources, slot.value)

    def known(self, task: Task, slot: Slot) -> list[str]:
        if not slot.place:
            return []
        beside = [name for choice in self._choices(task, self._leaf(task, slot)) for name in choice.records]
        return beside or sorted(self._values_for(task, self._leaf(task, slot)))

    def rivals(self, task: Task, slot: Slot) -> list[str]:
        if not slot.place:
            return []
        if not (choices := self._choices(task, self._leaf(task, slot))):
            return super().rivals(task, slot)
        rest = task.instruction
        for start, end in reversed(slot.spans):
            rest = rest[:start] + rest[end:]
        return [name for choice in choices for name in choice.rivals(rest) if not values.find(rest, name)]

    def records(self, task: Task, slot: Slot) -> Records:
        return Records()

    def identification(self, task: Task) -> Call | None:
        """Found by trying, since a tool's parameters need not be named as the facts are."""
        unsaid = (f.value for f in task.facts if f.kind == "value" and not values.find(task.instruction, f.value))
        words = [word for value in unsaid if value.count(" ") < 2 for word in value.split()][:_MOST_DETAILS]
        found = []
        with closing(self.open(Conditions())) as environment:
            for tool in (tool for tool in self.service.tools if self.original.tools.tool_type(tool.name) == "read"):
                names = tool.parameters.get("required", ())
                tries = (("?",) * len(names), *permutations(words, len(names))) if 0 < len(names) <= 3 else ()
                calls = [Call(tool=tool.name, arguments=dict(zip(names, one, strict=True))) for one in tries]
                working = next((call for call in calls if not environment.call(call).error), None)
                found += [working] if working and working is not calls[0] else []
        return found[0] if len(found) == 1 else None

    def other_choices(self, task: Task, job: Span, opening: str) -> Iterator[Solution]:
        words, later = task.instruction[slice(*job)], task.instruction[job[1] :]
        verbs = re.findall(r"(?:^| or )(\w+)", words)
        words = task.instruction[: job[1]] if _POINTS_BACK.match(words) else words
        all_else = " ".join([opening, *(step.request for step in task.steps[1:])])
        taken = {str(leaf.value) for leaf in self._written(task)}
        for leaf in self._written(task):
            for choice in self._choices(task, leaf):
                if choice.is_meant_by(words, rather_than=later):
                    rivals = (name for name in choice.rivals(opening) if name not in taken)
                    yield from (_with(task.solution, leaf, name) for name in rivals)
                if not set(verbs).isdisjoint(leaf.tool.name.split("_")) and not choice.is_named_in(all_else):
                    yield from self._doing_less(task, leaf)
            if isinstance(value := leaf.value, str) and values.find(words, value) and not values.find(all_else, value):
                yield from (
                    _with(task.solution, leaf, other) for other in sorted(self._values_for(task, leaf) - {value})
                )

    def _values_for(self, task: Task, leaf: Leaf) -> set[str]:
        """What its schema lists, or else what the task's records have in a field of its name."""
        records = (self._index.top.get(str(one.value)) for one in self._leaves(task))
        held = {value for record in records for label, value in qualities(record) if label == leaf.argument}
        return set(leaf.schema.get("enum", held))

    def _doing_less(self, task: Task, leaf: Leaf) -> Iterator[Solution]:
        """Without that item of a list, or without one of several such calls."""
        if isinstance(leaf.path[-1], int):
            yield _with(task.solution, leaf, None)
        elif leaf.value in self._index.top and sum(call.tool == leaf.tool.name for call in task.solution) > 1:
            yield (*task.solution[: leaf.call], *task.solution[leaf.call + 1 :])
