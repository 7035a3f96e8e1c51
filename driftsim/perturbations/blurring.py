"""Saying roughly what a value said exactly: "something higher", "the last few weeks"."""

import re

from driftsim.perturbations.drafts import Context, Edit
from driftsim.perturbations.sites import (
    CLOSED,
    LABEL,
    Site,
)
from driftsim.perturbations.stand_ins import is_year, noun_for
from driftsim.text import english, values

_PEOPLE = english.word_set("owner assignee manager recipient colleague contact coach")
_HABITS = english.word_set("place venue store restaurant hotel airline carrier room address time account")
_SPANS = english.word_set("minutes hours days weeks months years miles")
_TAKES_A_COUNT = "find|get|getting|generate|buy|order|serving|book|drawing|me"
_COMPARING = (
    r"(?:(?:more|greater|larger|higher|bigger|less|fewer|smaller|lower) than|over|above|under|below"
    r"|at least|at most)"
)


def _direction(site: Site, context: Context) -> str | None:
    """Whether the new value is above or below the one that it replaces."""
    new = values.as_number(site.slot.value)
    chosen = context.records(site.slot).chosen
    old = [values.as_number(record.get(site.slot.label, "")) for record in chosen]
    if new is None or not old or None in old:
        return None
    ways = {"higher" if new > value else "lower" if new < value else None for value in old if value is not None}
    way = ways.pop() if len(ways) == 1 else None
    return way and ({"higher": "later", "lower": "earlier"}[way] if is_year(site.slot) else way)


def _blur_threshold(site: Site, context: Context) -> Edit | None:
    slot = site.slot
    if (slot.type == "date" or is_year(slot)) and (
        lead := site.left(r"(?:ed|due|sent|paid) (?P<phrase>(?:before|after|since) )")
    ):
        return Edit(lead.start("phrase"), site.end, context.phrase(f"time_{slot.comparison}"))
    if lead := site.left(rf"\b(?:is|was|are|were) (?P<phrase>{_COMPARING} )"):
        return Edit(lead.start("phrase"), site.end, context.phrase(f"size_{slot.comparison}"))
    return None


def _blur_count(site: Site, context: Context) -> Edit | None:
    """ "The last 5 days" becomes "the last few days", and "with 40 trees" "with quite a few trees"."""
    slot, (start, end) = site.slot, site.slot.spans[0]
    noun = re.match(r" (?:[a-z]+(?<!s) )??([A-Za-z]+s)\b(?![-/])", site.text[end:])
    if not (noun and english.is_plural(noun[1].lower()) and slot.value.isdigit() and int(slot.value) > 2):
        return None
    if noun[1].lower() in english.FUNCTION_WORDS or start != site.start or is_year(slot):
        return None
    if noun[1].lower() in english.UNITS - _SPANS:
        return None
    if site.left(r"\b(?:last|next|past|upcoming|the top|the first) "):
        return Edit(start, end, "few") if int(slot.value) <= 12 else None
    if site.left(rf"\b(?:with|has|had|for|after|in|over|{_TAKES_A_COUNT}) ") and int(slot.value) < 1000:
        return Edit(start, end, context.phrase("count"))
    return None


def _blur_period(site: Site) -> Edit | None:
    """ "The last 2 weeks" becomes "the last few weeks"."""
    start = site.slot.spans[0][0]
    period = re.compile(rf"(\d\d?) {english.either(_SPANS)}\b").match(site.text, start)
    is_short = period and 2 <= int(period[1]) <= 12 and site.left(r"\b(?:last|next|past|upcoming) ")
    return Edit(*period.span(1), "few") if period and is_short else None


def _blur_limit(site: Site, context: Context) -> Edit | None:
    """ "Under 500 calories" becomes "under my calorie limit"."""
    lead = site.left(r"\b(?:under|below|less than|up to) ")
    counted = site.right(rf" (?P<noun>{LABEL}+)(?={CLOSED})")
    if not lead or site.slot.type != "number" or not (site.closed or counted) or site.left(r"\bof \w+ (?:\w+ )?"):
        return None
    noun = english.singular(site.text[slice(*counted.span("noun"))]) if counted else "usual"
    return Edit(site.start, counted.end() if counted else site.end, f"my {noun} limit")


def blur(site: Site, context: Context) -> Edit | None:
    """Say roughly what is wanted, in words that fit many values."""
    slot = site.slot
    if slot.role == "target":
        return _blur_threshold(site, context) if site.closed and slot.comparison in ("above", "below") else None
    if slot.comparison == "by":
        return Edit(site.start, site.end, context.phrase("amount")) if site.left(" by ") and site.closed else None
    if context.is_one_of_several(slot):
        return _blur_period(site)
    if edit := _blur_count(site, context) or _blur_period(site) or _blur_limit(site, context):
        return edit
    if not site.closed:
        return None
    if context.task.frame.action == "update" and site.left(" to "):
        if len(context.task.frame.having("value")) > 1:  # Whoever has the other figures has this one.
            return None
        says_which_way = site.left(r"\b(?:raise|lower|increase|decrease|reduce|cut)\b[^.]*")
        a_code = re.search(r"(?i)(?:code|zip|phone|id)$", slot.label)
        way = None if says_which_way or a_code else _direction(site, context)
        kind = "year" if is_year(slot) else "person" if slot.label.lower() in _PEOPLE else slot.type
        words = context.phrase("shift", direction=way) if way else context.phrase(f"other_{kind}")
        return Edit(site.start, site.end, words)
    if slot.type == "number" and (lead := site.left(rf"\b(?P<phrase>an? (?P<noun>{LABEL}+) of )")):
        measure = site.text[slice(*lead.span("noun"))]
        return Edit(lead.start("phrase"), site.end, context.phrase("reasonable", noun=measure))
    noun = noun_for(slot)
    # "dropped from 100 m"
    has_a_unit = slot.type == "number" and site.end > slot.spans[0][1] and not values.find(site.text, slot.label)
    if noun and has_a_unit and site.left(r"\b(?:from|at|with|over) "):
        return Edit(site.start, site.end, context.phrase("reasonable", noun=noun))
    # People have a usual place or time, but no usual topic or theorem.
    if (
        noun in _HABITS
        and context.task.frame.action != "insert"
        and (lead := site.left(r"\b(?:in|at|on|for|from|near) (?P<phrase>(?:the )?)"))
    ):
        return Edit(lead.start("phrase"), site.end, context.phrase("usual", noun=noun))
    return None
