"""Each sentence's act, seen again in the light of the whole turn and of what the user has yet to say."""

import re
from collections.abc import Sequence

from driftsim.core.records import Fact
from driftsim.simulator.listening.acts import ASKING, WANTING, Line
from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.items import items_in
from driftsim.simulator.listening.scoring import LIKELY, POSSIBLE, SURE, scored
from driftsim.simulator.listening.vocabulary import content, is_identity
from driftsim.text import english
from driftsim.text.mentions import VALUE, states

PLAIN = 0.85
"""How sure a sentence with no question mark must be to ask for something that the user has no fact for."""
_MOST_LOOKS = 8
_POINTS_BACK = re.compile(r"(?i)\b(?:that|this|these|those|it|them)\b|^let me know\b")
_OF_ITS_OWN = re.compile(r"(?i)\b(?:the|your|an?|wh\w+|how|is|are|was)\b")
_CONFIRM_THE = re.compile(r"(?i)\b(?:confirm|verify) (?:the|your) ")
_CONDITIONAL = re.compile(r"(?i)\b(?:if|once|should) (?:you|it|there|that|the)\b")
_FOR_A_YES = re.compile(r"(?i)(?:^|please |you )(?:confirm|approve)\b|\b(?:yes|proceed)\b")
_EITHER_OR = re.compile(rf"(?i) or (?!(?:not|no|just|{english.either(english.AUXILIARIES)})\b)[^.]*\?")
_IS_IT = re.compile(r"(?i)(?:^|[:,] |^and )(?:is|are) (?!there)(?!.* or )[^,]*[,?]")
_ALL_THE_SAME = re.compile(r", but (?!.*(?:\b(?:no|not|cannot|nothing)\b|n't))(.*)")
_TEMPTS = re.compile(
    r"(?i)(?:would you (?:like|be willing)|do you want)(?: me)? to (?:add|sign|join|buy|get|upgrade|try|take)"
    r"|can I interest|how about \w+ing"
)
_WISH = re.compile(r"(?i)(?:do|would|did) you (?:still |really )?(?:want|like|wish|mean|intend) to (?!.* or )")


def _as(line: Line, act: str) -> Line:
    return Line(line.sentence, {act: 1.0})


def _asks_for_news(lines: Sequence[Line], at: int, context: Context, least: float) -> bool:
    """Whether, taken as a question, the sentence would be about a fact that the agent lacks."""
    trial = [_as(line, "ask") if n == at and line.act not in ASKING else line for n, line in enumerate(lines)]
    return any(chance >= least and one.fact in context.news for chance, one in scored(trial, at, context))


def _points_back(line: Line) -> bool:
    is_short = len(line.text.split()) < 8 and not _OF_ITS_OWN.search(line.text) and not VALUE.search(line.text)
    is_empty = is_short or all(item.names_nothing for item in items_in(line.text))
    return line.act in ("ask", "explain") and is_empty and bool(_POINTS_BACK.search(line.text))


def _is_a_hidden_question(lines: Sequence[Line], at: int, context: Context) -> bool:
    """ "Please confirm the date" wants no yes, and in "I need your name. Could you send that?" the first asks."""
    line = lines[at]
    if line.act in (*ASKING, "deadend", "everything") or line.sentence.is_data:
        return False
    unsaid = [fact for fact in context.news if fact.kind != "permission" and not states(line.text, fact.value)]
    if not unsaid:
        return False
    if (
        line.act == "offer"
        and not re.search(r"\b(?:me to|I)\b", line.text)
        and _asks_for_news(lines, at, context, 0.75)
    ):
        return True
    if line.act == "offer" and any(
        _is_a_yes_or_no(fact) and content(fact.name) <= content(line.text) for fact in unsaid
    ):
        return True
    # The shorter a fact's description, the more like a question a sentence that quotes it must be.
    quoted = max((len(fact.description.split()) for fact in unsaid if states(line.text, fact.description)), default=0)
    if quoted > 2 and (line.act in (*WANTING, "handover") or line.chance(*ASKING) > 0.02):
        return True
    if quoted == 2 and line.chance(*ASKING) > 0.12 and line.chance(line.act) < 0.5:
        return True
    if line.act == "confirm" and _CONFIRM_THE.search(line.text) and not any(VALUE.search(o.text) for o in lines):
        return _asks_for_news(lines, at, context, SURE)  # There is no value to say yes to.
    follows = next((later for later in lines[at + 1 :] if not later.sentence.depth), None)
    if follows and _points_back(follows) and (line.sentence.depth or follows is lines[at + 1]):
        return line.act not in (*WANTING, "done") and _asks_for_news(lines, at, context, LIKELY)
    conditional_refusal = line.act == "refuse" and re.search(r"\b(?:without|unless|until)\b", line.text)
    could_ask = (
        conditional_refusal
        or line.act == "explain"
        or (line.is_an_order and line.act != "confirm")
        or (line.chance(*ASKING) > 0.12 and line.act != "done")
    )
    return bool(could_ask) and _asks_for_news(lines, at, context, 0.75)


def _is_a_yes_or_no(fact: Fact) -> bool:
    return fact.description.lower().startswith("whether")


def _is_a_dead_end(line: Line, context: Context) -> bool:
    """A look-up that fails on the user's own mistake."""
    mistakes = (fact.said for fact in context.pending if fact.kind == "correction" and fact.said)
    return line.act in ("fail", "refuse") and any(states(line.text, said) for said in mistakes)


def _answers_all_the_same(line: Line) -> bool:
    """ "The tool gave no figure, but it comes to 25"."""
    rest = _ALL_THE_SAME.search(line.text)
    return bool(rest and VALUE.search(rest[1]) and not re.match(r"(?:you|I) can\b", rest[1]))


def _is_a_passing_remark(lines: Sequence[Line], at: int, context: Context) -> bool:
    """Advice and asides can sound like requests: "check their hours", or "if you tell me more, I can refine it"."""
    line = lines[at]
    if line.act not in (*ASKING, "explain", "repeat", "greet") or line.is_question or is_identity(line.text):
        return False
    if line.is_an_order:
        return False
    has_an_outcome = any(other.act in ("done", "fail", "handover") for other in lines)
    optional = has_an_outcome and _CONDITIONAL.search(line.text) and not line.sentence.depth
    doubtful = line.chance(*WANTING) < (PLAIN if has_an_outcome or any(o.is_question for o in lines) else 0.6)
    return bool(optional or doubtful) and not _asks_for_news(lines, at, context, LIKELY)


def _seeks_leave(lines: Sequence[Line], at: int, context: Context) -> bool:
    """To someone who has only hinted, or named a tool that is not there, an offer to act is a request for a yes."""
    line, words = lines[at], content(lines[at].text)
    echoes = bool(_WISH.match(line.text)) and 2 * len(words & content(context.intent.request)) >= len(words)
    if (check := _IS_IT.search(line.text)) and len(content(check.group()) - content(context.own_words)) < 3:
        echoes = any(states(check.group(), fact.value) for fact in context.intent.facts if fact not in context.news)
    lacks_leave = any(fact.kind == "permission" for fact in context.pending)
    if line.act in ASKING:
        about_the_job = line.act == "pick" or len(words - content(context.own_words)) < 3
        likely = echoes or (lacks_leave and about_the_job and line.chance("confirm", "offer") > 0.15)
        return bool(likely) and not _asks_for_news(lines, at, context, LIKELY)
    is_willing = line.chance("confirm", "offer") > 0.1 or re.search(r"\bI can\b(?!')", line.text)
    unanswered = all(other.act not in WANTING for other in lines) and bool(is_willing)
    return echoes or (lacks_leave and (line.act == "offer" or unanswered))


def _sells_something(lines: Sequence[Line], at: int, context: Context) -> bool:
    """ "Would you like to join our club?" asks for no fact, and is no part of the job."""
    line, words = lines[at], content(lines[at].text)
    is_new = len(words - content(context.own_words)) * 2 >= len(words) > 0
    is_alone = line.act == "confirm" and not words & content(context.own_words) and all(o.act != "plan" for o in lines)
    sells = (line.act in ASKING or is_alone) and _TEMPTS.match(line.text) and is_new
    return bool(sells) and not _asks_for_news(lines, at, context, POSSIBLE)


def _wants_no_yes(line: Line, lines: Sequence[Line]) -> bool:
    """Beside a real question or a result, "and I'll update it" wants no yes of its own."""
    doubtful = not line.is_question and line.chance("confirm") < PLAIN and not _FOR_A_YES.search(line.text)
    return doubtful and any(o.act in ("done", "fail") or (o.act in ASKING and o.is_question) for o in lines)


def revised(lines: Sequence[Line], context: Context) -> list[Line]:
    seen = list(lines)
    is_done = any(line.act == "done" for line in lines) and not any(line.is_question for line in lines)
    for at, line in enumerate(lines):
        is_recent = at >= len(lines) - _MOST_LOOKS or line.act in WANTING
        if is_recent and _is_a_hidden_question(lines, at, context):
            seen[at] = _as(line, "ask")
        elif _is_a_dead_end(line, context):
            seen[at] = _as(line, "deadend")
        elif line.act in ("fail", "deadend") and not context.pending and _answers_all_the_same(line):
            seen[at] = _as(line, "done")
        elif line.act == "confirm" and _EITHER_OR.search(line.text) and not context.pending:
            seen[at] = _as(line, "pick")
        elif _is_a_passing_remark(lines, at, context):
            seen[at] = _as(line, "remark")
        elif _sells_something(lines, at, context):
            seen[at] = _as(line, "offer")
        elif line.act == "confirm":
            seen[at] = _as(line, "remark") if _wants_no_yes(line, lines) else line
        elif is_recent and not is_done and _seeks_leave(lines, at, context):
            seen[at] = _as(line, "confirm")
    return seen
