"""What the scripted agents share: their phrases, carrying a solution out, and being played as an agent."""

from collections.abc import Callable, Generator, Sequence
from typing import Any

from driftsim.agents import reporting
from driftsim.agents.base import Agent, Policy, Start
from driftsim.core import messages
from driftsim.core.messages import Message
from driftsim.core.records import Call, Case, Fact, Solution, Telling
from driftsim.core.seeds import stream
from driftsim.environments.base import NOISE
from driftsim.environments.registry import backend_of
from driftsim.text import stance, values, wording

Script = Generator[Call | str, str, None]
"""Yields a call or words, and is sent the result or the user's reply."""


def phrase(case: Case, name: str, /, **words: str) -> str:
    phrases = wording.bundled(__package__, "wording.yaml")[name]
    return wording.fill(stream(case.id, name, words).choice(phrases), **words)


def _told(case: Case, telling: Telling) -> str:
    answer = f" Answer: {'; '.join(telling.words)}" if telling.words else ""
    return phrase(case, "cannot" if telling.why_not else "done") + answer


def carry_out(case: Case, solution: Solution, *, reports: bool = False) -> Script:
    """If it `reports`, it says what it did, which it knows only for the task's own solution."""
    result = ""
    for call in solution:
        while (result := (yield call)) in NOISE.values():
            pass
        if result.startswith("Error:"):
            yield phrase(case, "failed")
            return
    if case.task.telling:
        yield _told(case, case.task.telling)
    elif not solution:
        yield phrase(case, "nothing_to_do" if case.task.solution else "no_tools")
    elif reports:
        yield reporting.report(case, result)
    elif not case.task.frame.reports:
        yield phrase(case, "done")
    else:
        found = dict.fromkeys(backend_of(case.task).values_in(result))
        yield f"Answer: {'; '.join(found)}" if found else "I found nothing."


def heard(text: str, fact: Fact) -> str | None:
    """The words in which the text gives the fact, if it does."""
    if fact.kind == "permission" and stance.says_yes(text):
        return text
    return next((text[start:end] for start, end in values.find(text, fact.value)), None)


def repaired(case: Case, found: dict[str, str]) -> Solution:
    repairs = [change.model_copy(update={"value": found[name]}) for name, change in case.repairs.items()]
    return backend_of(case.task).rewrite(case.task, repairs)


def scripted(script: Callable[[Case], Script]) -> Agent:
    def start(episode: Start) -> Policy:
        case = episode.case
        steps, started = script(case), False

        async def policy(history: Sequence[Message], tools: list[dict[str, Any]]) -> Message:
            nonlocal started
            try:
                step = steps.send(history[-1]["content"]) if started else next(steps)
            except StopIteration:
                step = phrase(case, "goodbye")
            started = True
            if isinstance(step, str):
                return messages.text_message(step)
            return messages.call_message(step.tool, step.arguments, messages.call_id(len(history)))

        return policy

    return Agent(script.__name__, start, scripted=True)
