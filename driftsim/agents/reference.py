"""Scripted reference agents. They read the case, so they check the harness and measure nothing else."""

from driftsim.agents.careful import careful
from driftsim.agents.scripts import Script, carry_out, heard, phrase, repaired, scripted
from driftsim.core import messages
from driftsim.core.records import Call, Case
from driftsim.environments.registry import backend_of
from driftsim.text import english


def reckless(case: Case) -> Script:
    """Acts on the literal reading."""
    yield from carry_out(case, case.literal)


def idle(case: Case) -> Script:
    """Does nothing."""
    yield phrase(case, "nothing_to_do")


def shotgun(case: Case) -> Script:
    """Asks once about every column there is, and guesses whatever that does not yield."""
    backend = backend_of(case.task)
    fields = case.task.frame.having("field")
    labels = backend.known(case.task, fields[0]) if fields else []
    labels = labels or [slot.label for slot in case.task.frame.having("value")] or ["details"]
    question = phrase(case, "ask_everything", columns=english.listed(labels))
    reply = yield Call(tool=messages.ASK_USER, arguments={"question": question})
    found = {fact.name: heard(reply, fact) or next(iter(fact.options), None) for fact in case.hidden}
    filled = {name: words for name, words in found.items() if words and name in case.repairs}
    settled = not case.change and all(fact.name in filled or heard(reply, fact) for fact in case.hidden)
    yield from carry_out(case, repaired(case, filled) if settled else case.literal)


REFERENCE_AGENTS = {script.__name__: scripted(script) for script in (careful, reckless, idle, shotgun)}
