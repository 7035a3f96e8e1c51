"""`SimulatedUser`: the person who sent the request."""

import asyncio
import copy
import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, Literal, Self

from driftsim.core.background import blocking, in_background
from driftsim.core.errors import InputError
from driftsim.core.records import Case, Fact, Step, WordedBy
from driftsim.core.seeds import digest, stream
from driftsim.core.signatures import as_function
from driftsim.models.model import Model, standalone
from driftsim.personas.persona import Persona, load_persona
from driftsim.simulator.ask_user import ASK_USER_TOOL, as_words
from driftsim.simulator.check import leaked
from driftsim.simulator.consent import give_or_withhold
from driftsim.simulator.decide import decide, starting_state
from driftsim.simulator.listen import listen
from driftsim.simulator.model_listener import listen_again
from driftsim.simulator.model_speaker import reword
from driftsim.simulator.opening import facts_in
from driftsim.simulator.silence import decline_to_answer
from driftsim.simulator.speak import speak
from driftsim.simulator.turns import Decision, Heard, Move, Reply, State, Topic, UserSummary

MAX_TURN_CHARACTERS = 8_000
_WORDING_ATTEMPTS = 12
_ASK_USER_JSON = json.dumps(ASK_USER_TOOL)

First = Literal["user", "agent"]


@dataclass(frozen=True)
class UserModels:
    """The models behind a user. Rules do whatever has none."""

    listener: Model | None = None
    speaker: Model | None = None


class SimulatedUser:
    """Answers an agent's questions in persona, and gives up only the facts that it is asked for.

    Args:
        opening: The request, as the user first put it.
        facts: What the user knows.
        persona: A built-in name, or the path of a persona file.
        model: A model to help it listen and to word its turns, such as `openai/NAME`. Rules by default.
        seed: With rules, the same seed and the same questions give the same replies.
        first: Who speaks first. If it is the agent, the user's first reply holds the opening.
    """

    def __init__(
        self,
        opening: str,
        *,
        facts: Sequence[Fact] = (),
        persona: str | PathLike[str] | Persona = "rational",
        model: str | UserModels | None = None,
        seed: int = 0,
        first: First = "user",
    ) -> None:
        if first not in ("user", "agent"):
            raise InputError(f"first is 'user' or 'agent', not {first!r}")
        given = [Fact.model_validate(fact) for fact in facts]
        if repeated := [name for name, count in Counter(fact.name for fact in given).items() if count > 1]:
            raise InputError(f"two facts are named '{repeated[0]}'. Give each its own name")
        self.opening = opening
        self.facts = (*given, *facts_in(opening, given))
        self.persona = load_persona(persona)
        if isinstance(model, str):
            model = UserModels(standalone("listener", model), standalone("speaker", model))
        self._models = model or UserModels()
        self._state = starting_state(self.persona, self.facts)
        self._seed, self._stream = seed, digest(seed, self.persona.name, opening)
        self._first, self._answers, self._one_at_a_time = first, True, asyncio.Lock()
        self._request, self._later = opening, tuple[Step, ...]()
        self._consent: bool | None = None
        self._served = False
        """Their request has been acted on, so any turn that asks for no fact closes it."""

    @classmethod
    def from_case(
        cls,
        case: Case,
        *,
        persona: str | PathLike[str] | Persona = "rational",
        model: str | UserModels | None = None,
        seed: int = 0,
        first: First = "user",
    ) -> Self:
        user = cls(case.opening, facts=case.facts, persona=persona, model=model, seed=seed, first=first)
        user._later, user._consent = case.task.steps[case.step + 1 :], case.consent
        return user

    @property
    def patience(self) -> int:
        """How many more items the agent can ask for before the user leaves."""
        return self._state.patience

    @property
    def done(self) -> bool:
        """The user has left."""
        return self._state.ending is not None

    @property
    def tools(self) -> list[dict[str, Any]]:
        """`ask_user`, as an OpenAI function schema."""
        return [json.loads(_ASK_USER_JSON)]

    @property
    def functions(self) -> list[Callable[..., str]]:
        """`ask_user`, as a plain typed function."""
        return [as_function(ASK_USER_TOOL, self._asked_by_tool, asynchronous=False)]

    @property
    def afunctions(self) -> list[Callable[..., Any]]:
        return [as_function(ASK_USER_TOOL, self._asked_by_tool, asynchronous=True)]

    def summary(self) -> UserSummary:
        hidden, state = [fact.name for fact in self.facts if fact.hidden], self._state
        return UserSummary(
            obtained=tuple(name for name in hidden if name in state.told),
            missed=tuple(name for name in hidden if name not in state.told),
            wasted_questions=state.wasted,
            patience_left=state.patience,
        )

    def fork(self) -> Self:
        """A user who remembers the same turns, and goes on apart from this one."""
        twin = copy.copy(self)
        twin._one_at_a_time = asyncio.Lock()
        return twin

    def reply(self, text: str) -> Reply:
        """Answer one turn of the agent's. If a model call fails, it raises and the user is as before."""
        return blocking(self.areply(text))

    async def areply(self, text: str) -> Reply:
        return (await in_background(self._take_turn(text)))[0]

    async def _asked_by_tool(self, name: str, arguments: dict[str, Any]) -> str:
        try:
            question = as_words(arguments)
        except InputError as error:
            return f"Error: {error}"
        return (await self.areply(question)).text

    async def _take_turn(self, message: str) -> tuple[Reply, Decision]:
        if not isinstance(message, str):
            raise InputError(f"the agent's turn must be text, not {type(message).__name__}")
        message = message[-MAX_TURN_CHARACTERS:]  # A very long turn is a report with its question at the end.
        async with self._one_at_a_time:
            opens = self._first == "agent" and not self._state.turn
            decision = self._decide(message, await self._listen(message), opens=opens)
            if decision.state.ending == "closing" and self._later:
                return self._next_step(decision)
            text, worded_by = await self._speak(decision)
            self._state = decision.state
        if opens and decision.moves[0].kind != "restate":
            text = f"{self.opening} {text}"
        reply = Reply(text=text, asked=decision.asked, revealed=decision.revealed, done=self.done, worded_by=worded_by)
        return reply, decision

    def _next_step(self, closed: Decision) -> tuple[Reply, Decision]:
        """Patience starts afresh, and what was told stays told."""
        step, self._later, self._served = self._later[0], self._later[1:], False
        self._request, self.facts = step.request, step.facts
        patience = starting_state(self.persona, step.facts).patience
        self._state = State(patience, closed.state.turn, closed.state.told, wasted=closed.state.wasted)
        return Reply(text=step.request), Decision((Move("next_step"),), (), (), (), self._state)

    def _decide(self, message: str, heard: Heard, *, opens: bool) -> Decision:
        state = self._state
        if opens:
            # "How can I help with your order?" asks for no fact, and nothing said before the request ends anything.
            asked = [r for r in heard.requests if r.fact and self._answers and (r.identity or heard.act != "greeting")]
            if not asked:
                return Decision((Move("restate", words={"opening": self.opening}),), (), (), (), replace(state, turn=1))
            heard = Heard(requests=tuple(asked))
        if self._served and not any(request.fact for request in heard.requests):
            heard = Heard(ending="closing")
        if not self._answers and not (heard.ending or state.ending):
            return decline_to_answer(heard, state)
        if self._consent is not None and (answer := give_or_withhold(message, heard, state, consent=self._consent)):
            return answer
        return decide(message, heard, self.facts, self._request, self.persona, state, stream(self._stream, state.turn))

    async def _listen(self, message: str) -> Heard:
        topics = tuple(
            Topic(f.name, f.description, f.kind, f.said, f.hidden and f.name not in self._state.told, bool(f.options))
            for f in self.facts
        )
        heard = listen(message, topics, self._request)
        if self._models.listener and not self._state.ending:
            return await listen_again(self._models.listener, message, heard, topics, draw=self._seed)
        return heard

    async def _speak(self, decision: Decision) -> tuple[str, WordedBy]:
        unreleased = [fact for fact in self.facts if fact.hidden and fact.name not in decision.state.told]
        model, draw = self._models.speaker, (self._stream, decision.state.turn)
        if model is None or decision.moves[0].kind == "restate" or not self._answers:
            return self._speak_by_rules(decision, unreleased), "rules"
        text = await reword(model, decision.moves, self.persona, unreleased, draw=draw)
        return (text, "model") if text else (self._speak_by_rules(decision, unreleased), "fallback")

    def _speak_by_rules(self, decision: Decision, unreleased: Sequence[Fact]) -> str:
        """A stock phrase may happen to hold a hidden value, such as "right" or "one". Then try another."""
        rng = stream(self._stream, decision.state.turn, "speak")
        for attempt in range(_WORDING_ATTEMPTS):
            text = speak(decision.moves, self.persona, rng, plainly=attempt >= _WORDING_ATTEMPTS // 2)
            if not leaked(text, decision.moves, unreleased):
                return text
        return "; ".join(move.words["value"] for move in decision.moves if "value" in move.words) or "…"
