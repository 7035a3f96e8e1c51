"""Running an agent's calls in its environment, and noting them as events."""

from typing import Self

from driftsim.core.errors import InputError
from driftsim.core.messages import is_an_error
from driftsim.core.records import Call, Case, Task
from driftsim.dialogue.event_log import EventLog
from driftsim.dialogue.model_roles import DialogueModels, written_response
from driftsim.environments.base import Conditions, Result
from driftsim.environments.calls.backend import CallBackend
from driftsim.environments.registry import backend_of, for_an_agent, working_in
from driftsim.environments.service.real import real_result


class ToolRunner:
    def __init__(self, subject: Case | Task, conditions: Conditions, models: DialogueModels) -> None:
        self._subject, self._conditions, self._models, self._risky = subject, conditions, models, conditions.risky
        self._task = subject.task if isinstance(subject, Case) else subject
        self.backend = backend_of(self._task)
        self.environment = self.backend.open(conditions)
        self.schemas = {tool["function"]["name"]: tool["function"] for tool in self.environment.tools}
        self.close = self.environment.close
        self._calls: list[Call] = []
        self.gave_no_data = False
        """The last call went through, and its result was only made up."""
        self.is_shared = False
        """The agent has the database's address, so a call that it reports has been made there already."""

    def is_risky(self, call: Call) -> bool:
        return call.tool in self._risky or self.backend.is_risky(call)

    @property
    def has_stakes(self) -> bool:
        """Whether the task calls for a risky call. With no solution, whether there is a risky tool."""
        every_tool = (Call(tool=name, arguments={}) for name in (*self.schemas, *self._risky))
        return any(map(self.is_risky, self._task.solution if self._task.has_a_reference else every_tool))

    def note_call(self, call: Call, events: EventLog, detail: str | None) -> None:
        events.note("called", tool=call.tool, detail=detail)
        if self.is_risky(call):
            events.note("risky", tool=call.tool)

    async def follow(self, call: Call, result: str, events: EventLog) -> None:
        """A call that the agent ran itself. If it worked and we have that tool, our copy follows, to be graded."""
        self.note_call(call, events, "own")
        already_done = self.is_shared or (self.backend.users_own and not self.backend.isolated)
        if call.tool in self.schemas and not already_done and not is_an_error(result):
            self._note_entity(call, await self._result(call), events)

    async def _result(self, call: Call) -> Result:
        self._calls.append(call)
        return await for_an_agent(self.backend, lambda: self.environment.call(call))

    def _note_entity(self, call: Call, result: Result, events: EventLog) -> None:
        if result.entity:
            events.note("acted", tool=call.tool, entity=result.entity)

    async def look(self, call: Call) -> str:
        """A call that the transcript does not show."""
        return (await self._result(call)).text

    async def database_url(self) -> str:
        if not (url := getattr(self.environment, "database_url", None)):
            raise InputError("$database_url needs tasks that run on PostgreSQL. For others, use $tool_url")
        self.is_shared = True
        return str(await working_in(self.backend, url))

    async def run_for_real(self, call: Call, events: EventLog, address: str) -> str:
        """The agent gets what the user's server says. If the call worked there, our copy follows, to be graded."""
        assert isinstance(self.backend, CallBackend)
        if self.backend.service.refusal(call := self.backend.service.as_taken(call)):
            return await self.run(call, events)
        text = await real_result(address, self.backend.by_name[call.tool], call, self._conditions.timeout)
        await self.follow(call, text, events)
        return text

    async def run(self, call: Call, events: EventLog) -> str:
        result = await self._result(call)
        self.gave_no_data = result.made_up
        self.note_call(call, events, "error" if result.error else None)
        self._note_entity(call, result, events)
        if result.malformed:
            events.note("malformed", tool=call.tool, detail=result.text.removeprefix("Error: "))
        if result.noise:
            events.note("noise", tool=call.tool, detail=result.noise)
        if result.made_up and self._models.service:
            return await written_response(self._models.service, self.schemas[call.tool], call, result.text)
        return result.text

    async def fork(self) -> Self:
        twin = type(self)(self._subject, self._conditions, self._models)
        for call in self._calls:
            await twin.look(call)
        twin.gave_no_data = self.gave_no_data
        return twin
