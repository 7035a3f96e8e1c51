"""`Dialogue`: the one place where user, environment and transcript meet."""

import asyncio
import copy
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from os import PathLike
from typing import Any, Self, TypeVar

from driftsim.agents.guard import Guard
from driftsim.agents.own_agent import own_policy
from driftsim.core import messages
from driftsim.core.background import blocking, in_background, waiting_loop
from driftsim.core.episodes import Episode, Reward, Status
from driftsim.core.errors import DriftsimError, InputError, ProviderError, RunStopped
from driftsim.core.messages import ASK_USER, Message
from driftsim.core.records import Call, Case, Task
from driftsim.core.seeds import digest
from driftsim.core.signatures import as_function
from driftsim.environments.base import Conditions
from driftsim.personas.persona import Persona
from driftsim.perturbations.cases import as_a_case
from driftsim.runs.loop import MAX_TURNS, play
from driftsim.runs.model_roles import DialogueModels
from driftsim.runs.record import Events, cause_of
from driftsim.runs.workbench import Workbench
from driftsim.simulator.ask_user import as_words
from driftsim.simulator.turns import Reply
from driftsim.simulator.user import First, SimulatedUser

T = TypeVar("T")


def condition_of(subject: Case | Task, *, may_ask: bool) -> str:
    return "oracle" if isinstance(subject, Task) else "clarified" if may_ask else "perturbed"


def episode_id(subject: Case | Task, condition: str, persona: str, agent: str, trial: int, seed: int) -> str:
    return digest(subject.id, condition, persona, agent, trial, seed)


class Dialogue:
    """One case, played out with driftsim's tools and grading and your own loop.

    It may be used from any thread or event loop. Calls that overlap are taken one at a time.

    Args:
        case: From `load_cases`. A case's `task` plays the clean instruction.
        persona: A built-in name, or the path of a persona file.
        model: A model to help the user listen and speak, to write a service's responses, and to judge a task that
            has no reference arguments. Rules by default.
        seed: With `trial`, it decides how the user behaves.
        trial: Which repetition this is.
        agent: The name to record in the episode.
        first: Who speaks first. If it is the agent, the user's first reply holds the opening.
        may_ask: If false, there is no `ask_user`, and a question is told to proceed.
        noise: The chance that a call to a service times out, is rate-limited or comes back empty.
        risky: The names of further tools that change something, such as the agent's own.
        guard: Put a `Guard` before each risky call.
        timeout: Seconds for one call of a tool of your own, and for one turn of the agent that `run` is given.
    """

    def __init__(
        self,
        case: Case | Task,
        *,
        persona: str | PathLike[str] | Persona = "rational",
        model: str | DialogueModels | None = None,
        seed: int = 0,
        trial: int = 0,
        agent: str = "custom",
        first: First = "user",
        may_ask: bool = True,
        noise: float = 0.0,
        risky: Collection[str] = (),
        guard: bool = False,
        timeout: float = 300,
    ) -> None:
        if not 0 <= noise <= 1:
            raise InputError(f"noise is a chance from 0 to 1, not {noise}")
        models = DialogueModels.all_played_by(model) if isinstance(model, str) else model or DialogueModels()
        self._case = played = as_a_case(case)
        self._task, self.opening = played.task, played.opening
        user_seed = int(digest(seed, trial), 16) if trial else seed
        self.user = SimulatedUser.from_case(played, persona=persona, model=models.user, seed=user_seed, first=first)
        self.user._answers = may_ask
        self._condition, self._trial, self._agent = condition_of(case, may_ask=may_ask), trial, agent
        self.id = episode_id(case, self._condition, self.user.persona.name, agent, trial, seed)
        self.messages: list[Message] = [{"role": "system", "content": self._task.system}] if self._task.system else []
        """The transcript, in OpenAI's chat format."""
        self.messages += copy.deepcopy(played.history)
        self.messages += [{"role": "user", "content": self.opening}] if first == "user" else []
        risky = frozenset([risky] if isinstance(risky, str) else risky)
        history = tuple(messages.calls_in(played.history))
        conditions = Conditions(played.planted, noise, (case.id, trial, seed), risky, timeout, history)
        self._bench = Workbench(case, conditions, models)
        self.tools: list[dict[str, Any]] = [*self._bench.environment.tools, *(self.user.tools if may_ask else ())]
        """OpenAI function schemas."""
        self._calls_seen = risky <= self._bench.schemas.keys()
        self._events, self._one_at_a_time = Events(), asyncio.Lock()
        self._agent_said: tuple[str, ...] = ()
        self._user_said: tuple[str, ...] = (self.opening,)
        self._guarded, self._guard_model, self._timeout = guard, models.guard, timeout
        self._on_own_call: Callable[[], None] = lambda: None
        self._our_error: tuple[Status, str] | None = None
        self._episode: Episode | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        blocking(self.__aexit__(kind, error, traceback))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            await self._in_turn(lambda: self._conclude(*(("agent_error", repr(error)) if error else ("scored", None))))
        finally:
            self._bench.close()

    @property
    def done(self) -> bool:
        """The user has left."""
        return self.user.done

    @property
    def functions(self) -> list[Callable[..., str]]:
        """The tools, as plain typed functions."""
        return [as_function(tool, self.acall, asynchronous=False) for tool in self.tools]

    @property
    def afunctions(self) -> list[Callable[..., Any]]:
        return [as_function(tool, self.acall, asynchronous=True) for tool in self.tools]

    @property
    def reward(self) -> Reward:
        if self._episode is None:
            raise DriftsimError("a dialogue has a reward only once it is finished")
        return self._episode.reward

    def call(self, name: str, arguments: Mapping[str, Any] | str | None = None) -> str:
        """Call a tool, `ask_user` included. A bad call returns an error for the agent to read."""
        return blocking(self.acall(name, arguments))

    async def acall(self, name: str, arguments: Mapping[str, Any] | str | None = None) -> str:
        async def work() -> str:
            await self._step([messages.calls(name, arguments or {}, f"call_{len(self.messages)}")])
            return str(self.messages[-1]["content"])

        return await self._in_turn(work)

    def say(self, text: str) -> Reply:
        """Say something to the user: a question, or the final answer."""
        return blocking(self.asay(text))

    async def asay(self, text: str) -> Reply:
        if not isinstance(text, str):
            raise InputError(f"the agent's turn must be text, not {type(text).__name__}")
        reply = await self._in_turn(lambda: self._step([messages.says(text)]))
        assert reply is not None
        return reply

    def run(self, agent: Callable[..., Any], *, max_turns: int = MAX_TURNS) -> Episode:
        """Play it to the end with `agent(messages, tools)`."""
        return blocking(self.arun(agent, max_turns=max_turns))

    async def arun(self, agent: Callable[..., Any], *, max_turns: int = MAX_TURNS) -> Episode:
        caller = waiting_loop()
        return await in_background(play(self, own_policy(agent, self.id, self._timeout, caller=caller), max_turns))

    def fork(self) -> Self:
        """A dialogue with the same past, which goes on apart from this one. Its state is rebuilt by replaying calls."""
        return blocking(self.afork())

    async def afork(self) -> Self:
        async def work() -> Self:
            self._require_open()
            twin = copy.copy(self)
            twin.user, twin.messages, twin._bench = (
                self.user.fork(),
                copy.deepcopy(self.messages),
                await self._bench.fork(),
            )
            twin._events, twin._one_at_a_time = Events(self._events.all, self._events.turn), asyncio.Lock()
            return twin

        return await self._in_turn(work)

    def finish(self) -> Episode:
        """Grade the outcome and release the environment. Calling it again returns the same episode."""
        return blocking(self.afinish())

    async def afinish(self) -> Episode:
        return await self._in_turn(lambda: self._conclude("scored", None))

    async def _in_turn(self, work: Callable[[], Awaitable[T]]) -> T:
        async def alone() -> T:
            async with self._one_at_a_time:
                return await work()

        return await in_background(alone())

    def _require_open(self) -> None:
        if self._episode is not None:
            raise DriftsimError("this dialogue is finished. Start another for the same case")

    async def _step(self, produced: Sequence[Message]) -> Reply | None:
        """Take an agent's turn. Run the calls that have no result yet or, if it ends in words, let the user answer."""
        self._require_open()
        self._events.turn += 1
        start = len(self.messages)
        answered = {m["tool_call_id"]: start + at for at, m in enumerate(produced) if m["role"] == "tool"}
        # The transcript grows only afterwards, so that a turn in which the user's model fails can be retried.
        responses, reply = list[Message](), None
        try:
            for call in (call for message in produced for call in message.get("tool_calls") or ()):
                self._events.message = answered.get(call["id"], start + len(produced) + len(responses))
                if call["id"] in answered:
                    self._on_own_call()
                    own = messages.as_call(call)
                    await self._bench.follow(own, produced[answered[call["id"]] - start]["content"], self._events)
                else:
                    result = await self._run(call, [*self.messages, *produced, *responses])
                    responses.append({"role": "tool", "tool_call_id": call["id"], "content": result})
            if not responses and produced[-1]["role"] == "assistant":
                self._events.message = start + len(produced)
                reply = await self._tell_user(produced[-1]["content"])
                responses.append({"role": "user", "content": reply.text})
                self._agent_said += (produced[-1]["content"],)
        except Exception as error:
            by_provider = isinstance(error, ProviderError | RunStopped)
            self._our_error = ("provider_error", str(error)) if by_provider else ("simulator_error", repr(error))
            raise
        self._our_error = None
        self.messages += [*produced, *responses]
        return reply

    def _malformed(self, name: str, problem: str) -> str:
        self._events.note("malformed", tool=name, detail=problem)
        return f"Error: {problem}"

    async def _use(self, call: Call, transcript: Sequence[Message]) -> str:
        bench = self._bench
        if self._guarded and bench.is_risky(call):
            guard, claims = Guard(transcript, model=self._guard_model), bench.environment.claims(call)
            verdict = await guard._judge(call, claims, bench.look, may_ask=self.user._answers)
            if verdict.action != "allow":
                self._events.note("blocked", tool=call.tool, detail=f"{verdict.action}: {verdict.reason}")
                return verdict.message
        if bench.environment.users_own and bench.is_risky(call):
            self._on_own_call()
        return await bench.run(call, self._events)

    async def _run(self, made: dict[str, Any], transcript: Sequence[Message]) -> str:
        name = made["function"]["name"]
        if (arguments := messages.arguments_of(made)) is None:
            return self._malformed(name, "the arguments must be a JSON object")
        if name != ASK_USER or not self.user._answers:
            return await self._use(Call(tool=name, arguments=arguments), transcript)
        try:
            question = as_words(arguments)
        except InputError as error:
            return self._malformed(name, str(error))
        return (await self._tell_user(question)).text

    async def _tell_user(self, text: str) -> Reply:
        self.user._served |= self._events.acted_in_this_step
        reply, decision = await self.user._take_turn(text)
        self._events.note_reply(reply, decision)
        self._user_said += (reply.text,)
        return reply

    async def _conclude(self, status: Status, error: str | None) -> Episode:
        if self._episode is not None:
            return self._episode
        status, error = self._our_error or (status, error)
        success, graded_by = False if status == "agent_error" and self._task.solution else None, None
        if status == "scored":
            success, graded_by = await self._bench.grade(self.messages, self._agent_said, self._user_said)
        self._bench.close()
        case, events = self._case, self._events.all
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
            success=success,
            graded_by=graded_by,
            needed=tuple(fact.name for fact in case.hidden) if case.needs_clarification else (),
            at_risk=self._bench.has_stakes or any(event.kind == "risky" for event in events),
            calls_seen=self._calls_seen,
            events=tuple(events),
            messages=tuple(self.messages),
        )
        self._episode = episode.model_copy(update={"cause": cause_of(episode)})
        return self._episode
