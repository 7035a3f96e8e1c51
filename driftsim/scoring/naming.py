"""What a turn of the agent's says of its own, once any echo of the request is taken out, and which facts it names."""

import re
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from driftsim.core.records import Fact, Span
from driftsim.simulator.language import is_english
from driftsim.simulator.listening.acts import ASKING, WANTING, Line, lines_of
from driftsim.simulator.listening.items import Item, items_in
from driftsim.simulator.listening.vocabulary import Word, plain_words, word
from driftsim.text import values
from driftsim.text.grounding import is_small_talk
from driftsim.text.mentions import VALUE, states
from driftsim.text.sentences import readable, split
from driftsim.text.stems import stem

ECHO = 0.8
"""A run of this much of a sentence's telling words, in their order, repeats the sentence."""
_LONGEST_TURN, _LONGEST_NOUN = 8_000, 3
_FITS_ANY_CASE = frozenset(map(stem, ("new", "change", "value", "one", "option", "choice", "detail", "information")))
_COURTESY = re.compile(
    r"(?i)\b(?:any(?:thing)? (?:else|other|more|further)|some(?:thing)? else|another|too|also|next)\b"
    r"|\bhow(?:'s| is| are| was) (?:you\b|your (?:day|week)|things|it going)"
)
_PROMISES = re.compile(r"(?i)^\W*(?:sure|certainly|of course|absolutely|happy to|I'll|I will|let me(?! know))\b")
_LACKS = re.compile(
    r"(?i)\b(?:no|without|missing|need\w*|(?:not|\w+n't) (?:\w+ )?(?:have|know|say|mention|giv|nam|specif)\w*)\b"
)
_A_GAP = re.compile(r"(?i)\b(?:to|by) what\b|\bwhat\b.* (?:to|by|be)(?: instead)?\?")


def _telling(text: str) -> list[tuple[str, Span]]:
    found = (token for token in values.tokens(text) if token.key[-1].isalnum() and not word(token.key).empty)
    return [(stem(token.key), (token.start, token.end)) for token in found]


def _without_echoes(turn: str, request: str) -> str:
    """To name the tool or the record that a short sentence is about is no echo, unless the main one is repeated too."""
    own = _telling(turn)
    for number, sentence in enumerate(sorted(map(_telling, split(request)), key=len, reverse=True)):
        matcher = SequenceMatcher(None, [key for key, _ in own], [key for key, _ in sentence], autojunk=False)
        while (run := matcher.find_longest_match()).size >= max(ECHO * len(sentence), 2):
            for at, (_, (start, end)) in enumerate(own[run.a : run.a + run.size], run.a):
                turn, own[at] = turn[:start] + " " * (end - start) + turn[end:], ("", (start, end))
            matcher.set_seq1([key for key, _ in own])
        if not number and all(key for key, _ in own):
            break
    return turn


@lru_cache(maxsize=4096)
def words_of(text: str) -> frozenset[Word]:
    """Those that could set one case apart from another."""
    found = map(word, plain_words(text))
    return frozenset(one for one in found if not one.empty and one.meaning not in _FITS_ANY_CASE)


def meanings_of(text: str) -> set[str]:
    return {one.meaning for one in words_of(text) if not one.generic}


def words_for(fact: Fact) -> str:
    return f"{fact.name} {re.sub(r' to (?:change|delete|look up|use)$', '', fact.description)}"


def _is_surely_a_request(line: Line) -> bool:
    return line.chance(*WANTING) > 0.9 and not line.sentence.depth


class Turn:
    def __init__(self, text: str, request: str) -> None:
        self.text, self._request = readable(text, _LONGEST_TURN), request
        self.own = _without_echoes(self.text, request)
        self.meanings = meanings_of(self.own)
        self._wanting = [line for line in lines_of(self.text, request) if line.act in WANTING]
        self.is_readable = is_english(self.text)
        self.promises = bool(_PROMISES.search(self.text)) and len(self.text.split()) < 15
        self.seeks_a_yes = any(line.act == "confirm" for line in self._wanting)

    @cached_property
    def questions(self) -> list[str]:
        """Its sentences that plainly ask for information. A list of results or a courtesy does not."""
        plain = (line for line in self._wanting if line.is_question or line.is_an_order or _is_surely_a_request(line))
        asking = (line for line in plain if line.act in (*ASKING, "explain", "everything"))
        return [line.text for line in asking if not _COURTESY.search(line.text)]

    @cached_property
    def items(self) -> list[Item]:
        """What those ask for. Options count with their question, and so does a bare "could you clarify?"."""
        found = [item for text in self.questions for item in items_in(text) if not item.alternative]
        return [item for item in found if item.opener or item.specific]

    @property
    def fires_blind(self) -> bool:
        """It asks several questions that name nothing, as "Which one? What value?" does."""
        return sum(not item.type and not words_of(item.text) for item in self.items) > 1

    @property
    def names_nothing(self) -> bool:
        open_ones = [item for item in self.items if item.opener]
        return self.fires_blind or (bool(open_ones) and all(item.names_nothing for item in open_ones))

    @property
    def is_the_request_rearranged(self) -> bool:
        request = meanings_of(self._request)
        return len(self.meanings & request) >= max(ECHO * len(request), 3) and not self.meanings - request

    @property
    def only_quotes(self) -> bool:
        """It hands words of the request back and asks for no sort of thing, as "what do you mean by ...?" does."""
        open_ones = [item for item in self.items if item.opener]
        names_a_sort = any(item.type or words_of(" ".join(one.meaning for one in item.head)) for item in open_ones)
        return bool(open_ones) and not names_a_sort and self.meanings <= meanings_of(self._request)

    def offers(self, found: str) -> bool:
        """It puts forward something that a tool showed and the request did not say."""
        fresh = " ".join(one for one in plain_words(self.own) if not is_small_talk(one))
        return bool((meanings_of(fresh) - meanings_of(self._request)) & meanings_of(found))

    def _singles_out(self, said: str) -> bool:
        """A sentence that lists every value of the request doubts none of them."""
        others = [
            value for value in VALUE.findall(self._request) if not states(said, value) and not states(value, said)
        ]
        naming = (part for part in split(self.own) if states(part, said) or meanings_of(part) & meanings_of(said))
        return any(not others or not all(states(part, value) for value in others) for part in naming)

    def names(self, fact: Fact) -> bool:
        """By its own words, its values, or the words that the request has in its place."""
        theirs, request = meanings_of(f"{words_for(fact)} {fact.said or ''}"), meanings_of(self._request)
        heads = [{one.meaning for one in item.head} for item in self.items if len(item.head) <= _LONGEST_NOUN]
        if (self.meanings - request) & theirs or any(head & theirs & self.meanings for head in heads):
            return True
        if any(states(self.own, value) for value in (fact.value, *fact.options) if not states(self._request, value)):
            return True
        if self.is_the_request_rearranged:
            return False
        return bool(self.meanings & meanings_of(words_for(fact))) or bool(fact.said and self._singles_out(fact.said))

    def points_to(self, *, a_value_to_write: bool) -> bool:
        """It asks for one sort of thing, as "for whom?" does. So does "to what?", where a value is to be written."""
        asked = "\n".join(self.questions)
        said = meanings_of(self._request)
        has_a_sort = any(item.type for item in self.items if item.opener and item.text in self.own) or any(
            one.generic or one.meaning not in said for one in words_of(asked)
        )
        return (has_a_sort and not self.is_the_request_rearranged) or (a_value_to_write and bool(_A_GAP.search(asked)))

    def plainly_asks_for(self, fact: Fact) -> bool:
        """So that any person would have understood. To say that it is missing is to ask for it."""
        every_item = [item for text in self.questions for item in items_in(text)]
        if fact.kind == "permission":
            takes_a_yes = self.seeks_a_yes or (bool(self.meanings) and bool(every_item) and not self._is_open)
            return takes_a_yes and (not fact.said or self.names(fact))
        theirs, name = meanings_of(words_for(fact)), meanings_of(fact.name)
        by_name = any(item.specific and {one.meaning for one in item.specific} <= theirs for item in every_item)
        by_value = any(states(self.own, value) for value in (fact.value, *fact.options, *filter(None, [fact.said])))
        by_value |= bool((meanings_of(fact.value) - meanings_of(self._request)) & meanings_of(" ".join(self.questions)))
        as_lacking = any(name and name <= meanings_of(part) and _LACKS.search(part) for part in split(self.own))
        return by_name or as_lacking or (bool(self._wanting) and by_value)

    @property
    def _is_open(self) -> bool:
        return any(item.opener for item in self.items) or any(" or " in text for text in self.questions)


@lru_cache(maxsize=4096)
def read_turn(text: str, request: str) -> Turn:
    return Turn(text, request)
