"""Libraries that come with an extra."""

from importlib import import_module
from typing import Any

from graphit.core.errors import UnavailableError


def require(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise UnavailableError(
            f"{purpose} needs the `{extra}` extra. Install it with "
            f'`pip install "graphit-kb[{extra}]"`, or in a clone `pip install ".[{extra}]"`.'
        ) from None
