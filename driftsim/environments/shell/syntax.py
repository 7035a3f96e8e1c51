"""Reading bash with tree-sitter."""

import re
from collections.abc import Iterator

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_BASH = Language(tree_sitter_bash.language())
_EXPANSIONS = ("expansion", "simple_expansion", "command_substitution", "process_substitution", "ansi_c_string")


def parse(script: str) -> Node:
    return Parser(_BASH).parse(script.encode(errors="replace")).root_node


def walk(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def source(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def unquoted(node: Node) -> str:
    """A word as the command gets it, but for any expansions."""
    if node.type == "concatenation":
        return "".join(map(unquoted, node.children))
    text = source(node)
    return text[1:-1] if node.type in ("string", "raw_string") else re.sub(r"\\(.)", r"\1", text)


def is_literal(node: Node) -> bool:
    return not any(part.type in _EXPANSIONS for part in walk(node))


def _late_words(command: Node) -> Iterator[Node]:
    """The grammar takes arguments that follow a redirection for more of its destination."""
    node, redirects = command, command.children_by_field_name("redirect")
    while (parent := node.parent) and parent.type in ("pipeline", "list", "negated_command") and not node.next_sibling:
        node = parent
    if parent and parent.type == "redirected_statement":
        redirects += parent.children_by_field_name("redirect")
    for redirect in redirects:
        yield from redirect.children_by_field_name("destination")[1:]


def words_of(command: Node) -> list[Node]:
    """A command's name and arguments."""
    name = command.child_by_field_name("name")
    return [*(name.children[:1] if name else ()), *command.children_by_field_name("argument"), *_late_words(command)]
