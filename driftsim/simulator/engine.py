"""A user's memory, and their turn: listen, decide, speak and check."""

import asyncio
import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from driftsim.core.errors import InputError
from driftsim.core.messages import without_thinking
from driftsim.core.records import Case, Fact, Step, WordedBy
from driftsim.core.seeds import digest, stream
from driftsim.models.model import Model, unless_rules
from driftsim.models.pool import Pool
from driftsim.personas.persona import Persona
from driftsim.simulator.consent import give_or_withhold
from driftsim.simulator.decide import decide, starting_state
from driftsim.simulator.goal import Goal
from driftsim.simulator.listening import local
from driftsim.simulator.listening import model as model_listener
from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.rules import upheld
from driftsim.simulator.no_questions import decline_to_answer
from driftsim.simulator.speaking import model as model_speaker
from driftsim.simulator.speaking import phrases
from driftsim.simulator.speaking.check import Brief
from driftsim.simulator.turns import Decision, Exchange, Heard, Move, Reply, State, UserSummary
from driftsim.text.sentences import readable

MAX_TURN_CHARACTERS = 8_000

First = Literal["user", "agent"]


@dataclass(frozen=True)
class UserModels:
    """Optional models for the user's two roles. A role set to `None` uses rules."""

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
        self.opening, self.goal = opening, Goal.of(opening, facts)
        self.persona, self._models = persona, models
        self.state = starting_state(persona, self.goal)
        self.conversation = tuple[Exchange, ...]()
        self.answers = True
        """If false, a question is told to proceed."""
        self.later = tuple[Step, ...]()
        self.served = False
        """Their request has been acted on, so any turn that asks for no fact closes it."""
        self.expects_no_data = False
        """A simulated service has taken a call. That it returned nothing real is no failure to try again."""
        self._seed, self._stream = seed, digest(seed, persona.name, opening)
        self._first, self._one_at_a_time = first, asyncio.Lock()

    @classmethod
    def for_case(cls, case: Case, persona: Persona, models: UserModels, seed: int, first: First) -> Self:
        user = cls(case.opening, case.facts, persona, models, seed, first)
        user.later, user.goal = case.task.steps[case.step + 1 :], replace(user.goal, consent=case.consent)
        return user

    @property
    def done(self) -> bool:
        return self.state.ending is not None

    def summary(self) -> UserSummary:
        hidden, state = [fact.name for fact in self.goal.facts if fact.hidden], self.state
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
        message = readable(without_thinking(message), MAX_TURN_CHARACTERS)
        async with self._one_at_a_time:
            opens = self._first == "agent" and not self.state.turn
            heard, heard_by = await self._listen(message, opens=opens)
            decision = replace(self._decide(heard, opens=opens), heard_by=heard_by)
            if decision.state.ending == "closing" and self.later:
                return self._next_step(decision)
            text, worded_by = await self._speak(message, decision)
            if opens and decision.moves[0].kind != "restate":
                text = f"{self.opening} {text}"
            self.state = decision.state
            self.conversation += () if text == self.opening else (Exchange(message, text),)
        reply = Reply(text=text, asked=decision.asked, revealed=decision.released, done=self.done, worded_by=worded_by)
        return reply, decision

    def _next_step(self, closed: Decision) -> tuple[Reply, Decision]:
        """Patience starts afresh, and what was told stays told."""
        step, self.later, self.served = self.later[0], self.later[1:], False
        self.goal, self.conversation = Goal(step.request, step.facts), ()
        patience = starting_state(self.persona, self.goal).patience
        self.state = State(patience, closed.state.turn, closed.state.told, wasted=closed.state.wasted)
        return Reply(text=step.request), Decision((Move("next_step"),), (), (), (), self.state)

    async def _listen(self, message: str, *, opens: bool) -> tuple[Heard, WordedBy]:
        context = Context(self.goal, self.state.told, self.conversation, self.state.puzzled)
        heard, model = local.listen(message, context), self._models.listener
        only_greets = opens and heard.wants == "request" and not heard.asks
        if model is None or self.done or only_greets:
            return upheld(heard, heard, message, context), "rules"
        by_model = await model_listener.listen(model, message, context, heard, draw=self._seed)
        return upheld(by_model or heard, heard, message, context), "model" if by_model else "fallback"

    def _decide(self, heard: Heard, *, opens: bool) -> Decision:
        state = self.state
        if opens:
            # Nothing that is said before the request ends anything, or is a plan to approve.
            asks = tuple(ask for ask in heard.asks if ask.fact and self.answers)
            if not asks:
                return Decision((Move("restate", words={"opening": self.opening}),), (), (), (), replace(state, turn=1))
            heard = Heard(asks=asks)
        if self.served and not any(ask.fact for ask in heard.asks):
            heard = Heard(status="done")
        if self.expects_no_data and heard.status in ("failed", "dead_end") and not self.goal.pending(state.told):
            heard = heard if heard.asks else Heard(status="done", wants="extra" if heard.wants else None)
        if not self.answers:
            return decline_to_answer(heard, state)
        if self.goal.consent is not None and (answer := give_or_withhold(heard, state, consent=self.goal.consent)):
            return answer
        return decide(heard, self.goal, self.persona, state, stream(self._stream, state.turn))

    async def _speak(self, message: str, decision: Decision) -> tuple[str, WordedBy]:
        secrets = [fact for fact in self.goal.pending(decision.state.told) if fact.kind != "permission"]
        brief = Brief(decision.moves, self.goal.request, self.conversation, message)
        draw = (self._stream, decision.state.turn)
        text = phrases.speak(decision.moves, self.persona, secrets, stream(*draw, "speak"))
        model = self._models.speaker
        if model is None or not self.answers:
            return text, "rules"
        if not model_speaker.is_needed(brief, text):  # Other scripts end a sentence in their own way.
            return text if text[-2:].isascii() else text.removesuffix("."), "rules"
        written = await model_speaker.write(model, brief, self.persona, secrets, draw=draw)
        return (written, "model") if written else (text, "fallback")
