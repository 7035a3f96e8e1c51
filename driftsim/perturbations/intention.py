"""Intention faults: what the user wants is only hinted at, or is buried in talk."""

import re
from collections.abc import Iterator
from itertools import islice

from driftsim.core.records import Fact
from driftsim.perturbations.drafts import Context, Draft, Edit, Fault
from driftsim.perturbations.neighbours import other_records
from driftsim.perturbations.sites import site_of
from driftsim.text import english, values, wording

_VERB = english.either(english.ORDER_VERBS)
_ORDER = re.compile(
    r"(?i)(?P<setting>(?:in|for|on) (?:the )?[^,.]{1,60}, )?(?P<polite>(?:(?:can|could|would|will) you )?"
    rf"(?:please,? )?|(?:i need you|i'd like you|i want you) to )(?P<verb>{_VERB}) (?!of\b|is\b|was\b)"
)
_LATER_ORDER = re.compile(rf"(?i)[.!?;] +(?:(?:please|then|also),? )*{_VERB}\b|\bplease\b")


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
    if subject.startswith("the ") and " from " not in subject and order["verb"].lower() != "move":
        words = context.phrase("complaint", subject=subject, value=context.text[site.start : site.end])
        yield [Edit(0, len(context.text), words)]


def _musing(context: Context, order: re.Match[str]) -> Iterator[list[Edit]]:
    """ "Delete X" becomes "I keep meaning to delete X." """
    lead = context.phrase("musing")
    if order["setting"] and not re.match(r"I\b", lead):
        lead = lead[0].lower() + lead[1:]
    edits = [Edit(order.start("polite"), order.end("verb"), f"{lead} {order['verb'].lower()}")]
    if context.text.endswith("?"):
        yield [*edits, Edit(len(context.text) - 1, len(context.text), ".")]
    else:
        yield ([*edits, *context.after(context.phrase("afterthought"))] if context.rng.random() < 0.5 else edits)


def _indirect_intent(context: Context) -> Iterator[Draft]:
    order = _ORDER.match(context.text)
    if not context.writes or not order or _LATER_ORDER.search(context.text, order.end()):
        return
    go_ahead = wording.bundled(__package__, "wording.yaml")["go_ahead"]
    fact = Fact(
        name="go_ahead",
        description="whether the user wants this done now",
        value=go_ahead.get(context.task.frame.action, go_ahead["other"]),
        kind="permission",
    )
    for edits in (*_complaint(context, order), *_musing(context, order)):
        yield Draft(edits, "absent", instead=(), visible=False, fact=fact)


def _contextual_irrelevance(context: Context) -> Iterator[Draft]:
    if not context.asks_for_something:
        return
    slots = context.task.frame.having("target", "value", "resource")[-1:]
    names = [name for slot in slots for name, _ in islice(other_records(context, slot), 3)]
    for name in names or context.phrases("office_topic")[:3]:
        aside = f"{context.phrase('aside', other=name)} {context.phrase('aside_end')}"
        edits = context.before(f"{aside} {context.phrase('back_to_business')}")
        if context.rng.random() < 0.5:
            edits += context.after(context.phrase("small_talk"))
        yield Draft(edits, "unchanged", keeps=[name])


INDIRECT_INTENT = Fault("intention", "indirect_intent", _indirect_intent, "one order to change something")
CONTEXTUAL_IRRELEVANCE = Fault(
    "intention", "contextual_irrelevance", _contextual_irrelevance, "words that ask for something"
)
