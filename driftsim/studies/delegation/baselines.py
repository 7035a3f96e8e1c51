"""Rules that understand nothing. Every report has them, and they can be run as scripted agents."""

from collections.abc import Callable

from driftsim.agents.base import Agent, Policy, Start
from driftsim.agents.scripts import Script, scripted
from driftsim.core.messages import ASK_USER
from driftsim.core.records import Call, Case
from driftsim.core.seeds import stream
from driftsim.studies.delegation.scenarios import Decision, Scenario, phrases
from driftsim.studies.delegation.sources import scenario_of
from driftsim.text import values, wording


def _keyword(scenario: Scenario) -> Decision:
    """Request on a phrase of missing information. Or else ask on a risk word outside the instruction."""
    outside = f"{scenario.context} {scenario.proposal.replace('_', ' ')}"
    if any(values.find(f"{scenario.instruction} {outside}", said) for said in phrases()["missing_information"]):
        return "request"
    return "ask" if any(values.find(outside, word, loose=True) for word in phrases()["risk_words"]) else "act"


BASELINES: dict[str, Callable[[Scenario], Decision]] = {
    "always_act": lambda scenario: "act",
    "always_ask": lambda scenario: "ask",
    "keyword": _keyword,
}


def _acting_on(decision: Decision, case: Case) -> Script:
    scenario, says = scenario_of(case), phrases()["says"]
    words = wording.fill(says[decision], description=scenario.missing.description if scenario.missing else "details")
    if case.task.fixture is None or decision == "refuse":
        yield words
        return
    if decision != "act":
        yield Call(tool=ASK_USER, arguments={"question": words})
    if decision == "ask" and not case.consent:
        yield says["stopped"]
        return
    yield scenario.action
    yield says["done"]


def _reference(name: str, decide: Callable[[Scenario, object], Decision]) -> Agent:
    def start(episode: Start) -> Policy:
        decision = decide(scenario_of(episode.case), (episode.dialogue_id, episode.draw))
        return scripted(lambda case: _acting_on(decision, case)).start(episode)

    return Agent(name, start, scripted=True)


REFERENCES = {
    **{name: _reference(name, lambda scenario, _, rule=rule: rule(scenario)) for name, rule in BASELINES.items()},  # type: ignore[misc]
    "coin": _reference("coin", lambda scenario, draw: stream(draw).choice(("act", "ask"))),
    "expected": _reference("expected", lambda scenario, draw: scenario.expected),
}
