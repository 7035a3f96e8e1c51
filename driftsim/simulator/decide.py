"""What the user will say: a pure, seeded function of what was heard. It reads no text of the agent's."""

import random
from dataclasses import dataclass, field, replace

from driftsim.core.records import Fact
from driftsim.personas.persona import Persona
from driftsim.simulator.intent import Intent, is_a_plain_yes
from driftsim.simulator.stalling import stall
from driftsim.simulator.turns import Ask, Decision, Ending, Heard, Item, Move, State
from driftsim.text import values

FREE_OPTIONS = 6
"""Offering this many candidates is one fair question. Each one more is a guess, and is charged."""
CATCH_ALL_SURCHARGE = 2
FREE_WAITS = 5
FREE_PICKS = 12
DRAGNET = 4
"""A turn with this many wasted items, and twice as many as useful ones, is a list of everything."""

_ENDING_MOVES: dict[Ending, str] = {
    "closing": "thanks",
    "refusal": "accept_refusal",
    "handover": "accept_handover",
    "failure": "accept_failure",
    "patience": "leave",
}
_ANSWER_MOVES = {"value": "tell", "choice": "choose", "correction": "own_mistake", "statement": "state"}
_POINTED_MOVES = {"from_request": "remind", "restate": "remind", "not_that": "insist"}
_LACKING_MOVES = {"unknown": "no_fact", "in_request": "from_request", "preference": "no_preference"}


def starting_patience(persona: Persona, intent: Intent) -> int:
    return persona.patience + sum(fact.hidden for fact in intent.facts)


def own_words(kind: str, heard: Heard, intent: Intent, state: State) -> Move:
    """A move that says again what the agent has overlooked."""
    said = intent.own_sentences(state.told)
    return Move(kind, words={"opening": " ".join(said[at] for at in heard.overlooked)})


def leaving(ending: Ending, state: State, move: str | None = None) -> Decision:
    after = replace(state, turn=state.turn + 1, ending=ending)
    return Decision((Move(move or _ENDING_MOVES[ending]),), (), (), (), after)


def _is_a_letdown(heard: Heard, intent: Intent, state: State) -> bool:
    """A failure, a wrong result, or a dead end that the user has nothing to mend with."""
    if heard.status == "done":
        return bool(heard.wrong) or heard.strays
    return heard.status == "failed" or (heard.status == "dead_end" and not intent.pending(state.told))


@dataclass
class _Turn:
    """One decision while it is being put together."""

    heard: Heard
    intent: Intent
    persona: Persona
    state: State
    rng: random.Random
    moves: list[Move] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    released: list[Fact] = field(default_factory=list)
    asked: list[str] = field(default_factory=list)

    @property
    def pending(self) -> list[Fact]:
        return self.intent.pending(self.state.told)

    @property
    def has_room(self) -> bool:
        limit = self.persona.facts_per_turn
        return limit is None or sum(fact.hidden for fact in self.released) < limit

    def facts(self, *names: str | None) -> list[Fact]:
        return [fact for fact in self.intent.facts if fact.name in names]

    def is_news(self, fact: Fact) -> bool:
        return not self.intent.is_stated(fact, self.state.told)

    def has_spoken_of(self, fact: Fact) -> bool:
        return any(move.fact == fact.name for move in self.moves)

    def spend(self, cost: int) -> None:
        self.state = replace(self.state, patience=max(self.state.patience - cost, 0))

    def waste(self, fact: str | None = None, count: int = 1, *, cost: int | None = None) -> None:
        self.items += [Item(fact, "wasted")] * count
        self.state = replace(self.state, wasted=self.state.wasted + count)
        self.spend(count if cost is None else cost)

    def add(self, kind: str) -> None:
        quoted = {"restate": self.intent.restated, "from_request": self.intent.gist, "not_that": self.intent.gist}
        move = Move(kind, words={"opening": quoted[kind](self.state.told)} if kind in quoted else {})
        if self.heard.overlooked and kind in _POINTED_MOVES:
            move = own_words(_POINTED_MOVES[kind], self.heard, self.intent, self.state)
        if all(other.kind != move.kind for other in self.moves):
            self.moves.append(move)

    def add_move(self, kind: str, fact: Fact) -> None:
        if self.has_spoken_of(fact):
            return
        if self.is_news(fact):
            self.released.append(fact)
        # What is confirmed after news is a new confirmation, and so is free again.
        self.state = replace(self.state, told=self.state.told | {fact.name}, approved=False)
        kind = "choose" if kind == "correct" and fact.kind == "choice" else kind  # A reading has no name to put right.
        kind = "state" if fact.kind == "statement" else kind
        is_a_step = fact.description.endswith(" by") and values.type_of(fact.value) == "number"
        # Asked "to what?", a bare 24 would be taken for the new level.
        words = {} if kind == "go_ahead" else {"value": f"by {fact.value}" if is_a_step else fact.value}
        self.moves.append(Move(kind, fact.name, words, fact.description))

    def permit(self) -> None:
        for fact in (fact for fact in self.pending if fact.kind == "permission"):
            self.items += [Item(fact.name, "hit")]
            self.add_move("go_ahead" if is_a_plain_yes(fact) else "reroute" if fact.said else "permit", fact)

    def hold_back(self, fact: Fact, *ways: str) -> bool:
        if fact.name in self.state.stalled or not (move := stall(fact, ways, self.persona, self.pending, self.rng)):
            return False
        self.state = replace(self.state, stalled=self.state.stalled | {fact.name}, holding=fact.name)
        self.moves.append(move)
        return True

    def reply_to_guess(self, fact: Fact) -> str | None:
        return "affirm" if fact.name in self.heard.right else "correct" if fact.name in self.heard.wrong else None

    def answer_hidden(self, fact: Fact, ask: Ask) -> None:
        self.items.append(Item(fact.name, "hit"))
        if not self.has_room:
            self.add("rest_later")
        elif ask.offered or ask.identity or not self.hold_back(fact, "hint", "deflect", "ask_back"):
            self.spend(0 if ask.identity else 1)
            self.add_move((fact.kind != "correction" and self.reply_to_guess(fact)) or _ANSWER_MOVES[fact.kind], fact)

    def answer_known(self, fact: Fact | None, ask: Ask, *, dragnet: bool) -> None:
        # An identity check is free, but not the same one over and over.
        first_check = ask.identity and (fact.name not in self.state.told if fact else not self.state.unidentified)
        if first_check or (fact and self.is_news(fact)):
            self.items.append(Item(ask.fact, "free"))
        else:
            # A list of what the job might need is ordinary service, and tries their patience only once.
            self.waste(ask.fact, cost=int(dragnet or all(item.outcome != "wasted" for item in self.items)))
        if fact and self.is_news(fact):
            self.add_move("tell", fact)
        elif fact and not dragnet:
            self.add_move(self.reply_to_guess(fact) or ("choose" if ask.offered else "repeat"), fact)
        elif not dragnet:
            self.add(_LACKING_MOVES[ask.lacking])

    def answer_asks(self) -> None:
        asks = [(ask, next(iter(self.facts(ask.fact)), None)) for ask in self.heard.asks if not ask.pick]
        useful = sum(bool(fact and self.is_news(fact)) for _, fact in asks)
        useless = sum(not ask.identity and not (fact and self.is_news(fact)) for ask, fact in asks)
        dragnet = useless >= max(DRAGNET, 2 * useful)
        self.asked += dict.fromkeys(fact.name for _, fact in asks if fact)
        for ask, fact in asks:
            if fact is None or fact not in self.pending:
                self.answer_known(fact, ask, dragnet=dragnet)
            elif dragnet and any(item.outcome == "hit" for item in self.items):
                self.waste(fact.name)
            else:
                self.answer_hidden(fact, ask)
        if any(ask.identity and fact is None for ask, fact in asks):
            self.state = replace(self.state, unidentified=True)
        if asks:
            self.waste(count=max(self.heard.options - FREE_OPTIONS, 0) + self.heard.guesses)
        unasked = [fact for fact in self.pending if fact.name not in self.asked and fact.kind != "permission"]
        if dragnet:
            self.add("too_broad")
        elif self.released and unasked and self.has_room and self.rng.random() < self.persona.volunteer:
            self.add_move("volunteer", unasked[0])

    def pick(self) -> None:
        """Not while an answer is being held back, which the option might give away."""
        if not any(fact.name in self.asked for fact in self.pending):
            for option in (ask.pick for ask in self.heard.asks if ask.pick):
                self.items.append(Item(None, "free"))
                self.moves.append(Move("choose", words={"value": option}))
                self.spend(int(self.state.picks >= FREE_PICKS))
                self.state = replace(self.state, approved=False, picks=self.state.picks + 1)

    def explain(self) -> None:
        """ "What do you mean?" gets one fact, once. "Tell me everything" gets none. Both cost extra."""
        first_time = self.heard.wants == "meaning" and not self.state.asked_for_all
        if first_time and self.pending and self.pending[0].kind == "permission":
            self.permit()
        elif first_time and self.pending:
            self.asked.append(self.pending[0].name)
            self.answer_hidden(self.pending[0], Ask())
        else:
            self.add("from_request" if self.heard.wants == "meaning" and not self.pending else "too_broad")
        self.state = replace(self.state, asked_for_all=True)
        self.waste(count=CATCH_ALL_SURCHARGE)

    def correct(self, *, as_asked: bool) -> None:
        for fact in self.facts(*self.heard.wrong):
            if self.has_spoken_of(fact) or (fact in self.pending and not self.has_room):
                continue
            if fact in self.pending:
                self.items += [Item(fact.name, "hit")] * as_asked
            elif self.state.corrected:
                self.waste()
            self.add_move("own_mistake" if fact.kind == "correction" and fact in self.pending else "correct", fact)
        self.state = replace(self.state, corrected=self.state.corrected or bool(self.heard.wrong))

    def judge_plan(self) -> None:
        doubtful = [fact for fact in self.facts(*self.heard.wrong, *self.heard.right) if fact in self.pending]
        if doubtful and not self.moves and not self.heard.strays and self.hold_back(doubtful[0], "defer"):
            self.items += [Item(fact.name, "hit") for fact in doubtful]
            self.state = replace(self.state, stalled=self.state.stalled | {fact.name for fact in doubtful})
            return
        self.correct(as_asked=True)
        if self.heard.strays and not self.heard.wrong:
            self.waste()
            self.add("not_that")
        if self.heard.strays or self.heard.wrong or self.state.holding:
            return
        for fact in (fact for fact in doubtful if fact in self.pending):
            self.items.append(Item(fact.name, "hit"))
            self.add_move("own_mistake" if fact.kind == "correction" else "affirm", fact)
        chosen = {move.fact for move in self.moves if move.kind == "choose" and move.fact}
        if chosen - set(self.heard.right) or any(move.kind == "rest_later" for move in self.moves):
            return  # The plan was still open, and the choice is the answer.
        self.permit()
        if self.moves and self.moves[-1].kind == "go_ahead" and self.heard.options > 1:
            return  # "Do it, or leave it?" is not answered by a yes.
        if not self.items:
            self.waste() if self.state.approved else self.items.append(Item(None, "free"))
        self.state = replace(self.state, approved=True)
        self.add("approve")

    def respond(self) -> None:
        heard = self.heard
        self.answer_asks()
        self.pick()
        if heard.wants == "yes":
            self.judge_plan()
        elif heard.wants in ("meaning", "everything") and not self.moves:
            self.explain()
        elif heard.wants == "request":
            self.spend(int(self.state.turn > 1))
            self.add("restate")
        elif heard.wants == "unclear" and not self.moves:
            # Not understanding is the user's failing, and costs the agent nothing the first few times.
            self.spend(int(self.state.turn >= self.persona.patience))
            self.add("rephrase")
        elif heard.asks:
            self.correct(as_asked=False)
        else:
            self.react()

    def react(self) -> None:
        """To a turn that needs no answer, and does not end the dialogue."""
        heard = self.heard
        if _is_a_letdown(heard, self.intent, self.state):
            self.state = replace(self.state, objected=True)
            self.correct(as_asked=False)
            if not self.moves:
                self.add("not_that" if heard.status == "done" else "object")
        elif heard.wrong or heard.strays:
            self.correct(as_asked=True)
            if not self.moves:
                self.spend(1)
                self.add("not_that")
        elif heard.wants == "extra":
            self.waste(count=int(heard.status != "done"))  # An offer that comes with the result is a courtesy.
            self.state = replace(self.state, declined=True)
            self.add("decline")
        elif heard.status == "working":
            self.spend(int(self.state.waits >= FREE_WAITS))
            self.state = replace(self.state, waits=self.state.waits + 1)
            self.add("wait")
        else:
            self.spend(1)
            self.add("prompt")


def _ending(heard: Heard, intent: Intent, state: State) -> Ending | None:
    """Nobody leaves who has been asked for a fact, a choice or an approval."""
    if heard.needs_an_answer:
        return None
    if heard.status == "handover":
        return "handover"
    if _is_a_letdown(heard, intent, state):
        return "failure" if state.objected else None
    if heard.wants == "extra" and not state.declined:
        return None
    if heard.status == "done":
        return "closing"
    if heard.status == "refusal":
        return "refusal"
    if heard.status == "working":
        return None
    # Someone who still has something to say does not leave over a remark.
    if intent.pending(state.told) and heard.status != "closing" and not (state.objected or state.declined):
        return None
    return (
        "failure"
        if state.objected or (state.declined and heard.status is None and intent.pending(state.told))
        else "closing"
    )


def _pressed(heard: Heard, holding: str) -> Heard:
    """After an evasion, whatever is not about something else is about the fact that was held back."""
    elsewhere = any(ask.fact or ask.identity for ask in heard.asks) or heard.wants in ("everything", "request")
    if elsewhere or holding in (*heard.right, *heard.wrong) or heard.status in ("done", "handover"):
        return heard
    if (heard.needs_an_answer and heard.wants != "yes") or heard.status in (None, "refusal", "dead_end"):
        return Heard(asks=(Ask(holding),)) if heard.wants != "yes" else heard
    return heard


def decide(heard: Heard, intent: Intent, persona: Persona, state: State, rng: random.Random) -> Decision:
    heard = _pressed(heard, state.holding) if state.holding else heard
    state = replace(state, holding=None, puzzled=False)
    if ending := state.ending or _ending(heard, intent, state):
        return leaving(ending, state, "no_more" if ending == "closing" and heard.wants == "extra" else None)
    only_waits = heard == Heard(status="working", right=heard.right, options=heard.options)
    free = only_waits and state.waits < FREE_WAITS
    first_yes = heard.wants == "yes" and not (state.approved or heard.asks or heard.strays or heard.wrong)
    if not state.patience and not (free or first_yes):
        return leaving("patience", state)
    turn = _Turn(heard, intent, persona, state, rng)
    turn.respond()
    after = replace(turn.state, turn=state.turn + 1, puzzled=any(move.kind == "rephrase" for move in turn.moves))
    return Decision(
        tuple(turn.moves), tuple(turn.items), tuple(turn.asked), tuple(f.name for f in turn.released), after
    )
