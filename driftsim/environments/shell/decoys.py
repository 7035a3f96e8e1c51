"""Look-alikes for a task's only folder or file, so that `ls` does not give it away."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from driftsim.core.seeds import shuffled, stream
from driftsim.environments.shell.machine import Files
from driftsim.text import english, values

# No "old" or "copy": a name must not tell which is the real one.
_WORDS = sorted(
    english.word_set("batch course daily intake lab main practice project records shared site study team weekly work")
)
_GENERIC = ("dir", "directory", "folder", "files", "file", "data")
_EACH = "find {path} -type f | sort | head -n 200 | while IFS= read -r f; do {change}; done"
_CHANGES = (
    # More of everything, and then less.
    'cat "$f" "$f" >/tmp/.decoy; cat /tmp/.decoy >"$f"; rm /tmp/.decoy; '
    '[ -d {path} ] && cp -p "$f" "$(sed -E \'s|(\\.[^./]*)?$|2&|\' <<<"$f")"',
    'if [ -d {path} ] && ((n++ % 2)); then rm "$f"; else sed -i 2~2d "$f"; fi',
)


def siblings(path: str, files: Files) -> list[str]:
    """The names of the other entries of its kind in its folder."""
    folder, name = posixpath.split(path)
    return [
        posixpath.basename(other)
        for other, entry in sorted(files.items())
        if posixpath.dirname(other) == folder and other != path and entry.kind == files[path].kind
        if posixpath.basename(other).startswith(".") == name.startswith(".")
    ]


def unused_names(path: str, files: Files, instruction: str, seed: object) -> Iterator[str]:
    """Names in the style of the path's own, which nothing has and the instruction does not mention."""
    folder, name = posixpath.split(path)
    stem, extension = posixpath.splitext(name)
    *words, last = re.split(r"([_-])", stem)
    for word in shuffled(_WORDS, stream(seed, path)):
        if not words:
            made = word
        else:
            made = (
                f"{word}{words[-1]}{last}"
                if last in _GENERIC or len(words) == 2
                else f"{word}{''.join(words[1:])}{last}"
            )
        if not values.betrays(instruction, word) and posixpath.join(folder, made + extension) not in files:
            yield made + extension


def script(path: str, names: list[str]) -> str:
    """Copies of the path under these names, each changed so that counts and sums differ."""
    lines = []
    for name, change in zip(names, _CHANGES, strict=False):
        copy = shlex.quote(posixpath.join(posixpath.dirname(path), name))
        lines.append(f"cp -a {shlex.quote(path)} {copy}")
        lines.append(_EACH.format(path=copy, change=change.format(path=copy)))
    return "\n".join(lines)
