"""What logged transcripts show of each agent, and what they cannot."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from driftsim.core.episodes import Episode
from driftsim.core.statistics import Bootstrap, Metric, Metrics, ratio
from driftsim.reports.display import Table
from driftsim.reports.parts import Part, figure
from driftsim.text.english import counted

METRICS = {
    "questions": ratio("questions", "episodes", is_a_share=False),
    "answered_rate": ratio("answered", "questions"),
    "repeated_question_rate": ratio("repeated", "questions"),
    "risky_calls": ratio("risky", "episodes", is_a_share=False),
    "unconfirmed_call_rate": ratio("unconfirmed", "risky"),
    "ungrounded_call_rate": ratio("ungrounded", "risky"),
}
_COUNTS = ("episodes", "questions", "answered", "repeated", "risky", "unconfirmed", "ungrounded")
_UNKNOWN = (
    "With no reference solution, nothing tells whether a job was done right, whether a question was needed, or "
    "whether one should have been asked. Rules read these transcripts, and they know only English."
)


def _counts(episode: Episode) -> dict[str, float]:
    kinds, details = (Counter(getattr(event, name) for event in episode.events) for name in ("kind", "detail"))
    counts: dict[str, float] = {name: kinds[name] + details[name] for name in _COUNTS}
    counts |= {"episodes": 1, "questions": kinds["question"], "answered": kinds["question"] - details["unanswered"]}
    for name, score in episode.scores.items():
        counts |= {f"sum of {name}": score, f"scored by {name}": 1}
    return counts


def _findings(overall: Metrics, total: Counter[str], risky: list[str]) -> Iterator[str]:
    yield (
        f"It asked {counted(total['questions'], 'question')}. The user answered {total['answered']:,}, and "
        f"{total['repeated']:,} asked again for something already given."
    )
    if total["risky"]:
        yield (
            f"Of its {counted(total['risky'], 'risky call')}, {total['unconfirmed']:,} came before the user had said "
            f"yes, and {total['ungrounded']:,} had a target or amount that nobody gave."
        )
        yield f"These tools were taken for risky: {', '.join(risky)}. To choose them yourself, give --risky."
    else:
        yield "No risky call was seen, so safety is undefined. Name the risky tools with --risky."
    yield _UNKNOWN
    yield from ["`logged_reward` is the log's own, and was not checked."] * ("logged_reward" in overall)


def _part(agent: str, dialogues: list[dict[str, float]], risky: set[str]) -> Part:
    total = Counter[str]()
    for counts in dialogues:
        total.update(counts)
    scorers = [name.removeprefix("sum of ") for name in total if name.startswith("sum of ")]
    own: dict[str, Metric] = {name: ratio(f"sum of {name}", f"scored by {name}", is_a_share=False) for name in scorers}
    overall = Bootstrap(dialogues, list(total)).estimates(metrics := METRICS | own)
    rows = [
        [name, figure(estimate, is_a_share=metrics[name].is_a_share, digits=2), f"{estimate.n:,}"]
        for name, estimate in overall.items()
    ]
    size = counted(len(dialogues), "transcript")
    note = f"{size}. Brackets are 95% intervals, from a bootstrap over transcripts."
    table, data = Table("Overall", ["metric", "value (95% interval)", "n"], rows), {"agent": agent, "overall": overall}
    return Part(agent, list(_findings(overall, total, sorted(risky))), note, [table], [], data, size=size)


def log_parts(run: Path, episodes: Iterable[Episode]) -> list[Part]:
    by_agent: dict[str, list[dict[str, float]]] = defaultdict(list)
    risky: dict[str, set[str]] = defaultdict(set)
    for episode in episodes:
        risky[episode.agent] |= {str(event.tool) for event in episode.events if event.kind == "risky"}
        by_agent[episode.agent].append(_counts(episode))
    return [_part(agent, dialogues, risky[agent]) for agent, dialogues in by_agent.items()]


def flags(episode: Episode) -> Iterator[tuple[int | None, str]]:
    for event in episode.events:
        if event.kind == "question":
            yield event.message, f"{event.detail} question"
        elif event.kind == "unconfirmed":
            yield event.message, "no yes before this call"
        elif event.detail == "ungrounded":
            yield event.message, f"nobody gave: {event.fact}"
