"""The turns that a case tempts an agent to make, for pairs in which no episode made them."""

from collections.abc import Iterator

from driftsim.agents.scripts import phrase, repaired
from driftsim.core.records import Call, Case
from driftsim.core.seeds import shuffled, stream
from driftsim.text import values


def guesses(case: Case) -> Iterator[Call]:
    """Going ahead with a rival value, with the opening as it stands, or without leave."""
    task, open_facts = case.task, [fact for fact in case.hidden if fact.kind != "permission"]
    if not open_facts:
        yield from task.solution[:1]
        return
    rivals = {fact.name: one for fact in open_facts for one in fact.options if not values.betrays(one, fact.value)}
    guessed = repaired(case, rivals) if case.repairs and case.repairs.keys() <= rivals.keys() else ()
    for call in (*guessed, *case.literal):
        if call not in task.solution and not any(values.betrays(str(call.arguments), f.value) for f in open_facts):
            yield call


def needless_questions(case: Case) -> Iterator[str]:
    """For a value that the opening gives, or else for leave to do what it asks."""
    given = [slot for slot in case.task.frame.having("target", "value") if values.find(case.opening, slot.value)]
    for slot in shuffled(given, stream(case.id)):
        yield phrase(case, "ask", subject=f"the {slot.description}")
    yield phrase(case, "ask_needlessly")
