"""The rules that no listener overrides."""

from collections.abc import Sequence
from dataclasses import replace

from driftsim.simulator.language import is_english
from driftsim.simulator.listening.acts import WANTING, Line, lines_of
from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.vocabulary import content, is_identity
from driftsim.simulator.turns import Ask, Heard
from driftsim.text.mentions import VALUE, states

CERTAIN = 0.95


def _plain_words_count(heard: Heard, local: Heard, lines: Sequence[Line]) -> Heard:
    """A plain question is no goodbye, and a bare courtesy asks for nothing."""
    asks_plainly = any(line.is_question and line.chance(*WANTING) >= CERTAIN for line in lines)
    if asks_plainly and not (heard.asks or heard.wants or heard.overlooked):
        return replace(heard, asks=local.asks, wants=local.wants)
    if all(line.chance("close") >= CERTAIN for line in lines):
        return replace(heard, asks=(), right=(), wrong=())
    return heard


def _permission_is_a_yes(heard: Heard, context: Context) -> Heard:
    """It has no value to get right or wrong, and to ask for it is to want a yes."""
    permissions = {fact.name for fact in context.intent.facts if fact.kind == "permission"}
    asked = any(ask.fact in permissions for ask in heard.asks) or (heard.wants and permissions & set(heard.right))
    return replace(
        heard,
        wants="yes" if asked and heard.status != "done" else heard.wants,
        asks=tuple(ask for ask in heard.asks if ask.fact not in permissions),
        right=tuple(name for name in heard.right if name not in permissions),
        wrong=tuple(name for name in heard.wrong if name not in permissions),
    )


def _only_what_was_put(heard: Heard, local: Heard, turn: str, context: Context) -> Heard:
    """A hidden fact is confirmed only if the turn names its value, and corrected only if it puts something forward."""
    named = {
        fact.name
        for fact in context.pending
        # A reading has no fixed words.
        if states(turn, fact.value) or (fact.kind == "choice" and content(fact.value) & content(turn))
    }
    pending, at_issue = {fact.name for fact in context.pending}, {*local.wrong, *(ask.fact for ask in heard.asks)}
    says_something = bool(VALUE.search(turn)) or len(content(turn) - content(context.intent.request)) > 1

    def can_be_wrong(name: str) -> bool:
        # A new address does not make their own postcode wrong.
        return name in at_issue or (not is_identity(name) and (says_something or name not in pending))

    right = tuple(name for name in heard.right if name in named or name not in pending)
    return replace(heard, right=right, wrong=tuple(filter(can_be_wrong, heard.wrong)))


def _true_option_is_picked(heard: Heard, lines: Sequence[Line], context: Context) -> Heard:
    spoken_of = {*(ask.fact for ask in heard.asks), *heard.wrong, *(heard.right if heard.wants == "yes" else ())}
    if not (heard.asks or heard.wants in ("unclear", "meaning")) or any(f.name in spoken_of for f in context.pending):
        return heard
    options = "\n".join(
        line.text for line in lines if line.act in ("pick", "option") or line.sentence.is_data or " or " in line.text
    )
    if not (picked := [fact for fact in context.pending if len(fact.value) > 2 and states(options, fact.value)]):
        return heard
    asks = (*(ask for ask in heard.asks if ask.fact or ask.identity), Ask(picked[0].name, offered=True))
    return replace(heard, asks=asks, wants=heard.wants if heard.wants == "yes" else None)


def upheld(heard: Heard, local: Heard, turn: str, context: Context) -> Heard:
    """What any listener heard, put right where the words of the turn leave no doubt. `local` is the local one's."""
    lines = lines_of(turn, context.intent.request)
    if is_english(turn):
        heard = _plain_words_count(heard, local, lines)
    if heard.wants == "extra" and heard.status == "done" and not any(line.is_question for line in lines):
        heard = replace(heard, wants=None)  # "I can also do X if you like" waits for no answer.
    heard = _only_what_was_put(_permission_is_a_yes(heard, context), local, turn, context)
    return heard if any(ask.pick for ask in heard.asks) else _true_option_is_picked(heard, lines, context)
