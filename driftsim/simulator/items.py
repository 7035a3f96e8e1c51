"""The items that one sentence asks for, each matched to a fact."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from driftsim.core import english, values
from driftsim.simulator.matching import Match, Phrase, best_match, phrase, profile
from driftsim.simulator.sentences import ASKING, AUXILIARY, VALUE, WH, Sentence
from driftsim.simulator.turns import Request, Topics
from driftsim.simulator.vocabulary import is_identity, plain_words

_PURPOSE = re.compile(
    r"(?i),? (?:so (?:that )?(?:i|we)\b|in order to\b|and (?:i|we)(?:'ll| will| can)\b|before (?:i|we)\b"
    r"|(?<!like )(?<!want )(?<!me )to (?:proceed|continue|verify|identify|locate|access"
    r"|assist|help|complete|process|get started)\b).*|, (?:i|we)(?:'ll| will| can)\b.*"
)
_NOT_WANTED = re.compile(
    r"(?i)\b(?:i |you )?(?:(?:don't|do not|won't|no longer|never) (?:need|share|send)|no need)\b[^,;]*[,;]?"
)
_ASIDE = re.compile(r"(?i)\([^()]*\)|,? (?:such as|for example|e\.g\.,?|not just|rather than) .*")
_SEPARATOR = re.compile(r"(?i)(,? (?:and|or|as well as|along with|plus) (?:also )?|[,;] )")
_STARTS_A_QUESTION = re.compile(rf"(?i)(?:(?:\w+ )?{WH}\b|{AUXILIARY} |let me know|please )")
_QUESTION_AFTER_LEAD_IN = re.compile(rf"(?i)(?:[,:;–—]| -) ?(?=(?:\w+ )?{WH}\b|{AUXILIARY} (?:you|i|it|this|that)\b)")
_SUGGESTS = re.compile(rf"(?i)(?:{AUXILIARY}|how about|what about) ")
_WHICH_ONE = re.compile(r"(?i)\b(?:which|who|whom|whose|mean|meant|referring|in mind)\b")
_WHAT_TO_DO = re.compile(
    r"(?i)\b(?:what|how) (?:would you like|do you want|should i|shall i)(?: me)?(?: to)? (?:do|proceed)\b"
)
_OWN_NAME = re.compile(r"(?i)\byour (?:full |first and last )?name\b|\bwho am i (?:speaking|talking|chatting)\b")


@dataclass(frozen=True)
class Found:
    request: Request | None
    """None for an item that could not be placed."""
    sure: bool


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The items of one request, each with whether an "or" brought it in."""
    parts = _SEPARATOR.split(text)
    current, alternative = parts[0], False
    for separator, part in zip(parts[1::2], parts[2::2], strict=True):
        is_clause = re.search(r"(?i)\b(?:you|i|we)\b", " ".join(part.split()[:2]))
        if is_clause and not _STARTS_A_QUESTION.match(part):
            current += f" {part}"
        else:
            yield current, alternative
            current, alternative = part, "or" in separator.split() or (alternative and separator == ", ")
    yield current, alternative


def _requested_part(text: str) -> str:
    """The sentence without its lead-in, its purpose and its examples."""
    if re.search(rf"(?i): (?:\w+ )?{WH}\b", text):
        text = text.partition(": ")[2]
    asking = ASKING.search(text)
    if asking and not re.match(r"(?i)(?:\w+ )?(?:what|which|who|where|how)\b", text):
        rest = "" if asking["passive"] else text[asking.end() :]
        text = rest if re.search(r"\w", rest) else text[: asking.start()] or text
    elif not _STARTS_A_QUESTION.match(text) and (question := _QUESTION_AFTER_LEAD_IN.search(text)):
        text = text[question.end() :]
    return _PURPOSE.sub("", _ASIDE.sub("", text)).strip(" ,:.?!")


def _with_value_types(text: str) -> str:
    """ "Will you leave on March 9th?" is about a date, though it never says so."""

    def named(match: re.Match[str]) -> str:
        is_time = re.match(r"(?i)\d{1,2}(?::\d\d| ?[ap]m)", text[match.start() :])
        return "date" if values.type_of(match.group()) == "date" else "time" if is_time else match.group()

    return VALUE.sub(named, text)


def _without_values(piece: str) -> Phrase:
    return phrase(re.sub(r"\b(?:date|time)\b", "", VALUE.sub("", piece)))


def _by_elimination(piece: str, asked: Phrase, topics: Topics) -> str | None:
    """The pending fact that "which one do you mean?" or "what should it be?" must be about."""
    pending = [topic for topic in topics if topic.pending]
    fitting = [topic for topic in pending if topic.kind != "permission"]
    if _WHAT_TO_DO.search(piece):
        fitting = [topic for topic in pending if topic.kind == "permission"] or pending
    elif asked.names_nothing and not asked.about_the_past:
        if len(fitting) > 1:
            fitting = [topic for topic in fitting if profile(topic).is_new != bool(_WHICH_ONE.search(piece))]
        if asked.type not in (None, "id", "amount", "count"):
            fitting = [topic for topic in fitting if profile(topic).type in (None, asked.type)]
    elif re.match(r"(?i)(?:for )?(?:which|whose|who)\b", piece) and asked.type in (None, "person"):
        # The agent may have its own noun for the record: "which athlete?", where the table says "name".
        fitting = [t for t in fitting if t.has_rivals and ("name" in profile(t).name or not profile(t).is_new)]
    else:
        return None
    return fitting[0].name if len(fitting) == 1 else None


def _own_name(topics: Topics) -> str | None:
    names = [topic for topic in topics if plain_words(topic.name)[-1:] == ["name"]]
    own = (t.name for t in names if is_identity(t.name) or (t.name in ("name", "customer_name") and not t.has_rivals))
    return next(own, None)


def _match(piece: str, asked: Phrase, topics: Topics, opening: str, *, guess: bool, may_eliminate: bool) -> Match:
    if _OWN_NAME.search(piece):
        return Match(_own_name(topics), sure=True)
    match = best_match(asked, topics, opening)
    already_known = any(topic.name == match.fact and not topic.pending for topic in topics)
    if may_eliminate and (match.fact is None or (already_known and asked.names_nothing and not match.sure)):
        bare = _without_values(piece) if guess else asked
        if fact := _by_elimination(piece, bare, topics):
            return Match(fact, sure=bare.names_nothing)
    return match


def _take_quoted(text: str, topics: Topics) -> tuple[str, list[str]]:
    """Take out the descriptions that the text gives in full, since they may hold an "and" or a comma."""
    names = []
    for topic in sorted(topics, key=lambda topic: (-len(topic.description), not topic.pending)):
        for start, end in values.find(text, topic.description)[:1] if " " in topic.description else ():
            if not re.match(r"\s*(?:is|to|be|as)\b(?! *[?.])", text[end:]):
                text = f"{text[:start]}it{text[end:]}"
                names.append(topic.name)
    return text, names


def _phrases(pieces: list[tuple[str, bool]]) -> Iterator[Phrase]:
    """In "the departure and arrival cities", the first item takes its type from its neighbour."""
    phrases = [phrase(piece) for piece, _ in pieces]
    for at, asked in enumerate(phrases):
        if asked.directions and not asked.type and all(word.direction or word.generic for word in asked.head):
            nearest = sorted(range(len(phrases)), key=lambda other: abs(other - at))
            asked = replace(asked, type=next((phrases[n].type for n in nearest if phrases[n].type), None))
        yield asked


def items_in(sentence: Sentence, topics: Topics, opening: str) -> list[Found]:
    text = _NOT_WANTED.sub("", sentence.text)
    label, _, rest = text.partition(": ")
    if sentence.listed and rest and len(label.split()) <= 4:
        text = label if best_match(phrase(label), topics, opening).fact else rest
    text, quoted = _take_quoted(text, topics)
    part = _requested_part(text)
    points_at_values = VALUE.search(part) or re.search(r"(?i)\bany of (?:those|these)\b", part)
    guess = bool((_SUGGESTS.match(part) and points_at_values) or re.search(r"\bor\b", text))
    pieces = [(piece, alternative) for piece, alternative in _pieces(_with_value_types(part)) if piece]
    choosing = any(alternative for _, alternative in pieces)
    is_english = sentence.listed or english.FUNCTION_WORDS.intersection(plain_words(sentence.text))

    matched = {name: Found(Request(name, identity=is_identity(name)), sure=True) for name in quoted}
    found = list(matched.values())
    for at, ((piece, alternative), asked) in enumerate(zip(pieces, _phrases(pieces), strict=True)):
        if quoted and asked.is_generic:
            continue
        match = _match(piece, asked, topics, opening, guess=guess, may_eliminate=not (alternative and found))
        identity, says_nothing = is_identity(piece), asked.names_nothing and not asked.type
        if match.fact is not None:
            is_open = not choosing and re.match(rf"(?i)(?:\w+ )?{WH}\b", piece)
            if match.fact not in matched and (match.sure or not (alternative and matched)):
                matched[match.fact] = Found(
                    Request(match.fact, guess and not is_open, identity or is_identity(match.fact)), match.sure
                )
                found.append(matched[match.fact])
        elif not (choosing and found) and not (at and says_nothing and not identity):
            placed = is_english and not match.tied and (identity or not says_nothing)
            request = Request(None, guess and _without_values(piece).names_nothing, identity)
            found.append(Found(request if placed else None, sure=False))
    # In "checking or savings account?", what matches no fact is an option and not another item.
    return list(matched.values()) if choosing and matched else found
