"""Replacing email addresses, phone numbers and card numbers, each by the same stand-in wherever it occurs."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from driftsim.importers.chats.layouts import Chat

_EMAIL = re.compile(r"(?:(?<![\w.+\\-])|(?<=\\[nrt]))[\w.+-]{1,64}(?:'[\w.+-]{1,64})?(?:@|%40)[\w-]+(?:\.[\w-]+)+")
_CARD = re.compile(r"(?<!\d)(?<!\d\.)[2-6](?:\d{12,18}|\d{3}([ .-]{1,3})(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?!\d)")
_BARE_NUMBER = re.compile(r"(?<![\w+.-])\d{9,15}(?!\w)")
_DIGITS = re.compile(r"\d(?:\D{0,2}\d){6}")
_REGIONS = ("US", "GB", "DE", "FR")
"""A number with no country code is tried as one of theirs."""
_SUBSCRIBER = 7


def _luhn(digits: str) -> int:
    doubled = (int(digit) * (1 + at % 2) for at, digit in enumerate(reversed(digits)))
    return sum(number // 10 + number % 10 for number in doubled) % 10


def _ending_in(digits: str, text: str) -> str:
    """The text with these as its last digits, and its spacing as it was."""
    new = list(digits)
    return re.sub(r"\d", lambda old: new.pop() if new else old[0], text[::-1])[::-1]


class Redactor:
    """Stand-ins are numbered as they first occur, so nothing of the real value can be worked out from one."""

    def __init__(self) -> None:
        self._numbers: dict[str, dict[str, int]] = defaultdict(dict)

    def _number(self, kind: str, value: str) -> int:
        return self._numbers[kind].setdefault(value, len(self._numbers[kind]) + 1)

    def _card(self, found: re.Match[str]) -> str:
        if _luhn(digits := re.sub(r"\D", "", found[0])):
            return found[0]
        body = f"4{self._number('card', digits):0{len(digits) - 2}}"
        return _ending_in(f"{body}{-_luhn(f'{body}0') % 10}", found[0])

    def _phones(self, text: str) -> str:
        from phonenumbers import PhoneNumberMatcher

        spaced = re.sub(r"\\[nrt]", "  ", text)
        found = {
            match.start: match
            for region in (reversed(_REGIONS) if _DIGITS.search(text) else ())
            for match in PhoneNumberMatcher(spaced, region)
            if len(str(match.number.national_number)) > _SUBSCRIBER
            and (region == "US" or match.raw_string.lstrip("(")[0] in "+0")
        }
        for start, match in sorted(found.items()):
            number = self._number("phone", str(match.number.national_number))
            text = text[:start] + _ending_in(str(5_550_100 + number), match.raw_string) + text[match.end :]
        return text

    def _known_phone(self, found: re.Match[str]) -> str:
        """With no plus, a number abroad is known only by having been seen with one."""
        known = (self._numbers["phone"].get(found[0][skip:]) for skip in range(4))
        return _ending_in(str(5_550_100 + number), found[0]) if (number := next(filter(None, known), 0)) else found[0]

    def _email(self, found: re.Match[str]) -> str:
        return f"person{self._number('email', found[0].lower().replace('%40', '@'))}@example.com"

    def text(self, text: str) -> str:
        text = self._phones(_CARD.sub(self._card, _EMAIL.sub(self._email, text)))
        return _BARE_NUMBER.sub(self._known_phone, text)

    def _data(self, data: Any) -> Any:
        if isinstance(data, dict):
            return {name: self._data(part) for name, part in data.items()}
        return (
            list(map(self._data, data))
            if isinstance(data, list)
            else self.text(data)
            if isinstance(data, str)
            else data
        )

    def chat(self, chat: Chat) -> Chat:
        return replace(chat, messages=self._data(chat.messages), tools=self._data(chat.tools))


def has_personal_data(chat: Chat) -> bool:
    return Redactor().chat(chat) != chat
