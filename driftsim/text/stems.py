"""English stems, by Snowball."""

import threading
from functools import lru_cache

import snowballstemmer

_STEMMER = snowballstemmer.stemmer("english")
_STEMMING = threading.Lock()  # The stemmer keeps its work in its own fields.


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    with _STEMMING:
        return str(_STEMMER.stemWord("id" if word == "ids" else word))
