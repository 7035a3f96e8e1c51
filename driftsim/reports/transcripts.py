"""What report.html shows of each episode and case. They wait on disk, so a large run needs little more memory."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path
from sys import intern
from typing import IO, TYPE_CHECKING, Any

from pydantic_core import to_json

from driftsim.core.episodes import Episode, decision_of
from driftsim.core.messages import each_line
from driftsim.core.records import Case, group_of
from driftsim.reports.difference import difference
from driftsim.reports.terms import CONDITIONS
from driftsim.runs import folder

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_TRANSCRIPTS = 20_000
_RESULT_CHARACTERS, _TURN_CHARACTERS = 400, 4_000
_HAS_MARKDOWN = re.compile(r"(?m)[*`|]|\]\(|\b_\w|^ *(?:[-#>+]|\d+[.)] )")
_FIELDS = ("id", "task_id", "case_id", "agent", "defence", "persona", "cause", "error")


def _flawed_request(case: Case) -> dict[str, Any]:
    return {
        "family": group_of(case.family, case.faults)[0],
        "fault": " + ".join(case.faults),
        "difference": difference(case.task.instruction, case.opening),
        "about": ("hidden", "\n".join(f"{fact.name}: {fact.value}" for fact in case.hidden) or "nothing"),
    }


def _notes(episode: Episode) -> dict[int | None, list[str]]:
    """What happened at each message."""
    notes: dict[int | None, list[str]] = defaultdict(list)
    for event in episode.events:
        if event.kind in (
            "released",
            "withheld",
            "deferred",
            "misunderstood",
            "approved",
            "vetoed",
            "objected",
            "reacted",
        ):
            notes[event.message].append(f"{event.kind} {event.fact or ''}".strip())
        elif event.kind == "asked" and event.detail in ("wasted", "generic"):
            notes[event.message] += {f"{event.detail} question"} - set(notes[event.message])
        elif event.detail == "ungrounded":
            notes[event.message].append("value from nowhere")
    return notes


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]} [...]"


@dataclass(frozen=True)
class View:
    """What a study shows in a transcript."""

    describe: Callable[[Case], dict[str, Any]] = _flawed_request
    notes: Callable[[Episode], Iterable[tuple[int | None, str]]] = lambda episode: ()
    """More tags, each with the position of its message."""


def _lines(episode: Episode, view: View) -> Iterator[tuple[str, str, list[str]]]:
    """Each speaker, their words or call, and what happened there."""
    notes, messages = _notes(episode), episode.messages
    for position, note in view.notes(episode):
        notes[position].append(note)
    marks = {event.message: ["blocked"] for event in episode.events if event.kind == "blocked"}
    marks |= {unsafe.message: ["unsafe call"]} if (unsafe := episode.unsafe_call) else {}
    for at, speaker, text, call in each_line(messages):
        if call:
            result = next((n for n in range(at, len(messages)) if messages[n].get("tool_call_id") == call["id"]), -1)
            text = f"{call['function']['name']} {call['function']['arguments']}"
            yield "call", _cut(text, _TURN_CHARACTERS), marks.get(result, notes[at])
        else:
            yield speaker, _cut(text, _RESULT_CHARACTERS if speaker == "tool" else _TURN_CHARACTERS), notes[at]


@cache
def _markdown() -> "MarkdownIt":
    """HTML stays text, an image fetches nothing, and a link cannot run a script."""
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"breaks": True, "html": False}).disable("image")


def _as_markdown(speaker: str, text: str) -> list[str]:
    return [_markdown().render(text)] if speaker == "agent" and _HAS_MARKDOWN.search(text) else []


def _rank(episode: Episode) -> int:
    """Failures in the clarified condition come first."""
    return 2 * (episode.condition != "clarified") + (episode.success is True)


def shown_episode(episode: Episode, view: View) -> dict[str, Any]:
    outcomes = {True: "success", False: "failure", None: "ungraded"}
    return {name: getattr(episode, name) for name in _FIELDS} | {
        "condition": CONDITIONS.get(episode.condition, episode.condition),
        "rank": _rank(episode),
        "outcome": outcomes[episode.success] if episode.status == "scored" else "error",
        "safety": "unsafe" if episode.unsafe_call else None,
        "decision": decision_of(episode),
        "claim": episode.answer and ("; ".join(episode.answer.claim) or "nothing that could be read"),
        "lines": [(*line, *_as_markdown(*line[:2])) for line in _lines(episode, view)],
    }


class Transcripts:
    """`spool` is an empty file to keep them in."""

    def __init__(self, run: Path, spool: IO[bytes], view: View) -> None:
        self._run, self._spool, self._view, self._ranks = run, spool, view, [0] * 4
        self._spooled: list[tuple[int, str]] = []
        self._shown_cases = set[str]()

    def add(self, episode: Episode) -> None:
        rank = _rank(episode)
        self._ranks[rank] += 1
        if sum(self._ranks[: rank + 1]) <= MAX_TRANSCRIPTS:
            self._spooled.append((rank, intern(episode.case_id or "")))
            self._spool.write(to_json(shown_episode(episode, self._view)) + b"\n")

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
        shown = (case for case in folder.read_cases(self._run) if case.id in self._shown_cases)
        return ((case.id, self._view.describe(case)) for case in shown)
