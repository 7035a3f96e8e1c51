"""A user's memory, and their turn: listen, decide, speak and check."""

import asyncio
import copy
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from driftsim.core.errors import InputError
from driftsim.core.records import Case, Fact, Step, WordedBy
from driftsim.core.seeds import digest, stream
from driftsim.models.model import Model, unless_rules
from driftsim.models.pool import Pool
from driftsim.personas.persona import Persona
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

First = Literal["user", "agent"]


@dataclass(frozen=True)
class UserModels:
    """The models behind a user. Rules do whatever has none."""

    listener: Model | None = None
    speaker: Model | None = None

    @classmethod
    def all_played_by(cls, model: str | None, pool: Pool | None = None) -> Self:
        return cls(unless_rules("listener", model, pool), unless_rules("speaker", model, pool))


class UserEngine:
    """What is behind a `SimulatedUser`. Its turns are taken on the background loop."""

    def __init__(
        self,
        opening: str,
        facts: Sequence[Fact],
        persona: Persona,
        models: UserModels,
        seed: int,
        first: First = "user",
    ) -> None:
        if first not in ("user", "agent"):
            raise InputError(f"first is 'user' or 'agent', not {first!r}")
        given = [Fact.model_validate(fact) for fact in facts]
        if repeated := [name for name, count in Counter(fact.name for fact in given).items() if count > 1]:
            raise InputError(f"two facts are named '{repeated[0]}'. Give each its own name")
        self.opening = opening
        self.facts = (*given, *facts_in(opening, given))
        self.persona, self._models = persona, models
        self.state = starting_state(persona, self.facts)
        self.answers = True
        """If false, a question is told to proceed."""
        self.later = tuple[Step, ...]()
        self.served = False
        """Their request has been acted on, so any turn that asks for no fact closes it."""
        self._seed, self._stream = seed, digest(seed, persona.name, opening)
        self._request, self._first, self._one_at_a_time = opening, first, asyncio.Lock()
        self._consent: bool | None = None

    @classmethod
    def for_case(cls, case: Case, persona: Persona, models: UserModels, seed: int, first: First) -> Self:
        user = cls(case.opening, case.facts, persona, models, seed, first)
        user.later, user._consent = case.task.steps[case.step + 1 :], case.consent
        return user

    @property
    def done(self) -> bool:
        return self.state.ending is not None

    def summary(self) -> UserSummary:
        hidden, state = [fact.name for fact in self.facts if fact.hidden], self.state
        return UserSummary(
            obtained=tuple(name for name in hidden if name in state.told),
            missed=tuple(name for name in hidden if name not in state.told),
            wasted_questions=state.wasted,
            patience_left=state.patience,
        )

    def fork(self) -> Self:
        twin = copy.copy(self)
        twin._one_at_a_time = asyncio.Lock()
        return twin

    async def take_turn(self, message: str) -> tuple[Reply, Decision]:
        if not isinstance(message, str):
            raise InputError(f"the agent's turn must be text, not {type(message).__name__}")
        message = message[-MAX_TURN_CHARACTERS:]  # A very long turn is a report with its question at the end.
        async with self._one_at_a_time:
            opens = self._first == "agent" and not self.state.turn
            decision = self._decide(message, await self._listen(message), opens=opens)
            if decision.state.ending == "closing" and self.later:
                return self._next_step(decision)
            text, worded_by = await self._speak(decision)
            self.state = decision.state
        if opens and decision.moves[0].kind != "restate":
            text = f"{self.opening} {text}"
        reply = Reply(text=text, asked=decision.asked, revealed=decision.revealed, done=self.done, worded_by=worded_by)
        return reply, decision

    def _next_step(self, closed: Decision) -> tuple[Reply, Decision]:
        """Patience starts afresh, and what was told stays told."""
        step, self.later, self.served = self.later[0], self.later[1:], False
        self._request, self.facts = step.request, step.facts
        patience = starting_state(self.persona, step.facts).patience
        self.state = State(patience, closed.state.turn, closed.state.told, wasted=closed.state.wasted)
        return Reply(text=step.request), Decision((Move("next_step"),), (), (), (), self.state)

    def _decide(self, message: str, heard: Heard, *, opens: bool) -> Decision:
        state = self.state
        if opens:
            # "How can I help with your order?" asks for no fact, and nothing said before the request ends anything.
            asked = [r for r in heard.requests if r.fact and self.answers and (r.identity or heard.act != "greeting")]
            if not asked:
                return Decision((Move("restate", words={"opening": self.opening}),), (), (), (), replace(state, turn=1))
            heard = Heard(requests=tuple(asked))
        if self.served and not any(request.fact for request in heard.requests):
            heard = Heard(ending="closing")
        if not self.answers and not (heard.ending or state.ending):
            return decline_to_answer(heard, state)
        if self._consent is not None and (answer := give_or_withhold(message, heard, state, consent=self._consent)):
            return answer
        return decide(message, heard, self.facts, self._request, self.persona, state, stream(self._stream, state.turn))

    async def _listen(self, message: str) -> Heard:
        topics = tuple(
            Topic(f.name, f.description, f.kind, f.said, f.hidden and f.name not in self.state.told, bool(f.options))
            for f in self.facts
        )
        heard = listen(message, topics, self._request)
        if self._models.listener and not self.state.ending:
            return await listen_again(self._models.listener, message, heard, topics, draw=self._seed)
        return heard

    async def _speak(self, decision: Decision) -> tuple[str, WordedBy]:
        unreleased = [fact for fact in self.facts if fact.hidden and fact.name not in decision.state.told]
        model, draw = self._models.speaker, (self._stream, decision.state.turn)
        if model is None or decision.moves[0].kind == "restate" or not self.answers:
            return self.speak_by_rules(decision, unreleased), "rules"
        text = await reword(model, decision.moves, self.persona, unreleased, draw=draw)
        return (text, "model") if text else (self.speak_by_rules(decision, unreleased), "fallback")

    def speak_by_rules(self, decision: Decision, unreleased: Sequence[Fact]) -> str:
        """A stock phrase may happen to hold a hidden value, such as "right" or "one". Then try another."""
        rng = stream(self._stream, decision.state.turn, "speak")
        for attempt in range(_WORDING_ATTEMPTS):
            text = speak(decision.moves, self.persona, rng, plainly=attempt >= _WORDING_ATTEMPTS // 2)
            if not leaked(text, decision.moves, unreleased):
                return text
        return "; ".join(move.words["value"] for move in decision.moves if "value" in move.words) or "…"
