"""Tables whose columns are not simply raters or labels: forms, a column for each option, and counts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from driftsim.annotation import columns
from driftsim.annotation.sheets import Sheet
from driftsim.core.errors import InputError
from driftsim.text.english import field_name

_WHEN = "timestamp start_time completion_time submitted_at start_date end_date recorded_date last_modified_time"
_WHO = "name your_name full_name email email_address username respondent respondent_id response_id participant"
AN_ITEM = re.compile(r"(?i)(?:q|question|item|dialogue|text|sample|case|task)[\W_]*\d+\b.*|.*\?.*|.+ \[.+\]")
A_RATER = re.compile(rf"(?i)(?:r|{'|'.join(columns.RATERS.split())})[\W_]*(?:\d+|[a-z])")
_TRUE, _FALSE = {"true", "1", "on", "yes", "x"}, {"false", "0", "off", "no", ""}


def about_the_form(sheet: Sheet) -> list[str]:
    return [heading for heading in sheet.columns if field_name(heading) in (*_WHEN.split(), *_WHO.split(), "score")]


def are_items(headings: Sequence[str]) -> bool:
    return len(headings) > 1 and 2 * sum(bool(AN_ITEM.fullmatch(heading)) for heading in headings) > len(headings)


def respondent(sheet: Sheet) -> str | None:
    """In what a form collected, the column that says who filled it in."""
    if not (when := sheet.find(*_WHEN.split())):
        named = sheet.find(*_WHO.split())
        return named if named and are_items([one for one in sheet.columns if one != named]) else None
    filled = (one for name in _WHO.split() if (one := sheet.find(name)) and all(sheet.columns[one]))
    return next(filled, when if are_items([one for one in sheet.columns if one != when]) else None)


def refuse_other_readings(sheet: Sheet, items: Sequence[str], raters: Sequence[str]) -> None:
    """Before a table is taken for one with a column for each rater."""
    listed = " ".join(f"--rater {name}" for name in raters[:2])
    if_so = f"If the columns are raters, name them: {listed}{' ...' * (len(raters) > 2)}"
    named_like_raters = all(map(A_RATER.fullmatch, raters))
    by_person = len(items) == 1 and items[0] == sheet.find(*_WHO.split()) and not named_like_raters
    if by_person or are_items(raters):
        first = items[0] if items else "COLUMN"
        raise InputError(
            f"{sheet.path}: it could be read two ways. If each row is one rater's, give --rater {first}. {if_so}"
        )
    rows = list(zip(*(sheet.columns[name] for name in raters), strict=True))
    if named_like_raters or not all(cell.isdecimal() and len(cell) < 10 for row in rows for cell in row):
        return
    is_square = len(items) == 1 and sorted(sheet.columns[items[0]]) == sorted(raters)
    sums = {sum(map(int, row)) for row in rows}
    adds_up = len(sums) == 1 and len(raters) > 2 and len(set(rows)) > 2 and any("0" in row for row in rows)
    if is_square or adds_up:
        raise InputError(f"{sheet.path}: its cells look like counts, and each rater's own labels are needed. {if_so}")


def _question_and_option(heading: str) -> tuple[str, str]:
    question, _, option = heading.removesuffix(".on").rpartition(".")
    return question, option


def with_options_joined(sheet: Sheet, notes: list[str], *, is_long: bool) -> Sheet:
    """One column of ticks for each option becomes one column of labels."""
    groups = defaultdict[str, list[str]](list)
    for heading, cells in sheet.columns.items():
        is_an_answer = heading.startswith("Answer.") if sheet.tool == "MTurk" else not columns.is_an_aside(heading)
        if is_an_answer and columns.distinct(cells) <= _TRUE | _FALSE:
            groups[_question_and_option(heading)[0]].append(heading)
    for question, options in groups.items():
        rows = zip(*(sheet.columns[heading] for heading in options), strict=True)
        names = [_question_and_option(heading)[1] for heading in options]
        ticked = [[name for name, cell in zip(names, row, strict=True) if cell.lower() in _TRUE] for row in rows]
        takes_one = all(len(row) <= 1 for row in ticked) and 2 * sum(map(bool, ticked)) > len(ticked)
        is_one_question = takes_one or (sheet.tool == "MTurk" and question != "Answer")
        if len(options) > 1 and is_one_question and (is_long or sheet.tool == "MTurk") and not are_items(options):
            heading = {"": "label", "Answer": "Answer.label"}.get(question, question)
            if heading not in sheet.columns:
                joined = [" + ".join(row) for row in ticked]
                kept = (
                    (heading, joined) if name in options else (name, cells) for name, cells in sheet.columns.items()
                )
                sheet = replace(sheet, columns=dict(kept))
                notes.append(f"{sheet.path.name}: {heading} is whichever is ticked of {', '.join(names)}.")
    return sheet
