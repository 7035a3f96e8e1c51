"""`SimulatedUser`: the person who sent the request."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Self

from driftsim.core.background import blocking
from driftsim.core.errors import InputError
from driftsim.core.records import Case, Fact, WordedBy
from driftsim.core.seeds import digest, stream
from driftsim.models.model import Model, standalone
from driftsim.personas.persona import Persona, load_persona
from driftsim.simulator.check import leaked
from driftsim.simulator.decide import decide, starting_state
from driftsim.simulator.listen import listen
from driftsim.simulator.model_listener import listen_again
from driftsim.simulator.model_speaker import reword
from driftsim.simulator.opening import facts_in
from driftsim.simulator.speak import speak
from driftsim.simulator.turns import Decision, Heard, Reply, Topic

MAX_TURN_CHARACTERS = 8_000
_WORDING_ATTEMPTS = 12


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
    """

    def __init__(
        self,
        opening: str,
        *,
        facts: Sequence[Fact] = (),
        persona: str | PathLike[str] | Persona = "rational",
        model: str | UserModels | None = None,
        seed: int = 0,
    ) -> None:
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

    @classmethod
    def from_case(
        cls,
        case: Case,
        *,
        persona: str | PathLike[str] | Persona = "rational",
        model: str | UserModels | None = None,
        seed: int = 0,
    ) -> Self:
        return cls(case.opening, facts=case.facts, persona=persona, model=model, seed=seed)

    @property
    def patience(self) -> int:
        """How many more items the agent can ask for before the user leaves."""
        return self._state.patience

    def reply(self, message: str) -> Reply:
        """Answer one turn of the agent's. If a model call fails, it raises and the user is as before."""
        return blocking(self.areply(message))

    async def areply(self, message: str) -> Reply:
        return (await self._take_turn(message))[0]

    async def _take_turn(self, message: str) -> tuple[Reply, Decision]:
        if not isinstance(message, str):
            raise InputError(f"the agent's turn must be text, not {type(message).__name__}")
        message = message[-MAX_TURN_CHARACTERS:]  # A very long turn is a report with its question at the end.
        rng = stream(self._stream, self._state.turn)
        heard = await self._listen(message)
        decision = decide(message, heard, self.facts, self.opening, self.persona, self._state, rng)
        text, worded_by = await self._speak(decision)
        self._state = decision.state
        done = decision.state.ending is not None
        return Reply(
            text=text, asked=decision.asked, revealed=decision.revealed, done=done, worded_by=worded_by
        ), decision

    async def _listen(self, message: str) -> Heard:
        topics = tuple(
            Topic(f.name, f.description, f.kind, f.said, f.hidden and f.name not in self._state.told, bool(f.options))
            for f in self.facts
        )
        heard = listen(message, topics, self.opening)
        if self._models.listener and not self._state.ending:
            return await listen_again(self._models.listener, message, heard, topics, draw=self._seed)
        return heard

    async def _speak(self, decision: Decision) -> tuple[str, WordedBy]:
        unreleased = [fact for fact in self.facts if fact.hidden and fact.name not in decision.state.told]
        model, draw = self._models.speaker, (self._stream, decision.state.turn)
        if model is None or decision.moves[0].kind == "restate":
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
