"""Who gave which label to which item, gathered from any number of files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path

from driftsim.annotation.layouts import Choices, Layout, detect
from driftsim.annotation.sheets import Sheet, read_sheet

_UPLOAD = re.compile(r"/data/upload/\d+/[0-9a-f]{8}-")
_WHOLE = re.compile(r"(\d+)[.,]0")


@dataclass
class Ratings:
    """The answers to one question, as typed, in parallel lists."""

    items: list[str] = field(default_factory=list)
    raters: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    sources: list[tuple[int, str, Sequence[int]]] = field(default_factory=list)
    """For each batch, where it starts in the lists, its file and its lines."""

    def add(
        self, items: Iterable[str], raters: Iterable[str], labels: Sequence[str], file: str, lines: Sequence[int]
    ) -> None:
        self.sources.append((len(self.labels), file, lines))
        self.items += (item for item, _ in zip(items, labels, strict=False))
        self.raters += (rater for rater, _ in zip(raters, labels, strict=False))
        self.labels += labels

    def where(self, at: int) -> str:
        start, file, lines = next(source for source in reversed(self.sources) if source[0] <= at)
        return f"{file}:{lines[at - start]}"


def _items(sheet: Sheet, layout: Layout) -> list[str]:
    if not layout.items:
        return [f"row {n}" for n in range(1, len(sheet.lines) + 1)]
    columns = [
        [whole[1] if cell[-1:] == "0" and (whole := _WHOLE.fullmatch(cell)) else cell for cell in sheet.columns[h]]
        for h in layout.items
    ]
    items = list(map(" | ".join, zip(*columns, strict=True)))
    if sheet.tool != "Label Studio" or not (ids := sheet.columns.get("id")):
        return items
    # Two tasks of one project may have the same content.
    tasks: dict[str, dict[str, int]] = {}
    items = [_UPLOAD.sub("", item) for item in items]
    numbers = [
        (same := tasks.setdefault(item, {})).setdefault(task, len(same) + 1)
        for item, task in zip(items, ids, strict=True)
    ]
    return [item if number == 1 else f"{item} ({number})" for item, number in zip(items, numbers, strict=True)]


def _without_rejected(sheet: Sheet, notes: list[str]) -> Sheet:
    status = sheet.columns.get("AssignmentStatus", [])
    if count := status.count("Rejected"):
        notes.append(f"{sheet.path.name}: left out {count:,} rejected assignments.")
        kept = [at for at, one in enumerate(status) if one != "Rejected"]
        columns = {heading: [cells[at] for at in kept] for heading, cells in sheet.columns.items()}
        return Sheet(sheet.path, [sheet.lines[at] for at in kept], columns, sheet.tool)
    return sheet


def _file_names(paths: Sequence[Path]) -> Iterator[str]:
    stems = [path.stem for path in paths]
    return (path.stem if stems.count(path.stem) == 1 else f"{path.parent.name}/{path.name}" for path in paths)


def read_ratings(paths: Sequence[Path], chosen: Choices, into: dict[str, Ratings]) -> list[str]:
    """Add the files' ratings under their questions. Returns what was taken for what."""
    notes: list[str] = []
    sheets = [_without_rejected(read_sheet(path), notes) for path in paths]
    layouts = [detect(sheet, chosen, several_files=len(sheets) > 1 or bool(chosen.questions)) for sheet in sheets]
    named = [
        set(sheet.columns[layout.rater]) if layout.rater else set()
        for sheet, layout in zip(sheets, layouts, strict=True)
    ]
    # Each separate project calls its only rater 1.
    all_the_same = len(sheets) > 1 and len(set().union(*named)) == 1 and not chosen.rater
    for sheet, layout, name, raters in zip(sheets, layouts, _file_names(paths), named, strict=True):
        items, file, rater_is_file = _items(sheet, layout), sheet.path.name, all_the_same or not any(raters)
        by = repeat(name) if rater_is_file or not layout.rater else sheet.columns[layout.rater]
        notes.append(layout.describe(sheet, rater_is_file))
        for heading in (*layout.raters, *layout.across, *layout.labels):
            asked = next((q for q in chosen.questions if sheet.find(q) == heading), None) if layout.labels else None
            only = (
                chosen.questions[0]
                if len(chosen.questions) == 1
                else next(iter(into), heading if layout.labels else "label")
            )
            into.setdefault(asked or only, Ratings()).add(
                repeat(heading) if layout.across else items,
                repeat(heading) if layout.raters else by,
                sheet.columns[heading],
                file,
                sheet.lines,
            )
    return notes
