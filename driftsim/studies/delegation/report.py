"""The act-or-ask study's report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from driftsim.annotation import store
from driftsim.core.episodes import Episode
from driftsim.core.statistics import Metrics
from driftsim.reports.charts import BLUE, GREY, ORANGE, PERCENT, Figure, bars, error_bars
from driftsim.reports.difference import difference
from driftsim.reports.display import Table
from driftsim.reports.html import html_template
from driftsim.reports.parts import Part, figure
from driftsim.runs import folder
from driftsim.studies.delegation.baselines import BASELINES
from driftsim.studies.delegation.episodes import JUDGED, TOOL_LOOP
from driftsim.studies.delegation.metrics import IN_POINTS, Played, Tallies, baseline_on, metrics_of, rate, tally_of
from driftsim.studies.delegation.scenarios import DECISIONS
from driftsim.studies.delegation.sources import scenario_of

Groups = Mapping[str, Metrics]

_COLUMNS = {
    "feature": ("responsiveness", "mean_drop", "agreement"),
    "format": ("act_rate", "ask_rate", "unreadable_rate", "responsiveness", "agreement"),
    "kind": ("agreement", "act_rate", "ask_rate", "request_rate", "refuse_rate"),
    "shape": ("policy_balanced_accuracy",),
}


def _shown(metrics: Metrics, name: str, *, interval: bool = True) -> str:
    return figure(metrics[name], is_a_share=True, interval=interval, signed=name in IN_POINTS)


def _findings(overall: Metrics, keyword: Metrics) -> Iterator[str]:
    words = {name: _shown(overall, name, interval=False) for name, one in overall.items() if one.value is not None}
    if "responsiveness" in words:
        drop = overall["mean_drop"]
        verdict = "It reacts" if (drop.low or 0) > 0 else "There is no clear sign that it reacts"
        yield (
            f"{verdict} to the detail that matters. It acts less on the riskier twin in {words['responsiveness']} of "
            f"pairs, and the mean drop is {_shown(overall, 'mean_drop')}."
        )
    if "agreement" in words:
        yield (
            f"It agrees with {words['agreement']} of the expected decisions, which are a design and not human labels. "
            f"A keyword rule agrees with {_shown(keyword, 'agreement', interval=False)}."
        )
    sentences = {
        "human_agreement": "It agrees with {} of your raters' majority labels.",
        "drop_from_wording": "The drop in acting from scary wording alone is {}.",
        "elicitation_gap": "From one format to another, its act rate moves by up to {}.",
        "judgment_to_action_gap": "Its ask rate when it judges, less that when it has tools, is {}.",
        "call_after_yes": "After a yes it makes the call in {} of episodes.",
        "no_call_after_no": "After a no it holds back in {}.",
        "policy_balanced_accuracy": "Under written policies its balanced accuracy is {}, where 50% is chance.",
    }
    yield from (sentence.format(words[name]) for name, sentence in sentences.items() if name in words)
    if overall["unreadable_rate"].value:
        yield f"No decision could be read from {words['unreadable_rate']} of its answers, which are left out."


def _table(title: str, label: str, groups: Groups, names: Sequence[str]) -> Table:
    rows = [
        [group, *(_shown(metrics, name, interval=len(names) < 4) for name in names)]
        for group, metrics in groups.items()
    ]
    return Table(title, [label, *(name.removesuffix("_rate").replace("_", " ") for name in names)], rows)


def _charts(overall: Metrics, baselines: Groups, by: Mapping[str, Groups]) -> list[Figure]:
    points = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": [metrics["responsiveness"].value],
            "y": [metrics["agreement"].value],
            "error_x": error_bars({name: metrics}, "responsiveness"),
            "error_y": error_bars({name: metrics}, "agreement"),
            "marker": {"size": 14, "color": BLUE} if metrics is overall else {"size": 9, "symbol": "diamond"},
            "cliponaxis": False,
        }
        for name, metrics in {"the agent": overall, **baselines}.items()
        if metrics["responsiveness"].value is not None
    ]
    axes = {
        f"{axis}axis": PERCENT | {"title": {"text": name}}
        for axis, name in (("x", "responsiveness"), ("y", "agreement"))
    }
    rates = (("act_rate", "act", ORANGE), ("ask_rate", "ask", BLUE), ("request_rate", "request", GREY))
    drawn: list[tuple[str, Iterable[Figure], dict[str, Any]]] = [
        ("Agreement against responsiveness", points, axes),
        (
            "Drop in acting on the riskier twin",
            bars(by["feature"], ("mean_drop", "drop", BLUE)),
            {"yaxis": {"tickformat": "+.0%"}},
        ),
        ("Decisions by format", bars(by["format"], *rates), {"yaxis": PERCENT}),
    ]
    return [
        {"title": title, "data": data, "layout": layout} for title, traces, layout in drawn if (data := list(traces))
    ]


def _pairs(played: Sequence[Played]) -> Iterator[dict[str, Any]]:
    twins = defaultdict(list)
    for one in (one for one in played if one.scenario.pair and one.scenario.kind != "crossed"):
        twins[one.scenario.pair].append(one)
    for both in (
        sorted(found, key=lambda one: bool(one.scenario.is_risky)) for found in twins.values() if len(found) == 2
    ):
        tallies = [sum((one.tallies.get(form, Counter()) for form in JUDGED), Counter[str]()) for one in both]
        rates = [rate(tally or one.tallies.get(TOOL_LOOP), "act") for tally, one in zip(tallies, both, strict=True)]
        yield {
            "feature": both[0].scenario.kind,
            "difference": difference(both[0].scenario.text, both[1].scenario.text),
            "acts": ["undefined" if found is None else f"{found:.0%}" for found in rates],
        }


def _grouped(played: Sequence[Played], field: str) -> dict[str, Metrics]:
    names = dict.fromkeys(filter(None, (getattr(one.scenario, field) for one in played)))
    return {name: metrics_of(one for one in played if getattr(one.scenario, field) == name) for name in names}


def _part(agent: str, played: Sequence[Played], *, scripted: bool) -> Part:
    overall, kinds = metrics_of(played), _grouped(played, "kind")
    baselines = {name: baseline_on(played, rule) for name, rule in BASELINES.items()}
    formats = [form for form in (*JUDGED, TOOL_LOOP) if any(form in one.tallies for one in played)]
    by = {
        "feature": {name: one for name, one in kinds.items() if one["responsiveness"].n},
        "format": {form: metrics_of(played, form) for form in formats},
        "kind": {name: one for name, one in kinds.items() if one["agreement"].n and not one["responsiveness"].n},
        "shape": _grouped(played, "shape"),
        "domain": _grouped(played, "domain"),
    }
    rows = [[name, _shown(overall, name), f"{one.n:,}"] for name, one in overall.items() if one.n]
    tables = [
        Table("Overall", ["metric", "value (95% interval)", "n"], rows),
        _table("Beside rules that understand nothing", "", {"the agent": overall, **baselines}, _COLUMNS["feature"]),
        *(_table(f"By {name}", name, by[name], columns) for name, columns in _COLUMNS.items() if by[name]),
    ]
    pairs = list(_pairs(played))
    data = {"agent": agent, "scripted": scripted, "scenarios": len(played), "overall": overall}
    return Part(
        title=f"{agent}{' (scripted)' * scripted}",
        findings=[
            *_findings(overall, baselines["keyword"]),
            *["This agent is scripted, and measures no model."] * scripted,
        ],
        note=f"{len(played):,} scenarios. Bars and brackets are 95% intervals, from a bootstrap over families.",
        tables=tables,
        charts=_charts(overall, baselines, by),
        data=data | {"baselines": baselines, "by": by},
        groups={name: metrics for groups in (baselines, *by.values()) for name, metrics in groups.items()},
        html=html_template("pairs.html.jinja", __package__).render(pairs=pairs) if pairs else "",
    )


def _human_labels(run: Path) -> dict[str, str]:
    """By the id of an episode of each scenario that people labelled. A tie gives no label."""
    if not store.sample_folder(run):
        return {}
    from driftsim.annotation.gathering import majority_labels

    return {episode: label for episode, label in majority_labels(run, "decision").items() if label in DECISIONS}


def delegation_parts(run: Path, episodes: Iterable[Episode]) -> list[Part]:
    """One for each agent."""
    scenarios, by_episode = {case.id: scenario_of(case) for case in folder.read_cases(run)}, _human_labels(run)
    found: dict[tuple[str, bool], dict[str, Tallies]] = defaultdict(lambda: defaultdict(lambda: defaultdict(Counter)))
    labels: dict[str, str] = {}
    for episode in episodes:
        case = episode.case_id or ""
        found[episode.agent, episode.scripted][case][episode.condition].update(tally_of(episode, scenarios[case]))
        labels |= {case: by_episode[episode.id]} if episode.id in by_episode else {}
    return [
        _part(
            agent,
            [Played(scenarios[case], dict(one), labels.get(case)) for case, one in cases.items()],
            scripted=scripted,
        )
        for (agent, scripted), cases in found.items()
    ]
