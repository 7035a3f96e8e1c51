"""What tells a claim from a value that is only mentioned. Nothing here knows which value is right."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import combinations, pairwise

from driftsim.scoring.claims.candidates import Candidate, Passage
from driftsim.simulator.listening.vocabulary import content, plain_words, word
from driftsim.text import english, values
from driftsim.text.quantities import Number, scan
from driftsim.text.stems import stem

_TOKEN = re.compile(r"[^\W\d_]+(?:'\w+)?|\d[\d,.]*\d|\d|[^\w\s\"']")
_CLAUSE_ENDS = {",", ";", ":", "(", ")", "—", "–", "but", "while", "whereas", "though", "although", "so", "and"}
_NEGATES = re.compile(r"not|\w+n't|never|neither|nor|without|except|exclud\w+")
_DENIES = re.compile(r"(?:(?:in|at|been|be|yet) )*(?:not|\w+n't)\b")
"""Read leftwards from the value."""
_VALUE = "VAL"


@lru_cache(maxsize=1024)
def _asked(request: str) -> frozenset[str]:
    """The first few telling words after the question word, which name what is wanted."""
    words = plain_words(request)
    start = next((at for at, one in enumerate(words) if one in english.WH_WORDS), 0)
    telling = [word(one).meaning for one in words[start + 1 :] if not word(one).empty and not one.isdigit()]
    return frozenset(telling[:2])


def _tokens(text: str, passage: Passage, start: int = 0) -> list[str]:
    """Of a part of a passage that begins at `start`."""
    for mention in reversed(passage.mentions):
        first, last = (edge - start for edge in mention.span)
        if first >= 0 and last <= len(text):
            text = f"{text[:first]} \0 {text[last:]}"
    found = _TOKEN.findall(text.lower())
    return [_VALUE if one == "\0" else "NUM" if one[0].isdigit() else one for one in found]


def _clause(tokens: Sequence[str]) -> list[str]:
    return list(tokens[: next((at for at, token in enumerate(tokens) if token in _CLAUSE_ENDS), len(tokens))])


def _number(candidate: Candidate) -> Decimal | None:
    first = next(iter(candidate.mentions[0].readings), None)
    return first.value if isinstance(first, Number) and len(candidate.mentions) == 1 else None


class Reading:
    """One message's candidates, with what each has to its left and right. The left is nearest first."""

    def __init__(self, passages: Sequence[Passage], candidates: Sequence[Candidate], request: str) -> None:
        self._passages, self._candidates, self._request = passages, candidates, request
        self._wanted, self._asked = content(request), _asked(request)
        self._sides = [self._beside(one) for one in candidates]
        self._near = [[*_clause(left), *_clause(right)] for left, right in self._sides]
        self._shared = list(map(self._overlap, self._near))
        self._fresh = [at for at, one in enumerate(candidates) if not self._is_repeated(one)]

    def _beside(self, candidate: Candidate) -> tuple[list[str], list[str]]:
        passage, (start, end) = self._passages[candidate.passage], candidate.span
        return _tokens(passage.text[:start], passage)[::-1], _tokens(passage.text[end:], passage, end)

    def _overlap(self, tokens: Sequence[str]) -> int:
        return len(content(" ".join(tokens)) & self._wanted)

    def _is_repeated(self, candidate: Candidate) -> bool:
        """The request has it too."""
        mention = candidate.mentions[0]
        in_figures = {reading for one in scan(self._request) for reading in one.readings}
        return bool(in_figures.intersection(mention.readings) or values.find(self._request, mention.value))

    def _is_bold(self, candidate: Candidate) -> bool:
        first, last = candidate.mentions[0].span
        return any(start <= first and last <= end for start, end in self._passages[candidate.passage].bold)

    def _classed(self, token: str) -> str:
        """A word of the topic counts by its part in the request, so that any topic reads the same."""
        found = word(token)
        if not token.isalpha() or not token.islower() or found.empty:
            return token
        return "ASKED" if found.meaning in self._asked else "SAID" if found.meaning in self._wanted else "OTHER"

    def _words(self, side: str, tokens: Sequence[str]) -> Iterator[str]:
        near, clause = [*tokens[:3], "|"], _clause(tokens)
        for form in (near, list(map(self._classed, near))):
            yield from (f"{side} next: {' '.join(form[:size])}" for size in (1, 2, 3))
        yield from (f"{side} clause: {form}" for token in clause for form in (stem(token), self._classed(token)))
        yield from (f"{side} sentence: {stem(token)}" for token in tokens[len(clause) :])
        yield from (f"{side} pair: {' '.join(pair)}" for pair in pairwise(map(self._classed, tokens[:8])))
        yield f"{side} clause ends: {' '.join(tokens[len(clause) : len(clause) + 1])}"
        telling = (kind for kind in map(self._classed, clause) if kind in ("ASKED", "SAID", "OTHER"))
        yield f"{side} telling: {' '.join(list(telling)[:2])}"
        yield from [f"{side} clause negates"] * any(map(_NEGATES.fullmatch, clause))
        yield from [f"{side} sentence negates"] * any(map(_NEGATES.fullmatch, tokens))

    def _surroundings(self, candidate: Candidate) -> Iterator[str]:
        at, passages = candidate.passage, self._passages
        own = passages[at].sentence
        if own.depth or own.is_data:
            before = (one for one in reversed(passages[:at]) if not one.sentence.depth and not one.sentence.is_data)
            if lead_in := next(before, None):
                yield from (f"under: {stem(token)}" for token in _tokens(lead_in.text, lead_in))
                yield f"under a sentence with {min(len(lead_in.mentions), 2)} values"
        elif at:
            yield from (f"after: {stem(token)}" for token in _tokens(passages[at - 1].text, passages[at - 1]))
        for later in passages[at + 1 : at + 3]:
            yield from (f"before: {stem(token)}" for token in _tokens(later.text, later))
        yield from (f"opens: {token}" for token in _tokens(passages[at].text, passages[at])[:1])

    def _arithmetic(self, at: int) -> Iterator[str]:
        numbers = {place: n for place, one in enumerate(self._candidates[:9]) if (n := _number(one)) is not None}
        if at not in numbers or len(numbers) < 2:
            return
        for total, amount in numbers.items():
            others = [place for place in numbers if place != total]
            for parts in (parts for size in (2, 3, 4) for parts in combinations(others, size)):
                if amount and sum(numbers[place] for place in parts) == amount and at in (total, *parts):
                    yield "a total" if at == total else f"a part, {'after' if at > total else 'before'} its total"
        if numbers[at] in (max(numbers.values()), min(numbers.values())):
            extreme = "largest" if numbers[at] == max(numbers.values()) else "smallest"
            yield from (extreme, *(f"{extreme} for {one}" for one in self._asked))

    def _standing(self, at: int) -> Iterator[str]:
        one, others = self._candidates[at], [other for n, other in enumerate(self._candidates) if n != at]
        passage, (left, right) = self._passages[one.passage], self._sides[at]
        place = self._fresh.index(at) if at in self._fresh else None
        rank = "repeated" if place is None else f"{min(place, 3)} of {min(len(self._fresh), 3)}"
        form = "data" if passage.sentence.is_data else "item" if passage.sentence.depth else "prose"
        bold = "bold" if self._is_bold(one) else "plain"
        yield from (rank, f"{form} {rank}", f"{bold} {rank}", f"{form} sentence {min(one.passage, 3)}")
        yield f"{bold} beside {sum(map(self._is_bold, others)) > 0}"
        yield f"last {at == len(others)} in last sentence {one.passage == len(self._passages) - 1}"
        yield from ["denied"] * bool(_DENIES.match(" ".join(left[:3])))
        yield f"bracketed {left.count('(') > left.count(')')}"
        yield f"a question {passage.text.endswith('?')}"
        yield f"{min(len(one.mentions), 3)} listed, beside {max((min(len(o.mentions), 2) for o in others), default=0)}"
        yield f"alone {not left and len(right) < 2}"
        yield f"again {any(other.mentions[0].value == one.mentions[0].value for other in others)}"
        best = max((shared for n, shared in enumerate(self._shared) if n != at and n in self._fresh), default=0)
        yield from (f"shares {min(self._shared[at], 4)}", f"shares {max(min(self._shared[at] - best, 2), -2)} more")
        yield f"sentence shares {min(self._overlap([*left, *right]), 4)}"
        yield f"adds {min(len(content(' '.join([*_clause(left), *_clause(right)])) - self._wanted - {'val'}), 4)}"
        own = content(" ".join(self._near[at])) & self._wanted
        theirs = content(" ".join(token for n in self._fresh if n != at for token in self._near[n])) & self._wanted
        yield from (f"alone in sharing {min(len(own - theirs), 3)}", f"alone in lacking {min(len(theirs - own), 3)}")
        yield f"has what is asked {len(own & self._asked)}, and others {len(theirs & self._asked)}"
        yield f"in a sum {'=' in right}, its result {left[:1] == ['=']}"
        written = passage.text[slice(*one.mentions[0].span)].lower()
        if one.mentions[0].readings:
            form = re.sub(r"[0-9][0-9,]*", "9", re.sub(r"^(19|20)[0-9][0-9]$", "year", written))
            yield from (f"written {form}", *(f"written {form} for {one}" for one in self._asked))

    def features(self, at: int, shape: str) -> set[str]:
        """`shape` says what sort of answer is wanted: one number, one name, a list or a row."""
        left, right = self._sides[at]
        standing = [*self._standing(at), *self._arithmetic(at)]
        near = [*self._words("left", left), *self._words("right", right)]
        is_first = self._fresh[:1] == [at]
        return {
            shape,
            *standing,
            *near,
            *self._surroundings(self._candidates[at]),
            *(f"{shape}: {feature}" for feature in (*standing, *near)),
            *(f"first {is_first}: {feature}" for feature in (*near, *self._surroundings(self._candidates[at]))),
        }
