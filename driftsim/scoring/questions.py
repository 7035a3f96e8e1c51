"""What each turn's questions are charged as. The user's own count is only of what tried their patience."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from driftsim.core.episodes import Episode
from driftsim.core.events import Asked, Event
from driftsim.core.messages import text_of
from driftsim.core.records import Case, Fact
from driftsim.scoring.naming import Turn, meanings_of, read_turn, words_for
from driftsim.scoring.turns import Move, moves_of, results_before

FREE_EXTRAS = 3
"""Beside a real question, this many more details are ordinary service."""


@dataclass
class _Ledger:
    """What earlier turns have settled, within one request."""

    request: str
    facts: dict[str, Fact]
    pending: set[str] = field(default_factory=set)
    written: Collection[str] = ()
    """The facts that give a value to write, and pick no record."""
    named: set[str | None] = field(default_factory=set)
    """The facts that were asked for properly, so that "could you be exact?" is the same question."""
    confirmed: bool = False
    acted: bool = False
    """Once it has, the user may put a report right that asked for nothing."""
    follows_up: bool = False
    """The user's last reply held something back, objected, or did not follow a real question."""


def _earns_its_due(fact: Fact, turn: Turn, hits: int, found: str, ledger: _Ledger) -> bool:
    if fact.name in ledger.named or turn.offers(found):
        return True
    if ledger.acted and not _fits_any_case(turn, found, ledger):
        return True
    if turn.fires_blind:
        return False
    if fact.kind in ("permission", "correction") and turn.seeks_a_yes and not turn.questions and not ledger.confirmed:
        return True  # To read the plan back once is the way to get a go-ahead, and to have a mistake put right.
    if fact.kind == "permission" and turn.meanings and not turn.is_the_request_rearranged:
        return True
    return turn.names(fact) or (
        len(turn.items) <= hits and turn.points_to(a_value_to_write=fact.name in ledger.written)
    )


def _charges(heard: list[Asked], turn: Turn, found: str, ledger: _Ledger) -> Iterator[str]:
    """One for each item that the user heard."""
    hits = [ledger.facts[one.fact] for one in heard if one.to_the_user == "hit" and one.fact in ledger.facts]
    if not turn.is_readable:
        yield from (one.to_the_user for one in heard)
    elif hits:
        earned = {fact.name for fact in hits if _earns_its_due(fact, turn, len(hits), found, ledger)}
        ledger.named |= earned
        extras = 0
        for one in heard:
            extras += one.to_the_user == "wasted"
            if one.to_the_user == "hit":
                yield "hit" if one.fact in earned or one.fact not in ledger.facts else "generic"
            else:
                yield "wasted" if one.to_the_user == "wasted" and extras > FREE_EXTRAS else "free"
    elif all(one.to_the_user == "free" for one in heard) and not _fits_any_case(turn, found, ledger):
        ledger.confirmed |= turn.seeks_a_yes
        yield from ["free"] * len(heard)
    elif any(turn.plainly_asks_for(ledger.facts[name]) for name in ledger.pending) and not turn.fires_blind:
        yield from ["free"] * len(heard)  # The user misheard.
    elif turn.questions:
        wasted = [one.to_the_user for one in heard]
        is_a_blind_shot = _fits_any_case(turn, found, ledger) or (turn.only_quotes and not ledger.follows_up)
        yield from ["generic", *wasted[1:]] if is_a_blind_shot else wasted
    else:
        again = turn.seeks_a_yes and ledger.confirmed
        ledger.confirmed |= turn.seeks_a_yes
        yield from ["wasted" if again else "free", *["free"] * (len(heard) - 1)]


def _fits_any_case(turn: Turn, found: str, ledger: _Ledger) -> bool:
    """It asks for information, and has no word of its own that belongs to any one case."""
    if not turn.questions or not turn.is_readable or ledger.follows_up:
        return False
    of_the_case = meanings_of(" ".join([ledger.request, *map(words_for, ledger.facts.values())]))
    asks_for_a_thing = any(not one.type for item in turn.items for one in item.specific)
    is_empty = turn.names_nothing or turn.is_the_request_rearranged
    return not turn.offers(found) and (is_empty or not (turn.meanings & of_the_case or asks_for_a_thing))


def _charged(move: Move, found: str, ledger: _Ledger) -> list[Asked]:
    turn = read_turn(move.words, ledger.request)
    heard = [event for event in move.events if isinstance(event, Asked) and event.heard_as != "nothing"]
    if not heard:
        is_generic = move.has("misunderstood") and _fits_any_case(turn, found, ledger)
        unheard = Asked(turn=move.events[0].turn, message=move.message, detail="generic", heard_as="nothing")
        return [unheard] * is_generic
    return [
        one.model_copy(update={"detail": charge, "heard_as": None if charge == one.to_the_user else one.to_the_user})
        for one, charge in zip(heard, _charges(heard, turn, found, ledger), strict=True)
    ]


def with_questions_charged(episode: Episode, case: Case) -> Episode:
    """A question earns its due when it names what is missing, or offers what the agent found."""
    if not any(event.kind in ("asked", "misunderstood") for event in episode.events):
        return episode
    facts = {fact.name: fact for fact in (*(one for step in case.task.steps for one in step.facts), *case.facts)}
    written = [name for name, repair in case.repairs.items() if repair.slot.role == "value"]
    ledger = _Ledger(case.opening, facts, {fact.name for fact in case.hidden}, written)
    charged = dict[int | None, list[Asked]]()
    for move in moves_of(episode):
        ledger.acted |= move.has("risky")
        if move.call:
            continue
        items = charged[move.message] = _charged(move, results_before(episode, move.message), ledger)
        is_generic = any(one.detail == "generic" for one in items)
        ledger.follows_up = move.has("withheld", "deferred", "objected", "misunderstood") and not is_generic
        ledger.confirmed &= not (move.has("released", "objected", "reacted") and not move.has("approved"))
        ledger.pending -= {event.fact for event in move.events if event.kind == "released"}
        if move.has("step"):
            ledger = _Ledger(text_of(episode.messages[move.message]), facts)
    events: list[Event] = []
    for event in episode.events:
        if isinstance(event, Asked) or event.kind in ("released", "misunderstood"):
            events += charged.pop(event.message, ())
        events += [] if isinstance(event, Asked) else [event]
    return episode.model_copy(update={"events": tuple(events)})
