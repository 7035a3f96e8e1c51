"""A message, as the sentences that its reader sees once the Markdown is rendered."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_BOUNDARY = re.compile(
    r"(?<=[?!。？！])\s+|(?<!\b[A-Z]\.)(?<!\b(?:St|Mr|Ms|Dr|No|vs)\.)(?<!e\.g\.)(?<!i\.e\.)(?:(?<=\.)|(?<=[.?!][\")]))\s+"
)
_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "‑": "-"})
_OTHER_BULLET = re.compile(r"(?m)^([ \t]*)[•·▪–][ \t]+")


@dataclass(frozen=True)
class Sentence:
    text: str
    depth: int = 0
    """How many lists it is inside."""
    is_data: bool = False
    """A table's row, as "heading: cell, heading: cell", or a line of code."""


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # In a chat, indenting does not mean code, and a line of dashes under a sentence does not make it a heading.
    return MarkdownIt("js-default").disable(["code", "lheading"])


def _inline(token: "Token") -> str:
    marks = {"softbreak": "\n", "hardbreak": "\n", "code_inline": '"{}"'}
    return "".join(marks.get(child.type, "{}").format(child.content) for child in token.children or ())


def _texts(data: object) -> Iterator[str]:
    if isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _texts(part)
    elif data is not None:
        yield str(data)


def _without_json(message: str) -> str:
    try:
        data = json.loads(message, strict=False)
        return "\n\n".join(_texts(data)) if isinstance(data, dict) else message
    except (ValueError, RecursionError):
        return message


def readable(message: str, most: int) -> str:
    """What a reader takes in: the texts of a JSON object, the end of a very long message, and the start of a blob."""
    return re.sub(r"(\S{200})\S+", r"\1", _without_json(message)[-most:])


def split(prose: str) -> list[str]:
    return [" ".join(part.split()) for line in prose.splitlines() for part in _BOUNDARY.split(line) if part.strip()]


@lru_cache(maxsize=2048)
def sentences(message: str) -> tuple[Sentence, ...]:
    found: list[Sentence] = []
    depth, headings, row = 0, list[str](), None
    for token in _parser().parse(_OTHER_BULLET.sub(r"\1- ", message.translate(_TYPOGRAPHY))):
        if token.tag == "li":
            depth += token.nesting
        elif token.type == "table_open":
            headings = []
        elif token.type == "tr_open":
            row = list[str]()
        elif token.type == "tr_close" and row is not None:
            if headings:
                cells = (f"{heading}: {cell}" for heading, cell in zip(headings, row, strict=False))
                found.append(Sentence(": ".join(row) if len(row) == 2 else ", ".join(cells), depth, is_data=True))
            headings, row = headings or row, None
        elif token.type == "fence":
            found += (Sentence(line, depth, is_data=True) for line in token.content.splitlines() if line.strip())
        elif token.type == "inline" and row is not None:
            row.append(_inline(token))
        elif token.type == "inline":
            found += (Sentence(text, depth) for text in split(_inline(token)))
    return tuple(found)
