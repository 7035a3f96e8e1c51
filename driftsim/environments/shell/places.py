"""Finding the places in a script that an instruction fills: paths, extensions, words and numbers."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

from driftsim.environments.shell import syntax
from driftsim.environments.shell.bubblewrap import HOME
from driftsim.environments.shell.machine import Files
from driftsim.text import english, values

Kind = Literal["directory", "file", "extension", "word", "number", "name", "mode", "text"]

_WORDS = ("word", "string", "raw_string", "concatenation", "number")
_PLAIN = r"\w(?:[\w .,:+@=-]*\w)?"
_EXTENSION = re.compile(r"\*(\.[A-Za-z]\w{0,5})[\"']?$")
_NUMBER = re.compile(r"[+-]?(\d+)[kMGc]?")
_SEARCHES = ("grep", "egrep", "fgrep", "zgrep")
_CREATES = ("mv", "cp", "mkdir", "touch", "ln", "tar", "tee")
_SUBSTITUTION = re.compile(rf"['\"]s/\^?(?P<word>{_PLAIN})\$?/(?P<text>{_PLAIN})/g?['\"]")


@dataclass(frozen=True)
class Place:
    kind: Kind
    value: str
    start: int
    end: int
    """Offsets into the script's bytes."""
    quoted: bool
    path: str = ""
    """The whole path, for something that exists."""


def _existing(written: str, files: Files) -> str | None:
    """The one path that this could be, whichever folder the script has moved to."""
    path = posixpath.normpath(re.sub(r"^(?:~|\$HOME|\$\{HOME\})(?=/)", HOME, written))
    if (whole := posixpath.join(HOME, path)) in files:
        return whole
    matches = [known for known in files if known.endswith(f"/{path}")]
    return matches[0] if len(matches) == 1 else None


def _command_of(node: Node) -> str:
    parent = node.parent
    return syntax.source(parent.child_by_field_name("name")) if parent and parent.type == "command" else ""


def _found_in(node: Node, files: Files, instruction: str) -> Iterator[tuple[Kind, int, int, str]]:
    """Each kind, with its offsets in the word and any path."""
    text, command = syntax.source(node), _command_of(node)
    parent = node.parent.type if node.parent else ""

    def is_asked_for(words: str) -> bool:
        return bool(values.find(instruction, words)) and words.lower() not in english.FUNCTION_WORDS

    if extension := _EXTENSION.search(text):
        yield "extension", *extension.span(1), ""
    if command == "sed" and (change := _SUBSTITUTION.fullmatch(text)):
        yield "word", *change.span("word"), ""
        yield "text", *change.span("text"), ""
        return
    whole = re.fullmatch(rf"['\"]?({_PLAIN})['\"]?", text)
    operands = [word for word in syntax.words_of(node.parent or node)[1:] if not syntax.source(word).startswith("-")]
    is_first = operands[:1] == [node]
    if command in _SEARCHES and is_first:
        if whole:
            yield "word", *whole.span(1), ""
        return
    if command in ("echo", "printf"):
        if whole and node.parent and node.parent.next_named_sibling and is_asked_for(whole[1]):
            yield "text", *whole.span(1), ""
        return
    if number := _NUMBER.fullmatch(text):
        # Most numbers in a script are only part of its workings.
        if command in ("chmod", "find", "head", "tail") and int(number[1]) > 2 and is_asked_for(number[1]):
            yield "mode" if command == "chmod" else "number", *number.span(1), ""
        return
    parts = [part for part in re.finditer(r"[^/'\"]+", text) if re.fullmatch(r"\.?\w[\w .+@-]*", part.group())]
    for part in reversed(parts):
        if path := _existing(re.sub("['\"]", "", text[: part.end()]), files):
            yield "directory" if files[path].kind == "d" else "file", *part.span(), path
            return
        if (command in _CREATES or parent == "file_redirect") and is_asked_for(part.group()):
            yield "name", *part.span(), ""


def places(script: str, files: Files, instruction: str) -> Iterator[Place]:
    for node in syntax.walk(syntax.parse(script)):
        if node.type in _WORDS and node.parent and node.parent.type not in ("concatenation", "command_name"):
            text = syntax.source(node)
            for kind, start, end, path in _found_in(node, files, instruction):
                before, value = text[:start], text[start:end]
                at, quoted = node.start_byte + len(before.encode()), bool(len(re.findall("['\"]", before)) % 2)
                yield Place(kind, value, at, at + len(value.encode()), quoted, path)
