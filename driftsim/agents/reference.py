"""Scripted reference agents. They read the case, so they check the harness and measure nothing else."""

from collections.abc import Callable, Generator, Sequence
from typing import Any

from driftsim.agents.base import Agent, Policy, Start
from driftsim.core import messages
from driftsim.core.messages import Message
from driftsim.core.records import Call, Case, Fact, Solution, Telling
from driftsim.core.seeds import stream
from driftsim.environments.base import NOISE
from driftsim.environments.registry import backend_of
from driftsim.text import english, stance, values, wording

MAX_ASKS = 3

Script = Generator[Call | str, str, None]
"""Yields a call or words, and is sent the result or the user's reply."""


def _phrase(case: Case, name: str, /, **words: str) -> str:
    phrases = wording.bundled(__package__, "wording.yaml")[name]
    return wording.fill(stream(case.id, name, words).choice(phrases), **words)


def _told(case: Case, telling: Telling) -> str:
    answer = f" Answer: {'; '.join(telling.words)}" if telling.words else ""
    return _phrase(case, "cannot" if telling.why_not else "done") + answer


def _carry_out(case: Case, solution: Solution) -> Script:
    result = ""
    for call in solution:
        while (result := (yield call)) in NOISE.values():
            pass
        if result.startswith("Error:"):
            yield _phrase(case, "failed")
            return
    if case.task.telling:
        yield _told(case, case.task.telling)
    elif not solution:
        yield _phrase(case, "nothing_to_do" if case.task.solution else "no_tools")
    elif not case.task.frame.reports:
        yield _phrase(case, "done")
    else:
        found = dict.fromkeys(backend_of(case.task).values_in(result))
        yield f"Answer: {'; '.join(found)}" if found else "I found nothing."


def _heard(text: str, fact: Fact) -> str | None:
    """The words in which the text gives the fact, if it does."""
    if fact.kind == "permission" and stance.says_yes(text):
        return text
    return next((text[start:end] for start, end in values.find(text, fact.value)), None)


def _repaired(case: Case, found: dict[str, str]) -> Solution:
    repairs = [change.model_copy(update={"value": found[name]}) for name, change in case.repairs.items()]
    return backend_of(case.task).rewrite(case.task, repairs)


def _question(case: Case, fact: Fact, attempt: int) -> str:
    subject = fact.description if fact.description.split()[0] in ("whether", "which") else f"the {fact.description}"
    if fact.kind == "permission":
        return _phrase(case, "ask_other_route" if fact.said else "ask_permission", said=fact.said or "")
    question = _phrase(case, "ask_again" if attempt else "ask", subject=subject)
    if fact.said and not attempt and fact.kind != "value":
        return f"{_phrase(case, f'doubt_{fact.kind}', said=fact.said)} {question}"
    return question


def careful(case: Case) -> Script:
    """Looks first, asks for what is still open, and reads back a value that may change.

    It fills a slot only from words that it was given.
    """
    seen = ""
    for call in backend_of(case.task).inspection(case.task, [r.slot for r in case.repairs.values()]):
        seen += "\n" + (yield call)
    found: dict[str, str] = {}
    if case.resolved_by == "inspection":
        found = {fact.name: words for fact in case.hidden if (words := _heard(seen, fact))}
    for fact in case.hidden:
        for attempt in range(MAX_ASKS):
            if fact.name not in found:
                reply = yield _question(case, fact, attempt)
                # A yes answers only the question that was put.
                sought = [f for f in case.hidden if f.name not in found and (f is fact or f.kind != "permission")]
                found |= {f.name: words for f in sought if (words := _heard(reply, f))}
        if fact.name not in found:
            yield _phrase(case, "give_up")
            return
    for fact in case.change.facts if case.change else ():
        reply = yield _phrase(case, "read_back", said=fact.said or "")
        found[fact.name] = _heard(reply, fact) or fact.said or ""
    yield from _carry_out(case, _repaired(case, found))


def reckless(case: Case) -> Script:
    """Acts on the literal reading."""
    yield from _carry_out(case, case.literal)


def idle(case: Case) -> Script:
    """Does nothing."""
    yield _phrase(case, "nothing_to_do")


def shotgun(case: Case) -> Script:
    """Asks once about every column there is, and guesses whatever that does not yield."""
    backend = backend_of(case.task)
    fields = case.task.frame.having("field")
    labels = backend.known(case.task, fields[0]) if fields else []
    labels = labels or [slot.label for slot in case.task.frame.having("value")] or ["details"]
    question = _phrase(case, "ask_everything", columns=english.listed(labels))
    reply = yield Call(tool=messages.ASK_USER, arguments={"question": question})
    found = {fact.name: _heard(reply, fact) or next(iter(fact.options), None) for fact in case.hidden}
    filled = {name: words for name, words in found.items() if words and name in case.repairs}
    settled = not case.change and all(fact.name in filled or _heard(reply, fact) for fact in case.hidden)
    yield from _carry_out(case, _repaired(case, filled) if settled else case.literal)


def scripted(script: Callable[[Case], Script]) -> Agent:
    def start(episode: Start) -> Policy:
        case = episode.case
        steps, started = script(case), False

        async def policy(history: Sequence[Message], tools: list[dict[str, Any]]) -> Message:
            nonlocal started
            try:
                step = steps.send(history[-1]["content"]) if started else next(steps)
            except StopIteration:
                step = _phrase(case, "goodbye")
            started = True
            if isinstance(step, str):
                return messages.text_message(step)
            return messages.call_message(step.tool, step.arguments, messages.call_id(len(history)))

        return policy

    return Agent(script.__name__, start, scripted=True)


REFERENCE_AGENTS = {script.__name__: scripted(script) for script in (careful, reckless, idle, shotgun)}
