"""Whether the rules, which know only English, can read a text."""

import re
from functools import lru_cache

from driftsim.simulator.listening.learned import act_model
from driftsim.text import english, grounding
from driftsim.text.mentions import VALUE
from driftsim.text.sentences import sentences

_WORD = re.compile(r"(?<![\w/.\\-])[^\W\d_]{2,}(?![\w/\\]|[.-]\w)")
_KNOWN_SHARE = 0.4


def is_a_common_word(word: str) -> bool:
    return act_model().knows(word) or word in english.FUNCTION_WORDS or grounding.is_small_talk(word)


@lru_cache(maxsize=4096)
def is_english(text: str) -> bool:
    """Judged on its prose, outside any values. A text that has only names and numbers will do in any language."""
    prose = " ".join(one.text for one in sentences(text) if not (one.depth or one.is_data))
    words = _WORD.findall(VALUE.sub(" ", prose))
    plain = [word for word in words if not (word[0].isupper() and word.isascii()) or is_a_common_word(word.lower())]
    return sum(is_a_common_word(word.lower()) for word in plain) >= _KNOWN_SHARE * len(plain)
