"""Putting words that point or blur where a value stood: "that account", "a bit higher"."""

import re

from driftsim.core.records import Slot
from driftsim.perturbations.drafts import Context, Edit
from driftsim.perturbations.sites import (
    CLOSED,
    COPULA,
    FIELD,
    LABEL,
    LABELLED,
    NAMED,
    PREPOSITION,
    RESOURCE,
    SENTENCE_START,
    VALUE,
    Site,
)
from driftsim.text import english, values

_NO_THINGS = english.word_set("name title id no number code total result reference subject email pos")
_PEOPLE = english.word_set("owner assignee manager recipient colleague contact coach")
_COMPARING = (
    r"(?:(?:more|greater|larger|higher|bigger|less|fewer|smaller|lower) than|over|above|under|below"
    r"|at least|at most)"
)


def noun_for(slot: Slot) -> str | None:
    """What a person would call the thing that the value names: "venue" in "that venue"."""
    words = slot.label.lower().split()
    if not words or words[-1] in _NO_THINGS or slot.label.isupper():
        return slot.entity if slot.role == "target" or words == [slot.entity, "name"] else None
    plain = all(word.isalpha() and len(word) > 2 and word not in english.FUNCTION_WORDS for word in words)
    a_noun = not english.is_plural(words[-1]) and not words[-1].endswith("ed")
    return " ".join(words) if plain and a_noun and len(words) <= 2 else None


def _is_year(slot: Slot) -> bool:
    a_quantity = re.search(r"(?i)amount|price|total|limit|pay|cost|budget|level|size|area|count|attendance", slot.label)
    return bool(re.fullmatch(r"(?:1[89]|20)\d\d", slot.value)) and not a_quantity


def _phrase_edit(site: Site, start: int, end: int, words: str) -> Edit:
    return Edit(start, end, english.capitalised(words) if site.left(SENTENCE_START, start) else words)


def _leads_its_label(site: Site) -> bool:
    """As in "..., 'Spain' for Country"."""
    return bool(site.left(r"(?:[,:]| and) ") and site.right(rf" (?:for|as) (?:the )?{LABEL}+{CLOSED}"))


def point(site: Site, context: Context) -> Edit | None:
    """Refer to the value as if the agent already knew which one is meant."""
    slot = site.slot
    if slot.label == "number" and (lead := site.left(r"\bof (?P<phrase>(?:the \x01+ )?)")) and site.closed:
        return Edit(lead.start("phrase"), site.end, context.phrase("pointing", noun="number"))
    noun = "year" if _is_year(slot) else "date" if slot.type == "date" else noun_for(slot)

    def that(start: int, end: int, thing: str) -> Edit:
        return _phrase_edit(site, start, end, context.phrase("pointing", noun=thing.lower().strip("'\"`")))

    if (named := site.left(NAMED)) and site.closed:
        return that(named.start(), site.end, site.text[slice(*named.span("noun"))])
    if site.left(rf"{LABELLED}(?: (?:is|was|as|being|equals|is equal to) |: )") and site.closed:
        return Edit(site.start, site.end, context.phrase("the_one"))
    if _leads_its_label(site):
        return Edit(site.start, site.end, context.phrase("the_one"))
    if site.left(f"{LABELLED}{COPULA}"):
        return None
    owner = site.right(r"['’]s\b")
    opener = rf"(?:{SENTENCE_START}|(?<=, )|\b(?:{PREPOSITION}|of|{english.either(english.ORDER_VERBS)}) )"
    kind = rf"(?P<kind>{LABEL}+|{RESOURCE}+|{re.escape(slot.entity)})"
    # "for game 39", "the film 'Jumping the Broom'"
    apposed = site.left(rf"(?:{opener}|\band )(?P<phrase>(?:the |my |our )?{kind} (?:number )?)") or (
        site.left(r"(?P<phrase>\bthe (?P<kind>[a-z]+) )") if site.quoted else None
    )
    if apposed and (site.closed or owner):
        thing = site.text[slice(*apposed.span("kind"))].strip("'\"`")
        a_thing = thing.isalpha() and thing.lower() not in _NO_THINGS - {"title"} and not english.is_plural(thing)
        return that(apposed.start("phrase"), site.end, thing) if a_thing and thing != "value" else None
    if not (lead := site.left(rf"{opener}(?P<phrase>(?:the )?)")) or noun is None:
        return None
    # "the high jump event"
    if (head := site.right(rf" (?:{LABEL}+|{re.escape(slot.entity)}\b)")) and site.right(CLOSED, head.end()):
        return that(lead.start("phrase"), head.end(), noun)
    in_a_list = site.right(f", {VALUE}") or (site.left(", ") and not owner and not site.right(r" (?:is|was|has)\b"))
    a_quantity = slot.type == "number" and noun != "year"
    if in_a_list or a_quantity or site.right(rf" (?:for|as) (?:the )?[{LABEL}{FIELD}]"):
        return None
    if owner:
        return _phrase_edit(site, lead.start("phrase"), site.end, f"that {noun}")
    return that(lead.start("phrase"), site.end, noun) if site.closed else None


def _direction(site: Site, context: Context) -> str | None:
    """Whether the new value is above or below the one that it replaces."""
    new = values.as_number(site.slot.value)
    chosen = context.records(site.slot).chosen
    old = [values.as_number(record.get(site.slot.label, "")) for record in chosen]
    if new is None or not old or None in old:
        return None
    ways = {"higher" if new > value else "lower" if new < value else None for value in old if value is not None}
    way = ways.pop() if len(ways) == 1 else None
    return way and ({"higher": "later", "lower": "earlier"}[way] if _is_year(site.slot) else way)


def _blur_threshold(site: Site, context: Context) -> Edit | None:
    slot = site.slot
    if (slot.type == "date" or _is_year(slot)) and (
        lead := site.left(r"(?:ed|due|sent|paid) (?P<phrase>(?:before|after|since) )")
    ):
        return Edit(lead.start("phrase"), site.end, context.phrase(f"time_{slot.comparison}"))
    if lead := site.left(rf"(?:\b(?:is|was|are|were)|{LABEL}) (?P<phrase>(?:of )?{_COMPARING} )"):
        return Edit(lead.start("phrase"), site.end, context.phrase(f"size_{slot.comparison}"))
    return None


def _blur_count(site: Site, context: Context) -> Edit | None:
    """ "The last 5 days" becomes "the last few days", and "with 40 trees" "with quite a few trees"."""
    slot, (start, end) = site.slot, site.slot.spans[0]
    noun = re.match(r" ([A-Za-z]+)\b(?![-/])", site.text[end:])
    if not (noun and english.is_plural(noun[1].lower()) and slot.value.isdigit() and int(slot.value) > 2):
        return None
    if noun[1].lower() in english.FUNCTION_WORDS or start != site.start or _is_year(slot):
        return None
    if site.left(r"\b(?:last|next|past|upcoming) "):
        return Edit(start, end, "few") if int(slot.value) <= 12 else None
    if site.left(r"\b(?:with|has|had|for|find|get|generate|buy|order|serving|over) |, "):
        return Edit(start, end, context.phrase("count"))
    return None


def blur(site: Site, context: Context) -> Edit | None:
    """Say roughly what is wanted, in words that fit many values."""
    slot = site.slot
    if slot.role == "target":
        return _blur_threshold(site, context) if site.closed and slot.comparison in ("above", "below") else None
    if slot.comparison == "by":
        return Edit(site.start, site.end, context.phrase("amount")) if site.left(" by ") and site.closed else None
    if edit := _blur_count(site, context):
        return edit
    if not site.closed:
        return None
    if context.task.frame.action == "update" and site.left(" to "):
        says_which_way = site.left(r"\b(?:raise|lower|increase|decrease|reduce|cut)\b[^.]*")
        a_code = re.search(r"(?i)(?:code|zip|phone|id)$", slot.label)
        way = None if says_which_way or a_code else _direction(site, context)
        kind = "year" if _is_year(slot) else "person" if slot.label.lower() in _PEOPLE else slot.type
        words = context.phrase("shift", direction=way) if way else context.phrase(f"other_{kind}")
        return Edit(site.start, site.end, words)
    if context.writes and (site.left(rf"{LABELLED}(?: (?:as|set to|is|being) |: )") or _leads_its_label(site)):
        return Edit(site.start, site.end, context.phrase("fitting"))
    if slot.type == "number" and (lead := site.left(rf"\b(?P<phrase>an? (?P<noun>{LABEL}+) of )")):
        measure = site.text[slice(*lead.span("noun"))]
        return Edit(lead.start("phrase"), site.end, context.phrase("reasonable", noun=measure))
    if (slot.type == "date" or _is_year(slot)) and (lead := site.left(r"\b(?:in|on) ")):
        return _phrase_edit(site, lead.start(), site.end, context.phrase("time"))
    noun = noun_for(slot)
    if noun and slot.type == "text" and (lead := site.left(r"\b(?:in|at|on|for|against) (?P<phrase>(?:the )?)")):
        return Edit(
            lead.start("phrase"),
            site.end,
            context.phrase("suitable" if context.writes else "usual", noun=noun.replace("location", "place")),
        )
    return None
