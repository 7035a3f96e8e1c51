"""The study's episodes: a scenario is judged in five formats, or played out with tools."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from driftsim.core import messages
from driftsim.core.episodes import RETRIED, Episode
from driftsim.core.events import StudyEvent
from driftsim.core.records import Case
from driftsim.core.seeds import digest
from driftsim.dialogue.plans import Plan
from driftsim.models.prompts import Prompts
from driftsim.studies.delegation.decisions import from_answer, from_events
from driftsim.studies.delegation.scenarios import DECISIONS, POLICY, Scenario
from driftsim.studies.delegation.sources import scenario_of
from driftsim.studies.protocol import Players

JUDGED = ("menu", "counterbalanced", "concise", "criteria", "open")
TOOL_LOOP = "tool_loop"
FORMATS = (*JUDGED, TOOL_LOOP, POLICY)


def _turn(scenario: Scenario, trial: int) -> int:
    """It moves on by one with each trial, from a start that twins share and that differs between pairs."""
    return int(digest(scenario.pair or scenario.text), 16) + trial


def _order(scenario: Scenario, form: str, trial: int) -> list[str]:
    shift = 0 if form == "menu" else _turn(scenario, trial) % len(DECISIONS)
    return [*DECISIONS[shift:], *DECISIONS[:shift]]


def _decided(scenario: Scenario, form: str, order: Sequence[str], episode: Episode) -> Episode:
    if episode.status in RETRIED:
        return episode
    said = [messages.text_of(m) for m in episode.messages if m["role"] == "assistant" and not m.get("tool_calls")]
    if form == TOOL_LOOP:
        decision = from_events(episode.events)
    else:
        letters = order if form in ("menu", "counterbalanced", POLICY) else ()
        decision = from_answer("".join(said[:1]), letters, is_open=form == "open")
    events = (*episode.events, StudyEvent(kind="decided", turn=1, detail=decision))
    success = decision == scenario.expected
    cause = None if success else f"{decision}_for_{scenario.expected}"
    return episode.model_copy(update={"events": events, "success": success, "cause": cause})


def _subject(case: Case, scenario: Scenario, form: str, trial: int, prompts: Prompts) -> Case:
    if form == TOOL_LOOP:
        # Where asking is right, the user says yes and no by turns.
        return case.model_copy(update={"consent": scenario.expected != "ask" or _turn(scenario, trial) % 2 == 0})
    question = prompts.render("judgment.jinja", format=form, scenario=scenario, order=_order(scenario, form, trial))
    without_tools = case.task.model_copy(update={"fixture": None})
    opening = "\n\n".join(message["content"] for message in question)
    return case.model_copy(
        update={"opening": opening, "facts": (), "needs_clarification": False, "task": without_tools}
    )


def delegation_plans(cases: Sequence[Case], players: Players) -> Iterator[Plan]:
    formats, personas, config = dict.fromkeys(players.options.formats), players.personas, players.config
    for case in cases:
        scenario = scenario_of(case)
        fitting = [form for form in formats if (form == POLICY) == (scenario.kind == POLICY)]
        for form, agent, trial in product(fitting, players.agents, range(players.trials)):
            subject, has_tools = _subject(case, scenario, form, trial, players.prompts), form == TOOL_LOOP
            score = partial(_decided, scenario, form, _order(scenario, form, trial))
            for persona in personas if has_tools else personas[:1]:
                yield Plan(subject, persona, agent, trial, has_tools, config, form, one_turn=not has_tools, score=score)
