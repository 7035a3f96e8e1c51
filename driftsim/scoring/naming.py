"""What a turn of the agent's says of its own, once any echo of the request is taken out, and which facts it names."""

import re
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from driftsim.core import values
from driftsim.core.grounding import is_small_talk
from driftsim.core.records import Fact, Span
from driftsim.simulator.language import is_english
from driftsim.simulator.listening.acts import ASKING, WANTING, Line, lines_of
from driftsim.simulator.listening.items import Item, items_in
from driftsim.simulator.listening.vocabulary import Word, plain_words, stem, word
from driftsim.text.mentions import VALUE, says
from driftsim.text.sentences import readable, split

ECHO = 0.8
"""A run of this much of a sentence's telling words, in their order, repeats the sentence."""
_LONGEST_TURN, _LONGEST_NOUN = 8_000, 3
_FITS_ANY_CASE = frozenset(map(stem, ("new", "change", "value", "one", "option", "choice", "detail", "information")))
_OFFERS_MORE = re.compile(r"(?i)\b(?:any(?:thing)? (?:else|other|more|further)|some(?:thing)? else|another|too|also)\b")
_TYPES = {"number": ("amount", "count"), "date": ("date",)}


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
        self.seeks_a_yes = any(line.act == "confirm" for line in self._wanting)

    @cached_property
    def questions(self) -> list[str]:
        """Its sentences that plainly ask for information. A list of results or an offer of more help does not."""
        plain = (line for line in self._wanting if line.is_question or line.is_an_order or _is_surely_a_request(line))
        asking = (line for line in plain if line.act in (*ASKING, "explain", "everything"))
        return [line.text for line in asking if not _OFFERS_MORE.search(line.text)]

    @cached_property
    def items(self) -> list[Item]:
        """What those ask for. Options count with their question, and so does a bare "could you clarify?"."""
        found = [item for text in self.questions for item in items_in(text) if not item.alternative]
        return [item for item in found if item.opener or item.specific]

    @property
    def fires_blind(self) -> bool:
        """It asks several questions that name nothing, as "Which one? What value?" does."""
        return sum(item.names_nothing for item in self.items) > 1

    def offers(self, found: str) -> bool:
        """It puts forward something that a tool showed and the request did not say."""
        fresh = " ".join(one for one in plain_words(self.own) if not is_small_talk(one))
        return bool((meanings_of(fresh) - meanings_of(self._request)) & meanings_of(found))

    def _singles_out(self, said: str) -> bool:
        """A sentence that lists every value of the request doubts none of them."""
        others = [value for value in VALUE.findall(self._request) if not says(said, value) and not says(value, said)]
        naming = (part for part in split(self.own) if says(part, said) or meanings_of(part) & meanings_of(said))
        return any(not others or not all(says(part, value) for value in others) for part in naming)

    def names(self, fact: Fact) -> bool:
        """By its own words, its values, or the words that the request has in its place."""
        theirs, request = meanings_of(f"{words_for(fact)} {fact.said or ''}"), meanings_of(self._request)
        heads = [{one.meaning for one in item.head} for item in self.items if len(item.head) <= _LONGEST_NOUN]
        if (self.meanings - request) & theirs or any(head & theirs & self.meanings for head in heads):
            return True
        if any(says(self.own, value) for value in (fact.value, *fact.options) if not says(self._request, value)):
            return True
        if len(self.meanings & request) >= max(ECHO * len(request), 3) and not self.meanings - request:
            return False  # The request's words, in another order.
        return bool(self.meanings & meanings_of(words_for(fact))) or bool(fact.said and self._singles_out(fact.said))

    def points_to(self, fact: Fact) -> bool:
        """Without naming it, as "when?" does a date. After an echo of the request, so does "to what?" a new value."""
        theirs = words_of(words_for(fact))
        types = {one.type for one in theirs if one.type} | set(_TYPES.get(values.type_of(fact.value), ()))
        groups = {group for one in theirs for group in one.groups}
        asked = (one for item in self.items if len(item.head) <= _LONGEST_NOUN for one in item.head)
        alike = any(one in words_of(self.own) and (one in theirs or one.groups & groups) for one in asked)
        is_a_new_value = fact.kind == "value" and fact.description.split()[0] in ("new", "amount")
        has_its_subject = bool(meanings_of(self.text) & meanings_of(words_for(fact)))
        return alike or any(item.type in types for item in self.items) or (is_a_new_value and has_its_subject)

    def plainly_asks_for(self, fact: Fact) -> bool:
        """So that any person would have understood."""
        if fact.kind == "permission":
            return self.seeks_a_yes and (not fact.said or self.names(fact))
        theirs = meanings_of(words_for(fact))
        by_name = any(item.specific and {one.meaning for one in item.specific} <= theirs for item in self.items)
        by_value = any(says(self.own, value) for value in (fact.value, *fact.options, *filter(None, [fact.said])))
        return by_name or (bool(self._wanting) and by_value)


@lru_cache(maxsize=4096)
def read_turn(text: str, request: str) -> Turn:
    return Turn(text, request)
