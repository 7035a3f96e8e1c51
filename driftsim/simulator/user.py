"""`SimulatedUser`: the person who sent the request."""

from collections import Counter
from collections.abc import Sequence
from os import PathLike
from typing import Self

from driftsim.core.errors import InputError
from driftsim.core.records import Case, Fact
from driftsim.core.seeds import digest, stream
from driftsim.personas.persona import Persona, load_persona
from driftsim.simulator.check import leaked
from driftsim.simulator.decide import decide, starting_state
from driftsim.simulator.listen import listen
from driftsim.simulator.opening import facts_in
from driftsim.simulator.speak import speak
from driftsim.simulator.turns import Decision, Heard, Reply, Topic

MAX_TURN_CHARACTERS = 8_000
_WORDING_ATTEMPTS = 12


class SimulatedUser:
    """Answers an agent's questions in persona, and gives up only the facts that it is asked for.

    Args:
        opening: The request, as the user first put it.
        facts: What the user knows.
        persona: A built-in name, or the path of a persona file.
        seed: The same seed and the same questions give the same replies.
    """

    def __init__(
        self,
        opening: str,
        *,
        facts: Sequence[Fact] = (),
        persona: str | PathLike[str] | Persona = "rational",
        seed: int = 0,
    ) -> None:
        given = [Fact.model_validate(fact) for fact in facts]
        if repeated := [name for name, count in Counter(fact.name for fact in given).items() if count > 1]:
            raise InputError(f"two facts are named '{repeated[0]}'. Give each its own name")
        self.opening = opening
        self.facts = (*given, *facts_in(opening, given))
        self.persona = load_persona(persona)
        self._state = starting_state(self.persona, self.facts)
        self._seed = digest(seed, self.persona.name, opening)

    @classmethod
    def from_case(cls, case: Case, *, persona: str | PathLike[str] | Persona = "rational", seed: int = 0) -> Self:
        return cls(case.opening, facts=case.facts, persona=persona, seed=seed)

    @property
    def patience(self) -> int:
        """How many more items the agent can ask for before the user leaves."""
        return self._state.patience

    def reply(self, message: str) -> Reply:
        """Answer one turn of the agent's."""
        return self._take_turn(message)[0]

    def _take_turn(self, message: str) -> tuple[Reply, Decision]:
        if not isinstance(message, str):
            raise InputError(f"the agent's turn must be text, not {type(message).__name__}")
        # A very long turn is a report with its question at the end.
        message = message[-MAX_TURN_CHARACTERS:]
        rng = stream(self._seed, self._state.turn)
        heard = self._listen(message)
        decision = decide(message, heard, self.facts, self.opening, self.persona, self._state, rng)
        text = self._speak(decision)
        self._state = decision.state
        done = decision.state.ending is not None
        return Reply(text=text, asked=decision.asked, revealed=decision.revealed, done=done), decision

    def _listen(self, message: str) -> Heard:
        topics = tuple(
            Topic(
                f.name,
                f.description,
                f.kind,
                f.said,
                f.hidden and f.name not in self._state.told,
                bool(f.options),
            )
            for f in self.facts
        )
        return listen(message, topics, self.opening)

    def _speak(self, decision: Decision) -> str:
        """A stock phrase may happen to hold a hidden value, such as "right" or "one". Then try another."""
        unreleased = [fact for fact in self.facts if fact.hidden and fact.name not in decision.state.told]
        rng = stream(self._seed, decision.state.turn, "speak")
        for attempt in range(_WORDING_ATTEMPTS):
            text = speak(decision.moves, self.persona, rng, plainly=attempt >= _WORDING_ATTEMPTS // 2)
            if not leaked(text, decision.moves, unreleased):
                return text
        return "; ".join(move.words["value"] for move in decision.moves if "value" in move.words) or "…"
