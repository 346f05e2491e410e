"""A semantic-layer knowledge base. What this module exports is the public API."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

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

if TYPE_CHECKING:
    from graphit.api.enriching import Enrichment
    from graphit.api.imports import ImportResult
    from graphit.api.knowledge_base import KnowledgeBase
    from graphit.api.metric_queries import QueryResult
    from graphit.api.organising import Organised
    from graphit.api.results import EditResult, Move
    from graphit.api.sync import Synced
    from graphit.queries.impact import Affected
    from graphit.queries.join_paths import JoinPath
    from graphit.queries.lineage_graph import LineageGraph
    from graphit.queries.neighbourhood import Neighbourhood
    from graphit.queries.where import Match
    from graphit.search.context import Context
    from graphit.search.ranking import Hit
    from graphit.suggest.organise.proposal import Proposal, ProposedGroup
    from graphit.suggest.survey import Suggestion

# Imported on first use, so that a command that needs none of them starts sooner.
_LATER = {
    "Affected": "queries.impact",
    "Context": "search.context",
    "EditResult": "api.results",
    "Enrichment": "api.enriching",
    "Hit": "search.ranking",
    "ImportResult": "api.imports",
    "JoinPath": "queries.join_paths",
    "KnowledgeBase": "api.knowledge_base",
    "LineageGraph": "queries.lineage_graph",
    "Match": "queries.where",
    "Move": "api.results",
    "Neighbourhood": "queries.neighbourhood",
    "Organised": "api.organising",
    "Proposal": "suggest.organise.proposal",
    "ProposedGroup": "suggest.organise.proposal",
    "QueryResult": "api.metric_queries",
    "Suggestion": "suggest.survey",
    "Synced": "api.sync",
}

__all__ = [
    "Affected",
    "Context",
    "Diagnostic",
    "Edge",
    "EditRefusedError",
    "EditResult",
    "Enrichment",
    "GraphitError",
    "Hit",
    "ImportResult",
    "JoinPath",
    "KnowledgeBase",
    "LineageGraph",
    "Match",
    "Move",
    "Neighbourhood",
    "Node",
    "NotFoundError",
    "Organised",
    "Placement",
    "Proposal",
    "ProposedGroup",
    "QueryResult",
    "RefusedError",
    "Suggestion",
    "Synced",
    "UnavailableError",
    "UsageError",
    "__version__",
    "open",
]


def open(
    path: str | os.PathLike[str] | None = None, *, semantic: bool | None = None
) -> "KnowledgeBase":
    """The KB in `path`, else in GRAPHIT_KB, else in the nearest folder with a graphit.yaml.

    `semantic` turns search by meaning on or off. By default it is on where its extra is installed.
    """
    from graphit.api.knowledge_base import KnowledgeBase

    return KnowledgeBase(path, semantic=semantic)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LATER})


def __getattr__(name: str) -> Any:
    if name not in _LATER:
        raise AttributeError(f"module 'graphit' has no attribute {name!r}")
    return getattr(import_module(f"graphit.{_LATER[name]}"), name)
