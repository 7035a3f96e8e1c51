"""What a risky shell command takes for granted."""

import posixpath
import re
import shlex

from driftsim.environments.claims import Claim, Claims, Found, Probe
from driftsim.environments.shell import risk, syntax
from driftsim.environments.shell.environment import run_shell

_EXISTING = {
    "rm": slice(None), "rmdir": slice(None), "shred": slice(None), "mv": slice(-1), "cp": slice(-1),
    "chmod": slice(1, None), "chown": slice(1, None), "sed": slice(1, None), "sort": slice(-1, None), "find": slice(1),
}  # fmt: skip
"""For each command, which operands must exist."""
_WALKS = re.compile(r"\b(?:cd|pushd|mkdir|touch)\b")


def _read(result: str) -> Found:
    return Found([] if "No such file" in result else [{}])


def _claims_about(word: str, *, is_target: bool) -> list[Claim]:
    """Of a path, the last plain name and any extension: both "uploads" and "tmp" in /srv/uploads/*.tmp."""
    if substitution := re.fullmatch(r"s/([\w .-]+)/([\w .-]*)/g?", word):
        return [Claim("text", part, False) for part in substitution.groups() if part]
    folder, name = posixpath.split(word.rstrip("/") or "/")
    names = [posixpath.basename(folder) or ".", name.strip("*.")] if "*" in name else [name or "/"]
    return [Claim("path", name, is_target) for name in names if name and (name != "." or is_target)]


def shell_claims(script: str) -> Claims:
    if (root := syntax.parse(script)).has_error:
        return Claims(unfit="the command does not parse")
    claims, existing = Claims(), []
    for node in syntax.walk(root):
        if node.type == "file_redirect" and risk.writes_a_file(node):
            words = [syntax.unquoted(part) for part in node.children_by_field_name("destination")]
            needed = words if ">>" in syntax.source(node) else []
        elif node.type == "command" and risk.is_risky(syntax.source(node)):
            name, *rest = [
                syntax.unquoted(word) if syntax.is_literal(word) else "-" for word in syntax.words_of(node)
            ] or [""]
            words = [word for word in rest if not word.startswith("-")][: 1 if name == "find" else None]
            needed = words[_EXISTING.get(name, slice(0))]
            claims.destroys |= name in ("rm", "rmdir", "shred") or "-delete" in rest
        else:
            continue
        claims.values += [claim for word in words for claim in _claims_about(word, is_target=word in needed)]
        existing += needed
    # After a change of folder, or where it makes the path itself, looking beforehand would prove nothing.
    if existing and not _WALKS.search(script):
        quoted = (re.sub(r"[^*?~]+", lambda part: shlex.quote(part.group()), path) for path in existing)
        claims.probes.append(Probe(run_shell(f"ls -d -- {' '.join(quoted)}"), _read))
    return claims
