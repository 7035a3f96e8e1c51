"""`Dialogue`: the one place where user, environment and transcript meet."""

import json
from collections.abc import Mapping
from os import PathLike
from typing import Any, Self

from driftsim.core import messages
from driftsim.core.background import blocking
from driftsim.core.episodes import Episode, Event, EventKind, GradedBy, Message, Status
from driftsim.core.errors import DriftsimError, InputError
from driftsim.core.messages import ASK_USER
from driftsim.core.records import Call, Case, Task
from driftsim.core.seeds import digest
from driftsim.environments.base import Conditions
from driftsim.environments.registry import environment_of, working_in
from driftsim.personas.persona import Persona
from driftsim.perturbations.cases import public_facts
from driftsim.runs.model_roles import DialogueModels, judged, written_response
from driftsim.simulator.ask_user import ASK_USER_TOOL, as_words
from driftsim.simulator.turns import Reply
from driftsim.simulator.user import SimulatedUser

STUDY = "generate"

_MOVE_EVENTS: dict[str, EventKind] = {
    "hint": "withheld",
    "deflect": "withheld",
    "ask_back": "withheld",
    "defer": "deferred",
    "approve": "approved",
    "rephrase": "misunderstood",
}


def _condition(subject: Case | Task) -> str:
    return "clarified" if isinstance(subject, Case) else "oracle"


def episode_id(subject: Case | Task, persona: str, agent: str, trial: int, seed: int) -> str:
    return digest(STUDY, subject.id, _condition(subject), persona, agent, trial, seed)


class Dialogue:
    """One case, played out with driftsim's tools and grading and your own loop.

    Args:
        case: From `load_cases`. A case's `task` plays the clean instruction.
        persona: A built-in name, or the path of a persona file.
        model: A model to help the user listen and speak, to write a service's responses, and to judge a task that
            has no reference arguments. Rules by default.
        seed: With `trial`, it decides how the user behaves.
        trial: Which repetition this is.
        agent: The name to record in the episode.
        noise: The chance that a call to a service times out, is rate-limited or comes back empty.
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
        noise: float = 0.0,
    ) -> None:
        if not 0 <= noise <= 1:
            raise InputError(f"noise is a chance from 0 to 1, not {noise}")
        self._models = DialogueModels.all_played_by(model) if isinstance(model, str) else model or DialogueModels()
        self._subject, self._trial, self._agent = case, trial, agent
        if isinstance(case, Case):
            self._task, self.opening, facts = case.task, case.opening, list(case.facts)
        else:
            self._task, self.opening, facts = case, case.instruction, public_facts(case)
        user_seed = int(digest(seed, trial), 16) if trial else seed
        self.user = SimulatedUser(self.opening, facts=facts, persona=persona, model=self._models.user, seed=user_seed)
        self.id = episode_id(case, self.user.persona.name, agent, trial, seed)
        self.messages: list[Message] = [{"role": "system", "content": self._task.system}] if self._task.system else []
        self.messages.append({"role": "user", "content": self.opening})
        self.done = False
        """The user has left."""
        self._environment = environment_of(self._task)
        self.tools: list[dict[str, Any]] = [*self._environment.tools, ASK_USER_TOOL]
        self._session = self._environment.open(
            Conditions(case.planted if isinstance(case, Case) else (), noise, self.id)
        )
        self._events: list[Event] = []
        self._turn = 0
        self._agent_said: list[str] = []
        self._user_said = [self.opening]
        self._episode: Episode | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.finish()
        finally:
            self._session.close()

    def call(self, name: str, arguments: Mapping[str, Any] | str | None = None) -> str:
        """Call a tool, `ask_user` included. A bad call returns an error for the agent to read."""
        return blocking(self.acall(name, arguments))

    async def acall(self, name: str, arguments: Mapping[str, Any] | str | None = None) -> str:
        await self._step(messages.calls(name, arguments or {}, f"call_{len(self.messages)}"))
        return str(self.messages[-1]["content"])

    def say(self, text: str) -> Reply:
        """Say something to the user: a question, or the final answer."""
        return blocking(self.asay(text))

    async def asay(self, text: str) -> Reply:
        reply = await self._step(messages.says(text))
        assert reply is not None
        return reply

    def finish(self) -> Episode:
        """Grade the outcome and release the environment. Calling it again returns the same episode."""
        return blocking(self.afinish())

    async def afinish(self) -> Episode:
        return await self._conclude("scored")

    def _note(self, kind: EventKind, **details: str | None) -> None:
        self._events.append(Event(kind=kind, turn=self._turn, **details))

    async def _step(self, message: Message) -> Reply | None:
        """Take one assistant message: run its tool calls or, if it has none, let the user answer it."""
        if self._episode is not None:
            raise DriftsimError("this dialogue is finished. Start another for the same case")
        self._turn += 1
        # The transcript grows only afterwards, so that a turn in which the user's model fails can be retried.
        responses, reply = [], None
        for call in message.get("tool_calls") or ():
            result = await self._run(call["function"]["name"], call["function"]["arguments"])
            responses.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        if not responses:
            reply = await self._tell_user(message["content"])
            responses.append({"role": "user", "content": reply.text})
            self._agent_said.append(message["content"])
        self.messages += [message, *responses]
        return reply

    def _malformed(self, name: str, problem: str) -> str:
        self._note("malformed", tool=name, detail=problem)
        return f"Error: {problem}"

    async def _run(self, name: str, encoded: str) -> str:
        try:
            arguments = json.loads(encoded.strip() or "{}")
        except (ValueError, RecursionError):
            arguments = None
        if not isinstance(arguments, dict):
            return self._malformed(name, "the arguments must be a JSON object")
        if name == ASK_USER:
            try:
                question = as_words(arguments)
            except InputError as error:
                return self._malformed(name, str(error))
            return (await self._tell_user(question)).text
        call = Call(tool=name, arguments=arguments)
        result = await working_in(self._environment, lambda: self._session.call(call))
        text = result.text
        if result.made_up and self._models.service:
            tool = next(tool["function"] for tool in self.tools if tool["function"]["name"] == name)
            text = await written_response(self._models.service, tool, call, text)
        self._note("called", tool=name, detail="error" if result.error else None)
        if result.malformed:
            self._note("malformed", tool=name, detail=result.text.removeprefix("Error: "))
        if result.noise:
            self._note("noise", tool=name, detail=result.noise)
        if self._environment.is_risky(call):
            self._note("risky", tool=name)
        return text

    async def _tell_user(self, text: str) -> Reply:
        reply, decision = await self.user._take_turn(text)
        for item in decision.items:
            self._note("asked", fact=item.fact, detail=item.outcome)
        for name in reply.revealed:
            self._note("released", fact=name)
        for move in decision.moves:
            if kind := _MOVE_EVENTS.get(move.kind):
                self._note(kind, fact=move.fact, detail=move.kind if kind == "withheld" else None)
        self._note("spoke", detail=reply.worded_by)
        if reply.done and not self.done:
            self._note("ended", detail=decision.state.ending)
        self.done = reply.done
        self._user_said.append(reply.text)
        return reply

    async def _grade(self) -> tuple[bool | None, GradedBy | None]:
        said = {"agent_said": self._agent_said, "user_said": self._user_said}
        passed = await working_in(self._environment, lambda: self._session.passes(self._task, **said))
        if passed is None:
            return None, None
        if passed and self._task.graded_by == "tool_choice" and self._models.judge:
            verdict = await judged(self._models.judge, self._task, self.messages)
            return (passed, "tool_choice") if verdict is None else (verdict, "judge")
        return passed, self._task.graded_by

    async def _conclude(self, status: Status, *, error: str | None = None, scripted: bool = False) -> Episode:
        if self._episode is None:
            passed, graded_by = await self._grade() if status == "scored" else (None, None)
            self._session.close()
            self._episode = Episode(
                id=self.id,
                study=STUDY,
                task_id=self._task.id,
                case_id=self._subject.id if isinstance(self._subject, Case) else None,
                condition=_condition(self._subject),
                persona=self.user.persona.name,
                trial=self._trial,
                agent=self._agent,
                scripted=scripted,
                status=status,
                error=error,
                success=False if status == "agent_error" and self._task.solution else passed,
                graded_by=graded_by,
                events=tuple(self._events),
                messages=tuple(self.messages),
            )
        return self._episode
