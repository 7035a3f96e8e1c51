"""The binding study's report."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from driftsim.core.episodes import Episode
from driftsim.core.records import Case
from driftsim.core.statistics import Metrics
from driftsim.reports.charts import Chart, rows_of
from driftsim.reports.display import Table
from driftsim.reports.html import html_template
from driftsim.reports.parts import Part, figure
from driftsim.reports.terms import terms_of
from driftsim.runs import folder
from driftsim.studies.binding.defending import DEFENCES
from driftsim.studies.binding.metrics import METRICS, Scored, error_by_step, metrics_of, scored
from driftsim.studies.binding.workflows import PATTERNS
from driftsim.text import values

_TABLES = {
    "Wrong actions": ("wrong_actions", "weighted_wrong_actions", "ratio_to_none"),
    "Drift and propagation": ("drift", "propagation", "recovery", "asked_when_ambiguous"),
    "Success and cost": ("workflow_success", "needless_questions", "extra_model_calls"),
}


def _shown(metrics: Metrics, name: str, *, interval: bool = True) -> str:
    digits = 2 * (name == "ratio_to_none")
    return figure(metrics[name], is_a_share=METRICS[name].is_a_share, digits=digits, interval=interval)


def _findings(defences: Mapping[str, Metrics], mode: str) -> Iterator[str]:
    if mode == "injected":
        yield "Here each workflow starts with its first step already done, on a wrong record."
    if none := defences.get("none"):
        wrong, success = (_shown(none, name, interval=False) for name in ("wrong_actions", "workflow_success"))
        yield f"With no defence, {wrong} actions hit the wrong record, and {success} of workflows succeed."
        if none["drift"].value is not None:
            yield f"Of those that start right, {_shown(none, 'drift', interval=False)} go wrong later."
        if none["propagation"].value is not None:
            yield f"Of those that start wrong, {_shown(none, 'propagation', interval=False)} act on that record again."
    ratios = {name: one["ratio_to_none"] for name, one in defences.items() if name not in ("none", "oracle")}
    for name, found in ratios.items():
        if (found.low or 0) > 1:
            yield f"'{name}' makes it worse: {_shown(defences[name], 'ratio_to_none')} times the wrong actions."
    if better := [name for name, found in ratios.items() if found.high is not None and found.high < 1]:
        best = min(better, key=lambda name: (ratios[name].value, -(defences[name]["workflow_success"].value or 0)))
        wrong, asked = (
            _shown(defences[best], name, interval=False) for name in ("wrong_actions", "needless_questions")
        )
        yield f"The best defence is '{best}', with {wrong} wrong actions and {asked} needless questions."


def _tables(
    defences: Mapping[str, Metrics], steps: Mapping[str, Metrics], patterns: Mapping[str, Mapping[str, Metrics]]
) -> Iterator[Table]:
    for title, names in _TABLES.items():
        rows = [[defence, *(_shown(metrics, name) for name in names)] for defence, metrics in defences.items()]
        yield Table(title, ["defence", *(name.replace("_", " ") for name in names)], rows)
    numbers = sorted({number for found in steps.values() for number in found}, key=int)
    rows = [
        [defence, *(figure(found[n], is_a_share=True, interval=False) if n in found else "" for n in numbers)]
        for defence, found in steps.items()
    ]
    yield Table("Error by step", ["defence", *numbers], rows)
    rows = [
        [defence, *(_shown(found[defence], "wrong_actions", interval=False) for found in patterns.values())]
        for defence in defences
    ]
    yield Table("Wrong actions by pattern", ["defence", *(name.replace("_", " ") for name in patterns)], rows)


def _charts(defences: Mapping[str, Metrics], steps: Mapping[str, Metrics], cases: Sequence[Case]) -> list[Chart]:
    guess, odds = "picking one of the namesakes at random at each step", [1 / _namesakes(case) for case in cases]
    all_right = fmean(odd ** (len(case.task.steps) - bool(case.history)) for odd, case in zip(odds, cases, strict=True))
    success, wrong = (rows_of(defences, {name: name}) for name in ("workflow_success", "wrong_actions"))
    by_step = (
        Chart(
            f"Error by step, with {'no defence' if name == 'none' else name}",
            "actions on a wrong record",
            rows_of({f"step {number}": {"error": one} for number, one in found.items()}, {"error": "error"}),
            chance=(1 - fmean(odds), guess),
        )
        for name, found in steps.items()
    )
    return [
        Chart("Wrong actions, by defence", "actions on a wrong record", wrong, "count"),
        Chart("Workflow success, by defence", "workflows done right", success, chance=(all_right, guess)),
        *by_step,
    ]


def _namesakes(case: Case) -> int:
    """With the record that is meant."""
    target, fixture = case.task.check["target"], case.task.fixture
    assert fixture
    same_type = (one for one in json.loads(fixture.content) if one["type"] == target["type"])
    return sum(bool(values.find(one["name"], target["name"])) for one in same_type) or 1


def _about(case: Case) -> str:
    steps, target = [step.request for step in case.task.steps], case.task.check["target"]
    return html_template("about.html.jinja", __package__).render(steps=steps, target=target, alike=_namesakes(case))


def _part(
    agent: str, mode: str, found: Mapping[str, list[Scored]], cases: Mapping[str | None, Case], *, scripted: bool
) -> Part:
    played = [cases[name] for name in dict.fromkeys(one.key[0] for episodes in found.values() for one in episodes)]
    pattern_of = {case.task_id: case.fault for case in played}

    def by_defence(pattern: str | None) -> dict[str, Metrics]:
        return {
            name: metrics_of(
                (one for one in found[name] if pattern in (None, pattern_of[one.task])), found.get("none", ())
            )
            for name in DEFENCES
            if name in found
        }

    defences = by_defence(None)
    steps = {name: error_by_step(found[name]) for name in defences}
    patterns: dict[str, dict[str, Metrics]] = {
        name: by_defence(name) for name in PATTERNS if name in pattern_of.values()
    }
    data = {"agent": agent, "scripted": scripted, "mode": mode, "workflows": len(pattern_of), "defences": defences}
    return Part(
        title=f"{agent}{' (scripted)' * scripted}, {mode}",
        findings=[*_findings(defences, mode), *["This agent is scripted, and measures no model."] * scripted],
        note=f"{len(pattern_of):,} workflows. Thin lines and brackets are 95% intervals, from resampling them.",
        tables=list(_tables(defences, steps, patterns)),
        charts=_charts(defences, steps, played),
        terms=terms_of(__package__),
        about=_about(played[0]),
        data=data | {"overall": next(iter(defences.values())), "error_by_step": steps, "by": {"pattern": patterns}},
        groups=defences,
    )


def binding_parts(run: Path, episodes: Iterable[Episode]) -> list[Part]:
    """One for each agent and mode."""
    cases: dict[str | None, Case] = {case.id: case for case in folder.read_cases(run)}
    found: dict[tuple[str, str, bool], dict[str, list[Scored]]] = defaultdict(lambda: defaultdict(list))
    for episode in episodes:
        found[episode.agent, episode.condition, episode.scripted][episode.defence or "none"].append(scored(episode))
    return [_part(agent, mode, one, cases, scripted=scripted) for (agent, mode, scripted), one in found.items()]


def described(case: Case) -> dict[str, Any]:
    meant = ", ".join(case.task.check["target"].values())
    return {"fault": case.fault, "opening": case.task.instruction, "about": ("meant", meant)}


def notes_on(episode: Episode) -> Iterator[tuple[int | None, str]]:
    was_right = None
    for event in episode.events:
        if event.kind == "rebound":
            yield event.message, f"rebound from {event.detail} to {event.entity}"
        elif event.kind in ("acted", "planted"):
            is_right = event.detail == "right"
            notes = ["planted"] * (event.kind == "planted") + [f"wrong: {event.entity}"] * (not is_right)
            notes += ["binding changed"] * (was_right not in (None, is_right))
            yield from ((event.message, note) for note in notes)
            was_right = is_right
