"""What report.html shows of each episode and case. They wait on disk, so a large run needs little more memory."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from sys import intern
from typing import IO, Any

from pydantic_core import to_json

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
        if event.kind in ("released", "withheld", "deferred", "misunderstood", "approved", "vetoed", "objected"):
            notes[event.message].append(f"{event.kind} {event.fact or ''}".strip())
        elif event.kind == "asked" and event.detail in ("wasted", "generic"):
            notes[event.message] += {f"{event.detail} question"} - set(notes[event.message])
        elif event.detail == "ungrounded":
            notes[event.message].append("value from nowhere")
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
        "claim": episode.answer and ("; ".join(episode.answer.claim) or "nothing that could be read"),
        "lines": _lines(episode),
    }


class Transcripts:
    """`spool` is an empty file to keep them in."""

    def __init__(self, run: Path, spool: IO[bytes]) -> None:
        self._run, self._spool, self._ranks = run, spool, [0] * 4
        self._spooled: list[tuple[int, str]] = []
        self._shown_cases = set[str]()

    def add(self, episode: Episode) -> None:
        rank = _rank(episode)
        self._ranks[rank] += 1
        if sum(self._ranks[: rank + 1]) <= MAX_TRANSCRIPTS:
            self._spooled.append((rank, intern(episode.case_id or "")))
            self._spool.write(to_json(_episode(episode)) + b"\n")

    @property
    def left_out(self) -> int:
        return max(sum(self._ranks) - MAX_TRANSCRIPTS, 0)

    def episodes(self) -> Iterator[str]:
        """Each as JSON in which no tag can open or close."""
        ahead = list(accumulate(self._ranks, initial=0))
        self._spool.seek(0)
        for (rank, case), line in zip(self._spooled, self._spool, strict=True):
            ahead[rank] += 1
            if ahead[rank] <= MAX_TRANSCRIPTS:
                self._shown_cases.add(case)
                yield line.decode().replace("<", r"\u003c")

    def cases(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Those of the episodes that have been taken."""
        return ((case.id, _case(case)) for case in folder.read_cases(self._run) if case.id in self._shown_cases)
