"""How near two English words are in meaning, without a model to ask.

`python -m tests.search.related_words` makes the table from the default model and from WordNet,
whose licences are beside it. It holds the words in order, a line break, and `BITS` bits for each
word: on which side its vector lies of each of that many planes.
"""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, lru_cache
from math import cos, pi
from mmap import ACCESS_READ, mmap
from pathlib import Path

from graphit.core.words import STOP_WORDS
from graphit.search.business_words import STAND_INS

TABLE = Path(__file__).with_suffix(".bin")
BITS = 512
# The cosines of words that have nothing in common, and of words that are interchangeable.
_UNRELATED = 0.1
_INTERCHANGEABLE = 0.8
# Another word never counts for as much as the word itself.
_MOST = 0.85
_STAND_IN = 0.7
# The table knows what goes with a word, as "sale" with "buyer". A stand-in comes before that.
_BESIDE_STAND_INS = 0.55
RELATED = 0.33


def likeness(one: str, other: str) -> float:
    """Of two singular words, from 0 to under 1. From `RELATED` up, it is rarely chance.

    >>> likeness("vendor", "supplier") > RELATED > likeness("vendor", "weekday")
    True
    >>> likeness("profit", "margin") > RELATED
    True
    """
    by_table = _by_table(one, other)
    if one not in STAND_INS:
        return by_table
    if other in STAND_INS[one]:
        return max(by_table, _STAND_IN)
    return min(by_table, _BESIDE_STAND_INS)


def _by_table(one: str, other: str) -> float:
    own, others = _bits(one), _bits(other)
    if not own or not others:
        return 0
    # The share of planes that part two vectors is about their angle over pi.
    cosine = cos(pi * (own ^ others).bit_count() / BITS)
    return _MOST * min(max(cosine - _UNRELATED, 0) / (_INTERCHANGEABLE - _UNRELATED), 1)


def related(word: str, others: Iterable[str]) -> dict[str, float]:
    """Those of some singular words that are near this one, the nearest first.

    >>> list(related("vendor", ["weekday", "supplier", "xyzzy"]))
    ['supplier']
    """
    if not is_english(word) and word not in STAND_INS:
        return {}
    near = ((-likeness(word, other), other) for other in others if other != word)
    return {other: -each for each, other in sorted(near) if -each >= RELATED}


def is_english(word: str) -> bool:
    """True for the commoner words only."""
    return bool(_bits(word))


@lru_cache(maxsize=20_000)
def _bits(word: str) -> int:
    words, start, table = _table()
    spelt = word.encode(errors="replace")
    row = bisect_left(words, spelt)
    if words[row : row + 1] != [spelt] or word in STOP_WORDS:
        return 0
    size = BITS // 8
    return int.from_bytes(table[start + row * size : start + (row + 1) * size])


@cache
def _table() -> tuple[list[bytes], int, mmap]:
    with TABLE.open("rb") as stream:
        table = mmap(stream.fileno(), 0, access=ACCESS_READ)
    return table.readline().split(), table.tell(), table
