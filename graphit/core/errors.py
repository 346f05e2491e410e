"""Failures that a user can act on. Each message says what to do."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphit.core.diagnostics import Diagnostic


class GraphitError(Exception):
    """The base of every error that graphit raises on purpose."""


class UsageError(GraphitError):
    """The request makes no sense as asked."""


class UnavailableError(GraphitError):
    """There is no KB, or something that is needed is out of reach."""


class NotFoundError(GraphitError):
    """A name fits no entry, or fits several."""


class RefusedError(GraphitError):
    """There is no right answer to give, or no safe way to do it."""


class EditRefusedError(RefusedError):
    """A change was not made. No file was touched."""

    def __init__(self, message: str, diagnostics: "Sequence[Diagnostic]" = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)
        """The errors that the change would have added."""
