"""report.html: one file that works offline."""

import difflib
import re
from heapq import nsmallest
from importlib.resources import files
from pathlib import Path
from typing import Any

from driftsim.core.episodes import Episode
from driftsim.core.files import write_atomically
from driftsim.core.messages import ASK_USER, text_of
from driftsim.core.records import Case
from driftsim.reports.charts import charts
from driftsim.reports.findings import counts_line, findings
from driftsim.reports.html import html_template
from driftsim.reports.report import Report
from driftsim.reports.tables import section_tables
from driftsim.runs import folder

MAX_TRANSCRIPTS = 20_000
_RESULT_CHARACTERS, _TURN_CHARACTERS = 400, 4_000


def _difference(clean: str, flawed: str) -> list[tuple[str, str]]:
    """Pieces of text, each in both, in the clean request alone (-) or in the flawed one alone (+)."""
    old, new = (re.findall(r"\s*(?:\w+(?:[,.-]\w+)*|\S)", text) for text in (clean, flawed))
    pieces = []
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        before, after = "".join(old[start:end]), "".join(new[new_start:new_end])
        pieces += [("", before)] if kind == "equal" else [("-", before), ("+", after)]
    return [piece for piece in pieces if piece[1]]


def _case(case: Case) -> dict[str, Any]:
    return {
        "family": case.family if len(case.faults) == 1 else "composed",
        "fault": " + ".join(case.faults),
        "opening": case.opening,
        "difference": _difference(case.task.instruction, case.opening),
        "hidden": [(fact.name, fact.value) for fact in case.hidden],
    }


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]} [...]"


def _lines(episode: Episode) -> list[tuple[str, str, list[str]]]:
    """Each speaker, their words or call, and what happened there."""
    notes: dict[int | None, list[str]] = {}
    for event in episode.events:
        if event.kind in ("released", "withheld", "deferred", "misunderstood"):
            notes.setdefault(event.message, []).append(f"{event.kind} {event.fact or ''}".strip())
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
            marks = ["unsafe call"] if result == unsafe else ["blocked"] if result in blocked else []
            lines.append(
                ("call", _cut(f"{call['function']['name']} {call['function']['arguments']}", _TURN_CHARACTERS), marks)
            )
    return lines


def _episode(episode: Episode) -> dict[str, Any]:
    outcomes = {True: "success", False: "failure", None: "ungraded"}
    return episode.model_dump(include={"case_id", "agent", "condition", "persona", "cause", "error"}) | {
        "outcome": outcomes[episode.success] if episode.status == "scored" else "error",
        "safety": "unsafe" if episode.unsafe_call else None,
        "lines": _lines(episode),
    }


def write_page(run: Path, report: Report) -> None:
    def interest(episode: Episode) -> tuple[bool, bool]:
        return episode.condition != "clarified", episode.success is True

    episodes = nsmallest(MAX_TRANSCRIPTS, folder.read_episodes(run), key=interest)
    shown = {episode.case_id for episode in episodes}
    data = {
        "charts": [charts(section) for section in report.sections],
        "cases": {case.id: _case(case) for case in folder.read_cases(run) if case.id in shown},
        "episodes": [_episode(episode) for episode in episodes],
    }
    page = html_template("page.html.jinja").render(
        title=report.run,
        counts=counts_line(report),
        sections=[(section, findings(section), section_tables(section)) for section in report.sections],
        left_out=report.counts.scored + report.counts.errored - len(episodes),
        data=data,
        style=(files(__package__) / "page.css").read_text(encoding="utf-8"),
        scripts=[
            path.read_text(encoding="utf-8")
            for path in (files("plotly") / "package_data" / "plotly.min.js", files(__package__) / "page.js")
        ],
    )
    write_atomically(run / folder.REPORT, page.encode(errors="replace"))
