"""The broad type of a column, from the name of its SQL type."""

import re
from functools import cache
from typing import Literal

ValueType = Literal["categorical", "time", "number", "boolean"]
_FAMILIES: dict[ValueType, str] = {
    "categorical": r"n?(var)?char(acter)?2?|(tiny|medium|long|ci|n)?text|string|bpchar",
    "number": r"u?(tiny|small|medium|big|huge|byte)?(int|serial)(eger|\d+)?|(big)?(numeric|decimal)"
    r"|number|float\d*|double|real|long|money",
    "time": r"date|(small)?datetime(2|64|tz|offset)?|timestamp\w*|time(tz)?",
    "boolean": r"bool(ean)?",
}


@cache
def family_of(column_type: str) -> ValueType | None:
    """
    >>> family_of("DECIMAL(18, 2)"), family_of("character varying"), family_of("int[]")
    ('number', 'categorical', None)
    """
    match = re.match(r"\w+", column_type.strip().lower())
    if not match or re.search(r"\[|\barray\b", column_type, re.IGNORECASE):
        return None
    return next((name for name, words in _FAMILIES.items() if re.fullmatch(words, match[0])), None)
