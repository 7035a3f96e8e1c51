"""Marking the words in which two texts differ."""

import difflib
import re


def difference(first: str, second: str) -> list[tuple[str, str]]:
    """Pieces of text, each in both, in the first alone (-) or in the second alone (+)."""
    old, new = (re.findall(r"\s*(?:\w+(?:[,.-]\w+)*|\S)", text) for text in (first, second))
    pieces = []
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        before, after = "".join(old[start:end]), "".join(new[new_start:new_end])
        pieces += [("", before)] if kind == "equal" else [("-", before), ("+", after)]
    return [piece for piece in pieces if piece[1]]
