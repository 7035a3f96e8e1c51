"""The check on what a model wrote. It looks at what the text claims, and leaves the choice of words free."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from driftsim.core.records import Fact
from driftsim.simulator.language import is_a_common_word, is_english
from driftsim.simulator.speaking.phrases import PERMITS, label_of, leaked
from driftsim.simulator.turns import Exchange, Move
from driftsim.text import english, grounding, stance, values

SPARE_CHARACTERS = 240
ECHO = 7
"""This many words in a row are a copy."""

_YES = {"approve", "affirm"}
_NO = {"correct", "decline", "veto", "not_that", "insist", "object", "no_more"}
_NEITHER = {"deflect", "ask_back", "hint", "no_fact", "rephrase", "prompt", "too_broad", "leave", "accept_failure"}
_ENDINGS = {"thanks", "no_more", "leave", "accept_refusal", "accept_handover", "accept_failure"}
_TAKES_UP_THEIR_WORDS = _YES | _NO | _ENDINGS | {"choose", "own_mistake", "from_request", "remind", "defer", *PERMITS}
"""With any other move, a name or number of the agent's, such as an example, would become the user's own claim."""

_NOT_A_MESSAGE = re.compile(
    r"(?im)#{2,}|<\|?/?\w+\|?>|\[/?\w+ ?\w*\]|```|\*\*|\n\s*\n|^\(.*\)$|[{}]"
    r"|^\W*(?:assistant|customer|user|agent|reply|draft|note|system|go ahead) ?:"
    r"|\b(?:as an? (?:ai|assistant|language model|customer)"
    r"|the (?:user|customer|agent) (?:wants|is ask|asks|said)"
    r"|let me think|(?:i|we) (?:should|must|need to) (?:say|write|reply|respond|answer|mention|reveal))"
)
_AGENTS_PART = re.compile(
    r"(?i)\b(?:(?:help|assist) you|you're welcome|anything else (?:i can|you need help)"
    r"|(?:would|do) you (?:like|want) me to"
    r"|(?:i'll|i will|i've|i have) (?:now )?(?:proceed|process|updat|delet|cancel)\w*)"
)
_ABOUT_THEMSELVES = {"tell", "choose", "own_mistake", "repeat", "no_fact", "from_request"}
_TELLS_THE_OTHER = re.compile(
    r"(?i)you(?:'re| (?:have|say|mean|do|don't|are|must|should|need|want|will|never|can't))\b"
)
_DENIED = re.compile(r"(?i)(?:\bnot|n't|\bnever|\bor|\bthan) (?:be |the |use )?['\"]?$")
_GIVES_A_REASON = re.compile(r"(?i)\bbecause (?:of )?(?:my|our)\b")


@dataclass(frozen=True)
class Brief:
    """All that a model that speaks is shown."""

    moves: Sequence[Move]
    request: str
    conversation: Sequence[Exchange]
    turn: str

    @property
    def kinds(self) -> set[str]:
        return {move.kind for move in self.moves}

    @property
    def sources(self) -> str:
        """The words from which the reply may take names and numbers."""
        own = [self.request, *(exchange.user for exchange in self.conversation)]
        own += (f"{label_of(move.fact or '')} {move.about} {' '.join(move.words.values())}" for move in self.moves)
        if self.kinds <= _TAKES_UP_THEIR_WORDS:
            own += (self.turn, *(exchange.agent for exchange in self.conversation))
        return "\n".join(own)


def _place_of(text: str, value: str) -> tuple[int, int] | None:
    """Where the value stands letter for letter. Only a plain word may change its case."""
    normal = str if re.search(r"\d", value) else str.lower
    return next((span for span in values.find(text, value) if normal(text[span[0] : span[1]]) == normal(value)), None)


def _altered_value(text: str, moves: Sequence[Move]) -> str | None:
    told = [move for move in moves if (move.fact or move.kind == "choose") and move.kind not in PERMITS]
    for move, words in [(one, words) for one in told for words in one.words.values()]:
        if (span := _place_of(text, words)) is None or _DENIED.search(text[: span[0]]):
            return f'it must say "{words}", exactly so'
        if re.match(r"['\"]?\?", text[span[1] :]):
            return f'it must state "{words}", and not ask'
        clause = grounding.vocabulary(re.split(r"[.,;!?] | and ", text[: span[0]])[-1:])
        own = grounding.vocabulary([label_of(move.fact or "")])
        others = grounding.vocabulary(label_of(other.fact or "") for other in told if other is not move)
        if clause & (others - own) and not clause & (own - others):
            return f'it must be clear that "{words}" is the {label_of(move.fact or "")}'
    return None


def _new_claim(text: str, brief: Brief) -> str | None:
    """A name, number or date from nowhere."""
    known, in_english = grounding.vocabulary([brief.sources]), is_english(brief.request)
    # A capital tells a name only in English, and at the start of a sentence only if the word is no common one.
    capitalised = re.finditer(r"(^|[.!?:] +|\n)?['\"(]?\b([A-Z][a-z]\w+)", text) if in_english else ()
    names = {
        values.fold(found[2]) for found in capitalised if found[1] is None or not is_a_common_word(found[2].lower())
    }
    for word in values.key(text):
        is_a_claim = word in names or word[-1].isdigit() or (in_english and grounding.is_a_quantity_or_date(word))
        if is_a_claim and not grounding.vocabulary([word]) <= known and word not in english.FUNCTION_WORDS:
            return word
    reason = _GIVES_A_REASON.search(text)
    return reason.group() if reason and reason.group().lower() not in brief.sources.lower() else None


def _wrong_stance(text: str, brief: Brief) -> str | None:
    kinds = brief.kinds
    for words in (words for move in brief.moves if move.kind not in PERMITS for words in move.words.values()):
        text = re.sub(rf"(?i)(?<!\w){re.escape(words)}(?!\w)", "X", text)
    agrees = kinds & {*_YES, "go_ahead", *PERMITS}
    if kinds & _YES and not kinds & (_NO | _NEITHER) and not stance.says_yes(text):
        return "it must plainly say yes"
    if kinds & (_NO | _NEITHER) and not agrees and stance.approves(text):
        return "it must not say yes"
    if kinds & _ENDINGS and stance.approves(re.sub(r"(?i)^\W*(?:ye\w+|sure)", "", text)):
        return "it must not tell them to go ahead, since you are leaving"
    if "defer" in kinds and stance.takes_a_side(text):
        return "it must neither confirm nor deny"
    if kinds & {"decline", "veto", "not_that", "insist", "no_fact"} and not stance.negates(text):
        return "it must plainly say no, or that you do not know"
    if "no_fact" not in kinds and kinds & {"tell", "repeat", "choose", "deflect"} and stance.pleads_ignorance(text):
        return "it must not say that you do not know"
    if not kinds & _ENDINGS and stance.says_goodbye(text):
        return "it must not say goodbye"
    return "it must not ask anything, since you are leaving" if kinds & _ENDINGS and "?" in text else None


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[\w']+", text.lower())
    return set(zip(*(words[at:] for at in range(ECHO)), strict=False))


def problem_with(text: str, brief: Brief, secrets: Sequence[Fact], instructions: str) -> str | None:
    """Why the text cannot be used. The reason never names a secret, nor tells a leak from an invention.

    `instructions` are the words that the model was told, and must not repeat.
    """
    text = text.replace("’", "'")
    given = [words for move in brief.moves for words in move.words.values()]
    if not re.search(r"\w", text) or len(text) > sum(map(len, given)) + SPARE_CHARACTERS:
        return "it must be one short message"
    own = text
    for words in given:
        own = own.replace(words, " ") if len(words) > 1 else own
    if _NOT_A_MESSAGE.search(own) or _runs(own) & (_runs(instructions) - _runs(" ".join(given))):
        return "it must be only the message, with no notes, labels or markup"
    labels = grounding.vocabulary(label_of(move.fact) for move in brief.moves if move.fact)
    parrots = "?" in text and values.key(text) == values.key(brief.turn)
    takes_over = _AGENTS_PART.search(own) or (brief.kinds & _ABOUT_THEMSELVES and _TELLS_THE_OTHER.match(own))
    if takes_over or parrots or labels & grounding.vocabulary(re.findall(r"(?i)\byour (\w+)", own)):
        return "it must be in the customer's voice, and not the agent's"
    if leaked(text, brief.moves, secrets) or _new_claim(text, brief):
        return "it must add no name, number, date, option or reason beyond what you were told to say"
    return _altered_value(text, brief.moves) or (_wrong_stance(text, brief) if is_english(brief.request) else None)
