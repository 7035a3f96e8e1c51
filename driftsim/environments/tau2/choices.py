"""What an id in a reference call stands for, and which other records a user might have meant.

It knows no domain. A record is any JSON object in the database, and its rivals lie beside it: the other items of an
order, the other variants of a product, or the other orders on the same list.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from driftsim.text import english, values

_AN_ID = re.compile(r"(?:^|_)(?:id|number)$")
_MOST_RIVALS = 24

Quality = tuple[str, str]
"""A field's name, and its value as a person might say it."""


def qualities(node: Any, label: str = "", depth: int = 4) -> set[Quality]:
    if isinstance(node, dict) and depth:
        return {one for name, part in node.items() for one in qualities(part, name, depth - 1)}
    if isinstance(node, list) and depth:
        return {one for part in node for one in qualities(part, label, depth - 1)}
    is_sayable = isinstance(node, str) and len(node) > 1 and node.lower() not in english.FUNCTION_WORDS
    return {(label, node if re.search(r"\d", node) else node.replace("_", " "))} if is_sayable else set()


def mentions(text: str, value: str) -> bool:
    """In full, as one word or two, or by one of its words, as "keyboard" does a Mechanical Keyboard."""
    words = re.findall(r"[^\W_]+", value)
    forms = [value, "".join(words), *(word for word in words if word.istitle() and word.isalpha() and len(word) > 2)]
    return any(values.find(text, form, loose=True) for form in forms)


@dataclass(frozen=True)
class Choice:
    """One record, among those that lie beside it."""

    id: str
    records: dict[str, Any]
    """All of them, by their ids."""
    holder: dict[str, Any]
    """The record that they lie in."""

    @property
    def own(self) -> set[Quality]:
        return qualities(self.records[self.id]) | {("id", self.id)}

    @property
    def setting(self) -> set[Quality]:
        return qualities(self.holder, depth=1)

    def is_meant_by(self, words: str, *, rather_than: str) -> bool:
        """The words speak of it or of what holds it, and the other text does not go on about the same."""
        said = [value for _, value in self.own | self.setting if mentions(words, value)]
        return bool(said) and not any(mentions(rather_than, value) for value in said)

    def is_named_in(self, text: str) -> bool:
        """By a quality that sets it apart from some record beside it."""
        shared = set.intersection(*map(qualities, self.records.values()))
        return any(mentions(text, value) for _, value in self.own - shared)

    def rivals(self, text: str) -> Iterator[str]:
        """The others that fit the text as well: it mentions no quality that this one has and they lack."""
        said = {quality for quality in self.own if mentions(text, quality[1])}
        others = [name for name in self.records if name != self.id][:_MOST_RIVALS]
        return (name for name in others if said <= qualities(self.records[name]))


class Index:
    def __init__(self, database: dict[str, Any]) -> None:
        self.top = {key: one for table in database.values() for key, one in self._by_id(table).items()}
        self.scalars: set[str] = set(self.top)
        self._places = defaultdict[str, list[tuple[str | None, dict[str, Any], dict[str, Any]]]](list)
        for key, record in self.top.items():
            self._walk(record, key)

    @staticmethod
    def _by_id(node: Any, taken: Collection[str] = ()) -> dict[str, Any]:
        """A mapping of records, or a list of records that have an id of their own."""
        records = list(node.values()) if isinstance(node, dict) else node if isinstance(node, list) else []
        if not records or not all(isinstance(record, dict) for record in records):
            return {}
        if isinstance(node, dict):
            return node
        ids = [name for name, value in records[0].items() if _AN_ID.search(name) and isinstance(value, str)]
        own = [name for name in ids if records[0][name] not in taken] or ids
        return {str(record.get(own[0])): record for record in records} if own else {}

    def _walk(self, record: dict[str, Any], owner: str) -> None:
        for part in record.values():
            if isinstance(part, list) and part and all(isinstance(one, str) and one in self.top for one in part):
                self._note(None, {key: self.top[key] for key in part}, record)
            elif group := self._by_id(part, self.top):
                self._note(None if isinstance(part, dict) else owner, group, record)
            for one in part if isinstance(part, list) else [part]:
                if isinstance(one, dict):
                    self._walk(one, owner)
                else:
                    self.scalars.add(str(one))

    def _note(self, owner: str | None, group: dict[str, Any], holder: dict[str, Any]) -> None:
        for key in group:
            self._places[key].append((owner, group, holder))

    def choices(self, id_: str, in_scope: Collection[str]) -> list[Choice]:
        """An item is listed in many orders, and only those that the call names count."""
        places = self._places.get(id_, ())
        return [Choice(id_, group, holder) for owner, group, holder in places if owner is None or owner in in_scope]
