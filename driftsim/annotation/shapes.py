"""Tables whose columns are not simply raters or labels, such as a column for each option, or counts."""

import re
import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from driftsim.annotation import columns, forms
from driftsim.annotation.sheets import Sheet
from driftsim.core.errors import InputError, warn

_TRUE, _FALSE = {"true", "1", "on", "yes", "x"}, {"false", "0", "off", "no", ""}
_USES_OF_A_LABEL = 4
_MOST_COMPARED = 30
"""Among more raters, one stray column changes little."""


def _are_people(sheet: Sheet, heading: str, others: Sequence[str]) -> bool:
    """Whether the rows may be raters: it is headed like a name, or a few words stand against many numbered columns."""
    are_words = not any(character.isdigit() for cell in sheet.columns[heading] for character in cell)
    against_many = (
        are_words and len(forms.series_in(others)) > len(sheet.lines) and heading != sheet.find(*columns.ITEMS.split())
    )
    return heading == sheet.find(*forms.WHO.split()) or against_many


def _are_crossed(headings: Sequence[str]) -> bool:
    """As are ann_tone, ann_length, bob_tone and bob_length."""
    halves = [re.split(r"[ _.:-]+", heading, maxsplit=1) for heading in headings]
    sizes = [len({half[at] for half in halves}) for at in (0, -1)]
    return all(len(half) == 2 for half in halves) and min(sizes) > 1 and sizes[0] * sizes[1] == len(headings)


def refuse_other_readings(sheet: Sheet, items: Sequence[str], raters: Sequence[str]) -> None:
    """Before a table is taken for one with a column for each rater."""
    listed = " ".join(f"--rater {shlex.quote(name)}" for name in raters[:2])
    if_so = f"If the columns are raters, name them: {listed}{' ...' * (len(raters) > 2)}"
    named_like_raters = all(map(columns.A_RATER.fullmatch, raters))
    by_person = len(items) == 1 and _are_people(sheet, items[0], raters) and not named_like_raters
    if by_person or forms.are_items(raters):
        first = shlex.quote(items[0]) if items else "COLUMN"
        raise InputError(
            f"{sheet.path}: it could be read two ways. If each row is one rater's, give --rater {first}. {if_so}"
        )
    if _are_crossed(raters):
        raise InputError(f"{sheet.path}: it seems to hold several questions. Name one question's columns with --rater")
    rows = list(zip(*(sheet.columns[name] for name in raters), strict=True))
    if named_like_raters or not all(cell.isdecimal() and len(cell) < 10 for row in rows for cell in row):
        return
    is_square = len(items) == 1 and sorted(sheet.columns[items[0]]) == sorted(raters)
    sums = {sum(map(int, row)) for row in rows}
    adds_up = len(sums) == 1 and len(raters) > 2 and len(set(rows)) > 2 and any("0" in row for row in rows)
    if is_square or adds_up:
        raise InputError(f"{sheet.path}: its cells look like counts, and each rater's own labels are needed. {if_so}")


def _strays(cells: list[str], others: list[list[str]]) -> bool:
    """The others keep to a few labels, and much of this column is none of them."""
    scale, given = set().union(*map(columns.distinct, others)), [cell.casefold() for cell in cells if cell]
    is_settled = len(given) >= 2 * len(scale) and sum(map(len, others)) >= _USES_OF_A_LABEL * len(scale)
    return is_settled and 4 * sum(cell not in scale for cell in given) >= len(given)


def warn_of_doubtful_raters(sheet: Sheet, raters: Sequence[str]) -> None:
    """A column such as "turns" has numbers near the raters' own, and would lower every figure."""
    numbered = [name for name in raters if columns.A_RATER.fullmatch(name)]
    for name in raters if 2 < len(raters) <= _MOST_COMPARED else ():
        others = [other for other in raters if other != name]
        if others == numbered or _strays(sheet.columns[name], [sheet.columns[other] for other in others]):
            listed = " ".join(f"--rater {shlex.quote(other)}" for other in others)
            warn(f"{sheet.path}: '{name}' counts as a rater, but is unlike the others. If it is none, give {listed}")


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
        if len(options) > 1 and is_one_question and (is_long or sheet.tool == "MTurk") and not forms.are_items(options):
            heading = {"": "label", "Answer": "Answer.label"}.get(question, question)
            if heading not in sheet.columns:
                joined = [" + ".join(row) for row in ticked]
                kept = (
                    (heading, joined) if name in options else (name, cells) for name, cells in sheet.columns.items()
                )
                sheet = replace(sheet, columns=dict(kept))
                notes.append(f"{sheet.path.name}: {heading} is whichever is ticked of {', '.join(names)}.")
    return sheet
