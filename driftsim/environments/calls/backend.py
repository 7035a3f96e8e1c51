"""Frames, edits and rival values for a solution that is a list of calls."""

import json
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from driftsim.core.errors import Rejected
from driftsim.core.records import Call, Change, Fixture, Frame, Slot, Solution, Task
from driftsim.environments.backend import Backend
from driftsim.environments.base import Result, no_such_tool
from driftsim.environments.calls.slots import Leaf, as_text, leaves, slots
from driftsim.environments.calls.tools import Tool
from driftsim.environments.claims import Claims, argument_claims
from driftsim.environments.editing import Records
from driftsim.text import dates, english, values


class Recording(BaseModel):
    tool: str
    arguments: dict[str, Any] = {}
    """It answers any call that has at least these."""
    response: Any


class Service(BaseModel):
    """The fixture."""

    tools: list[Tool]
    state: dict[str, list[dict[str, str | int | float]]] = {}
    """Records that the agent cannot see. Fields are named as arguments are, and the first names the record."""
    responses: list[Recording] = []
    name: str = ""
    """For Python functions, the object that has them."""

    def as_taken(self, call: Call) -> Call:
        tool = next((tool for tool in self.tools if tool.name == call.tool), None)
        return Call(tool=call.tool, arguments=tool.without_nulls(call.arguments)) if tool else call

    def refusal(self, call: Call) -> Result | None:
        """What a call gets if no tool can take it."""
        tool = next((tool for tool in self.tools if tool.name == call.tool), None)
        if tool is None:
            return no_such_tool(call, [tool.name for tool in self.tools])
        problem = tool.problem_with(call.arguments)
        return Result(f"Error: 400 Bad Request. {problem}", error=True, malformed=True) if problem else None


def _typed(text: str, like: object) -> object:
    number = values.as_number(text)
    if isinstance(like, str) or number is None:
        return text
    return int(number) if number == int(number) else float(number)


def _nearby(number: Decimal) -> list[str]:
    a_year = 1000 < number < 2100 and number == int(number)
    others = (number - 1, number - 3) if a_year else (number * 2, number + Decimal(1).scaleb(number.adjusted()) * 3)
    return [f"{other.normalize():f}" for other in others]


class CallBackend(Backend):
    def __init__(self, fixture: Fixture) -> None:
        self.service = Service.model_validate_json(fixture.content)
        self.by_name = {tool.name: tool for tool in self.service.tools}
        self.tools = [tool.function_schema for tool in self.service.tools]

    def is_risky(self, call: Call) -> bool:
        return call.tool in self.by_name and self.by_name[call.tool].action != "read"

    def claims(self, call: Call) -> Claims:
        if (tool := self.by_name.get(call.tool)) is None:
            return Claims()
        unfit = tool.problem_with(tool.without_nulls(call.arguments))
        return replace(argument_claims(call, tool.parameters), unfit=unfit)

    def could_warn_of(self, change: Change) -> bool:
        """Some tool only looks, and takes that argument or is named for its kind of record."""
        argument = next(step for step in reversed(json.loads(change.slot.place)[0]) if isinstance(step, str))
        return any(
            argument in tool.parameters["properties"]
            or values.find(english.spoken(tool.name), change.slot.entity, loose=True)
            for tool in self.service.tools
            if tool.action == "read"
        )

    def look_up(self, task: Task, change: Change) -> Call | None:
        if not task.solution or change.kind != "set":
            return None
        leaf = self._leaf(task, change.slot)
        if leaf.tool.action == "read":
            return self.rewrite(task, [change])[leaf.call]
        looking = (tool for tool in self.service.tools if tool.action == "read")
        tool = next((tool for tool in looking if tool.parameters.get("required") == [leaf.argument]), None)
        return Call(tool=tool.name, arguments={leaf.argument: _typed(change.value, leaf.value)}) if tool else None

    def _leaves(self, task: Task) -> list[Leaf]:
        pairs = enumerate(zip(task.solution, task.check["arguments"], strict=True))
        return [leaf for at, (c, wanted) in pairs for leaf in leaves(at, self.by_name[c.tool], c.arguments, wanted, [])]

    def _leaf(self, task: Task, slot: Slot) -> Leaf:
        return next(leaf for leaf in self._leaves(task) if [leaf.call, *leaf.path] == json.loads(slot.place)[0])

    def frame(self, task: Task) -> Frame:
        actions = {self.by_name[call.tool].action for call in task.solution} - {"read"}
        rows = [row for table in self.service.state.values() for row in table if row]
        found = slots(
            self._leaves(task),
            task.instruction,
            {next(iter(row)) for row in rows},
            {name for row in rows for name in row},
        )
        action = "request" if len(actions) > 1 else next(iter(actions), "read")
        return Frame(action=action, slots=found, reports=task.answer is not None)

    def rewrite(self, task: Task, changes: Sequence[Change]) -> Solution:
        calls = [deepcopy(call.arguments) for call in task.solution]
        for change in sorted(changes if calls else (), key=lambda change: change.kind == "drop"):
            if change.kind not in ("set", "drop"):
                raise Rejected("does not fit the task: an argument can only be changed or left out")
            for *path, last in reversed(json.loads(change.slot.place)):
                holder: Any = calls
                for step in path:
                    holder = holder[step]
                if change.kind == "drop":
                    del holder[last]
                elif not any(_is_spelled(change.value, form) for form in change.slot.forms):
                    holder[last] = _typed(change.value, holder[last])
        return tuple(Call(tool=call.tool, arguments=new) for call, new in zip(task.solution, calls, strict=True))

    def vouches_for(self, task: Task, slot: Slot) -> bool:
        """The task lists the accepted values, the schema offers this one, or an earlier call gave it."""
        leaf = self._leaf(task, slot)
        earlier = {call.tool for call in task.solution[: leaf.call]}
        sources = [leaf.schema, *(r.response for r in self.service.responses if r.tool in earlier)]
        return bool(leaf.accepted) or values.betrays(json.dumps(sources, ensure_ascii=False), slot.value)

    def rivals(self, task: Task, slot: Slot) -> list[str]:
        if not task.solution:
            return []
        leaf = self._leaf(task, slot)
        held = [row[leaf.argument] for table in self.service.state.values() for row in table if leaf.argument in row]
        found = list(map(as_text, leaf.schema.get("enum") or held))
        if not found and not isinstance(leaf.value, str):
            found = _nearby(Decimal(slot.value))
        if not found and (day := re.fullmatch(r"(\d{4}-\d\d-)(\d\d)", slot.value)):
            found = [f"{day[1]}{(int(day[2]) + step) % 28 + 1:02}" for step in (1, 6)]
        if not found and (examples := re.search(r"(?:e\.g|such as|example).*", leaf.schema.get("description", ""))):
            found = re.findall(r"(?<!\w)['\"]([^'\"]{2,40})['\"]", examples.group())
        ours = {values.key(form) for other in task.frame.slots if other.label == slot.label for form in other.forms}
        return [other for other in dict.fromkeys(found) if values.key(other) not in ours]

    def related_jobs(self, task: Task) -> list[str]:
        used, words = {call.tool for call in task.solution}, set(values.key(task.instruction))
        jobs = (tool.job for tool in self.service.tools if tool.name not in used)
        things = ((job, {*values.key(job)[1:]} - english.FUNCTION_WORDS) for job in jobs if job)
        return [job for job, thing in things if len(thing) > len(thing & words) >= len(thing) / 2]

    def records(self, task: Task, slot: Slot) -> Records:
        if not task.solution:
            return Records()
        argument = self._leaf(task, slot).argument
        tables = [table for table in self.service.state.values() if table and argument in table[0]]
        if not tables:
            return Records()
        table = next((table for table in tables if next(iter(table[0])) == argument), tables[0])
        key = next(iter(table[0]))
        others = [{slot.label: as_text(row.get(argument, "")), "": as_text(row.get(key, ""))} for row in table]
        return Records([], others, slot.label if key == argument else "")


def _is_spelled(words: str, form: str) -> bool:
    return values.key(words) == values.key(form) or dates.parse(words) == dates.parse(form) is not None
