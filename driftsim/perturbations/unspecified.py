"""Leaving out the description by which a request picks its records: "I want to return something"."""

import re
from collections.abc import Iterator
from itertools import islice

from driftsim.core.records import Fact
from driftsim.perturbations.drafts import Context, Draft, Edit
from driftsim.text import english

_MOST_RIVALS = 40
_SWAPS = english.word_set("exchange change modify switch upgrade downgrade replace swap adjust update move")
_VERB = english.either(english.ORDER_VERBS | _SWAPS | {"return"})
_JOB = re.compile(
    rf"(?i)(?:^|(?<=[.!?] )|\b(?:to|please|also|and|then|can) |, )(?P<verb>{_VERB})"
    r"(?: or \w+)? (?!(?:and|or|to|my mind)\b)(?P<thing>(?:\([^()]*\)|\{[^{}]*\}|\.\S|[^.;?!(){}])+?)"
    r"(?=,? (?:and|but) (?:also )?(?:I|to|refund|return|cancel|exchange|change|use|get)\b|,? (?:because|since|so|due)\b"
    r"|, I\b|[.;?!](?:\s|$)|$)"
)
_SEVERAL = re.compile(r"(?i) and (?:the|my|an?) |, and |\b(?:all|every\w*)\b")
_INTO = re.compile(r" (?:for|to|into|with(?= (?:an?|one)\b)) (?:be )?")


def _draft(context: Context, job: re.Match[str], start: int, edit: Edit, fact: Fact) -> Iterator[Draft]:
    opening = context.text[: edit.start] + edit.text + context.text[edit.end :]
    rivals = context.backend.other_choices(context.task, (job.start("verb"), job.end()), opening)
    if others := list(islice(rivals, _MOST_RIVALS)):
        yield context.taking_away((start, edit.end), [edit], fact, others)


def _what_instead(context: Context, job: re.Match[str]) -> Iterator[Draft]:
    """ "Exchange my jacket for a large red one" becomes "exchange my jacket"."""
    verb, end = job["verb"].lower(), job.end("thing")
    into = _INTO.search(context.text, job.start("thing"), end) if verb in _SWAPS else None
    if into and not re.search(r"\band (?:the|my) ", context.text[into.end() : end]):
        about = f"new option or replacement that is wanted, to {verb} it to"
        fact = Fact(name="new_option", description=about, value=context.text[into.end() : end])
        yield from _draft(context, job, into.end(), Edit(into.start(), end), fact)


def _which_thing(context: Context, job: re.Match[str]) -> Iterator[Draft]:
    verb, (start, end) = job["verb"].lower(), job.span("thing")
    if job["thing"].split()[0] in ("it", "them"):  # What it stands for has been said.
        return
    kind = "some_things" if _SEVERAL.search(job["thing"]) else "something"
    said = context.phrase("one_of_them" if re.fullmatch(r"the (?:\w+ ){1,2}one", job["thing"]) else kind)
    fact = Fact(name="item", description=f"which item or order to {verb}", value=job["thing"], said=said)
    yield from _draft(context, job, start, Edit(start, end, said), fact)


def _jobs(context: Context) -> Iterator[re.Match[str]]:
    """Those whose verb the solution's tools could stand for."""
    verbs = _SWAPS | {word for call in context.task.solution for word in call.tool.split("_")} | {"return", "cancel"}
    return (job for job in _JOB.finditer(context.text) if context.task.scenario and job["verb"].lower() in verbs)


def without_the_wish(context: Context) -> Iterator[Draft]:
    return (draft for job in _jobs(context) for draft in _what_instead(context, job))


def without_the_thing(context: Context) -> Iterator[Draft]:
    return (draft for job in _jobs(context) for draft in _which_thing(context, job))
