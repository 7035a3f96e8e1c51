"""What a column's heading and values suggest about it."""

import re
from collections import Counter
from collections.abc import Sequence

from driftsim.annotation import numbers
from driftsim.annotation.sheets import Sheet
from driftsim.text import english
from driftsim.text.english import field_name

ITEMS = (
    "item item_id HITId unit unit_id task_id sample_id doc_id document_id example_id id subject patient case "
    "sample document doc task example dialogue_id episode_id file filename"
)
RATERS = (
    "rater rater_id annotator annotator_id WorkerId worker coder coder_id judge judge_id labeler labeller reviewer "
    "observer grader evaluator assessor session_id completed_by user user_id"
)
LABELS = "label rating score annotation category code class judgment judgement choice answer value grade"
KEYS = "key gold gold_label truth ground_truth answer_key"
CONTENT = "text dialogue transcript sentence content prompt image audio video url html"
SUMMARIES = english.word_set("total sum mean average avg median mode consensus majority final agreement agree match")
SUMMARIES |= english.word_set("sd std stdev variance adjudicated")
A_RATER = re.compile(rf"(?i)(?:r|{'|'.join(RATERS.split())})[\W_]*(?:\d+|[a-z])")

_ASIDES = SUMMARIES | english.word_set(
    f"row_name created_at updated_at lead_time date time timestamp batch note notes comment comments {CONTENT} {ITEMS}"
)
_SERIAL = re.compile(r"[\W_]*(?:\d+|\b\w|_\w)$")


def is_an_id(heading: str) -> bool:
    return field_name(heading).endswith("_id")


def is_an_aside(heading: str) -> bool:
    return field_name(heading) in _ASIDES or is_an_id(heading)


def sums_others_up(heading: str) -> bool:
    """As "Final label" and "All agree?" do."""
    return not SUMMARIES.isdisjoint(field_name(heading).split("_"))


def distinct(cells: list[str]) -> set[str]:
    return {cell.casefold() for cell in set(cells[:5000])} - {""}


def is_prose(cells: list[str]) -> bool:
    sample = [cell for cell in cells[:200] if cell]
    return sum(map(len, sample)) > 30 * len(sample) and 2 * len(set(sample)) > len(sample)


def _numbers(cells: list[str]) -> list[float]:
    values = distinct(cells)
    mark = numbers.decimal_mark(values) or "."
    found = [number for cell in values if (number := numbers.number(cell, mark)) is not None]
    return found if 2 * len(found) >= len(values) else []


def share_a_scale(first: list[str], second: list[str]) -> bool:
    """As two raters' labels do. Numbers must mostly lie near the other's range."""
    if not ((one := _numbers(first)) and (other := _numbers(second))):
        return bool(distinct(first) & distinct(second))

    def lies_near(these: list[float], others: list[float]) -> bool:
        low, high = min(others), max(others)
        margin = max((high - low) / 2, 1)
        return 2 * sum(low - margin <= number <= high + margin for number in these) >= len(these)

    return lies_near(one, other) and lies_near(other, one)


def names_rows(sheet: Sheet, heading: str) -> bool:
    """Whether a first column with an unknown name tells rows apart, and is not one more rater."""
    cells, others = sheet.columns[heading], [other for other in sheet.columns if other != heading]
    alike = any(_SERIAL.sub("", other) == _SERIAL.sub("", heading) for other in others)
    has_fractions = any(re.fullmatch(r"-?\d+[.,]\d*[1-9]", cell) for cell in cells[:50])
    if alike or has_fractions or len(others) < 2 or 10 * len(set(cells)) < 9 * len(cells):
        return False
    counts_up = any(cells[:20] == [str(n) for n in range(start, start + 20)][: len(cells)] for start in (0, 1))
    return counts_up or not any(share_a_scale(cells, sheet.columns[other]) for other in others)


def varieties(sheet: Sheet, headings: Sequence[str]) -> int:
    """How many different rows these columns make."""
    return len(set(zip(*(sheet.columns[heading] for heading in headings), strict=True)))


def belongs_to_the_item(sheet: Sheet, heading: str, items: Sequence[str], others: Sequence[Sheet]) -> bool:
    """Whether it is the same whoever rates, as an item's own data is."""
    if items and varieties(sheet, items) < len(sheet.lines):
        return varieties(sheet, [*items, heading]) == varieties(sheet, items)
    return bool(others) and all(
        Counter(other.columns.get(heading)) == Counter(sheet.columns[heading]) for other in others
    )
