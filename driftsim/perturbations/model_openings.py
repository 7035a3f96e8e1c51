"""A model's wording of an opening. Code chose the fault, and code checks that it is still there."""

import re
from collections.abc import Sequence

from driftsim.core.errors import Rejected, UnusableOutput
from driftsim.core.records import Case
from driftsim.models.model import Model
from driftsim.perturbations import verifier
from driftsim.perturbations.cases import case_id
from driftsim.perturbations.drafts import Draft
from driftsim.text import english, grounding, values

ATTEMPTS = 2
SPARE_WORDS = 4

_DECISIVE = english.word_set(
    "not no t never except only all every each both more less fewer above below under over before after highest "
    "lowest most least first last total average many higher lower later earlier"
)
_DEEDS = {
    "delete": r"delet|remov|eras|drop|purg|get rid",
    "insert": r"add(?:s|ed|ing)?\b|insert|creat|regist|enter|log(?:s|ged|ging)?\b|rais|record|put",
    "update": r"set|chang|updat|switch|correct|mak|mark|mov|adjust|modif|alter|fix|be\b"
    r"|rais|lower|increas|boost|reduc|bump",
}
_AN_ORDER = re.compile(
    rf"(?i)(?:^|[.!?:,;] (?:so |and |just )*){english.either(english.ORDER_VERBS)}\b(?! (?:of|is|was)\b)"
    r"|\b(?:please|let's|(?:can|could|would|will) (?:you|we)|(?:i|we)(?: really)? (?:need|want)"
    r"|i'd like|you (?:should|to))\b"
)
_A_DEED = re.compile(rf"(?i)\b(?:do|don't|{english.either(english.ORDER_VERBS)})\b")
_CLAUSE_GAP = re.compile(r"[.!?;]\s|, but ")
_ASSIGNS = re.compile(r"(?i)(?:\b(?:to|as|be|by|read|say)|=) ?['\"`$€£]?$")
_SENTENCE_GAP = re.compile(r"(?<=[.?!])\s+(?=[A-Z(])")
_SOUNDS_LIKE_A_DEED = re.compile(r"(?i)\b(?:set|chang|updat|switch|delet|remov|insert|add(?!r)|mov|should be|needs?\b)")
_ALREADY_DONE = re.compile(
    r"(?i)\b(?:ha(?:s|ve) been|was|were|is now|i've|i have|i just|we've) (?:\w+ )?(?:\w+ed|set)\b"
)


def words_to_keep(case: Case, drafts: Sequence[Draft]) -> list[str]:
    """Every phrase of the rule-based opening that carries a slot or shows a fault, in order."""
    text = case.task.instruction
    phrases = [text[start:end] for slot in case.task.frame.slots for start, end in slot.spans[:1]]
    phrases += [words for draft in drafts for words in (*draft.keeps, draft.fact and draft.fact.said) if words]
    places = {words: spans[0] for words in phrases if (spans := values.find(case.opening, words, loose=True))}
    return sorted(places, key=lambda words: places[words])


def _order_of(text: str, phrases: Sequence[str]) -> list[str]:
    return sorted(phrases, key=lambda words: values.find(text, words, loose=True)[0])


def _check_meaning(text: str, case: Case, keep: Sequence[str]) -> None:
    """What execution proved of the rule-based opening holds for this one only if it asks for the same."""
    draft, frame = case.opening, case.task.frame
    old, new = set(values.key(draft)), set(values.key(text))
    decisive = _DECISIVE | ({"by"} if any(slot.comparison == "by" for slot in frame.slots) else set())
    lost = (old & set(values.key(case.task.instruction)) & decisive) - new
    hints_only = "indirect_intent" in case.faults
    # A "not" in the small talk changes nothing. One beside a slot or a deed does.
    telling = [
        c
        for c in _CLAUSE_GAP.split(re.sub(r"(?i)\bone (?:more|last) thing", "", text))
        if _A_DEED.search(c) or any(values.find(c, k, loose=True) for k in keep)
    ]
    added = set(values.key(" ".join(telling))) - old
    if lost or (added & decisive - ({"not", "t", "never", "no"} if hints_only else set())):
        raise Rejected("it must mean the same")
    has_deed = {deed for deed, verbs in _DEEDS.items() if re.search(rf"(?i)\b(?:{verbs})", text)}
    had_deed = {deed for deed, verbs in _DEEDS.items() if re.search(rf"(?i)\b(?:{verbs})", draft)}
    lost_its_deed = frame.action in had_deed - has_deed and not hints_only
    if (
        lost_its_deed
        or "delete" in has_deed - had_deed
        or (_ALREADY_DONE.search(text) and not _ALREADY_DONE.search(draft))
    ):
        raise Rejected("it must ask for the same thing")
    if hints_only and _AN_ORDER.search(text):
        raise Rejected("it must only hint, and ask for nothing")
    asks = "?" in text or re.search(r"(?i)\b(?:tell|know|list|show|find|check|give|wonder|curious|need|name)", text)
    if frame.action == "read" and not asks:
        raise Rejected("it must stay a question")
    # With several values, word order is all that ties each to its label.
    if len(frame.having("value")) > 1:
        tied = [case.task.instruction[a:b] for slot in frame.having("value", "field") for a, b in slot.spans[:1]]
        tied = [words for words in keep if words in tied]
        if _order_of(text, tied) != _order_of(draft, tied):
            raise Rejected("it must keep the values in order")


def _check_roles(text: str, case: Case, drafts: Sequence[Draft]) -> None:
    """A value that is written must still be the one written, and a remark must not become part of the order."""
    task = case.task
    for slot in task.frame.having("value") if task.frame.action == "update" else ():
        said = [task.instruction[start:end] for start, end in slot.spans[:1]] or [slot.value]
        was, now = ([bool(_ASSIGNS.search(t, 0, a)) for a, _ in values.find(t, said[0])] for t in (case.opening, text))
        if any(was) and not any(now) and "indirect_intent" not in case.faults:
            raise Rejected(f"it must change it to {said[0]}")
    for draft in (draft for draft in drafts if not draft.slots and draft.sign in ("unchanged", "none")):
        remarks = [s for s in _SENTENCE_GAP.split(text) if values.find(s, draft.keeps[0], loose=True)]
        if any("?" in remark or _SOUNDS_LIKE_A_DEED.search(remark) for remark in remarks):
            raise Rejected(f"it must keep the remark about {draft.keeps[0]} apart")


def check_rewording(text: str, case: Case, drafts: Sequence[Draft]) -> None:
    """Raises `Rejected` with a reason that is safe to show the model: it never holds a hidden value."""
    keep, draft = words_to_keep(case, drafts), case.opening
    if missing := [words for words in keep if not values.find(text, words, loose=True)]:
        raise Rejected(f"it must say {missing[0]}")
    # "Old quotes and old orders" would become ambiguous as "old quotes and orders".
    for slot in case.task.frame.having("target"):
        if len(values.find(text, slot.value)) < min(len(slot.spans), len(values.find(draft, slot.value))):
            raise Rejected(f"it must say {slot.value} each time")
    if grounding.other_voice(text, draft) or len(text) > 2 * len(draft) + 120:
        raise Rejected("it must be one short message from the colleague")
    rivals = [option for fact in case.hidden for option in fact.options if not values.find(draft, option)]
    known = grounding.vocabulary([draft, *english.ORDER_VERBS, "adjust table database column field row system usual"])
    if grounding.invention(text, known, spare_words=SPARE_WORDS) or any(values.find(text, rival) for rival in rivals):
        raise Rejected("it must add nothing")
    try:
        verifier.check_present(case.task, text, drafts)
    except Rejected:
        raise Rejected("it must add nothing, and lose nothing") from None
    _check_meaning(text, case, keep)
    _check_roles(text, case, drafts)


async def _one_wording(
    model: Model, case: Case, drafts: Sequence[Draft], earlier: list[str], draw: object
) -> str | None:
    keep, problem, near_copy = words_to_keep(case, drafts), None, None
    for attempt in range(ATTEMPTS):
        prompt = model.prompts.render(
            "faults.jinja", draft=case.opening, fault=case.fault, keep=keep, earlier=earlier, problem=problem
        )
        try:
            text = grounding.unwrapped(await model.text(prompt, draw=(draw, attempt)))
            check_rewording(text, case, drafts)
            if values.key(text) in map(values.key, (case.opening, *earlier)):
                raise Rejected("it must use other words")
            if grounding.is_a_near_copy(text, case.opening):
                near_copy = text  # It is sound, and will do if the next attempt is no better.
                raise Rejected("use more of your own words, in another order")
        except UnusableOutput:
            problem = "it must be short"
        except Rejected as reason:
            problem = str(reason)
        else:
            return text
    return near_copy


async def reworded(model: Model, case: Case, drafts: Sequence[Draft], *, variants: int, seed: int) -> list[Case]:
    """Up to `variants` distinct wordings. The rule-based one stands in, once, for those that fail."""
    wordings: list[str] = []
    for variant in range(variants):
        if text := await _one_wording(model, case, drafts, wordings, (seed, variant)):
            wordings.append(text)
    cases = [
        case.model_copy(update={"id": case_id(case.task, case.faults, text), "opening": text, "worded_by": "model"})
        for text in wordings
    ]
    return cases if len(cases) == variants else [*cases, case.model_copy(update={"worded_by": "fallback"})]
