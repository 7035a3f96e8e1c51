"""What a listener knows when a turn comes."""

from dataclasses import dataclass
from functools import cached_property

from driftsim.core.records import Fact
from driftsim.simulator.intent import Intent
from driftsim.simulator.listening.acts import asks_a_question
from driftsim.simulator.turns import Exchange


@dataclass(frozen=True)
class Context:
    intent: Intent
    told: frozenset[str] = frozenset()
    conversation: tuple[Exchange, ...] = ()
    """Since the request."""
    puzzled: bool = False
    """The user did not follow the last turn, so this one is probably a second try."""

    @cached_property
    def pending(self) -> list[Fact]:
        return self.intent.pending(self.told)

    @cached_property
    def own_turns(self) -> list[str]:
        return [self.intent.restated(self.told), *(exchange.user for exchange in self.conversation)]

    @cached_property
    def own_words(self) -> str:
        return "\n".join(self.own_turns)

    @cached_property
    def is_an_order(self) -> bool:
        """The request is for something to be done, and not for an answer."""
        return self.intent.gives_an_order and not asks_a_question(self.intent.request)

    @cached_property
    def news(self) -> list[Fact]:
        """The facts that the agent has not been given, hidden or not."""
        return [fact for fact in self.intent.facts if not self.intent.is_stated(fact, self.told)]
