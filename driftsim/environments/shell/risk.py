"""Telling commands that only look from commands that may change something. The unknown is risky."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tree_sitter import Node

from driftsim.environments.shell import syntax
from driftsim.text.english import word_set

_LOOKING = word_set(
    ": [ [[ b2sum base64 basename bc break cal cat cd cksum cmp column comm continue cut df diff dirname dirs du "
    "echo egrep exit expand expr false fgrep fmt fold free getent grep groups head help hexdump id jq join locale "
    "logname ls lsblk lscpu lsof md5sum nl nproc numfmt od paste pgrep popd printenv printf ps pushd pwd read "
    "readarray mapfile readlink realpath return rev seq set sha1sum sha256sum sha512sum shift shopt sleep stat "
    "strings tac tail test tr true type uname uptime w wait wc whereis which who whoami zcat zgrep"
)
_LOOKING_UNLESS = {
    "sort": r"-\w*o.*|--o.*|--comp.*",
    "shuf": r"-\w*o.*|--o.*",
    "tree": r"-\w*o.*",
    "file": r"-\w*C.*|--comp.*",
    "date": r"-[uR]*s.*|--set.*|\d{8,}.*",
    "hostname": r"[^-].*|-[Fb].*",
    "find": r"-(?:delete|fls|fprint\w*)",
    "sed": r"-\w*[if].*|--(?:in|file).*|"
    r".*(?:^|[;{}\n/|#$\d])\s*[gpiI\d]*(?:[wW]\s*[\w/.~-]+\s*(?:$|[;}\n])|e(?:$|[\s;}])).*",
    **dict.fromkeys(
        ("awk", "gawk", "mawk"),
        r"-[fiEl].*|--\w.*|.*(?:system\s*\(|\|&?\s*getline|print[^;{}]*(?:>|(?<!\|)\|(?!\|))).*",
    ),
}
"""For each command, the arguments that make it write or run something."""
_WRAPPERS = {
    "xargs": "IdnLPsEa", "env": "uC", "timeout": "sk", "nice": "n", "sudo": "ug", "time": "", "command": "",
    "builtin": "", "nohup": "",
}  # fmt: skip
"""Commands that run another, each with its options that take a value."""
_NOWHERE = re.compile(r"/dev/(?:null|stdout|stderr)")


def _wrapped(name: str, words: Sequence[str | None]) -> Sequence[str | None]:
    at = 0
    while at < len(words) and re.match(r"-|\w+=|[\d.]+[smhd]?$", word := words[at] or ""):
        at += 2 if len(word) == 2 and word[0] == "-" and word[1] in _WRAPPERS[name] else 1
    return words[at:]


def _command_is_risky(words: Sequence[str | None], loose: Sequence[str]) -> bool:
    """A word is None where it is only known once the command runs. It may then be any of the `loose` ones."""
    if not words:
        return False
    if words[0] is None:
        return True
    name, arguments = re.sub(r"^(?:/usr)?/s?bin/", "", words[0]), words[1:]
    given = [word for word in arguments if word is not None]
    if name in _LOOKING or (name == "command" and given[:1] in (["-v"], ["-V"])):
        return False
    if name in _WRAPPERS:
        hides_a_command = name in ("env", "time") and any(re.match(r"-\w*[So]|--(?:split|out)", w) for w in given)
        inner = _wrapped(name, arguments)
        return hides_a_command or _command_is_risky([*inner, *[None, None] * (name == "xargs" and bool(inner))], loose)
    given += loose if None in arguments else ()
    if name in ("bash", "sh") and arguments[:1] == ["-c"] and len(arguments) > 1 and arguments[1] is not None:
        return is_risky(arguments[1])
    if name == "uniq":  # Its second file is where it writes.
        after = zip(["", *arguments], arguments, strict=False)
        files = [word for flag, word in after if flag not in ("-f", "-s", "-w") and not re.match(r"-.", word or "?")]
        return len(files) > 1 or "--" in given
    if name == "tar":
        return not any(re.fullmatch(r"-?[vzjJf]*t[vzjJf]*|--list", word) for word in given[:1]) or any(
            word.startswith(("--to", "--use", "--check", "--del", "-I")) for word in given
        )
    if name not in _LOOKING_UNLESS or any(re.fullmatch(_LOOKING_UNLESS[name], word, re.DOTALL) for word in given):
        return True
    runs = [
        at for at, word in enumerate(arguments) if name == "find" and word in ("-exec", "-execdir", "-ok", "-okdir")
    ]
    for at in runs:
        end = next((n for n in range(at, len(arguments)) if arguments[n] in (";", "+")), len(arguments))
        if _command_is_risky(arguments[at + 1 : end], loose):
            return True
    return False


def writes_a_file(redirect: Node) -> bool:
    operator = next((child.type for child in redirect.children if not child.is_named), "")
    target = syntax.source(redirect.child_by_field_name("destination")).strip("'\"")
    a_descriptor = operator.endswith("&-") or (operator.endswith("&") and re.fullmatch(r"\d+|-", target))
    return ">" in operator and not a_descriptor and not _NOWHERE.fullmatch(target)


def _word(node: Node, *, is_name: bool) -> str | None:
    """A word that is wholly an expansion could be anything. Other words show what they are."""
    text = syntax.unquoted(node)
    is_open = not syntax.is_literal(node) and (is_name or text.startswith(("$", "`")))
    return None if is_open or (node.type == "concatenation" and re.match(r"\{.*,", text)) else text


def _loose_words(nodes: Sequence[Node]) -> Iterator[str]:
    """What the script itself could put into an expansion or a pipe."""
    for node in nodes:
        words = syntax.words_of(node) if node.type == "command" else []
        if words and syntax.unquoted(words[0]) in ("echo", "printf"):
            yield from map(syntax.unquoted, words[1:])
        elif node.type in ("variable_assignment", "expansion", "concatenation") and "$(" not in syntax.source(node):
            yield from re.findall(r"(?:(?<=:-)|(?<![\w:-]))-[\w=-]+", syntax.source(node))


@lru_cache(maxsize=4096)
def is_risky(script: str) -> bool:
    root = syntax.parse(script)
    if root.has_error:
        return True
    nodes = list(syntax.walk(root))
    # A function's body is among the nodes, so calling it adds nothing once it is sure to be defined.
    functions, loose = set[str](), list(_loose_words(nodes))
    for node in nodes:
        if node.type == "function_definition" and node.parent == root and syntax.source(node.next_sibling) != "&":
            functions.add(syntax.source(node.child_by_field_name("name")))
        if node.type == "file_redirect" and writes_a_file(node):
            return True
        if node.type == "command":
            words = [_word(word, is_name=not at) for at, word in enumerate(syntax.words_of(node))]
            if functions.isdisjoint(words[:1]) and _command_is_risky(words, loose):
                return True
    return False
