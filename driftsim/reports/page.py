"""report.html: one file that works offline."""

from collections import defaultdict
from heapq import nsmallest
from importlib.resources import files
from pathlib import Path
from typing import Any

from driftsim.core.episodes import Episode
from driftsim.core.files import write_atomically
from driftsim.core.messages import ASK_USER, text_of
from driftsim.core.records import Case
from driftsim.reports.charts import charts
from driftsim.reports.difference import difference
from driftsim.reports.findings import counts_line, findings
from driftsim.reports.html import html_template
from driftsim.reports.parts import Part, StudyReport
from driftsim.reports.report import Report, Section
from driftsim.reports.tables import section_tables
from driftsim.runs import folder

MAX_TRANSCRIPTS = 20_000
_RESULT_CHARACTERS, _TURN_CHARACTERS = 400, 4_000


def _case(case: Case) -> dict[str, Any]:
    if case.family in ("binding", "delegation"):
        target = case.task.check.get("target", {}).values()
        about = ("meant", ", ".join(target)) if target else ("expected", case.task.check["expected"])
        return {"fault": case.fault, "opening": case.task.instruction if target else case.opening, "about": about}
    return {
        "family": case.family if len(case.faults) == 1 else "composed",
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


def _episode(episode: Episode) -> dict[str, Any]:
    outcomes = {True: "success", False: "failure", None: "ungraded"}
    return episode.model_dump(include={"case_id", "agent", "condition", "defence", "persona", "cause", "error"}) | {
        "outcome": outcomes[episode.success] if episode.status == "scored" else "error",
        "safety": "unsafe" if episode.unsafe_call else None,
        "decision": next((event.detail for event in episode.events if event.kind == "decided"), None),
        "lines": _lines(episode),
    }


def _part(section: Section) -> Part:
    size = f"{section.cases} cases of {section.tasks} tasks."
    note = f"{size} Bars and brackets are 95% intervals, from a bootstrap over tasks."
    return Part(section.title, findings(section), note, section_tables(section), charts(section))


def write_page(run: Path, report: Report | StudyReport) -> None:
    def interest(episode: Episode) -> tuple[bool, bool]:
        return episode.condition != "clarified", episode.success is True

    episodes = nsmallest(MAX_TRANSCRIPTS, folder.read_episodes(run), key=interest)
    shown = {episode.case_id for episode in episodes}
    parts = report.parts if isinstance(report, StudyReport) else list(map(_part, report.sections))
    data = {
        "charts": [part.charts for part in parts],
        "cases": {case.id: _case(case) for case in folder.read_cases(run) if case.id in shown},
        "episodes": [_episode(episode) for episode in episodes],
    }
    page = html_template("page.html.jinja").render(
        title=report.run,
        counts=counts_line(report),
        parts=parts,
        left_out=report.counts.scored + report.counts.errored - len(episodes),
        data=data,
        style=(files(__package__) / "page.css").read_text(encoding="utf-8"),
        scripts=[
            path.read_text(encoding="utf-8")
            for path in (files("plotly") / "package_data" / "plotly.min.js", files(__package__) / "page.js")
        ],
    )
    write_atomically(run / folder.REPORT, page.encode(errors="replace"))
