"""Who gave which label to which item, gathered from any number of files."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from pathlib import Path

from driftsim.annotation.columns import ITEMS, RATERS
from driftsim.annotation.layouts import Choices, Layout, detect
from driftsim.annotation.shapes import with_options_joined
from driftsim.annotation.sheets import Sheet, read_sheets
from driftsim.annotation.store import KEY
from driftsim.annotation.totals import closing_totals
from driftsim.core.errors import InputError

_UPLOAD = re.compile(r"/data/upload/\d+/[0-9a-f]{8}-")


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

    def add_key(self, items: Sequence[str], labels: Sequence[str], file: str, lines: Sequence[int]) -> None:
        """A long table repeats an item's right answer in each of its rows."""
        known = {
            (item, label)
            for item, rater, label in zip(self.items, self.raters, self.labels, strict=True)
            if rater == KEY
        }
        rows = {
            pair: line for *both, line in zip(items, labels, lines, strict=True) if (pair := tuple(both)) not in known
        }
        self.add((item for item, _ in rows), repeat(KEY), [label for _, label in rows], file, list(rows.values()))

    def labelled(self) -> Iterator[str]:
        return (item for item, label in zip(self.items, self.labels, strict=True) if label)

    def only(self, items: Collection[str]) -> "Ratings":
        """With the other items' labels blank."""
        labels = zip(self.items, self.labels, strict=True)
        return replace(self, labels=[label if item in items else "" for item, label in labels])

    def where(self, at: int) -> str:
        start, file, lines = next(source for source in reversed(self.sources) if source[0] <= at)
        return f"{file}:{lines[at - start]}"


def _items(sheet: Sheet, layout: Layout) -> list[str]:
    if not layout.items:
        return [f"row {n}" for n in range(1, len(sheet.lines) + 1)]
    columns = [sheet.columns[heading] for heading in layout.items]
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


def _without_other_rows(sheet: Sheet, notes: list[str]) -> Sheet:
    """Rejected assignments, annotations that an export repeats, and closing rows that sum the others up."""
    status = sheet.columns.get("AssignmentStatus", [])
    rejected = {at for at, one in enumerate(status) if one == "Rejected"}
    repeats, seen = set[int](), dict[tuple[str, ...], int]()
    if any(sheet.columns.get("annotation_id", ())):
        repeats = {
            at for at, row in enumerate(zip(*sheet.columns.values(), strict=True)) if seen.setdefault(row, at) != at
        }
    notes += [f"{sheet.path.name}: left out {len(repeats):,} repeats of an annotation."] * bool(repeats)
    totals = closing_totals(sheet)
    notes += [f"{sheet.path.name}: left out {len(rejected):,} rejected assignments."] * bool(rejected)
    notes += [f"{sheet.path.name}: left out line {sheet.lines[at]}, which sums the others up." for at in sorted(totals)]
    if not (dropped := rejected | repeats | totals):
        return sheet
    kept = [at for at in range(len(sheet.lines)) if at not in dropped]
    columns = {heading: [cells[at] for at in kept] for heading, cells in sheet.columns.items()}
    return replace(sheet, lines=[sheet.lines[at] for at in kept], columns=columns)


def _refuse_unequal_rows(sheets: Sequence[Sheet]) -> None:
    """Files with no item column are matched by position, which one blank line would shift."""
    shapes = [
        [line - sheet.header_line for line in sheet.lines]
        if sheet.header_line
        else list(range(1, len(sheet.lines) + 1))
        for sheet in sheets
    ]
    for sheet, shape in zip(sheets, shapes, strict=True):
        if shape != shapes[0]:
            raise InputError(
                f"{sheet.path}: it has no item column, and its rows do not line up with those of {sheets[0].path.name}"
            )


def _file_names(paths: Sequence[Path]) -> Iterator[str]:
    stems = [path.stem for path in paths]
    return (path.stem if stems.count(path.stem) == 1 else f"{path.parent.name}/{path.name}" for path in paths)


def _is_long(sheet: Sheet, sheets: Sequence[Sheet]) -> bool:
    """Whether it is a plain table in which each row is one rater's, about one item."""
    has_a_rater = len(sheets) > 1 or sheet.find(*RATERS.split())
    return bool(not sheet.tool and sheet.find(*ITEMS.split()) and has_a_rater)


def read_ratings(paths: Sequence[Path], chosen: Choices, into: dict[str, Ratings]) -> list[str]:
    """Add the files' ratings under their questions. Returns what was taken for what."""
    notes: list[str] = []
    sheets = [_without_other_rows(sheet, notes) for path in paths for sheet in read_sheets(path)]
    sheets = [
        sheet
        if chosen.label in sheet.columns or chosen.questions
        else with_options_joined(sheet, notes, is_long=_is_long(sheet, sheets))
        for sheet in sheets
    ]
    layouts = [detect(sheet, chosen, [other for other in sheets if other is not sheet]) for sheet in sheets]
    _refuse_unequal_rows([s for s, layout in zip(sheets, layouts, strict=True) if layout.labels and not layout.items])
    named = [
        set(sheet.columns[layout.rater]) if layout.rater else set()
        for sheet, layout in zip(sheets, layouts, strict=True)
    ]
    # Each separate project calls its only rater 1.
    all_the_same = len(sheets) > 1 and len(set().union(*named)) == 1 and not chosen.rater
    for sheet, layout, name, raters in zip(
        sheets, layouts, _file_names([sheet.path for sheet in sheets]), named, strict=True
    ):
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
        if layout.key:
            next(iter(into.values())).add_key(items, sheet.columns[layout.key], file, sheet.lines)
    return notes
