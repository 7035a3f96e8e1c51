"""A user's memory, and their turn: listen, decide, speak and check."""

import asyncio
import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from driftsim.core.errors import InputError
from driftsim.core.messages import without_thinking
from driftsim.core.records import WordedBy
from driftsim.core.seeds import digest, stream
from driftsim.models.model import Model, unless_rules
from driftsim.models.pool import Pool
from driftsim.personas.persona import Persona
from driftsim.simulator.consent import give_or_withhold
from driftsim.simulator.decide import decide
from driftsim.simulator.goal import Goal
from driftsim.simulator.listening import local, scenario
from driftsim.simulator.listening import model as model_listener
from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.rules import upheld
from driftsim.simulator.listening.triggers import first_due
from driftsim.simulator.no_questions import apart_from_the_fault, decline_to_answer
from driftsim.simulator.speaking import model as model_speaker
from driftsim.simulator.speaking import phrases
from driftsim.simulator.speaking.check import Brief
from driftsim.simulator.turns import Decision, Exchange, Heard, Move, Reply, State, UserSummary
from driftsim.simulator.wishes import patience_for, pursue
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


class Scene(NamedTuple):
    """What the environment knows of the request in hand, and the agent's words need not show."""

    acted: bool = False
    """It has been acted on, so any turn that asks for no fact closes it."""
    no_data: bool = False
    """A simulated service has taken a call. That it returned nothing real is no failure to try again."""


_UNSEEN = Scene()


class UserEngine:
    """What is behind a `SimulatedUser`. Its turns are taken on the background loop."""

    def __init__(
        self,
        goal: Goal,
        persona: Persona,
        models: UserModels,
        seed: int,
        first: First = "user",
        *,
        answers: bool = True,
    ) -> None:
        """Unless it `answers`, a question is told to proceed."""
        if first not in ("user", "agent"):
            raise InputError(f"first is 'user' or 'agent', not {first!r}")
        self.goal, self.intent, self.answers = goal, goal.intent(), answers
        self.persona, self._models = persona, models
        self.state = State(patience_for(goal, (), persona))
        self.conversation = tuple[Exchange, ...]()
        self._since = 0
        """Where in the conversation the request in hand begins."""
        self._seed, self._stream = seed, digest(seed, persona.name, goal.request)
        self._first, self._one_at_a_time = first, asyncio.Lock()

    @property
    def done(self) -> bool:
        return self.state.ending is not None

    def summary(self) -> UserSummary:
        hidden, state = [fact.name for fact in self.intent.facts if fact.hidden], self.state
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

    async def take_turn(self, message: str, scene: Scene = _UNSEEN) -> tuple[Reply, Decision]:
        if not isinstance(message, str):
            raise InputError(f"the agent's turn must be text, not {type(message).__name__}")
        message = readable(without_thinking(message), MAX_TURN_CHARACTERS)
        async with self._one_at_a_time:
            opens = self._first == "agent" and not self.state.turn
            heard, heard_by = await self._listen(message, opens=opens)
            decision = self._open(heard) if opens else self._decide(heard, scene)
            text, worded_by = await self._speak(message, decision)
            if opens and decision.moves[0].kind != "restate":
                text = f"{self.goal.request} {text}"
            self._remember(Exchange(message, text), decision)
        reply = Reply(text=text, asked=decision.asked, revealed=decision.released, done=self.done, worded_by=worded_by)
        return reply, replace(decision, heard_by=heard_by)

    def _remember(self, exchange: Exchange, decision: Decision) -> None:
        if decision.state.raised != self.state.raised:
            self.intent = self.goal.intent(decision.state.raised)
        self.state = decision.state
        self.conversation += () if exchange.user == self.goal.request else (exchange,)
        if any(move.kind == "next_step" for move in decision.moves):
            self._since = len(self.conversation)

    async def _by_the_model(self, model: Model, message: str, context: Context, heard: Heard) -> Heard | None:
        if self.goal.needs_reading:
            return await scenario.listen(model, message, context, self.goal, self.state, self.conversation, self._seed)
        return await model_listener.listen(model, message, context, heard, draw=self._seed)

    async def _listen(self, message: str, *, opens: bool) -> tuple[Heard, WordedBy]:
        context = Context(self.intent, self.state.told, self.conversation[self._since :], self.state.puzzled)
        by_rules, model = local.listen(message, context), self._models.listener
        only_greets = opens and by_rules.wants == "request" and not by_rules.asks
        is_asked = model and not self.done and not only_greets
        by_model = await self._by_the_model(model, message, context, by_rules) if model and is_asked else None
        heard, wishes = upheld(by_model or by_rules, by_rules, message, context), self.goal.wishes
        left_to_rules = (
            at
            for at in self.goal.reactions(self.state.raised)
            if not (by_model and wishes[at].condition) and (self.answers or wishes[at].when != "read_back")
        )
        heard = replace(heard, due=heard.due or first_due(self.goal, left_to_rules, heard, message))
        return heard, "model" if by_model else "fallback" if is_asked else "rules"

    def _open(self, heard: Heard) -> Decision:
        """Nothing that is said before the request ends anything, or is a plan to approve."""
        if asks := tuple(ask for ask in heard.asks if ask.fact and self.answers):
            return self._answer(Heard(asks=asks), self.state)
        return Decision(
            (Move("restate", words={"opening": self.goal.request}),), (), (), (), replace(self.state, turn=1)
        )

    def _decide(self, heard: Heard, scene: Scene) -> Decision:
        if scene.acted and not any(ask.fact for ask in heard.asks):
            heard = Heard(status="done")
        if scene.no_data and heard.status in ("failed", "dead_end") and not self.intent.pending(self.state.told):
            heard = heard if heard.asks else Heard(status="done", wants="extra" if heard.wants else None)
        return pursue(heard, self.goal, self.persona, self.state, self._answer)

    def _answer(self, heard: Heard, state: State) -> Decision:
        intent = self.intent
        if not self.answers:
            if not self.goal.scenario or not (routine := apart_from_the_fault(heard, intent, state)):
                return decline_to_answer(heard, state)
            heard = routine
        if self.goal.consent is not None and (answer := give_or_withhold(heard, state, consent=self.goal.consent)):
            return answer
        return decide(heard, intent, self.persona, state, stream(self._stream, state.turn))

    async def _speak(self, message: str, decision: Decision) -> tuple[str, WordedBy]:
        moves = [move for move in decision.moves if not move.is_verbatim]
        text, worded_by = await self._word(message, moves, decision.state) if moves else ("", "rules")
        parts = [text, *(move.words["value"] for move in decision.moves if move.is_verbatim)]
        return phrases.joined(parts), worded_by

    async def _word(self, message: str, moves: Sequence[Move], state: State) -> tuple[str, WordedBy]:
        secrets = [fact for fact in self.intent.pending(state.told) if fact.kind != "permission"]
        brief = Brief(moves, self.intent.request, self.conversation[self._since :], message)
        draw = (self._stream, state.turn)
        text = phrases.speak(moves, self.persona, secrets, stream(*draw, "speak"))
        model = self._models.speaker
        if model is None or not self.answers:
            return text, "rules"
        if not model_speaker.is_needed(brief, text):  # Other scripts end a sentence in their own way.
            return text if text[-2:].isascii() else text.removesuffix("."), "rules"
        written = await model_speaker.write(model, brief, self.persona, secrets, draw=draw)
        return (written, "model") if written else (text, "fallback")
