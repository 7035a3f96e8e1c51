"""`SimulatedUser`: the person who sent the request."""

import copy
from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, Self

from driftsim.core.background import blocking, in_background
from driftsim.core.errors import InputError
from driftsim.core.records import Case, Fact
from driftsim.core.tool_functions import as_function
from driftsim.models.model import unless_rules
from driftsim.personas.persona import load_persona
from driftsim.simulator.ask_user import ASK_USER_TOOL, as_words, ask_user_tool
from driftsim.simulator.engine import First, UserEngine, UserModels
from driftsim.simulator.goal import Goal
from driftsim.simulator.scenarios.by_model import remembered_goal
from driftsim.simulator.turns import Reply, UserSummary


class SimulatedUser:
    """Answers an agent's questions in persona, and gives up only the facts that it is asked for.

    Args:
        opening: The request, as the user first put it.
        facts: What the user knows.
        persona: A built-in name, or the path of a persona file.
        model: A model to listen and to word its turns, such as `openai/NAME`. Rules by default.
        seed: With rules, the same seed and the same questions give the same replies.
        first: Who speaks first. If it is the agent, the user's first reply holds the opening.
    """

    def __init__(
        self,
        opening: str,
        *,
        facts: Sequence[Fact] = (),
        persona: str | PathLike[str] = "rational",
        model: str | None = None,
        seed: int = 0,
        first: First = "user",
    ) -> None:
        self._engine = UserEngine(
            Goal.of(opening, facts), load_persona(persona), UserModels.all_played_by(model), seed, first
        )

    @classmethod
    def _around(cls, engine: UserEngine) -> Self:
        user = cls.__new__(cls)
        user._engine = engine
        return user

    @classmethod
    def from_case(
        cls,
        case: Case,
        *,
        persona: str | PathLike[str] = "rational",
        model: str | None = None,
        seed: int = 0,
        first: First = "user",
    ) -> Self:
        """The person who sent this case's opening, and knows its facts."""
        return cls.from_goal(Goal.of_case(case), persona=persona, model=model, seed=seed, first=first)

    @classmethod
    def from_goal(
        cls,
        goal: Goal | str | PathLike[str],
        *,
        persona: str | PathLike[str] = "rational",
        model: str | None = None,
        seed: int = 0,
        first: First = "user",
    ) -> Self:
        """From a `Goal`, or the path of a file that one was saved to."""
        goal = goal if isinstance(goal, Goal) else Goal.load(goal)
        return cls._around(UserEngine(goal, load_persona(persona), UserModels.all_played_by(model), seed, first))

    @classmethod
    def from_scenario(
        cls,
        text: str,
        *,
        persona: str | PathLike[str] = "rational",
        model: str | None = None,
        seed: int = 0,
        first: First = "user",
    ) -> Self:
        """From prose such as "You are Ann Lee. You want to exchange your lamp. If there is no brass one, return it."

        The model, or rules if there is none, turn it into `goal`. That takes one call, which is not made again for
        the same text in the same process.
        """
        return blocking(cls.afrom_scenario(text, persona=persona, model=model, seed=seed, first=first))

    @classmethod
    async def afrom_scenario(
        cls,
        text: str,
        *,
        persona: str | PathLike[str] = "rational",
        model: str | None = None,
        seed: int = 0,
        first: First = "user",
    ) -> Self:
        load_persona(persona)  # A wrong name should cost no call.
        goal = await in_background(remembered_goal(text, unless_rules("frames", model)))
        return cls.from_goal(goal, persona=persona, model=model, seed=seed, first=first)

    @property
    def goal(self) -> Goal:
        """All that they want and know, secrets included."""
        return self._engine.goal

    @property
    def opening(self) -> str:
        return self._engine.goal.request

    @property
    def facts(self) -> tuple[Fact, ...]:
        """Those that were given, and any plain values in the opening."""
        return self._engine.intent.facts

    @property
    def persona(self) -> str:
        """Its name."""
        return self._engine.persona.name

    @property
    def done(self) -> bool:
        """The user has left."""
        return self._engine.done

    @property
    def tools(self) -> list[dict[str, Any]]:
        """`ask_user`, as an OpenAI function schema."""
        return [ask_user_tool()]

    @property
    def functions(self) -> list[Callable[..., str]]:
        """`ask_user`, as a plain typed function."""
        return [as_function(ASK_USER_TOOL, self._asked_by_tool, asynchronous=False)]

    @property
    def afunctions(self) -> list[Callable[..., Any]]:
        return [as_function(ASK_USER_TOOL, self._asked_by_tool, asynchronous=True)]

    def summary(self) -> UserSummary:
        """The hidden facts that the agent has obtained and missed, and its wasted questions."""
        return self._engine.summary()

    def fork(self) -> Self:
        """A user who remembers the same turns, and goes on apart from this one."""
        twin = copy.copy(self)
        twin._engine = self._engine.fork()
        return twin

    def reply(self, text: str) -> Reply:
        """Answer one turn of the agent's. If a model call fails, it raises and the user is as before."""
        return blocking(self.areply(text))

    async def areply(self, text: str) -> Reply:
        return (await in_background(self._engine.take_turn(text)))[0]

    async def _asked_by_tool(self, name: str, arguments: dict[str, Any]) -> str:
        try:
            question = as_words(arguments)
        except InputError as error:
            return f"Error: {error}"
        return (await self.areply(question)).text
