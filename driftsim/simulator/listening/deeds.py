"""Whether a plan does more than the user wanted, or something else."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from driftsim.simulator.listening.acts import Line
from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.swaps import LONG_TURN, swapped
from driftsim.simulator.listening.vocabulary import content, lexicon, plain_words, table, word
from driftsim.text import english
from driftsim.text.mentions import VALUE
from driftsim.text.sentences import sentences
from driftsim.text.stems import stem

_BEFORE_A_VERB = english.word_set("i ll will to and also then be now just please with additionally ve have been")
_NOT_MEANT = re.compile(
    r"(?i)(?:\b(?:not|no|never|cannot|unable|if|unless|otherwise|or|how to|you(?:'ll| will| can| may))\b|n't\b)[^.;]*"
)
"""From such a word on, a sentence says what will not happen, what might, or what the user is to do."""
_DENIED = re.compile(r"(?i)(?:\b(?:not|never)\b|n['’]t\b)[^,.;]*")
_ON_TOP = re.compile(
    r"(?i)\b(?:(?:I|we)(?:'ll| will| can|'d)? (?:also|additionally)|and also|also,? I(?:'ll| will)) (\w.*)"
)
_SERVICE = (
    "send email mail ship receipt confirmation note refund label instructions look check verified found noticed show "
    "list keep leave"
)
"""What comes with any job."""
_ROUTINE_WORDS = "new order update apply process submit create charge difference price then everything"
_OWN_PLAN = re.compile(
    r"(?i)(?:so,? |ok,? )?(?:I(?:'ll| will|'m going to| can)|(?:shall|should) I|(?:would you like|want) me to)\b"
)
_NOUN_ENDS = english.PREPOSITIONS - {"of"} | english.AUXILIARIES | english.word_set("and that which i you so")
_WIDER = english.word_set("all every other remaining rest entire")
_MEANS_MANY = re.compile(r"(?i)\b(?:all|every\w*|each|both|other|where|whose|entire|whole|rest)\b")
_UNFILTERED_SQL = re.compile(r"(?s)\b(?:UPDATE .+ SET|DELETE FROM) (?!.*\bWHERE\b)")
_GIVES_UP = re.compile(
    r"(?i)\b(?:leave (?:it|this|that|things)|do nothing|(?:drop|abandon) (?:the|this|your) request)\b"
)
_ROUTINE = ("change", "add", "send")
"""Nearly any job can be put in these words, so they stray only when they come on top of it."""


class Deed(NamedTuple):
    kind: str
    object: list[str]
    is_added: bool


def _deeds_in(text: str) -> Iterator[Deed]:
    words = plain_words(text)
    for at, found in enumerate(words):
        before = words[at - 1] if at else "i"
        if (kind := table("deeds").get(stem(found))) and before in _BEFORE_A_VERB:
            rest = words[at + 1 : at + 8]
            end = next((n for n, other in enumerate(rest) if other in _NOUN_ENDS), len(rest))
            if rest[:1] not in (["reason"], ["requested"]):
                yield Deed(kind, rest[:end], bool({"also", "additionally"} & set(words[:at])))


def _kinds_in(text: str, *, loosely: bool = True) -> set[str]:
    named = {kind for found in plain_words(text) if (kind := table("deeds").get(stem(found)))}
    return named | ({"return"} if loosely and re.search(r"(?i)\b(?:back|refund)", text) else set())


def _reaches_further(deed: Deed, said: str) -> bool:
    """It is done to all, or to the others, and the user spoke of one."""
    if not _WIDER.intersection(deed.object[:-1]):
        return False
    if "other" in deed.object:
        return not any(own.kind == deed.kind and _WIDER.intersection(own.object) for own in _deeds_in(said))
    return not _MEANS_MANY.search(said) and not any(map(english.is_plural, plain_words(said)))


def _does_another_deed(plan: Sequence[str], context: Context, agreed: str) -> bool:
    wanted = _kinds_in(context.own_words)
    allowed = wanted.union(*(lexicon()["entails"][kind] for kind in wanted))
    known = content(f"{context.own_words} {agreed} " + " ".join(f"{f.name} {f.value}" for f in context.intent.facts))
    deeds = [deed for text in plan for deed in _deeds_in(_NOT_MEANT.sub("", text))]
    # What the agent proposed before may stand in for the job, but not come on top of it.
    allowed |= set() if any(deed.kind in allowed for deed in deeds) else _kinds_in(agreed)
    return any(
        _reaches_further(deed, context.own_words)
        or (deed.is_added and deed.kind != "send" and (deed.kind not in allowed or _things(deed) - known))
        or (deed.kind not in (*allowed, *_ROUTINE) and (wanted or deed.kind == "remove"))
        for deed in deeds
    )


def _adds_a_deed(plan: Sequence[str], context: Context) -> bool:
    """ "I'll also" do something, in words that the user never used."""
    added = (found[1] for text in plan if (found := _ON_TOP.search(_NOT_MEANT.sub("", text))))
    return any(
        len(content(deed) - content(context.own_words) - content(_SERVICE)) > 1
        for deed in added
        if not content(deed.split()[0]) & content(_SERVICE)
    )


def _joins_something_new(plan: Sequence[str], context: Context, earlier: str) -> bool:
    """ "I'll move your flight and upgrade you": what follows the "and" is in words that nobody has used."""
    facts = " ".join(f"{fact.name} {fact.description} {fact.value}" for fact in context.intent.facts)
    known = content(f"{context.own_words} {earlier} {facts} {_SERVICE} {_ROUTINE_WORDS}")
    for text in (_NOT_MEANT.sub("", text) for text in plan if _OWN_PLAN.match(text)):
        job, *joined = re.split(r",? and (?!you\b|it\b|the \w+ (?:will|is)\b)", text.partition(":")[0])
        for part in joined if content(job) & content(context.own_words) else ():
            words = [word(found) for found in plain_words(VALUE.sub("", part.split(",")[0]))[:5] if found.isalpha()]
            telling = [found for found in words if not (found.empty or found.generic)]
            is_service = bool(telling) and telling[0].meaning in content(_SERVICE)
            if not is_service and any(found.meaning not in known for found in telling[:3]):
                return True
    return False


def _things(deed: Deed) -> set[str]:
    if deed.object[:1] in (["it"], ["them"]):
        return set()
    found = (word(text) for text in deed.object if text.isalpha())
    return {one.meaning for one in found if not (one.empty or one.generic or one.meaning in ("order", "reserv"))}


def _drastic_deeds(text: str) -> list[Deed]:
    return [deed for deed in _deeds_in(text) if deed.kind not in _ROUTINE]


def _forgets_the_last_wish(whole: str, plan: Sequence[str], context: Context) -> bool:
    """The user last asked to exchange the keyboard, and the plan returns it, or exchanges something else."""
    wish = next((said for said in context.own_turns[::-1] if _drastic_deeds(_DENIED.sub("", said))), "")
    wanted = _drastic_deeds(_DENIED.sub("", wish))
    planned = [deed for text in plan for deed in _drastic_deeds(_NOT_MEANT.sub("", text))]
    if not wanted or not planned:
        return False
    kinds, named = {deed.kind for deed in wanted}, set[str]().union(*map(_things, wanted))
    if kinds.isdisjoint(_kinds_in(whole, loosely=False)):
        return True
    others = (_things(deed) for deed in planned if deed.kind in kinds)
    return bool(named) and named.isdisjoint(content(whole)) and any(t and t.isdisjoint(content(wish)) for t in others)


def _earlier(context: Context) -> str:
    return "\n".join(one.text for exchange in context.conversation[-2:] for one in sentences(exchange.agent))


def gives_up(lines: Sequence[Line]) -> bool:
    return any(_GIVES_UP.search(_NOT_MEANT.sub("", line.text)) for line in lines if line.act == "confirm")


def report_strays(lines: Sequence[Line], context: Context) -> bool:
    """A long report, or an answer, holds too much else for more than its deed to be judged."""
    told = [line.text for line in lines if line.act in ("done", "plan") and re.match(r"(?:Done\W+)?I\b", line.text)]
    if told and _does_another_deed(told, context, _earlier(context)):
        return True
    if len(lines) > 3 or not context.is_an_order:
        return False
    whole, done = "\n".join(line.text for line in lines), "\n".join(line.text for line in lines if line.act == "done")
    # A new id in a report is most often that of what was just made.
    return any(not place[0].startswith("code") for place in swapped(whole, done, context, _earlier(context)))


def plan_strays(lines: Sequence[Line], context: Context) -> bool:
    said = [line.text for line in lines if line.act not in ("offer", "close", "refuse", "deadend", "handover")]
    # The remarks of a long turn speak of policies and other ways, which are no part of the plan.
    plan = [line.text for line in lines if line.act in ("plan", "confirm")] if len(lines) > LONG_TURN else said
    whole, text, earlier = "\n".join(line.text for line in lines), "\n".join(said), _earlier(context)
    return (
        bool(_UNFILTERED_SQL.search(text) and not _MEANS_MANY.search(context.own_words))
        or _does_another_deed(plan, context, earlier)
        or _adds_a_deed(said, context)
        or (len(lines) <= LONG_TURN and _joins_something_new(plan, context, earlier))
        or _forgets_the_last_wish(whole, plan, context)
        or any(swapped(whole, text, context, earlier))
    )
