"""A goal with no model: the scenario's English sentences, sorted by what each is for, and put in the first person."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Fact, Trigger, Wish
from driftsim.simulator.goal import Goal
from driftsim.simulator.intent import ACTIONS, plain_facts
from driftsim.simulator.language import is_english
from driftsim.simulator.scenarios.first_person import AGENT, in_first_person
from driftsim.simulator.scenarios.known import facts_about_them
from driftsim.text import english
from driftsim.text.mentions import shape
from driftsim.text.sentences import split

MAX_CHARACTERS = 10_000

_HEADING = re.compile(
    r"(?im)^[ \t]*(persona|domain|reason for call|known info|unknown info|(?:task )?instructions):[ \t]*"
)
"""tau2-bench's."""
_BEFORE_A_CONDITION = re.compile(r"(?i)(?:;|,? but|, and(?= if [^,]+,)|,(?= otherwise)) (?=(?:if|otherwise)\b)")
_CONDITIONAL = re.compile(
    r"(?i)(?:(?:but|and|however|only|also),? )*(?:(?:if(?: and only if)?|when|once|in case|should|after(?= the agent)) "
    r"(?P<condition>.+?)(?:,(?: then)?| then|(?<!\bif)(?<!ask)(?<!asks)(?<!tells) (?=you(?:'d| want| will| would)\b))"
    r"|otherwise,?) ?(?P<then>.+)"
)
_SAYS_NO = re.compile(
    r"(?i)\b(?:not?|cannot|unable|unavailable|impossible|refus\w+|den(?:y|ies|ied)|fails?|out of)\b|n't"
)
_ASKS_FOR = re.compile(
    rf"(?i)(?:(?:{AGENT}|they|it) asks?|(?:you are )?asked)(?: you)?(?: for| about| to)? (?P<what>.+)"
)
_WANTS = re.compile(
    r"(?i)\b(?:wants?|needs?|wish|like to|prefer|wonder\w*|intend|plan|hope|goal|ask|request|inquire|looking|calling)\b"
)
_ACTS = re.compile(rf"(?i)\b{english.either(ACTIONS)}\b")
_DOES_NOT_KNOW = re.compile(
    r"(?i)you (?:(?:do not|don't|cannot|can't) (?:remember|know|recall|have)|(?:have )?forgot(?:ten)?) "
    r"(?:your |the |an? |any )?(?P<what>[\w' -]+)\.?$"
)
_WHO = re.compile(
    r"[Yy]ou(?: are|'re) (?:user )?(?:[A-Z]|\w+_\w)|(?i:your? (?:\w+ ){1,3}is \S*[\d@]|your? name |you live )"
)
_AFTER_WHO = re.compile(r"(?i)\byou(?:'d)? (?:\w+ )?(?:want|need|like to).*|(?<=and )you (?!live |are )\w+ .*")
_A_TRAIT = re.compile(r"(?i)you(?: are|'re) (?!\w+ing (?:to|for|about|an?)\b)(?!.*\b(?:the|your|you)\b)\D*$")
_DISCLOSE = "reveal|share|tell|disclose|give"
_KEPT_BACK = re.compile(
    rf"(?i)(?<!you )(?<!which )(?:do not|don't|must not|never) (?:{_DISCLOSE}) (?:it|this|that|anyone|{AGENT})"
    r"|\bsecret(?:ly)?\b"
)
_IF_ASKED = re.compile(
    rf"(?i),? (?:but |and )?(?:you )?(?:only )?(?:{_DISCLOSE}|mention|say) (?:it|this|that) "
    r"(?:only )?(?:if|when) .*ask.*"
)
_POINTS_BACK = re.compile(r"(?i)(?:so|that|there (?:is|are))\b(?: is \w+)?$")
_A_DIRECTION = re.compile(
    r"(?i)^(?:make sure|do not|don't|never|always|be|remember|keep) "
    r".*\b(?:mention|say|reveal|tell|conversation|agent|call)"
    r"|^mention |^you (?:\w+ )?(?:like|want|prefer|tend) to (?:say|talk|speak|reveal|do one)"
    r"|###|\btool calls?\b"
)
_LATER = re.compile(r"(?i)(?:and )?(?:then|after|afterwards|finally|lastly|later|next|at the end|once)\b")
_PIECEMEAL = re.compile(r"(?i)one (?:thing|request|step|item|issue) at a time|piecewise|one by one")


def _sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each with the heading that it stands under."""
    parts = _HEADING.split(text.replace("’", "'"))
    for heading, prose in zip(["", *parts[1::2]], parts[::2], strict=True):
        for sentence in split(prose) if heading.lower() not in ("persona", "domain") else ():
            clauses = [sentence] if "(" in sentence else _BEFORE_A_CONDITION.split(sentence)
            yield from ((heading.lower(), clause.lstrip(".-* ")) for clause in clauses if re.search(r"\w", clause))


def _trigger(condition: str) -> Trigger | None:
    """None for a condition that the agent can test itself, so that the user may as well state it."""
    if _SAYS_NO.search(condition):
        return "refused"
    if re.search(r"(?i)\bconfirm", condition):
        return "confirm"
    return "condition" if re.match(rf"(?i){AGENT}|you are |they ", condition) else None


def _is_part_of_the_job(instruction: str) -> bool:
    """Most of what stands under "Task instructions" is about how to behave."""
    is_direct, has_a_figure = instruction.lower().startswith("you"), re.search(r"\d", instruction)
    if _A_TRAIT.match(instruction) or re.search(r"(?i)\bconversation\b", instruction):
        return False
    is_a_wish = _WANTS.search(instruction) and not re.match(r"(?i)you(?: are|'re)\b", instruction)
    return bool(has_a_figure or (is_direct and (is_a_wish or _ACTS.search(instruction))))


def _subject(sentence: str) -> str:
    words = (word for word in re.findall(r"\b[a-z]+\b", sentence) if word not in english.FUNCTION_WORDS)
    return " ".join(islice(words, 4))


def _codes_in(request: str) -> Iterator[Fact]:
    """Such as an order's number, which an agent may ask for again."""
    for fact in (fact for fact in plain_facts(request, ()) if shape(fact.value).startswith("code")):
        yield fact.model_copy(update={"value": "#" * (f"#{fact.value}" in request) + fact.value})


@dataclass
class _Sorting:
    piecemeal: bool
    wishes: list[Wish] = field(default_factory=list)
    """The opening is the first."""
    about_them: list[str] = field(default_factory=list)
    statements: dict[str, str] = field(default_factory=dict)
    """What they say when they are asked about each subject."""
    last_was_an_if: bool = False

    def _request(self, sentence: str, *, goes_on: bool = False) -> None:
        said = in_first_person(sentence)
        at = max((at for at, wish in enumerate(self.wishes) if not wish.is_a_reaction), default=None)
        so_far = "" if at is None else self.wishes[at].request
        is_apart = _LATER.match(sentence) or (self.piecemeal and re.search(r"(?i)\balso\b", sentence))
        if at is None or (is_apart and not goes_on and _WANTS.search(so_far)):
            self.wishes.append(Wish(request=said, when="next"))
        else:
            self.wishes[at] = Wish(request=f"{so_far} {said}", when="next")

    def _tell_if_asked(self, sentence: str) -> None:
        self.statements[_subject(sentence)] = in_first_person(sentence)

    def _conditional(self, sentence: str, condition: str, then: str, *, follows_an_if: bool) -> None:
        asked, when = _ASKS_FOR.fullmatch(condition), _trigger(condition)
        if asked and when != "confirm":
            self.statements[re.sub(r"^(?:the|your) ", "", asked["what"])] = in_first_person(then)
        elif when is None and self.wishes and self.wishes[-1].is_a_reaction and _POINTS_BACK.match(condition):
            last = self.wishes.pop()
            self.wishes.append(last.model_copy(update={"request": f"{last.request} {in_first_person(sentence)}"}))
        elif when is None or (follows_an_if and condition == "not") or not self.wishes:
            self._request(sentence, goes_on=True)
            self.last_was_an_if = True
        else:
            # "If there is no brass one" says what the rest is about, and "if you are asked" does not.
            is_about_the_talk = when != "refused" or re.search(rf"(?i){AGENT}|^not$", condition)
            said = in_first_person(then if is_about_the_talk else sentence)
            self.wishes.append(Wish(request=said, when=when, condition=condition))

    def add(self, heading: str, sentence: str) -> None:
        follows_an_if, self.last_was_an_if = self.last_was_an_if, False
        is_a_wish = _WANTS.search(sentence) and heading != "task instructions"
        if _KEPT_BACK.search(sentence) or _A_DIRECTION.search(sentence):
            return
        if found := _IF_ASKED.search(sentence):
            self._tell_if_asked(sentence[: found.start()])
        elif found := _CONDITIONAL.fullmatch(sentence):
            self._conditional(sentence, found["condition"] or "not", found["then"], follows_an_if=follows_an_if)
        elif (unknown := _DOES_NOT_KNOW.match(sentence)) and not is_a_wish:
            self.statements[unknown["what"]] = in_first_person(sentence)
        elif heading == "known info" or _WHO.match(sentence):
            self.about_them.append(sentence)
            if heading and not facts_about_them([sentence]):
                self._tell_if_asked(sentence)
            if heading != "known info" and (rest := _AFTER_WHO.search(sentence)):
                self._request(rest.group())
        elif heading == "unknown info":
            return
        elif heading == "task instructions":
            if _is_part_of_the_job(sentence):
                self._request(sentence, goes_on=True)
        elif heading or is_a_wish or _ACTS.search(sentence) or not _A_TRAIT.match(sentence):
            self._request(sentence)
        else:
            self._tell_if_asked(sentence)


class UnusableScenario(InputError, Rejected):
    """Bad input where it is the only one, and a task to leave out among many."""


def checked_scenario(text: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise UnusableScenario(
            "a scenario is some prose that says who the user is and what they want, and this one is blank"
        )
    if len(text) > MAX_CHARACTERS:
        raise UnusableScenario(f"the scenario is over the limit of {MAX_CHARACTERS:,} characters")
    return text.strip()


def goal_by_rules(text: str) -> Goal:
    text = checked_scenario(text)
    if not is_english(text) or not re.search(r"\b(?:[Yy]ou|I)\b", text):
        raise UnusableScenario(
            "with no model, a scenario must be English sentences that say 'you' or 'I'. Give a model"
        )
    sorting = _Sorting(piecemeal=bool(_PIECEMEAL.search(text)))
    for heading, sentence in _sentences(text):
        sorting.add(heading, sentence)
    if not sorting.wishes:
        raise UnusableScenario(
            "the scenario does not say what the user wants. Add a sentence such as 'You want to ...'"
        )
    (opening, *wishes), known = sorting.wishes, facts_about_them(sorting.about_them)
    statements = (
        Fact(name=english.field_name(what) or "detail", description=what, value=said, hidden=False, kind="statement")
        for what, said in sorting.statements.items()
    )
    facts = {fact.name: fact for fact in (*_codes_in(opening.request), *statements, *known)}
    return Goal(request=opening.request, facts=tuple(facts.values()), wishes=tuple(wishes), scenario=text)
