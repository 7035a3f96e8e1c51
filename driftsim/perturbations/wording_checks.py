"""What code can check in an opening that was written afresh, whoever wrote it."""

import re
from collections.abc import Sequence

from driftsim.core.errors import Rejected
from driftsim.core.records import Task
from driftsim.perturbations import verifier
from driftsim.perturbations.drafts import Draft
from driftsim.perturbations.readability import is_english
from driftsim.text import english, values

_SPARE_CHARACTERS = 240
_NOT_A_MESSAGE = re.compile(
    r"(?im)</?think|^\W*(?:assistant|customer|user|agent|message|request|change|style|setting|keep.*|note|reply) ?:"
    r"|\n\s*\n|```|\*\*|\[[\w ]+\]|\{\w*\}|__|\b(\w+) (?:that|those) \1\b"
    r"|\b(?:as an ai|(?:help|assist) you|you're welcome|will now|rewrit\w+|reword\w*"
    r"|(?:would|do) you (?:like|want) me to)\b"
)
_POINTS_TO_A_GAP = re.compile(
    r"(?i)(?:\.\.\.|…)\W*$"
    r"|\b(?:(?:not |n't |un)(?:specif|provid|mention|stat)\w+ed|missing|omit\w*|leave out|forgot to)\b"
)
_SMALL_NUMBERS = {*english.NUMBER_WORDS, *english.ORDINAL_WORDS} - {"zero", "one", "two", "first", "second"}
_CLAUSE_END = re.compile(r"[,.;:!?()](?:\s|$)|\(|\n| (?:btw|but|anyway|though) ")
_A_DEMAND = re.compile(
    rf"(?i)^\W*(?:(?:also|and|then|please|oh) )*(?:{english.either(english.ORDER_VERBS)} (?:the|an?|it)"
    r"|check|find|include|ensure|make sure|consider|compare|use|don't forget|(?:can|could) you"
    r"|what(?! an? )|how|it (?:should|must|needs))\b"
)
_NEGATION = re.compile(
    r"(?i)\b(?:not|no|none|never|without|except|exclud\w+|non|zero|lack\w*|other than|cannot"
    rf"|(?:{english.either(english.AUXILIARIES)}|ca|wo)n['’]?t)\b"
)
_FORBIDS = re.compile(rf"(?i)\b(?:do not|don['’]?t|never) {english.either(english.ORDER_VERBS)}\b")
_DELETES = re.compile(r"(?i)\b(?:delet|remov|eras|purg|get rid)")
_AN_ORDER = re.compile(
    rf"(?i)(?:^|[.!?:;] (?:so |and |just )*){english.either(english.ORDER_VERBS)} (?:the|an?|my|our|it|this|that)\b"
    r"|\b(?:please|pls|let's|(?:can|could|would|will) (?:you|u)|i(?: really)? (?:need|want) (?:you|to)|i'd like)\b"
)
_ALREADY_DONE = re.compile(
    rf"(?i)\b(?:ha(?:s|ve) been|i've|i have|we've) (?:now )?"
    rf"(?:set|{english.either(verb.removesuffix('e') for verb in english.ORDER_VERBS)}ed)\b"
)


def words_to_keep(task: Task, drafts: Sequence[Draft]) -> list[str]:
    """The words that carry an intact slot, in the instruction's order, and those that show a fault."""
    intact = sorted(verifier.intact_slots(task, drafts), key=lambda slot: slot.spans)
    kept = [task.instruction[slice(*slot.spans[0])] for slot in intact]
    return list(dict.fromkeys([*kept, *(words for draft in drafts for words in draft.keeps)]))


def _check_english(text: str, task: Task, drafts: Sequence[Draft]) -> None:
    """The slips of small models that a reader of their own size lets through."""
    request = task.instruction
    for draft in (draft for draft in drafts if draft.drops):
        request = request.replace(draft.drops, " ")
    is_a_hint = any(draft.instead == () for draft in drafts)
    if (lost := _NEGATION.search(request)) and not _NEGATION.search(text):
        raise Rejected(f'it must keep the sense of "{lost.group()}"')
    for pattern in () if is_a_hint or task.frame.action == "read" else (_FORBIDS, _ALREADY_DONE):
        if (found := pattern.search(text)) and not pattern.search(request):
            raise Rejected(f'it must ask for the same thing, and "{found.group()}" does not')
    if task.frame.action != "delete" and (found := _DELETES.search(text)) and not _DELETES.search(request):
        raise Rejected("it must ask for the same thing, and remove nothing")
    for draft in drafts:
        if draft.fact and draft.fact.kind == "value" and not draft.keeps:
            if (gap := _POINTS_TO_A_GAP.search(text)) and not _POINTS_TO_A_GAP.search(request):
                raise Rejected(f'it must not point to the gap, as "{gap.group()}" does')
        elif draft.sign == "unchanged" and draft.keeps and not values.find(request, draft.keeps[0]):
            clauses = [clause for clause in _CLAUSE_END.split(text) if values.find(clause, draft.keeps[0], loose=True)]
            if len(clauses) == 1 and _A_DEMAND.search(clauses[0]) and len(_CLAUSE_END.split(text.strip(".?! "))) > 1:
                raise Rejected(f'"{draft.keeps[0]}" must be in a remark of its own, which asks for nothing')
    if is_a_hint and (order := _AN_ORDER.search(text)):
        raise Rejected(f'it must only hint, and "{order.group().strip(". ")}" asks')


def check_wording(text: str, task: Task, drafts: Sequence[Draft]) -> None:
    """Raises `Rejected` with what to tell the writer."""
    request, keep = task.instruction, words_to_keep(task, drafts)
    is_other = (found := _NOT_A_MESSAGE.search(text)) and found.group().lower() not in request.lower()
    if is_other or len(text) > 2 * len(request) + _SPARE_CHARACTERS:
        raise Rejected("it must be one short message in the person's own voice")
    if missing := [words for words in keep if not values.find(text, words, loose=True)]:
        raise Rejected(f'it must say "{missing[0]}"')
    for slot in verifier.intact_slots(task, drafts):
        is_written_as_said = slot.role == "value" and slot.value in request and not slot.value.islower()
        if is_written_as_said and values.fold(slot.value) in values.fold(text) and slot.value not in text:
            raise Rejected(f'it must say "{slot.value}" with its capitals')
    try:
        verifier.check_content(task, text, drafts)
    except Rejected as reason:
        hidden = english.listed([f'"{draft.fact.value}"' for draft in drafts if draft.fact])
        raise Rejected(str(reason).removeprefix("not present: ") + f". Leave out {hidden}" * bool(hidden)) from None
    sources = " ".join(
        [request, *keep, *(slot.value for slot in task.frame.slots), *(e.text for d in drafts for e in d.edits)]
    )
    known = set(values.key(sources))
    if number := next((word for word in values.key(text) if word[-1].isdigit() and word not in known), None):
        raise Rejected(f"it must add no number, such as {number}")
    spelled = (word for word in values.key(text) if word in _SMALL_NUMBERS and word not in known)
    if number := next((n for n in spelled if (english.NUMBER_WORDS | english.ORDINAL_WORDS)[n] not in known), None):
        raise Rejected(f"it must add no number, such as {number}")
    # The request may only imply a value, as "French" does France.
    for slot in task.frame.having("target") if any(draft.drops for draft in drafts) else ():
        if not slot.spans and len(slot.value) > 2 and values.find(text, slot.value):
            raise Rejected(f'it must not say "{slot.value}"')
    for fact in (draft.fact for draft in drafts if draft.fact):
        if rival := next(
            (one for one in fact.options if values.find(text, one) and not values.find(sources, one)), None
        ):
            raise Rejected(f'it must not say "{rival}"')
    if is_english(task):
        _check_english(text, task, drafts)
