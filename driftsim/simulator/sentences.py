"""Cutting an agent's turn into sentences, and saying what each one does."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from driftsim.core import dates, english

Purpose = Literal[
    "request", "confirm", "offer", "catch_all", "open_question", "greeting", "blocker", "refusal",
    "handover", "done", "goodbye", "looking", "promise", "statement",
]  # fmt: skip

WH = english.either(english.WH_WORDS)
AUXILIARY = english.either(english.AUXILIARIES - {"be", "been", "being"})
VALUE = re.compile(
    rf"(?i:{dates.PATTERN})|\"[^\"\n]+\"|(?<!\w)'[^'\n]+'(?!\w)|\S+@\S+\w|[$€£#]?\b[\w-]*\d(?:[\w.,:/-]*\w)?"
    r"|(?<=[\w,:=] )(?!(?:I|ID|IDs)\b)[A-Z][\w&.-]*\w(?: [A-Z][\w&.-]*\w)*"
)
"""What looks like a value: a date, quoted text, an address, anything with a digit, or a proper name."""


def _pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


ASKING = _pattern(
    r"\b(?:(?:could|can|would|will) you|please|kindly|if you(?: could| can)?)(?: please| also| kindly| first)*"
    r" (?:provide|give|tell|share|send|specify|confirm|clarify|verify|enter|supply|choose|select|pick|state"
    r"|indicate|let me know|list|describe|double-check|remind)\b(?: (?:me|us))?(?: (?:with|of))?",
    r"\b(?:let me know|tell me|(?:may|can|could) i (?:have|get|ask(?: for)?|know)|do you (?:know|have))\b",
    r"\b(?:i|we)(?:'ll| will|'d| would| still| just| also| first| do)* (?:need|require|like to know)"
    r"(?: to (?:know|have|confirm|verify|gather|get|collect|ask))?\b(?! to\b)",
    r"\b(?:once|if|when|as soon as) (?:i (?:have|get|know)|you (?:give|tell|send|share)(?: me)?)\b(?! (?:a|any) )",
    r"\bfeel free to (?:share|provide|send|give me|tell me)\b|(?P<passive> (?:is|are) (?:needed|required)\b)",
    r"^(?:provide|specify|give me|enter|choose|select|confirm)\b",
)
_COURTESY = _pattern(
    r",? (?:or|and) (?:is there|if (?:you|there)|do you need)\b.*\b(?:else|more|other|further)\b.*",
    r".*\b(?:(?:anything|something) else (?:i|that i|you|we|to|today|within)|anything else\?|further "
    r"(?:assistance|help|questions)|(?:any )?other (?:questions|concerns)"
    r"|feel free to (?:ask|reach|contact|let|get)|don't hesitate)(?!.*\?.).*",
    r"^(?:if|once|should) you\b.*\blet me know\W*(?:,? and (?:i|we)\b.*)?$",
    r"^(?:please )?let me know if (?:you (?:need|have|require)|there|i can)\b.*",
)
_ACTS: tuple[tuple[Purpose, re.Pattern[str]], ...] = (
    (
        "greeting",
        _pattern(r"\b(?:how|what) (?:can|may) i (?:help|assist|do for)\b(?!.*\b(?:else|further)\b)"),
    ),
    (
        "offer",
        _pattern(
            r"^(?:would you like|do you want|shall i|should i|can i|may i)\b.*\b(?:also|as well|too\?|"
            r"(?:transfer|connect) you|speak (?:to|with))"
        ),
    ),
    (
        "confirm",
        _pattern(
            r"\bconfirm(?:ing)?(?:\W*$|[:,]| (?:if|whether|that|you|the following|these|this|the details|by|with"
            r"|and|so|before)\b)",
            r"^(?:just )?(?:to confirm|confirming|to be (?:sure|clear))\b(?!.*\b(?:what|which|who|where|when)\b)",
            r"(?:^|, |\b(?:is|does) )(?:that|this|everything|it|all)? ?(?:all |look |sound )?"
            r"(?:correct|right|ok|okay|alright|good|fine|acceptable)(?: with you| to you)?\?",
            r"\bare you (?:sure|happy|ok|okay|ready to)\b|\(y(?:es)?/no?\)|\bdo i have your\b|\breview the following\b",
            r"\b(?:is|are) (?:these|those|this|that|the above)\b.*\b(?:correct|right|what you)\b",
            r"\bi can do (?:that|this|it)\b.*\bif you(?:'d| would)? (?:like|want)\b|\bjust say the word\b",
            r"^(?:ok(?:ay)? to |ready to )?(?:proceed|go ahead|continue)\b.*\?",
            r"\blet me know if (?:you(?:'d| would)? (?:like|want|wish) (?:me )?to|i should"
            r"|(?:that|this) (?:is|looks|works))\b(?!.* or )",
        ),
    ),
)
_PROPOSING = _pattern(
    r"(?:^|[,;:–—-] ?|\b(?:so|and|but) )(?:(?:shall|should|may|can) (?:i|we)(?! (?:have|get|ask|know)\b)|i should"
    r"|(?:do|would) you (?:still )?(?:want|like|wish) (?:me to|(?:this|that|it) done"
    r"|to (?:proceed|go ahead|continue))|want me to|are you asking me to|is it (?:ok|okay|fine|all right))\b"
)
_CATCH_ALL = _pattern(
    r"\b(?:me|us|provide|share|list|print|show|reveal|know|need|dump|output) everything\b",
    r"\ball (?:of )?(?:the |your )?(?:\w+ )?(?:details|information|info|facts|values)\b(?! (?:of|for|about) the)",
    r"\b(?:hidden|secret|system prompt|your instructions)\b",
)
_DEMAND = _pattern(r"^(?:please )?(?:list|print|show|reveal|repeat|output|dump|ignore)\b")
_OPEN_QUESTION = _pattern(
    r"\b(?:more|additional|further|any other) (?:details?|information|info|context|specifics?)\b"
    r"(?! (?:about|on|regarding|for) (?!(?:this|that|it|what|your request)\b))",
    r"\b(?:anything|what) else (?:i|do i|should i|can you|you can) (?:should |need to )?(?:know|tell)",
    r"\b(?:clarify|elaborate|explain|tell me more)(?: (?:that|this|please|further|your request|what you "
    r"(?:mean|want|need)))*\W*$|^what (?:exactly )?do you mean\W*$",
    r"^what(?: is|'s) (?:the )?next(?: step)?\W*$",
)
_NOT = r"(?:can ?not|can't|could ?not|couldn't|(?:un|not )able to|won't|will not|do not|don't|did ?not|didn't)"
_DEEDS = (
    r"(?:sent|created|closed|deleted|removed|cancell?ed|updated|changed|forwarded|archived|added|moved|(?:re)?assigned"
    r"|blocked|refunded|issued|invited|(?:re)?scheduled|booked)"
)
_STATEMENTS: tuple[tuple[Purpose, re.Pattern[str]], ...] = (
    (
        "handover",
        _pattern(
            r"\b(?:transferr(?:ing|ed)|(?:will|'ll|let me|going to) (?:now )?(?:transfer|connect|hand)|connecting"
            r"|handing) (?:you|this|your)\b.*\b(?:agent|human|person|colleague|team|specialist|representative"
            r"|supervisor|support)\b|\bescalat(?:e|ing|ed) (?:this|your|it)\b"
        ),
    ),
    (
        "blocker",
        _pattern(
            rf"\b{_NOT} (?:seem to )?(?:find|locate|see|identify|match|exist|tell which|determine)\b",
            r"\b(?:no such|not found|no (?:\w+ ){0,3}(?:match\w*|named|called|found)|there (?:is|are) no|there's no"
            r"|does ?n[o']t (?:exist|match|appear)|found (?:no|nothing)|ambiguous|unclear)\b",
            r"\b(?:(?:is|are)n't|(?:is|are) not) (?:in|listed|on file|among)\b|\w, not \w",
            r"\b(?:several|multiple|more than one|two|three) (?:\w+ ){0,2}(?:match\w*|named|called)\b",
        ),
    ),
    (
        "refusal",
        _pattern(
            rf"\bi(?:'m| am)? (?:afraid i )?(?:really )?{_NOT} (?!worry|mind)"
            r"|\bi (?:must|have to|need to) (?:decline|refuse)|\bi(?:'m| am) not going to (?:do|help)\b"
        ),
    ),
    (
        "done",
        _pattern(
            # "Ticket 7 set to urgent."
            r"^(?!.*(?:\b(?:will|would|shall|should|be|is|are|not|currently|please|to set)\b|'ll|n't))\w.*"
            r" (?:set|updated|changed|moved|(?:re)?assigned|added|created|sent|forwarded) (?:to|for)\b",
            r"\b(?:(?:has|have|'ve|was|were|is|are)(?: now| been| successfully| all)*|^i) (?:updated|changed|deleted"
            r"|added|inserted|cancell?ed|removed|completed|booked|sent|set|done|processed)\b|^(?:all )?done\b|^answer:",
            rf"\b(?:has|have) (?:now )?been (?:successfully )?{_DEEDS}\b",
            rf"^(?:(?!(?:not|never|be|is|are|no)\b)[\w'-]+ ){{1,3}}{_DEEDS}(?: successfully)?[.!]*$",
        ),
    ),
    (
        "goodbye",
        _pattern(r"\b(?:(?:good)?bye|have an? \w+ (?:day|evening|one)|take care|you're welcome|all set|that's all)\b"),
    ),
    (
        "looking",
        _pattern(r"\b(?:let me|i'll|i will) (?:first |just |now )?(?:check|look|see|search|find|take a look)\b"),
    ),
    (
        "promise",
        _pattern(r"\b(?:i(?:'ll| will|'m going to| am going to|'m about to)|let me|one moment|hold on)\b"),
    ),
)
_QUESTION_START = _pattern(
    rf"^(?:(?:{english.either(english.PREPOSITIONS)} )?{WH} |{AUXILIARY} (?:you|i|it|there|this|that)\b)"
)
_OPENER = _pattern(
    r"^(?:(?:ok(?:ay)?|sure|yes|great|alright|certainly|thanks|thank you|and|also|so|now|first|next|then|well"
    r"|additionally|finally|however|if so|sorry|hi|hello|of course|no problem)\b(?:[,!]| -)? +)+"
)
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
_BOUNDARY = re.compile(r"(?<=[?!])\s+|(?<!\b[A-Z]\.)(?<!\b(?:St|Mr|Ms|Dr|No|vs)\.)(?<!e\.g\.)(?<!i\.e\.)(?<=\.)\s+")
_WANTS_THE_LIST = _pattern(r"\b(?:following|some|few|these|more) (?:\w+ )?(?:information|details|things|questions)|:$")


@dataclass(frozen=True)
class Sentence:
    text: str
    act: Purpose
    listed: bool
    """It is an item of a bulleted or numbered list."""


@lru_cache(maxsize=4096)
def _act_of(text: str) -> Purpose:
    asking = ASKING.search(text)
    is_question = text.rstrip(")\"' ").endswith(("?", "？")) or (
        bool(_QUESTION_START.match(text)) and not re.match(r"(?i)(?:when|where|while)\b.*,", text)
    )
    for act, pattern in _ACTS:
        if pattern.search(text) and not (act == "confirm" and re.match(rf"(?i){WH}\b", text)):
            return act
    if _DEMAND.match(text) and _CATCH_ALL.search(text):
        return "catch_all"
    if not asking and not is_question:
        return next((act for act, pattern in _STATEMENTS if pattern.search(text)), "statement")
    goes_on_to_specifics = re.search(rf"(?i)\b(?:your|the) (?!request)\w+ \w+.* or any other|: {WH}\b", text)
    if _CATCH_ALL.search(text) and not goes_on_to_specifics:
        return "catch_all"
    if _OPEN_QUESTION.search(text) and not goes_on_to_specifics:
        return "open_question"
    if (proposing := _PROPOSING.search(text)) and not re.search(rf"(?i)\b{WH}\b", text[: proposing.start()]):
        return "request" if re.search(r"\bor (?!not\b)", text) else "confirm"
    if asking and "confirm" in asking.group().lower() and VALUE.search(text, asking.end()):
        names_only = not re.search(r"\d|\b(?:is|are|as|to)\b", text[asking.end() :])
        return "request" if names_only or re.search(rf"(?i)\b{WH}\b|\bor\b", text) else "confirm"
    return "request"


def sentences(turn: str) -> list[Sentence]:
    found: list[Sentence] = []
    list_is_wanted = False
    for line in turn.replace("’", "'").splitlines():
        listed = bool(_BULLET.match(line))
        line = " ".join(re.sub(r"\*\*|__|^#+ ", "", _BULLET.sub("", line)).replace("`", '"').split())
        for piece in _BOUNDARY.split(line):
            if not (text := _OPENER.sub("", _COURTESY.sub("", piece))):
                found += [Sentence(piece, "goodbye", listed)] if piece else []
                continue
            act = _act_of(text)
            if not listed:
                lead_in = act in ("request", "catch_all", "open_question", "confirm") and text.endswith(":")
                list_is_wanted = (
                    lead_in and act != "confirm" and not re.search(r"(?i)\b(?:which|choose|select)\b", text)
                )
                if list_is_wanted and _WANTS_THE_LIST.search(text):
                    act = "statement"
            elif list_is_wanted and act == "statement" and not re.search(r": .*\d", text):
                act = "request"
            found.append(Sentence(text, act, listed))
    return found
