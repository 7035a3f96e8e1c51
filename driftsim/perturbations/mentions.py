"""Edits to every mention of a name, for instructions that give it more than once."""

import re

from driftsim.core.records import Slot, Task
from driftsim.perturbations.drafts import Edit
from driftsim.perturbations.sites import LABEL, PREPOSITION, SENTENCE_START, VALUE, Site, site_of
from driftsim.text import english, values


def swapped(task: Task, slot: Slot, false: str) -> list[Edit] | None:
    """The false value wherever the true one stands, even at the end of a path."""
    edits = []
    for at, (start, end) in enumerate(slot.spans):
        said = task.instruction[start:end]
        if said.endswith(f"/{slot.value}"):
            edits.append(Edit(end - len(slot.value), end, false))
        elif len(slot.spans) > 1 and said.isalpha() and said.islower() and not site_of(task, slot, at).quoted:
            return None  # A folder may be called "files", and so are files.
        elif values.key(said) == values.key(slot.value):
            edits.append(Edit(start, end, false.lower() if said.islower() else false))
        else:
            return None
    return edits


def _extent(site: Site) -> tuple[int, int, str]:
    """The name with its quotes, and any comma or full stop that was put inside them."""
    loose = site.right(r"/?(?P<mark>[,.]?)(?P<quote>\\?['\"`])")
    opening = loose and site.left(re.escape(loose["quote"]))
    if loose and opening and not site.quoted:
        return opening.start(), loose.end(), loose["mark"]
    return site.start, site.end + bool(site.right("/(?!\\w)")), ""


def _unnamed(site: Site) -> Edit | None:
    start, end, mark = _extent(site)
    noun = rf"(?:(?:sub|sub-)?{LABEL}+|{re.escape(site.slot.entity)})"
    stands_out = start < site.start or site.quoted or re.search(r"[/_.\d]", site.text[start:end])
    if not stands_out or site.right(rf",? (?:and|or) {VALUE}", end) or site.left(rf"{VALUE},? (?:and |or )?", start):
        return None
    # "a directory named X", "the file X"
    if lead := site.left(rf"{noun}(?P<link>,? (?:(?:named|called|titled|located at) )?)", start):
        specific = (
            "named" in lead["link"] or "called" in lead["link"] or site.left(r"\b(?:an?|the) (?:\w+ )?", lead.start())
        )
        comma = lead["link"].startswith(",") and site.right(", ", end)
        kept = "" if lead["link"].startswith(",") and mark == "," else mark
        return Edit(lead.start("link"), end + bool(comma), kept) if specific else None
    article = site.left(r"\b(?:the|your|my|our) ", start)
    # "the X directory"
    if site.right(rf" {noun}(?!\w)", end):
        return Edit(start, end + 1, "" if article else "the ")
    # "in X"
    if site.left(rf"(?:\b(?:{PREPOSITION}|of|inside) |{SENTENCE_START})", article.start() if article else start):
        words = f"{'' if article else 'the '}{site.slot.label}{mark}"
        whole = mark or site.right(rf"\s*(?:$|[.,;?:)]|(?:{PREPOSITION}|and|that|which|contains?|has|is)\b)", end)
        return (
            Edit(start, end, english.capitalised(words) if site.left(SENTENCE_START, start) else words)
            if whole
            else None
        )
    return None


def unnamed(task: Task, slot: Slot, *, skip: int = 0) -> list[Edit] | None:
    """Each mention but the first `skip` loses the name and keeps its noun: "the directory"."""
    edits = [_unnamed(site_of(task, slot, mention)) for mention in range(skip, len(slot.spans))]
    return [edit for edit in edits if edit] if all(edits) else None
