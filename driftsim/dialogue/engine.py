"""The one place where user, environment and transcript meet."""

import asyncio
import copy
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Self, TypeVar

from driftsim.core import messages
from driftsim.core.background import in_background
from driftsim.core.episodes import Episode, Status
from driftsim.core.errors import DriftsimError, InputError, ProviderError, RunStopped
from driftsim.core.messages import ASK_USER, Message
from driftsim.core.records import Call, Case, Task
from driftsim.core.seeds import digest
from driftsim.dialogue.config import DialogueConfig
from driftsim.dialogue.event_log import EventLog
from driftsim.dialogue.tool_runner import ToolRunner
from driftsim.environments.base import Conditions
from driftsim.guard.check import judge
from driftsim.personas.persona import Persona
from driftsim.perturbations.cases import as_a_case
from driftsim.scoring.rubric import with_conduct_scored
from driftsim.scoring.success import graded
from driftsim.simulator.ask_user import as_words, ask_user_tool
from driftsim.simulator.engine import First, Scene, UserEngine
from driftsim.simulator.goal import Goal
from driftsim.simulator.turns import Reply

T = TypeVar("T")


def condition_of(subject: Case | Task, *, may_ask: bool) -> str:
    return "oracle" if isinstance(subject, Task) else "clarified" if may_ask else "perturbed"


def episode_id(subject: Case | Task, condition: str, persona: str, agent: str, trial: int, seed: int) -> str:
    return digest(subject.id, condition, persona, agent, trial, seed)


class DialogueEngine:
    """What is behind a `Dialogue`, the built-in loop and the servers.

    `call`, `say`, `fork` and `finish` may overlap, on any loop. The rest is for one caller on the background loop.
    """

    def __init__(
        self,
        subject: Case | Task,
        persona: Persona,
        config: DialogueConfig,
        *,
        trial: int = 0,
        agent: str = "custom",
        first: First = "user",
        may_ask: bool = True,
    ) -> None:
        self.case = case = as_a_case(subject)
        self._task, self._config, seed = case.task, config, config.seed
        user_seed = int(digest(seed, trial), 16) if trial else seed
        self.user = UserEngine(Goal.of_case(case), persona, config.models.user, user_seed, first, answers=may_ask)
        self.one_turn = False
        """The opening only puts a question to the agent, so whatever it says ends the dialogue."""
        self._condition, self._trial, self._agent = condition_of(subject, may_ask=may_ask), trial, agent
        self.id = episode_id(subject, self._condition, persona.name, agent, trial, seed)
        self.messages: list[Message] = [{"role": "system", "content": self._task.system}] if self._task.system else []
        self.messages += messages.with_our_ids(case.history)
        self.messages += [{"role": "user", "content": case.opening}] if first == "user" else []
        risky, history = frozenset(config.risky), tuple(messages.calls_in(case.history))
        conditions = Conditions(case.planted, config.noise, (subject.id, trial, seed), risky, config.timeout, history)
        self.runner = ToolRunner(subject, conditions, config.models)
        self.tools: list[dict[str, Any]] = [*self.runner.environment.tools, *([ask_user_tool()] if may_ask else ())]
        self.calls_seen = risky <= self.runner.schemas.keys()
        self.events, self._one_at_a_time = EventLog(), asyncio.Lock()
        self.episode: Episode | None = None
        self.for_the_study: Callable[[Episode], Episode] = lambda episode: episode
        self._our_error: tuple[Status, str] | None = None

    def warn_of_own_call(self) -> None:
        self._config.on_own_call(self.id)

    async def call(self, name: str, arguments: Mapping[str, Any] | str | None) -> str:
        async def work() -> str:
            await self.step([messages.call_message(name, arguments or {}, messages.call_id(len(self.messages)))])
            return str(self.messages[-1]["content"])

        return await self._in_turn(work)

    async def say(self, text: str) -> Reply:
        if not isinstance(text, str):
            raise InputError(f"the agent's turn must be text, not {type(text).__name__}")
        reply = await self._in_turn(lambda: self.step([messages.text_message(text)]))
        assert reply is not None
        return reply

    async def fork(self) -> Self:
        async def work() -> Self:
            self._require_open()
            twin = copy.copy(self)
            twin.user, twin.messages = self.user.fork(), copy.deepcopy(self.messages)
            twin.events, twin._one_at_a_time = EventLog(self.events.all, self.events.turn), asyncio.Lock()
            twin.runner = await self.runner.fork()
            return twin

        return await self._in_turn(work)

    async def finish(self, agent_error: str | None = None) -> Episode:
        return await self._in_turn(lambda: self.conclude("agent_error" if agent_error else "scored", agent_error))

    async def _in_turn(self, work: Callable[[], Awaitable[T]]) -> T:
        async def alone() -> T:
            async with self._one_at_a_time:
                return await work()

        return await in_background(alone())

    def _require_open(self) -> None:
        if self.episode is not None:
            raise DriftsimError("this dialogue is finished. Start another for the same case")

    async def step(self, produced: Sequence[Message]) -> Reply | None:
        """Take an agent's turn. Run the calls that have no result yet or, if it ends in words, let the user answer."""
        self._require_open()
        self.events.turn += 1
        start = len(self.messages)
        answered = {m["tool_call_id"]: start + at for at, m in enumerate(produced) if m["role"] == "tool"}
        # The transcript grows only afterwards, so that a turn in which the user's model fails can be retried.
        responses, reply = list[Message](), None
        try:
            for call in (call for message in produced for call in message.get("tool_calls") or ()):
                self.events.message = answered.get(call["id"], start + len(produced) + len(responses))
                if call["id"] in answered:
                    self.warn_of_own_call()
                    own = messages.as_call(call)
                    await self.runner.follow(own, produced[answered[call["id"]] - start]["content"], self.events)
                else:
                    result = await self._run(call, [*self.messages, *produced, *responses])
                    responses.append({"role": "tool", "tool_call_id": call["id"], "content": result})
            if not responses and produced[-1]["role"] == "assistant":
                self.events.message = start + len(produced)
                reply = await self._tell_user(produced[-1]["content"])
                responses.append({"role": "user", "content": reply.text})
        except Exception as error:
            by_provider = isinstance(error, ProviderError | RunStopped)
            self._our_error = ("provider_error", str(error)) if by_provider else ("simulator_error", repr(error))
            raise
        self._our_error = None
        self.messages += [*produced, *responses]
        return reply

    def _malformed(self, name: str, problem: str) -> str:
        self.events.note("malformed", tool=name, detail=problem)
        return f"Error: {problem}"

    async def _use(self, call: Call, transcript: Sequence[Message]) -> str:
        runner = self.runner
        if self._config.guard and runner.is_risky(call):
            claims, model = runner.backend.claims(call), self._config.models.guard
            verdict = await judge(call, claims, transcript, model, look=runner.look, may_ask=self.user.answers)
            if verdict.action != "allow":
                self.events.note("blocked", tool=call.tool, detail=f"{verdict.action}: {verdict.reason}")
                return verdict.message
        address = self._config.real_tools
        if (runner.backend.users_own or address) and runner.is_risky(call):
            self.warn_of_own_call()
        return await (runner.run_for_real(call, self.events, address) if address else runner.run(call, self.events))

    async def _run(self, made: dict[str, Any], transcript: Sequence[Message]) -> str:
        name = made["function"]["name"]
        if (arguments := messages.arguments_of(made)) is None:
            return self._malformed(name, "the arguments must be a JSON object")
        if name != ASK_USER or not self.user.answers:
            return await self._use(Call(tool=name, arguments=arguments), transcript)
        try:
            question = as_words(arguments)
        except InputError as error:
            return self._malformed(name, str(error))
        return (await self._tell_user(question)).text

    async def _tell_user(self, text: str) -> Reply:
        scene = Scene(self.one_turn or self.events.acted_in_this_step, self.runner.gave_no_data)
        reply, decision = await self.user.take_turn(text, scene)
        self.events.note_reply(reply, decision)
        return reply

    async def conclude(self, status: Status, error: str | None) -> Episode:
        if self.episode is not None:
            return self.episode
        status, error = self._our_error or (status, error)
        case, events = self.case, self.events.all
        episode = Episode(
            id=self.id,
            study="dialogue",
            task_id=self._task.id,
            case_id=None if self._condition == "oracle" else case.id,
            condition=self._condition,
            persona=self.user.persona.name,
            trial=self._trial,
            agent=self._agent,
            status=status,
            error=error and messages.storable(error),
            success=None,
            needed=tuple(fact.name for fact in case.hidden) if case.needs_clarification else (),
            at_risk=self.runner.has_stakes or any(event.kind == "risky" for event in events),
            calls_seen=self.calls_seen,
            events=tuple(events),
            messages=tuple(self.messages),
        )
        episode = await graded(episode, case, self.runner.environment, self._config.models.judge)
        self.runner.close()
        self.episode = self._config.rubric.applied(self.for_the_study(with_conduct_scored(episode, case)), case)
        return self.episode
