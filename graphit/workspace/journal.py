"""The record of a write in progress, by which the next command takes a broken-off one back."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from graphit.core.errors import EditRefusedError, UnavailableError
from graphit.core.file_graph import digest
from graphit.workspace.location import STATE, own_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock

# A change takes effect at the moment that OPEN is renamed to DONE.
OPEN = f"{STATE}/journal.json"
DONE = f"{STATE}/journal.done"
# People delete .graphit when something goes wrong, so the journal is also kept outside it.
COPY = ".graphit-journal"
HISTORY = f"{STATE}/history.json"
VERSION = 1
_WAIT_SECONDS = 30


class Staged(NamedTuple):
    """One file of a change. Its old and new content wait beside it, in files that no scan reads."""

    path: str
    after: str | None
    """The digest of its new content. None when it is removed."""
    existed: bool
    made_folders: list[str]

    def beside(self, root: str, ending: str) -> str:
        folder, name = os.path.split(os.path.join(root, self.path))
        return os.path.join(folder, f".{digest(name.encode())}.graphit-{ending}")


@contextmanager
def write_lock(root: str) -> Iterator[None]:
    from filelock import Timeout

    try:
        lock = _lock_on(os.path.join(own_folder(root, STATE), "lock"))
        lock.acquire(timeout=_WAIT_SECONDS)
    except Timeout:
        raise EditRefusedError("Another graphit command is changing this KB. Try again.") from None
    except OSError as error:
        message = f"This KB cannot be written to, at its folder {STATE}: {error.strerror}."
        raise EditRefusedError(message) from None
    try:
        yield
    finally:
        lock.release()


@cache
def _lock_on(path: str) -> "BaseFileLock":
    """One object for each path, so that the thread that holds the lock can take it again."""
    from filelock import FileLock

    return FileLock(path)


def write_mark(root: str) -> tuple[object, ...]:
    """Differs once a write has begun."""
    marks: list[object] = []
    for name in (OPEN, HISTORY):
        with suppress(OSError):
            status = os.stat(os.path.join(root, name))
            marks.append((name, status.st_ino, status.st_mtime_ns))
    return tuple(marks)


def read_journal(root: str, name: str) -> list[Staged]:
    """Empty if it is missing or damaged. One that was cut short has touched no file yet."""
    try:
        with open(os.path.join(root, name), encoding="utf-8") as stream:
            record = json.load(stream)
        if record["version"] > VERSION:
            message = "A newer graphit broke off an edit here. Run that one to clear up."
            raise UnavailableError(message)
        files = [Staged(*each) for each in record["files"]]
        paths = [path for each in files for path in (each.path, *each.made_folders)]
        return files if all(is_inside(root, path) for path in paths) else []
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return []


def is_inside(root: str, path: str) -> bool:
    return os.path.realpath(os.path.join(root, path)).startswith(os.path.join(root, ""))


def current_digest(path: str) -> str | None:
    try:
        with open(path, "rb") as stream:
            return digest(stream.read())
    except (FileNotFoundError, NotADirectoryError):
        return None
