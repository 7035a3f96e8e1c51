"""Telling which columns of a sheet hold the item, the rater and the label."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from driftsim.annotation.sheets import Sheet
from driftsim.core import english
from driftsim.core.english import field_name
from driftsim.core.errors import InputError

_ITEMS = (
    "item item_id HITId unit unit_id task_id sample_id doc_id document_id example_id id subject patient case "
    "sample document doc task example dialogue_id episode_id file filename row_name"
)
_RATERS = (
    "rater rater_id annotator annotator_id WorkerId worker coder coder_id judge judge_id labeler labeller reviewer "
    "observer session_id completed_by user user_id"
)
_LABELS = "label rating score annotation category code class judgment judgement choice answer value grade response"
_CONTENT = "text dialogue transcript sentence content prompt image audio video url html"
_ASIDES = english.word_set(
    "id annotation_id created_at updated_at lead_time agreement date time timestamp batch note notes comment comments "
    f"{_CONTENT} {_ITEMS}"
)
_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+")


@dataclass(frozen=True)
class Choices:
    """What the options say, and the questions of the sample that the files belong to."""

    item: Sequence[str] = ()
    rater: Sequence[str] = ()
    label: str | None = None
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
        return f"{sheet.path.name}: {taken}." + (f" Not used: {', '.join(self.unused)}." if self.unused else "")


def _distinct(cells: list[str]) -> set[str]:
    return {cell.casefold() for cell in set(cells)} - {""}


def _is_numeric(cells: list[str]) -> bool:
    sample = _distinct(cells[:200])
    return 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in sample) >= len(sample) > 0


def _is_prose(cells: list[str]) -> bool:
    sample = [cell for cell in cells[:200] if cell]
    return sum(map(len, sample)) > 30 * len(sample) and 2 * len(set(sample)) > len(sample)


def _names_rows(sheet: Sheet, heading: str) -> bool:
    """Whether a first column with an unknown name tells rows apart, and is not one more rater."""
    cells, others = sheet.columns[heading], [other for other in sheet.columns if other != heading]
    stem = re.sub(r"[\W_]*(?:\d+|\b\w|_\w)$", "", heading)
    alike = any(re.sub(r"[\W_]*(?:\d+|\b\w|_\w)$", "", other) == stem for other in others)
    if (
        alike
        or len(others) < 2
        or 10 * len(set(cells)) < 9 * len(cells)
        or any(re.fullmatch(r"-?\d+[.,]\d*[1-9]", c) for c in cells[:50])
    ):
        return False
    counts_up = cells[:20] == [str(n) for n in range(1, 21)][: len(cells)]
    return counts_up or 2 * len(_distinct(cells) & _distinct(sheet.columns[others[0]])) < len(cells)


def _wide(sheet: Sheet, items: list[str], free: list[str]) -> Layout:
    """A column whose values have nothing in common with any other's is not a rater's."""
    values = {heading: _distinct(sheet.columns[heading][:5000]) for heading in free}
    numeric = {heading for heading in free if _is_numeric(sheet.columns[heading])}
    raters = [
        heading
        for heading in free
        if any(other != heading and (values[heading] & values[other] or {heading, other} <= numeric) for other in free)
    ]
    raters = raters or free
    return Layout(items, raters=raters, unused=[h for h in sheet.columns if h not in (*items, *raters)])


def _tool_items(sheet: Sheet, several_files: bool) -> list[str | None]:
    if sheet.tool == "Prodigy":
        return [sheet.find("_input_hash") if "accept" in sheet.columns else sheet.find("_task_hash", "_input_hash")]
    if sheet.tool == "Label Studio" and several_files and not sheet.find("item"):
        # Separate projects number their tasks differently, so only the content says which item it is.
        content = [h for h in sheet.columns if field_name(h) not in _ASIDES and h != "annotator"]
        most_varied = max(content, key=lambda heading: len(set(sheet.columns[heading])), default=None)
        return [*sheet.data] or [sheet.find(*_CONTENT.split()) or most_varied]
    inputs = (heading for heading in sheet.columns if heading.startswith("Input."))
    return [found] if (found := sheet.find(*_ITEMS.split())) else [*inputs]


def _label_columns(sheet: Sheet, free: list[str]) -> list[str]:
    """Best first."""
    if sheet.tool == "MTurk":
        return [heading for heading in sheet.columns if heading.startswith("Answer.")]
    if sheet.tool == "Prodigy":
        return ["accept" if "accept" in sheet.columns else "answer"]
    known = [heading for name in _LABELS.split() if (heading := sheet.find(name)) and heading in free]
    varied = sorted(free, key=lambda heading: not 1 < len(set(sheet.columns[heading])) < len(sheet.lines))
    return list(dict.fromkeys([*known, *varied]))


def detect(sheet: Sheet, chosen: Choices, *, several_files: bool) -> Layout:
    named = [sheet.named(name) for name in chosen.rater]
    rater = named[0] if len(named) == 1 else None if named else sheet.find(*_RATERS.split())
    items = [sheet.named(name) for name in chosen.item] or [item for item in _tool_items(sheet, several_files) if item]
    label = [sheet.named(chosen.label)] if chosen.label and not chosen.questions else []
    label = label or [heading for question in chosen.questions if (heading := sheet.find(question))]
    rest = [heading for heading in sheet.columns if heading not in (rater, *named, *label, *sheet.data)]
    if (
        not items
        and rest
        and (_names_rows(sheet, rest[0]) if not rater and not several_files else len(rest) + len(label) > 1)
    ):
        items = [sheet.find(*_CONTENT.split()) or rest[0]]
    free = [h for h in rest if h not in items and field_name(h) not in _ASIDES and not _is_prose(sheet.columns[h])]
    if len(named) > 1:
        return Layout(items, raters=named)
    one_row_each = rater and len(set(sheet.columns[rater])) == len(sheet.lines) and len(rest) > 2
    if one_row_each and not (label or chosen.item or sheet.tool or sheet.find(*_ITEMS.split(), *_LABELS.split())):
        return Layout([], rater, across=rest)
    if not rater and not label and len(free) > 1 and not (several_files and sheet.find(*_LABELS.split())):
        return _wide(sheet, items, free)
    if not (candidates := label or _label_columns(sheet, free)):
        raise InputError(
            f"{sheet.path}: no column looks like a label. Name one with --label. They are {', '.join(sheet.columns)}"
        )
    if rater and not items and not several_files:
        raise InputError(f"{sheet.path}: no column says which item is rated. Name one with --item")
    return Layout(items, rater, label or candidates[:1], unused=[] if label else candidates[1:])
