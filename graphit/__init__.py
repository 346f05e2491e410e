"""A semantic-layer knowledge base. What this module exports is the public API."""

import os

from graphit.core.diagnostics import Diagnostic
from graphit.core.errors import (
    EditRefusedError,
    GraphitError,
    NotFoundError,
    RefusedError,
    UnavailableError,
    UsageError,
)
from graphit.core.model import Edge, Node, Placement
from graphit.core.version import __version__
from graphit.queries.where import Match
from graphit.workspace.knowledge_base import KnowledgeBase
from graphit.workspace.results import EditResult, Move

__all__ = [
    "Diagnostic",
    "Edge",
    "EditRefusedError",
    "EditResult",
    "GraphitError",
    "KnowledgeBase",
    "Match",
    "Move",
    "Node",
    "NotFoundError",
    "Placement",
    "RefusedError",
    "UnavailableError",
    "UsageError",
    "__version__",
    "open",
]


def open(path: str | os.PathLike[str] | None = None) -> KnowledgeBase:
    """The KB in `path`, else in GRAPHIT_KB, else in the nearest folder with a graphit.yaml."""
    return KnowledgeBase(path)
