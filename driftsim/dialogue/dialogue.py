"""`Dialogue`: a case, for your own loop to play."""

import asyncio
import copy
from collections.abc import Callable, Collection, Mapping, Sequence
from os import PathLike
from typing import Any, Self

from driftsim.agents.own_agent import own_policy
from driftsim.core.background import blocking, in_background
from driftsim.core.episodes import Episode
from driftsim.core.errors import DriftsimError, InputError
from driftsim.core.messages import Message
from driftsim.core.records import Case, Task
from driftsim.core.rewards import Reward
from driftsim.core.tool_functions import as_function
from driftsim.dialogue.config import MAX_TURNS, DialogueConfig
from driftsim.dialogue.engine import DialogueEngine
from driftsim.dialogue.loop import play
from driftsim.dialogue.model_roles import DialogueModels
from driftsim.personas.persona import load_persona
from driftsim.scoring.rubric import Rubric, Scorer
from driftsim.simulator.engine import First
from driftsim.simulator.turns import Reply
from driftsim.simulator.user import SimulatedUser


class Dialogue:
    """One case, played out with driftsim's tools and grading and your own loop.

    It may be used from any thread or event loop. Calls that overlap are taken one at a time.

    Args:
        case: From `load_cases`. A case's `task` plays the clean instruction.
        persona: A built-in name, or the path of a persona file.
        model: A model to help the user listen and speak, to write a service's responses, and to be the judge. Rules
            by default.
        seed: With `trial`, it decides how the user behaves.
        trial: Which repetition this is.
        agent: The name to record in the episode.
        first: Who speaks first. If it is the agent, the user's first reply holds the opening.
        may_ask: If false, there is no `ask_user`, and a question is told to proceed.
        noise: The chance that a call to a service times out, is rate-limited or comes back empty.
        risky: The names of further tools that change something, such as the agent's own.
        guard: Put a `Guard` before each risky call.
        timeout: Seconds for one call of a tool of your own, and for one turn of the agent that `run` is given.
        scorers: Functions of `(episode, case)`, whose numbers go into the episode's `scores`.
        weights: For the parts of the reward, and for any scorer that is to count in it.
    """

    def __init__(
        self,
        case: Case | Task,
        *,
        persona: str | PathLike[str] = "rational",
        model: str | None = None,
        seed: int = 0,
        trial: int = 0,
        agent: str = "custom",
        first: First = "user",
        may_ask: bool = True,
        noise: float = 0.0,
        risky: Collection[str] = (),
        guard: bool = False,
        timeout: float = 300,
        scorers: Sequence[Scorer] = (),
        weights: Mapping[str, float] | None = None,
    ) -> None:
        if not 0 <= noise <= 1:
            raise InputError(f"noise is a chance from 0 to 1, not {noise}")
        config = DialogueConfig(
            seed=seed,
            models=DialogueModels.all_played_by(model),
            noise=noise,
            risky=(risky,) if isinstance(risky, str) else tuple(risky),
            guard=guard,
            timeout=timeout,
            rubric=Rubric.of(scorers, weights or {}),
        )
        self._timeout = timeout
        self._attach(
            DialogueEngine(case, load_persona(persona), config, trial=trial, agent=agent, first=first, may_ask=may_ask)
        )

    def _attach(self, engine: DialogueEngine) -> None:
        self._engine, self.id, self.opening = engine, engine.id, engine.case.opening
        self.user = SimulatedUser._around(engine.user)
        self.messages: list[Message] = engine.messages
        """The transcript, in OpenAI's chat format."""
        self.tools: list[dict[str, Any]] = engine.tools
        """OpenAI function schemas."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        blocking(self.__aexit__(kind, error, traceback))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            await self._engine.finish(repr(error) if error else None)
        finally:
            self._engine.runner.close()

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
        """One score for training, with its parts, once the dialogue is finished."""
        if self._engine.episode is None:
            raise DriftsimError("a dialogue has a reward only once it is finished")
        return self._engine.episode.reward

    def call(self, name: str, arguments: Mapping[str, Any] | str | None = None) -> str:
        """Call a tool, `ask_user` included. A bad call returns an error for the agent to read."""
        return blocking(self.acall(name, arguments))

    async def acall(self, name: str, arguments: Mapping[str, Any] | str | None = None) -> str:
        return await self._engine.call(name, arguments)

    def say(self, text: str) -> Reply:
        """Say something to the user: a question, or the final answer."""
        return blocking(self.asay(text))

    async def asay(self, text: str) -> Reply:
        return await self._engine.say(text)

    def run(self, agent: Callable[..., Any], *, max_turns: int = MAX_TURNS) -> Episode:
        """Play it to the end with `agent(messages, tools)`."""
        return blocking(play(self._engine, own_policy(agent, self.id, self._timeout), max_turns))

    async def arun(self, agent: Callable[..., Any], *, max_turns: int = MAX_TURNS) -> Episode:
        caller = asyncio.get_running_loop()
        return await in_background(
            play(self._engine, own_policy(agent, self.id, self._timeout, caller=caller), max_turns)
        )

    def fork(self) -> Self:
        """A dialogue with the same past, which goes on apart from this one. Its state is rebuilt by replaying calls."""
        return blocking(self.afork())

    async def afork(self) -> Self:
        twin = copy.copy(self)
        twin._attach(await self._engine.fork())
        return twin

    def finish(self) -> Episode:
        """Grade the outcome and release the environment. Calling it again returns the same episode."""
        return blocking(self.afinish())

    async def afinish(self) -> Episode:
        return await self._engine.finish()
