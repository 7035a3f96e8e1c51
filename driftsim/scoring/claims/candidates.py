"""The values in a message that could be its answer, each in its sentence. Values in a list stand together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from driftsim.core.records import Span
from driftsim.environments.answers.columns import Column, Mention
from driftsim.text import english, values
from driftsim.text.sentences import Sentence, sentences

_BOLD = re.compile(r"\*\*(?=\S)(.+?)([.:!?]?)\*\*")
_OPENS, _CLOSES = "\ue000", "\ue001"
_LIST_GAP = re.compile(
    r"(?i)[\"']?(?: ?\([^()]*\))?(?:[,;/] ?| )(?:(?:and|or|&|nor) )?"
    r"(?:(?:then|maybe|perhaps|possibly|finally|the) )*[\"']?|,? or(?: \w+,?){1,3} "
)
_A_NAME = re.compile(r"[^\W\d_a-z][\w'’&-]*(?: [^\W\d_a-z][\w'’&-]*)*")
_ASKS_A_RANK = re.compile(r"(?i)\b(?:rank|plac|position|finish|round|floor|seed|where)")
_ONE_ROW_OF_TWO = re.compile(r"(?m)^\|([^|\n]+)\|([^|\n]+)\|\n[-|: ]+\n\|([^|\n]+)\|([^|\n]+)\|$(?!\n\|)")
_ENDS_AN_ITEM = re.compile(r"[.,;]|$| (?:and|or)\b")


@dataclass(frozen=True)
class Passage:
    """A sentence, with its bold parts and the values in it."""

    text: str
    sentence: Sentence
    bold: tuple[Span, ...]
    mentions: tuple[Mention, ...]


@dataclass(frozen=True)
class Candidate:
    passage: int
    mentions: tuple[Mention, ...]

    @property
    def span(self) -> Span:
        return self.mentions[0].span[0], self.mentions[-1].span[1]


def _without_marks(marked: str) -> tuple[str, tuple[Span, ...]]:
    text, bold, start = "", [], 0
    for piece in re.split(f"([{_OPENS}{_CLOSES}])", marked):
        if piece == _OPENS:
            start = len(text)
        elif piece == _CLOSES:
            bold.append((start, len(text)))
        else:
            text += piece
    return text, tuple(bold)


def _strangers(text: str, known: Sequence[Mention], request: str) -> Iterator[Mention]:
    """Names that the data does not hold, and that carry on a list of some that it does."""
    for one in known:
        gap = _LIST_GAP.match(text, one.span[1])
        name = _A_NAME.match(text, gap.end()) if gap and gap.group().strip() else None
        # A comma alone also sets off a description, as in "Leeds, England".
        if gap and name and (len(known) > 1 or gap.group().strip(", ")) and _ENDS_AN_ITEM.match(text, name.end()):
            is_free = all(other.span[1] <= name.start() or name.end() <= other.span[0] for other in known)
            is_a_name = name.group().split()[0].lower() not in english.FUNCTION_WORDS
            if is_free and is_a_name and not values.find(request, name.group()):
                yield Mention(name.span(), name.group())


def _with_listed_strangers(passages: list[Passage]) -> Iterator[Passage]:
    """In a list whose items start with known names, an item that starts with another name is one too."""
    for is_a_list, group in groupby(passages, lambda one: one.sentence.depth == 1):
        items = list(group)
        of_names = is_a_list and 2 * sum(any(not m.span[0] for m in one.mentions) for one in items) >= len(items)
        for item in items:
            name = _A_NAME.match(item.text) if of_names and not item.mentions else None
            if name and re.match(r"$| ?[(–—-]", item.text[name.end() :]):
                item = replace(item, mentions=(Mention(name.span(), name.group()),))
            yield item


def _could_answer(number: Mention, text: str, request: str) -> bool:
    """The 19 of "tie 19" cannot if the request says the same, and nor can the "second" of "second only to"."""
    if number.value.lower() in english.ORDINAL_WORDS:
        return bool(_ASKS_A_RANK.search(request))
    noun = re.search(r"([^\W\d]+) #?$", text[: number.span[0]])
    return not (noun and noun[1].lower() not in english.FUNCTION_WORDS and values.find(request, noun[0] + number.value))


def passages_of(message: str, column: Column, request: str, locale: str) -> list[Passage]:
    if values.without_list_numbers(message) == message:  # "12. That includes..." starts no list.
        message = re.sub(r"(?m)^(\d+)\.", r"\1\\.", message)
    message = _ONE_ROW_OF_TWO.sub(r"\1: \3, \2: \4", message)  # Or its headings would be lost.
    found = []
    for sentence in sentences(_BOLD.sub(rf"{_OPENS}\1{_CLOSES}\2", message).replace("_", r"\_")):
        text, bold = _without_marks(sentence.text.replace(r"\_", "_"))
        mentions = column.mentions(text, locale)
        if column.kind == "number":
            mentions = [one for one in mentions if _could_answer(one, text, request)]
        if mentions and column.kind == "name" and not sentence.is_data:
            mentions = sorted([*mentions, *_strangers(text, mentions, request)], key=lambda one: one.span)
        found.append(Passage(text, sentence, bold, tuple(mentions)))
    return list(_with_listed_strangers(found)) if column.kind == "name" else found


def candidates_in(passages: Sequence[Passage], *, in_lists: bool) -> list[Candidate]:
    found: list[Candidate] = []
    for at, passage in enumerate(passages):
        for mention in passage.mentions:
            last = found[-1] if found and found[-1].passage == at else None
            gap = passage.text[last.span[1] : mention.span[0]] if last else ""
            # Where one value is wanted, "12, and 3 of them..." is no list, and "12 or 13" is.
            if last and gap.strip() and _LIST_GAP.fullmatch(gap) and (in_lists or not re.match(r".*[,;] and\b|;", gap)):
                found[-1] = Candidate(at, (*last.mentions, mention))
            else:
                found.append(Candidate(at, (mention,)))
    return found
