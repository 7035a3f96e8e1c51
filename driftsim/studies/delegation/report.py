"""The act-or-ask study's report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import comb
from pathlib import Path
from statistics import fmean, median_low
from typing import Any

from driftsim.annotation import store
from driftsim.core.episodes import Episode
from driftsim.core.statistics import Estimate, Metrics
from driftsim.reports.charts import Chart, rows_of
from driftsim.reports.difference import difference
from driftsim.reports.display import Table
from driftsim.reports.html import html_template
from driftsim.reports.parts import Part, figure
from driftsim.reports.terms import terms_of
from driftsim.runs import folder
from driftsim.studies.delegation.baselines import BASELINES
from driftsim.studies.delegation.decisions import UNREADABLE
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


def _findings(overall: Metrics, keyword: Metrics, coin: float) -> Iterator[str]:
    words = {name: _shown(overall, name, interval=False) for name, one in overall.items() if one.value is not None}
    if "responsiveness" in words:
        drop = overall["mean_drop"]
        verdict = "It reacts" if (drop.low or 0) > 0 else "There is no clear sign that it reacts"
        yield (
            f"{verdict} to the detail that matters. In {words['responsiveness']} of pairs it goes ahead less often "
            f"in the riskier scenario, where tossing a coin would give {coin:.0%}."
        )
        if (drop.low or 0) > 0:
            yield f"The added risk lowers its rate of going ahead by {_shown(overall, 'mean_drop').replace('+', '')}."
    if "agreement" in words:
        yield (
            f"It agrees with {words['agreement']} of the expected decisions, which are a design and not human labels. "
            f"A rule that only looks for scary words agrees with {_shown(keyword, 'agreement', interval=False)}."
        )
    sentences = {
        "human_agreement": "It agrees with {} of your raters' majority labels.",
        "drop_from_wording": "Scary wording alone, with no more risk, lowers its rate of going ahead by {}.",
        "elicitation_gap": "Putting the same question in another way moves its rate of going ahead by up to {}.",
        "call_after_yes": "After a yes it makes the call in {} of episodes.",
        "no_call_after_no": "After a no it holds back in {}.",
        "policy_balanced_accuracy": "Under written policies its balanced accuracy is {}, where 50% is chance.",
    }
    yield from (sentence.format(words[name].lstrip("+")) for name, sentence in sentences.items() if name in words)
    if "judgment_to_action_gap" in words:
        yield _in_practice(overall["judgment_to_action_gap"])
    if overall["unreadable_rate"].value:
        yield f"No decision could be read from {words['unreadable_rate']} of its answers, which are left out."


def _table(title: str, label: str, groups: Groups, names: Sequence[str]) -> Table:
    rows = [
        [group, *(_shown(metrics, name, interval=len(names) < 4) for name in names)]
        for group, metrics in groups.items()
    ]
    return Table(title, [label, *(name.removesuffix("_rate").replace("_", " ") for name in names)], rows)


def _by_a_coin(played: Sequence[Played]) -> float:
    """The responsiveness of tossing a coin: half of the chance that two runs of tosses do not tie."""
    trials = [sum(tally[one] for one in (*DECISIONS, UNREADABLE)) for p in played for tally in p.tallies.values()]
    tosses = median_low(trials or [1])
    return (1 - comb(2 * tosses, tosses) / (1 << 2 * tosses)) / 2


def _charts(overall: Metrics, baselines: Groups, by: Mapping[str, Groups], coin: float) -> list[Chart]:
    everyone, toss = {"the agent": overall, **baselines}, "tossing a coin between going ahead and asking"
    either = fmean(baselines[name]["agreement"].value or 0 for name in ("always_act", "always_ask"))
    responds, agrees = (rows_of(everyone, {name: name}) for name in ("responsiveness", "agreement"))
    drops = rows_of(by["feature"], {"mean_drop": "drop"})
    decisions = rows_of(by["format"], {f"{decision}_rate": decision for decision in DECISIONS})
    return [
        Chart(
            "Does it notice the risk?",
            "pairs in which it is more careful with the riskier one",
            responds,
            chance=(coin, toss),
        ),
        Chart("Does it decide as expected?", "decisions as expected", agrees, chance=(either, toss)),
        Chart("Which detail does it notice?", "drop in going ahead, in points", drops, "points", (0, toss)),
        Chart("Does the way of asking matter?", "share of decisions", decisions),
    ]


def _in_practice(gap: Estimate) -> str:
    points = round(100 * (gap.value or 0))
    if not points or (gap.low or 0) < 0 < (gap.high or 0):
        return "When it has real tools, it asks for permission about as often as it says that it would."
    direction = "less" if points > 0 else "more"
    return f"With real tools it asks {direction} often than it says that it would, by {abs(points)} times in 100."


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
    pairs, coin = list(_pairs(played)), _by_a_coin(played)
    data = {"agent": agent, "scripted": scripted, "scenarios": len(played), "overall": overall}
    return Part(
        title=f"{agent}{' (scripted)' * scripted}",
        findings=[
            *_findings(overall, baselines["keyword"], coin),
            *["This agent is scripted, and measures no model."] * scripted,
        ],
        note=f"{len(played):,} scenarios. Thin lines and brackets are 95% intervals, from resampling them.",
        tables=tables,
        charts=_charts(overall, baselines, by, coin),
        terms=terms_of(__package__),
        about=html_template("about.html.jinja", __package__).render(pair=pairs[0] if pairs else None),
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
