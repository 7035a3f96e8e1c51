"""Taking a value out of a sentence, with the words that leaned on it."""

import re

from driftsim.core.records import Span
from driftsim.perturbations.drafts import Edit
from driftsim.perturbations.sites import (
    CLOSED,
    COPULA,
    FIELD,
    LABEL,
    LABELLED,
    NAMED,
    PREPOSITION,
    SENTENCE_END,
    SENTENCE_START,
    VALUE,
    Site,
)
from driftsim.text import english

_ITEM_END = rf"{VALUE}(?: (?:for |as )?(?:the )?{FIELD}+)?"
_ITEM = rf"(?:(?:the|an?|its|when) )*[{FIELD}{VALUE}]"
_NEXT_ITEM = rf"(?:,? and |[,;] )(?={_ITEM})"
_PARTICIPLE = r"\b(?:\w+(?:ed|ing)|held|born|won|built|made|sent|paid|sold|set|due|given|taken|written|place|plays?)"


def _labelled_phrase(site: Site) -> Span | None:
    """The value with its label: "the year is 2010", "'3' for Winner" or "5 silver"."""
    if (label := site.left(f"{LABELLED}(?:{COPULA}| )")) and site.closed:
        return label.start(), site.end
    label = site.right(rf" (?:(?:for|as) (?:the |its )?)?{LABEL}+(?: column)?")
    if label and site.right(CLOSED, label.end()):
        article = site.left(r"\b(?:an?|the) ")
        return article.start() if article else site.start, label.end()
    return None


def _from_list(site: Site, start: int, end: int) -> list[Edit] | None:
    """Remove one item of "A, B and C", and leave a list that still reads as one."""
    if comma := site.left(rf"{_ITEM_END}(?P<gap>[,;] ?)(?:when )?", start):
        gap = comma.start("gap")
        only_two_left = not re.search(rf"{_ITEM_END}[,;] ", site.masked[:gap])
        if only_two_left and site.right(", and ", end):
            return [Edit(gap, end + 1)]
        if site.right(rf"{_NEXT_ITEM}|{SENTENCE_END}|\)", end):
            return [Edit(gap, end)]
    if last := site.left(rf"{_ITEM_END}(?P<gap>,? and )(?:when )?", start):
        gap = last.start("gap")
        earlier = site.left(rf"{_ITEM_END}(?P<gap>, ){_ITEM}[^,.]*", gap)
        return [Edit(gap, end), *([Edit(*earlier.span("gap"), " and ")] if earlier else [])]
    following = site.right(_NEXT_ITEM, end)
    if following and site.left(r"\b(?:where|when|with|has|values(?: of)?|including) |: |\(", start):
        lone_comma = site.right(rf"[^,.]*{_ITEM_END}(,) and ", following.end())
        return [Edit(start, following.end()), *([Edit(*lone_comma.span(1))] if lone_comma else [])]
    return None


def _whole_clause(site: Site, start: int, end: int) -> list[Edit] | None:
    """Remove "where the house is X" or "with a score of X" when nothing else hangs on it."""
    lead = site.left(r"(?: for the (?:row|record|entry))?,? (?:where|when|with|whose) ", start)
    if lead and site.right(rf"{SENTENCE_END}| {PREPOSITION} ", end):
        return [Edit(lead.start(), end)]
    return None


def _adjunct(site: Site) -> list[Edit] | None:
    """Remove a prepositional phrase: "for Ayala", "in 2009", "of the player named X"."""
    prepositions = "for|in|on|at|by|against|near" + ("|of|from|to" if site.slot.role == "target" else "")
    lead = site.left(rf"\b(?P<word>{prepositions}) (?:{NAMED}|(?:the )?(?:{LABEL}+ (?:number )?)?)")
    if not lead or site.left(rf"{LABEL}+ of "):
        return None
    tail = site.right(rf" {LABEL}+")
    end = tail.end() if tail else site.end
    if site.left(SENTENCE_START, lead.start()):
        comma = site.right(r", (?=[a-z\x02])", end)
        return [Edit(lead.start(), comma.end() + 1, site.text[comma.end()].upper())] if comma else None
    if site.left(rf"(?:[,:]|\b{english.either(english.FUNCTION_WORDS)}) ", lead.start()):
        return None
    if lead["word"] == "from" and site.right(" to ", end):
        return None
    # After a verb, another phrase has to take its place: "held in Oslo in 2015", but not just "held".
    after_verb = site.left(rf"{_PARTICIPLE} ", lead.start())
    if after_verb and lead["word"] == "to":
        return None
    following = r" (?:in|on|at|against|by) " if after_verb else rf"{SENTENCE_END}|,? (?:{PREPOSITION}|where) "
    return [Edit(lead.start() - 1, end)] if site.right(following, end) else None


def _name_after_noun(site: Site) -> list[Edit] | None:
    """ "The film 'Vertigo' won" becomes "The film won", and "a character named Judy" just "a character"."""
    if site.slot.role != "value":
        # "My order A-17" becomes "my order".
        return [Edit(site.start - 1, site.end)] if site.left(rf"\b(?:my|our) {LABEL}+ ") else None
    if (named := site.left(NAMED)) and site.closed:
        return [Edit(named.end("noun"), site.end)]
    if site.quoted and site.left(rf"{SENTENCE_START}the (?:[a-z]+ ){{1,2}}") and site.right(" [a-z]"):
        return [Edit(site.start - 1, site.end)]
    return None


def omit(site: Site) -> list[Edit] | None:
    """The edits that leave the value out. None if no rule can do so and keep the sentence sound."""
    if "respectively" in site.masked or site.left(r"\bbetween (?:[^.?!]{1,40} and )?"):
        return None
    # "given its net income of $2,000"
    if (
        site.slot.type == "number"
        and site.closed
        and site.left(rf"\b(?:its|their|my|our|given the) (?:\w+ )?{LABEL}+ of ")
    ):
        return [Edit(site.start - len(" of "), site.end)]
    if phrase := _labelled_phrase(site):
        return _from_list(site, *phrase) or _whole_clause(site, *phrase) or _adjunct(site) or _name_after_noun(site)
    if site.slot.role == "value" and site.closed and (edits := _from_list(site, site.start, site.end)):
        return edits
    return _adjunct(site) or _name_after_noun(site)


def omit_new_value(site: Site) -> list[Edit] | None:
    """Leave out what something is changed to."""
    lead = site.left(r" (?:to|by|(?P<as>as)) ")
    if not lead or not site.closed or (lead["as"] and not site.left(rf"{LABEL}[^,.]* as ")):
        return None
    return None if site.left(rf" from {VALUE}+ to ") or site.right(",? and ") else [Edit(lead.start(), site.end)]
