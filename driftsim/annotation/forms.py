"""What a form collects: a row for each rater, with a column for each item among others of the form's own."""

import re
from collections import defaultdict
from collections.abc import Sequence

from driftsim.annotation import columns
from driftsim.annotation.sheets import Sheet
from driftsim.text.english import field_name

_WHEN = "timestamp start_time completion_time submitted_at start_date end_date recorded_date last_modified_time"
WHO = "name your_name full_name email email_address username respondent respondent_id response_id participant"
_A_MOMENT = re.compile(r"\d+[-./]\d+[-./]\d+,?[ T]\d+[:.]\d\d.*")
_A_QUIZ_MARK = re.compile(r"(?i).* \[(?:score|feedback)\]|(?:points|feedback) - .*|(?:total )?(?:score|points)")
AN_ITEM = re.compile(r"(?i)(?:q|question|item|dialogue|text|sample|case|task)[\W_]*\d+\b.*|.*\?.*|.+ \[.+\]")


def series_in(headings: Sequence[str]) -> list[str]:
    """The headings that differ only in a number, or in a grid's row, if most do."""
    alike = defaultdict[str, list[str]](list)
    for heading in headings:
        alike[re.sub(r"\d+|\[.*\]$", "#", heading)].append(heading)
    most = max(alike.values(), key=len, default=[])
    return most if len(most) > 2 and 2 * len(most) > len(headings) else []


def are_items(headings: Sequence[str]) -> bool:
    return len(headings) > 1 and 2 * sum(bool(AN_ITEM.fullmatch(heading)) for heading in headings) > len(headings)


def _when(sheet: Sheet) -> str | None:
    """Its heading may be in any language."""
    first, cells = next(iter(sheet.columns.items()))
    is_ours = not sheet.find(*columns.ITEMS.split()) and not any(map(columns.A_RATER.fullmatch, sheet.columns))
    return sheet.find(*_WHEN.split()) or (first if is_ours and all(map(_A_MOMENT.fullmatch, cells)) else None)


def questions(sheet: Sheet, headings: Sequence[str]) -> list[str]:
    own = {_when(sheet), *(one for one in headings if field_name(one) in f"{_WHEN} {WHO}".split())}
    asked = [one for one in headings if one not in own and not _A_QUIZ_MARK.fullmatch(one)]
    return series_in(asked) or asked


def respondent(sheet: Sheet) -> str | None:
    """The column that says who filled the form in. In an anonymous one, the time does."""
    when, asked = _when(sheet), questions(sheet, [one for one in sheet.columns if not columns.is_an_aside(one)])
    named = (one for name in WHO.split() if (one := sheet.find(name)))
    who = next((one for one in named if all(sheet.columns[one]) and columns.varieties(sheet, [one]) > 1), None)
    if not when:
        return who if are_items(asked) else None
    return who or (when if are_items(asked) or series_in(asked) else None)
