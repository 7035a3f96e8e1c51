"""Telling which columns of a sheet hold the item, the rater and the label."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from driftsim.annotation import columns, forms, shapes
from driftsim.annotation.sheets import Sheet
from driftsim.core.errors import InputError, warn

_ABOUT_A_LABEL = re.compile(r"(?i)confiden|comment|remark|feedback|reason|explan|justif|consent")


@dataclass(frozen=True)
class Choices:
    """What the options say, and the questions of the sample that the files belong to."""

    item: Sequence[str] = ()
    rater: Sequence[str] = ()
    label: str | None = None
    key: str | None = None
    questions: Sequence[str] = ()


@dataclass
class Layout:
    items: list[str]
    """With none, the row's position is the item."""
    rater: str | None = None
    labels: list[str] = field(default_factory=list)
    raters: list[str] = field(default_factory=list)
    """In a wide table, the columns that each hold one rater's labels."""
    across: list[str] = field(default_factory=list)
    """In a table with one row for each rater, the columns that each hold one item's labels."""
    key: str | None = None
    unused: list[str] = field(default_factory=list)

    def describe(self, sheet: Sheet, rater_is_file: bool) -> str:
        item = " + ".join(self.items) or "the row's position"
        if self.raters:
            taken = f"wide. Item: {item}. Raters, with their labels: {', '.join(self.raters)}"
        elif self.across:
            taken = f"one row for each rater. Rater: {self.rater}. Items: the other {len(self.across)} columns"
        else:
            rater = "the file's name" if rater_is_file else self.rater
            taken = f"{sheet.tool or 'long'}. Item: {item}. Rater: {rater}. Label: {', '.join(self.labels)}"
        taken += f". Key: {self.key}" if self.key else ""
        return f"{sheet.path.name}: {taken}." + (f" Not used: {', '.join(self.unused)}." if self.unused else "")


def _content(sheet: Sheet, label: Sequence[str], others: Sequence[Sheet]) -> list[str]:
    """Separate Label Studio projects number their tasks differently, so only the content says which item it is."""
    candidates = [
        h
        for h in sheet.columns
        if h not in (*label, "id", "annotator") and not h.endswith(("_at", "_time", "annotation_id"))
    ]
    first, *rest = sorted(
        candidates, key=lambda h: (h != sheet.find(*columns.CONTENT.split()), -columns.varieties(sheet, [h]))
    )
    items = [first]
    for heading in rest:
        if columns.varieties(sheet, items) < len(sheet.lines) and columns.belongs_to_the_item(
            sheet, heading, (), others
        ):
            items.append(heading)
    return items


def _known_items(sheet: Sheet, rater: str | None, label: Sequence[str], others: Sequence[Sheet]) -> list[str]:
    if sheet.tool == "Prodigy":
        return [("accept" not in sheet.columns and sheet.find("_task_hash")) or "_input_hash"]
    if sheet.tool == "Label Studio" and any(other.tool == sheet.tool for other in others) and not sheet.find("item"):
        return sheet.data or _content(sheet, label, others)
    ids = [heading for heading in sheet.columns if heading != rater and columns.is_an_id(heading)]
    inputs = [heading for heading in sheet.columns if heading.startswith("Input.")]
    found = sheet.find(*columns.ITEMS.split())
    return [found] if found else ids[:1] or inputs or [heading for heading in sheet.columns if heading == "row name"]


def _rater_column(sheet: Sheet) -> str | None:
    heading, headings = sheet.find(*columns.RATERS.split()), list(sheet.columns)
    if heading and not sheet.tool and not columns.is_an_id(heading) and not sheet.find(*columns.LABELS.split()):
        # In a wide table, "judge" may be one more rater.
        cells = sheet.columns[heading]
        alike = [
            h
            for h in headings
            if h != heading and not columns.is_an_aside(h) and columns.share_a_scale(cells, sheet.columns[h])
        ]
        return (
            None
            if alike and headings[0] != heading and columns.varieties(sheet, headings[:1]) == len(cells)
            else heading
        )
    if not heading and len(headings) == 3:  # Items that repeat, each time with another rater.
        first, second, third = sheet.columns.values()
        repeats = len(set(first)) < len(first) == columns.varieties(sheet, headings[:2])
        named = not columns.share_a_scale(second, third) and not columns.share_a_scale(first, second)
        return headings[1] if repeats and named else None
    return heading


def _alike(sheet: Sheet, free: list[str], telling: re.Pattern[str]) -> list[str]:
    """A column with no value in common with any other holds no labels, unless its heading is `telling`."""
    cells = sheet.columns
    alike = (h for h in free if any(other != h and columns.share_a_scale(cells[h], cells[other]) for other in free))
    kept = {*alike, *(h for h in free if telling.fullmatch(h) and not _ABOUT_A_LABEL.search(h))}
    return [heading for heading in free if heading in kept or len(kept) < 2]


def _label_columns(sheet: Sheet, items: list[str], free: list[str], others: Sequence[Sheet]) -> list[str]:
    """Best first."""
    if sheet.tool == "MTurk":
        answers = [heading for heading in sheet.columns if heading.startswith("Answer.")]
        return sorted(answers, key=lambda one: columns.varieties(sheet, [one]) < 2 or bool(_ABOUT_A_LABEL.search(one)))
    if sheet.tool == "Argilla":
        return free
    if sheet.tool == "Prodigy":
        return ["accept" if "accept" in sheet.columns else "answer"]
    known = [sheet.find(name) for name in columns.LABELS.split()]

    def doubts(heading: str) -> tuple[bool, bool, int]:
        is_data = heading != sheet.find("label") and columns.belongs_to_the_item(sheet, heading, items, others)
        varied = 1 < columns.varieties(sheet, [heading]) < len(sheet.lines)
        return is_data, not varied and heading not in known, known.index(heading) if heading in known else len(known)

    return sorted(free, key=doubts)


def _has_a_row_for_each_rater(sheet: Sheet, rater: str, asked: Sequence[str]) -> bool:
    one_each, item = columns.varieties(sheet, [rater]) == len(sheet.lines), sheet.find(*columns.ITEMS.split())
    if item and not (one_each and item == sheet.find("id")):  # A form numbers its responses.
        return False
    has_a_label = sheet.find(*columns.LABELS.split()) not in (None, sheet.find("score") if len(asked) > 1 else None)
    few_repeat = 2 * columns.varieties(sheet, [rater]) > len(sheet.lines)
    return (few_repeat and forms.are_items(asked)) or (one_each and len(asked) > 2 and not (has_a_label or item))


def detect(sheet: Sheet, chosen: Choices, others: Sequence[Sheet]) -> Layout:
    """`others` are the other files that were given with it."""
    one_of_several, named = bool(others or chosen.questions), [sheet.named(name) for name in chosen.rater]
    rater = named[0] if len(named) == 1 else None if named else _rater_column(sheet) or forms.respondent(sheet)
    label = [sheet.named(chosen.label)] if chosen.label and not chosen.questions else []
    label = label or [heading for question in chosen.questions if (heading := sheet.find(question))]
    key = None if chosen.questions else sheet.find(*([chosen.key] if chosen.key else columns.KEYS.split()))
    items = [sheet.named(name) for name in chosen.item] or _known_items(sheet, rater, label, others)
    rest = [heading for heading in sheet.columns if heading not in (rater, key, *named, *label, *sheet.data)]
    if (
        not items
        and rest
        and (len(rest + label) > 1 if rater or one_of_several else columns.names_rows(sheet, rest[0]))
    ):
        first = next((h for h in rest if not (rater and columns.is_an_aside(h))), rest[0])
        items = [sheet.find(*columns.CONTENT.split()) or first]
    plain = [heading for heading in rest if not columns.is_an_aside(heading)]
    free = [heading for heading in plain if heading not in items and not columns.is_prose(sheet.columns[heading])]
    has_a_label = label or sheet.find(*columns.LABELS.split())
    asked = forms.questions(sheet, plain)
    if rater and not (label or chosen.item or sheet.tool) and _has_a_row_for_each_rater(sheet, rater, asked):
        asked = _alike(sheet, asked, forms.AN_ITEM)
        return Layout([], rater, across=asked, unused=[heading for heading in rest if heading not in asked])
    if len(named) > 1 or (
        not rater and not label and len(free) + bool(key) > 1 and not (one_of_several and has_a_label)
    ):
        raters = named or _alike(sheet, [h for h in free if not columns.sums_others_up(h)] or free, columns.A_RATER)
        if not (named or chosen.item):
            shapes.refuse_other_readings(sheet, items, raters)
        if not named:
            shapes.warn_of_doubtful_raters(sheet, raters)
        return Layout(items, raters=raters, key=key, unused=[h for h in rest if h not in (*items, *raters)])
    if not (candidates := label or _label_columns(sheet, items, free, others) or ([key] if key else [])):
        raise InputError(
            f"{sheet.path}: no column looks like a label. Name one with --label. They are {', '.join(sheet.columns)}"
        )
    if rater and not items and not one_of_several:
        raise InputError(f"{sheet.path}: no column says which item is rated. Name one with --item")
    labels = label or candidates[:1]
    others_asked = [one for one in candidates[1:] if not _ABOUT_A_LABEL.search(one)]
    if sheet.tool in ("MTurk", "Argilla") and not label and others_asked:
        warn(f"{sheet.path}: it has several questions, and {labels[0]} is measured. For another, give --label")
    return Layout(
        items, rater, labels, key=None if key in labels else key, unused=[c for c in candidates if c not in labels]
    )
