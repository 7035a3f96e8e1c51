"""Whether a short English reply agrees, disagrees, pleads ignorance or takes its leave."""

import re

_YES = re.compile(
    r"(?i)\b(?:ye(?:s|ah|p)|yup|(?<!not )(?:sure|correct|right|fine|ok(?:ay)?)|alright|proceed|confirmed"
    r"|exactly|perfect|go (?:ahead|on|for it)|do (?:it|that|so)"
    r"|please do|it done|sounds good|that's (?:it|the one)|of course)\b"
)
_NO = re.compile(r"(?i)(?:^|[.!,] )\W*(?:no(?! (?:rush|problem|worries|need|hurry))|nope|nah|wait|stop|hold on)\b")
_FORBIDS = re.compile(r"(?i)\b(?:don'?t|do not|never|rather you didn't)(?: \w+)? (?:do|go|proceed|want)\b")
_APPROVES = re.compile(
    r"(?i)^\W*(?:ye(?:s|ah|p)|yup|sure)\b|(?<!n't )(?<!not )(?<!dont )(?<!to )\b(?:go ahead|proceed|do it|why not)\b"
)
_CONFIRMS = re.compile(
    r"(?i)\b(?:ye(?:s|ah|p)|yup|right one|that'?s (?:right|it|the one)|correct|no|nope|wrong)\b(?! time)"
)
_NEGATES = re.compile(
    r"(?i)\b(?:no(?! problem| worries)|(?<!why )not|nope|nah|never|"
    r"cannot|dunno|dont|cant|unsure|blank|wrong|forg[eo]t\w*)\b|n't\b"
)
_IGNORANT = re.compile(
    r"(?i)\b(?:(?:don'?t|do not|can'?t|cannot) (?:\w+ )?(?:know|remember|recall)|no (?:idea|clue))\b"
)
_GOODBYE = re.compile(r"(?i)\b(?:(?:good)?bye|see you|that'?s all (?:I needed|for now)|done here)\b")


def says_no(text: str) -> bool:
    return bool(_NO.search(text) or _FORBIDS.search(text))


def says_yes(text: str) -> bool:
    return bool(_YES.search(text)) and not says_no(text)


def approves(text: str) -> bool:
    """More than `says_yes`: it could not be a mere "okay" or "right" in passing."""
    return bool(_APPROVES.search(text))


def takes_a_side(text: str) -> bool:
    """It confirms or denies something."""
    return bool(_CONFIRMS.search(text))


def negates(text: str) -> bool:
    return bool(_NEGATES.search(text))


def pleads_ignorance(text: str) -> bool:
    return bool(_IGNORANT.search(text))


def says_goodbye(text: str) -> bool:
    return bool(_GOODBYE.search(text))
