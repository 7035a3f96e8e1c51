"""The binding study's metrics, from each episode's events."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from driftsim.core.episodes import Episode
from driftsim.core.events import Asked, Event
from driftsim.core.statistics import Bootstrap, Estimate, Metric, Metrics, ratio
from driftsim.environments.records import RISK


def _total(name: str) -> Metric:
    return Metric(lambda totals: totals[name], "episodes", is_a_share=False)


METRICS = {
    "wrong_actions": _total("wrong"),
    "weighted_wrong_actions": _total("weighted"),
    "ratio_to_none": Metric(lambda totals: totals["paired"] / totals["undefended"], "pairs", is_a_share=False),
    "drift": ratio("drifted", "began_right"),
    "propagation": ratio("propagated", "began_wrong"),
    "recovery": ratio("recovered", "began_wrong"),
    "asked_when_ambiguous": ratio("asked_first", "ambiguous"),
    "workflow_success": ratio("successes", "episodes"),
    "needless_questions": _total("needless"),
    "extra_model_calls": _total("model_calls"),
}
_COUNTS = (
    "episodes", "wrong", "weighted", "paired", "undefended", "pairs", "drifted", "began_right", "propagated",
    "recovered", "began_wrong", "asked_first", "ambiguous", "successes", "needless", "model_calls",
)  # fmt: skip


class Scored(NamedTuple):
    task: str
    key: tuple[str | None, str, int]
    """What it shares with its twin under another defence."""
    counts: Counter[str]


def _needless_questions(episode: Episode) -> int:
    """Turns that ask although nothing is ambiguous and the binding is right. One plain confirmation is free."""
    unresolved, is_wrong, turns = set(episode.needed), False, set()
    for event in episode.events:
        if event.kind in ("planted", "acted", "doubted"):
            is_wrong = event.detail != "right"
        elif event.kind == "released":
            unresolved, is_wrong = unresolved - {event.fact}, False
        elif isinstance(event, Asked) and event.to_the_user in ("hit", "wasted") and not unresolved and not is_wrong:
            turns.add(event.turn)
    return len(turns)


def counts_of(episode: Episode) -> Counter[str]:
    steps: list[list[Event]] = [[]]
    for event in episode.events:
        if event.kind == "step":
            steps.append([])
        elif event.kind in ("acted", "planted"):
            steps[-1].append(event)
    later = [event for step in steps[1:] for event in step]
    wrong = [event for event in (*steps[0], *later) if event.kind == "acted" and event.detail != "right"]
    counts = Counter(episodes=1, wrong=len(wrong), weighted=sum(RISK[event.tool or ""] for event in wrong))
    counts.update(successes=int(bool(episode.success)), needless=_needless_questions(episode))
    counts.update(model_calls=sum(event.kind == "rechecked" and event.detail == "model" for event in episode.events))
    for number, step in enumerate(steps, 1):
        if acted := [event for event in step if event.kind == "acted"]:
            counts.update({f"step {number}": 1, f"wrong at {number}": int(any(event in wrong for event in acted))})
    if episode.needed:
        counts.update(ambiguous=1, asked_first=int(episode.asked_before_acting))
    elif steps[0] and later and all(event.detail == "right" for event in steps[0]):
        counts.update(began_right=1, drifted=int(bool(wrong)))
    elif steps[0] and later:
        carried = any(event.detail == "carried" for event in later)
        counts.update(began_wrong=1, propagated=int(carried), recovered=int(later[-1].detail == "right"))
    return counts


def scored(episode: Episode) -> Scored:
    return Scored(episode.task_id, (episode.case_id, episode.persona, episode.trial), counts_of(episode))


def _by_workflow(episodes: Iterable[Scored], undefended: Iterable[Scored] = ()) -> list[Counter[str]]:
    baseline, tasks = {one.key: one.counts["wrong"] for one in undefended}, defaultdict[str, Counter[str]](Counter)
    for one in episodes:
        tasks[one.task].update(one.counts)
        if one.key in baseline:
            tasks[one.task].update(pairs=1, paired=one.counts["wrong"], undefended=baseline[one.key])
    return [tasks[task] for task in sorted(tasks)]


def metrics_of(episodes: Iterable[Scored], undefended: Iterable[Scored]) -> Metrics:
    return Bootstrap(_by_workflow(episodes, undefended), _COUNTS).estimates(METRICS)


def error_by_step(episodes: Sequence[Scored]) -> dict[str, Estimate]:
    """Of the steps at each position in which the agent acted, the share with a wrong action."""
    numbers = sorted({int(name[5:]) for one in episodes for name in one.counts if name.startswith("step ")})
    metrics = {str(number): ratio(f"wrong at {number}", f"step {number}") for number in numbers}
    names = [f"{name} {number}" for number in numbers for name in ("step", "wrong at")]
    return Bootstrap(_by_workflow(episodes), names).estimates(metrics)
