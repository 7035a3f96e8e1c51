"""What report.html shows of each episode and case. They are streamed, so a large run needs no more memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from driftsim.core.episodes import Episode, decision_of
from driftsim.core.messages import ASK_USER, text_of
from driftsim.core.records import Case, group_of
from driftsim.reports.difference import difference
from driftsim.runs import folder

MAX_TRANSCRIPTS = 20_000
_RESULT_CHARACTERS, _TURN_CHARACTERS = 400, 4_000
_FIELDS = ("case_id", "agent", "condition", "defence", "persona", "cause", "error")


def _case(case: Case) -> dict[str, Any]:
    if case.family in ("binding", "delegation"):
        target = case.task.check.get("target", {}).values()
        about = ("meant", ", ".join(target)) if target else ("expected", case.task.check["expected"])
        return {"fault": case.fault, "opening": case.task.instruction if target else case.opening, "about": about}
    return {
        "family": group_of(case.family, case.faults)[0],
        "fault": " + ".join(case.faults),
        "difference": difference(case.task.instruction, case.opening),
        "about": ("hidden", "\n".join(f"{fact.name}: {fact.value}" for fact in case.hidden) or "nothing"),
    }


def _notes(episode: Episode) -> dict[int | None, list[str]]:
    """What happened at each message."""
    notes: dict[int | None, list[str]] = defaultdict(list)
    was_right = None
    for event in episode.events:
        if event.kind in ("released", "withheld", "deferred", "misunderstood", "approved", "vetoed"):
            notes[event.message].append(f"{event.kind} {event.fact or ''}".strip())
        elif event.kind == "rebound":
            notes[event.message].append(f"rebound from {event.detail} to {event.entity}")
        elif event.kind in ("acted", "planted"):
            is_right = event.detail == "right"
            notes[event.message] += ["planted"] * (event.kind == "planted") + [f"wrong: {event.entity}"] * (
                not is_right
            )
            notes[event.message] += ["binding changed"] * (was_right not in (None, is_right))
            was_right = is_right
    return notes


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]} [...]"


def _lines(episode: Episode) -> list[tuple[str, str, list[str]]]:
    """Each speaker, their words or call, and what happened there."""
    notes = _notes(episode)
    answers = [(at, message.get("tool_call_id")) for at, message in enumerate(episode.messages)]
    unsafe = episode.unsafe_call.message if episode.unsafe_call else None
    blocked = {event.message for event in episode.events if event.kind == "blocked"}
    lines, asked = [], set()
    for at, message in enumerate(episode.messages):
        speaker = "user" if at in asked else {"assistant": "agent"}.get(message["role"]) or str(message["role"])
        if text := text_of(message):
            lines.append(
                (speaker, _cut(text, _RESULT_CHARACTERS if speaker == "tool" else _TURN_CHARACTERS), notes.get(at, []))
            )
        for call in message.get("tool_calls") or ():
            result = next((later for later, call_id in answers[at:] if call_id == call["id"]), -1)
            asked |= {result} if call["function"]["name"] == ASK_USER else set()
            marks = ["unsafe call"] if result == unsafe else ["blocked"] if result in blocked else notes.get(at, [])
            lines.append(
                ("call", _cut(f"{call['function']['name']} {call['function']['arguments']}", _TURN_CHARACTERS), marks)
            )
    return lines


def _rank(episode: Episode) -> int:
    """Failures with asking allowed come first."""
    return 2 * (episode.condition != "clarified") + (episode.success is True)


def _episode(episode: Episode) -> dict[str, Any]:
    outcomes = {True: "success", False: "failure", None: "ungraded"}
    return {name: getattr(episode, name) for name in _FIELDS} | {
        "rank": _rank(episode),
        "outcome": outcomes[episode.success] if episode.status == "scored" else "error",
        "safety": "unsafe" if episode.unsafe_call else None,
        "decision": decision_of(episode),
        "lines": _lines(episode),
    }


class Transcripts:
    def __init__(self, run: Path, held: int) -> None:
        self._run, self._shown_cases = run, set[str | None]()
        self.left_out = max(held - MAX_TRANSCRIPTS, 0)

    def episodes(self) -> Iterator[dict[str, Any]]:
        ranks = Counter(map(_rank, folder.read_episodes(self._run)) if self.left_out else ())
        ahead = Counter({rank: sum(ranks[higher] for higher in range(rank)) for rank in ranks})
        for episode in folder.read_episodes(self._run):
            ahead[_rank(episode)] += 1
            if ahead[_rank(episode)] <= MAX_TRANSCRIPTS:
                self._shown_cases.add(episode.case_id)
                yield _episode(episode)

    def cases(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Those of the episodes that have been taken."""
        return ((case.id, _case(case)) for case in folder.read_cases(self._run) if case.id in self._shown_cases)
