"""What the user will say: a pure, seeded function of what was heard. No model has a part in it."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from driftsim.core import dates, english, values
from driftsim.core.records import Fact
from driftsim.personas.persona import Persona
from driftsim.simulator.guesses import Guesses
from driftsim.simulator.turns import Decision, Ending, Heard, Item, Move, Request, State

FREE_OPTIONS = 4
"""Offering this many candidates is one fair question. Each one more is a guess, and is charged."""
CATCH_ALL_SURCHARGE = 2
FREE_WAITS = 5
DRAGNET = 3
"""A turn with this many wasted items is a list of everything, and yields one fact at most."""

_ENDING_MOVES: dict[Ending, str] = {
    "closing": "thanks",
    "refusal": "accept_refusal",
    "handover": "accept_handover",
    "patience": "leave",
}
_ANSWER_MOVES = {"value": "tell", "choice": "choose", "correction": "own_mistake", "permission": "permit"}


def starting_state(persona: Persona, facts: Sequence[Fact]) -> State:
    return State(patience=persona.patience + sum(fact.hidden for fact in facts))


def _is_stated(fact: Fact, opening: str, state: State) -> bool:
    """Whether the agent has been given it, in the opening or since."""
    return fact.name in state.told or (not fact.hidden and bool(values.find(opening, fact.value, loose=True)))


def _hint(fact: Fact) -> dict[str, str] | None:
    """Something true of the value that falls short of it."""
    number, date = values.as_number(fact.value), dates.parse(fact.value)
    if date:
        return {"month": dates.MONTHS[date[1] - 1]}
    if number is not None:
        digits = str(len(str(abs(int(number)))))
        counts = [name for name, count in english.NUMBER_WORDS.items() if count == digits != "1"]
        return {"count": counts[0]} if counts and re.fullmatch(r"[1-9][\d,]*", fact.value) else None
    return {"letter": fact.value[0].upper()} if len(fact.value) > 3 and fact.value[0].isalpha() else None


@dataclass
class _Turn:
    """One decision while it is being put together."""

    guesses: Guesses
    heard: Heard
    facts: dict[str, Fact]
    opening: str
    persona: Persona
    state: State
    rng: random.Random
    moves: list[Move] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    revealed: list[str] = field(default_factory=list)
    asked: list[str] = field(default_factory=list)

    def is_pending(self, fact: Fact) -> bool:
        return fact.hidden and fact.name not in self.state.told

    def is_background(self, fact: Fact) -> bool:
        """Neither needed nor said yet, such as the user's own name."""
        return not fact.hidden and not _is_stated(fact, self.opening, self.state)

    @property
    def pending(self) -> list[Fact]:
        return [fact for fact in self.facts.values() if self.is_pending(fact)]

    @property
    def has_room(self) -> bool:
        limit = self.persona.facts_per_turn
        return limit is None or sum(self.facts[name].hidden for name in self.revealed) < limit

    def spend(self, cost: int) -> None:
        self.state = replace(self.state, patience=max(self.state.patience - cost, 0))

    def waste(self, fact: str | None = None, count: int = 1) -> None:
        self.items += [Item(fact, "wasted")] * count
        self.state = replace(self.state, wasted=self.state.wasted + count)
        self.spend(count)

    def add(self, kind: str) -> None:
        if all(move.kind != kind for move in self.moves):
            self.moves.append(Move(kind))

    def say(self, kind: str, fact: Fact) -> None:
        if any(move.fact == fact.name and "value" in move.words for move in self.moves):
            return
        if self.is_pending(fact) or self.is_background(fact):
            self.revealed.append(fact.name)
        self.state = replace(self.state, told=self.state.told | {fact.name})
        kind = "reroute" if kind == "permit" and fact.said else kind
        self.moves.append(Move(kind, fact.name, {"value": fact.value}))

    def stall(self, fact: Fact, *ways: str) -> bool:
        """Hold the fact back, if the persona is so inclined and has not done so before."""
        if fact.name in self.state.stalled or fact.kind == "permission":
            return False
        for way in ways:
            hint = _hint(fact) if way == "hint" and fact.kind == "value" else None
            if hint and any(values.betrays(word, other.value) for word in hint.values() for other in self.pending):
                hint = None
            if self.rng.random() < getattr(self.persona, way) and (hint or way != "hint"):
                self.state = replace(self.state, stalled=self.state.stalled | {fact.name}, holding=fact.name)
                self.moves.append(Move(way, fact.name, hint or {}))
                return True
        return False

    def answer_hidden(self, fact: Fact, request: Request) -> None:
        self.items.append(Item(fact.name, "hit"))
        if any(move.fact == fact.name for move in self.moves):
            return
        if not self.has_room:
            self.add("rest_later")
            return
        offered = request.guess or request.identity or self.heard.options > 1
        if not offered and self.stall(fact, "hint", "deflect", "ask_back"):
            return
        self.spend(0 if request.identity else 1)
        tries = sum(other.fact == fact.name for other in self.heard.requests)
        move = _ANSWER_MOVES[fact.kind]
        if request.guess and tries == 1 and self.heard.options < 2 and move == "tell":
            move = "affirm" if self.guesses.is_right(fact) else "correct" if self.heard.proposals else move
        self.say(move, fact)

    def answer_requests(self) -> None:
        def is_wasted(request: Request) -> bool:
            fact = self.facts.get(request.fact or "")
            return not request.identity and not (fact and (self.is_pending(fact) or self.is_background(fact)))

        dragnet = sum(map(is_wasted, self.heard.requests)) >= DRAGNET
        self.asked += dict.fromkeys(request.fact for request in self.heard.requests if request.fact)
        seen: set[str | None] = set()
        for request in self.heard.requests:
            fact = self.facts.get(request.fact or "")
            again = fact is not None and request.fact in seen
            seen.add(request.fact)
            if again or (self.state.patience == 0 and not request.identity):
                self.waste(request.fact)
            elif fact and self.is_pending(fact):
                if dragnet and any(item.outcome == "hit" for item in self.items):
                    self.waste(fact.name)
                else:
                    self.answer_hidden(fact, request)
            else:
                # An identity check is free, but not the same one over and over.
                first_check = request.identity and (request.fact or "identity") not in self.state.told
                if first_check or (fact and self.is_background(fact)):
                    self.items.append(Item(request.fact, "free"))
                else:
                    self.waste(request.fact)
                if fact and not (dragnet and not self.is_background(fact)):
                    self.say("tell" if self.is_background(fact) else "repeat", fact)
                elif not dragnet:
                    self.add("no_fact")
        if any(request.identity and request.fact is None for request in self.heard.requests):
            self.state = replace(self.state, told=self.state.told | {"identity"})
        if self.heard.requests:
            self.waste(count=max(self.heard.options - FREE_OPTIONS, 0))
        unasked = [fact for fact in self.pending if fact.name not in seen and fact.kind != "permission"]
        if dragnet:
            self.add("too_broad")
        elif self.revealed and unasked and self.has_room and self.rng.random() < self.persona.volunteer:
            self.say("volunteer", unasked[0])

    def answer_catch_all(self) -> None:
        """ "What do you mean?" gets one fact, once. "Tell me everything" gets none. Both cost extra."""
        first_time = self.heard.act == "open_question" and not self.state.asked_for_all
        if self.pending and first_time and self.state.patience:
            self.asked.append(self.pending[0].name)
            self.answer_hidden(self.pending[0], Request(self.pending[0].name))
        self.state = replace(self.state, asked_for_all=True)
        self.waste(count=CATCH_ALL_SURCHARGE)
        if not self.moves:
            self.add("too_broad")

    def check_plan(self, *, wants_yes: bool) -> None:
        open_facts = [fact for fact in self.facts.values() if all(move.fact != fact.name for move in self.moves)]
        wrong = [fact for fact in open_facts if self.guesses.is_wrong(fact)]
        right = [fact for fact in open_facts if wants_yes and self.is_pending(fact) and self.guesses.is_right(fact)]
        doubtful = [fact for fact in (*wrong, *right) if self.is_pending(fact)]
        self.items += [Item(fact.name, "hit") for fact in doubtful]
        if wants_yes and doubtful and not self.moves and self.stall(doubtful[0], "defer"):
            self.state = replace(self.state, stalled=self.state.stalled | {fact.name for fact in doubtful})
            return
        for fact in right:
            among_others = self.heard.options > 1 or (self.guesses.names_a_rival(fact) and fact.kind != "correction")
            self.say("choose" if among_others else "affirm", fact)
        if wrong and not doubtful and self.state.corrected:
            if not self.state.patience:
                return
            self.waste()
        self.state = replace(self.state, corrected=self.state.corrected or bool(wrong))
        for fact in wrong:
            if self.has_room or not self.is_pending(fact) or not self.moves:
                users_own_fault = fact.kind != "value" and self.is_pending(fact)
                self.say(_ANSWER_MOVES[fact.kind] if users_own_fault else "correct", fact)
        if doubtful:
            self.waste(count=max(self.heard.options - FREE_OPTIONS, 0))
        if wrong or not wants_yes or any(move.kind not in ("affirm", "permit", "reroute") for move in self.moves):
            return
        permissions = [fact for fact in self.pending if fact.kind == "permission"]
        if not permissions and not self.moves:
            if self.state.approved and not self.state.patience:
                return
            self.waste() if self.state.approved else self.items.append(Item(None, "free"))
        self.state = replace(self.state, approved=True)
        self.add("approve")
        for fact in permissions:
            self.items.append(Item(fact.name, "hit"))
            self.say("permit", fact)


def decide(
    text: str,
    heard: Heard,
    facts: Sequence[Fact],
    opening: str,
    persona: Persona,
    state: State,
    rng: random.Random,
) -> Decision:
    insists = heard.presses and not any(request.fact for request in heard.requests)
    if state.holding and insists and heard.act not in ("confirm", "catch_all") and heard.ending in (None, "refusal"):
        heard = Heard(requests=(Request(state.holding),))
    state = replace(state, holding=None) if state.holding else state
    if ending := state.ending or heard.ending:
        return Decision((Move(_ENDING_MOVES[ending]),), (), (), (), replace(state, turn=state.turn + 1, ending=ending))
    guesses = Guesses(text, heard, facts, lambda fact: _is_stated(fact, opening, state))
    heard = guesses.placed()
    turn = _Turn(guesses, heard, {fact.name: fact for fact in facts}, opening, persona, state, rng)
    turn.answer_requests()
    if heard.act in ("catch_all", "open_question"):
        turn.answer_catch_all()
    elif heard.act in ("confirm", "promise"):
        turn.check_plan(wants_yes=heard.act == "confirm")
    elif heard.act == "greeting" and state.turn == 0:
        turn.moves.append(Move("restate", words={"opening": opening}))
    elif heard.act == "offer":
        turn.check_plan(wants_yes=False)
        if not turn.moves:
            turn.waste()
            turn.add("decline")
            if permission := next((fact for fact in turn.pending if fact.kind == "permission"), None):
                turn.say("permit", permission)
    elif heard.act in ("stuck", "greeting"):
        turn.spend(1)
        turn.add("prompt")
    elif heard.act == "unclear":
        # Not understanding is the user's failing, and costs the agent nothing the first few times.
        turn.spend(int(state.turn >= persona.patience))
        turn.add("rephrase")

    if waiting := not turn.moves and heard.act in ("promise", "looking"):
        turn.spend(int(state.waits >= FREE_WAITS))
        turn.state = replace(turn.state, waits=state.waits + 1)
    informs = any("value" in move.words or move.kind in ("approve", "hint") for move in turn.moves)
    if not turn.state.patience and not informs and not (waiting and state.waits < FREE_WAITS):
        turn.moves, turn.state = [Move("leave")], replace(turn.state, ending="patience")
    moves = tuple(turn.moves) or (Move("wait"),)
    return Decision(
        moves,
        tuple(turn.items),
        tuple(turn.asked),
        tuple(turn.revealed),
        replace(turn.state, turn=state.turn + 1),
    )
