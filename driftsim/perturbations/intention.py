"""Intention faults: what the user wants is only hinted at, or is buried in talk."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from driftsim.core.errors import Rejected
from driftsim.core.records import Fact
from driftsim.core.seeds import shuffled
from driftsim.perturbations import proposals
from driftsim.perturbations.drafts import Context, Draft, Edit, Fault, Proposal
from driftsim.perturbations.neighbours import other_records
from driftsim.perturbations.sites import site_of
from driftsim.text import english, values, wording

_VERB = english.either(english.ORDER_VERBS)
_ORDER = re.compile(
    r"(?i)(?P<setting>(?:in|for|on) (?:the )?[^,.]{1,60}, )?(?P<polite>(?:(?:can|could|would|will) you )?"
    rf"(?:please,? )?|(?:i need you|i'd like you|i want you) to )(?P<verb>{_VERB}) (?!of\b|is\b|was\b)"
)
_LATER_ORDER = re.compile(rf"(?i)[.!?;] +(?:(?:please|then|also),? )*{_VERB}\b|\b(?:please|you)\b")


def _complaint(context: Context, order: re.Match[str]) -> Iterator[list[Edit]]:
    """ "Set the limit of X to 5" becomes "I'm not happy with the limit of X. 5 would be more like it." """
    written = context.task.frame.having("value")
    if context.task.frame.action != "update" or len(written) != 1 or len(written[0].spans) != 1:
        return
    site = site_of(context.task, written[0])
    names_the_field = any(span[0] < site.start for span in values.find(context.text, written[0].label))
    one_clause = not re.search(r"[.!?] | and | by ", site.masked[order.end() :].rstrip())
    if not (names_the_field and one_clause and site.left(" to ") and site.closed) or order["setting"]:
        return
    rest = context.text[site.end :].rstrip(".?!")
    subject = context.text[order.end() : site.start - len(" to ")] + rest
    if re.fullmatch(r"the(?! .*\b(?:from|where|set)\b) .{1,70}", subject) and order["verb"].lower() != "move":
        words = context.phrase("complaint", subject=subject, value=context.text[site.start : site.end])
        yield [Edit(0, len(context.text), words)]


def _musing(context: Context, order: re.Match[str]) -> Iterator[list[Edit]]:
    """ "Delete X" becomes "We might delete X." """
    lead = context.phrase("musing")
    if order["setting"] and not re.match(r"I\b", lead):
        lead = lead[0].lower() + lead[1:]
    edits = [Edit(order.start("polite"), order.end("verb"), f"{lead} {order['verb'].lower()}")]
    if ": " in context.text or len(context.task.frame.having("value")) > 3:  # Nobody dictates a record while musing.
        return
    if context.text.endswith("?") and context.text.count("?") == 1:
        yield [*edits, Edit(len(context.text) - 1, len(context.text), ".")]
    elif "?" not in context.text:
        yield edits


def _only_hinted(context: Context, edits: Sequence[Edit]) -> Draft:
    go_ahead = wording.bundled(__package__, "wording.yaml")["go_ahead"]
    fact = Fact(
        name="go_ahead",
        description="whether the user wants this done now",
        value=go_ahead.get(context.task.frame.action, go_ahead["other"]),
        kind="permission",
    )
    return Draft(edits, "absent", instead=(), visible=False, fact=fact)


def _indirect_intent(context: Context) -> Iterator[Draft]:
    order = _ORDER.match(context.text)
    if context.writes and order and not _LATER_ORDER.search(context.text, order.end()):
        yield from (_only_hinted(context, edits) for edits in (*_complaint(context, order), *_musing(context, order)))


def _proposed_hint(context: Context, proposal: Proposal) -> Draft:
    if not context.writes:
        raise Rejected("does not fit the task: a hint at a question may simply be answered")
    return _only_hinted(context, ())


def _subjects(context: Context) -> Iterator[tuple[str, str]]:
    """Kinds of aside, each with its subject. One that has no link to the request would read as bolted on."""
    frame = context.task.frame
    for slot in (slot for slot in frame.having("target") if slot.label == context.records(slot).identifier):
        names = (name for name, _ in other_records(context, slot) if re.match(r"[A-Za-z]", name))
        yield from (("about_a_record", name) for name in islice(names, 3))
    for slot in frame.having("resource")[:1]:
        if english.is_plural(rows := english.spoken(slot.value).lower()) and english.is_a_noun_phrase(rows):
            yield "about_the_table", rows
    yield from (("about_a_job", job) for job in shuffled(context.backend.related_jobs(context.task), context.rng))
    yield "about_nothing", ""


def _contextual_irrelevance(context: Context) -> Iterator[Draft]:
    # Nobody chats before a pasted text.
    if context.asks_for_something and context.text[0].isalpha():
        for kind, subject in _subjects(context):
            aside = wording.fill(context.rng.choice(wording.bundled(__package__, "asides.yaml")[kind]), other=subject)
            yield Draft(context.before(aside), "unchanged", keeps=[subject or aside.rstrip(".!")])


INDIRECT_INTENT = Fault(
    "intention", "indirect_intent", _indirect_intent, "a single request to change something", _proposed_hint
)
CONTEXTUAL_IRRELEVANCE = Fault(
    "intention",
    "contextual_irrelevance",
    _contextual_irrelevance,
    "words that ask for something",
    proposals.with_noise,
)
