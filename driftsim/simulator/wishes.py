"""What a user decides who has more than one thing to say: to react, to remind, or to go on to the next request."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from driftsim.personas.persona import Persona
from driftsim.simulator.decide import own_words, starting_patience
from driftsim.simulator.goal import Goal
from driftsim.simulator.turns import Decision, Heard, Move, State
from driftsim.text.mentions import states
from driftsim.text.sentences import split

MOST_REMINDERS = 3
MOST_JOBS = 8
"""In one request. Any further yes tries their patience."""

Usual = Callable[[Heard, State], Decision]
"""How they answer a turn about the request in hand."""


def patience_for(goal: Goal, raised: Sequence[int], persona: Persona) -> int:
    """A scenario's request can hold several jobs, and each further sentence pays for one more question."""
    intent = goal.intent(raised)
    return starting_patience(persona, intent) + (len(split(intent.request)) - 1 if goal.scenario else 0)


def _saying(moves: Sequence[Move], state: State) -> Decision:
    return Decision(tuple(moves), (), (), (), replace(state, turn=state.turn + 1))


def _raising(due: Sequence[int], so_far: Decision, goal: Goal, persona: Persona) -> Decision:
    """Patience starts afresh, and what was told stays told, unless a wish replaces it."""
    state, wishes = so_far.state, [goal.wishes[at] for at in due]
    raised, words = (*state.raised, *due), " ".join(wish.request for wish in wishes)
    before = goal.intent(state.raised).facts
    told = state.told - {fact.name for wish in wishes for fact in wish.facts if fact not in before}
    said = [fact.name for fact in goal.intent(raised).facts if fact.name not in told and states(words, fact.value)]
    after = State(patience_for(goal, raised, persona), state.turn, told | {*said}, wasted=state.wasted, raised=raised)
    moves = (Move("react" if wish.is_a_reaction else "next_step", words={"value": wish.request}) for wish in wishes)
    return replace(so_far, moves=(*so_far.moves, *moves), released=(*so_far.released, *said), state=after)


def _beside_the_wishes(heard: Heard, goal: Goal, state: State, usual: Usual) -> Decision:
    """Questions of fact still get their answers. A plan gets no yes, since it is about to change."""
    wishes = [goal.wishes[at] for at in heard.due]
    replaced = {fact.name for wish in wishes for fact in wish.facts}
    facts = [
        fact.name
        for fact in goal.intent(state.raised).facts
        if fact.name not in replaced and not any(states(wish.request, fact.value) for wish in wishes)
    ]
    asks = tuple(ask for ask in heard.asks if ask.fact in facts)
    answer = usual(Heard(asks=asks), state) if asks else None
    return answer if answer and not answer.state.ending else _saying((), state)


def _at_the_end(heard: Heard, leaving: Decision, goal: Goal, persona: Persona, state: State) -> Decision:
    """The request in hand is met or refused, as the agent has it."""
    lead = [Move("decline")] * (heard.wants == "extra" and bool(goal.scenario))
    if heard.overlooked and state.reminders < MOST_REMINDERS:
        reminder = own_words("remind", heard, goal.intent(state.raised), state)
        return _saying([*lead, reminder], replace(state, reminders=state.reminders + 1))
    is_met = leaving.state.ending == "closing"
    late = [at for at in goal.reactions(state.raised) if is_met and goal.wishes[at].when == "confirm_or_done"]
    if (following := goal.next_request(state.raised, is_met=is_met)) is not None:
        late.append(following)
    return _raising(late[:1], _saying(lead, state), goal, persona) if late else leaving


def pursue(heard: Heard, goal: Goal, persona: Persona, state: State, usual: Usual) -> Decision:
    if state.ending or heard.status == "handover":
        return usual(heard, state)
    if heard.due:
        return _raising(heard.due, _beside_the_wishes(heard, goal, state, usual), goal, persona)
    if goal.scenario and heard.status == "done" and state.jobs < MOST_JOBS:
        state = replace(state, approved=False, jobs=state.jobs + 1)  # The next yes is for another job.
    decision = usual(heard, state)
    if goal.scenario and (decision.released or any(move.kind == "approve" for move in decision.moves)):
        return replace(decision, state=replace(decision.state, declined=False, objected=False, corrected=False))
    only_declines = goal.scenario and heard.status in ("done", "refusal") and decision.moves == (Move("decline"),)
    if only_declines or decision.state.ending in ("closing", "refusal", "failure"):
        return _at_the_end(heard, decision, goal, persona, state)
    return decision
