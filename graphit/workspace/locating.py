"""Which folder is the KB, and where graphit keeps its own files inside it."""

import os

from graphit.core.errors import UnavailableError
from graphit.schema.settings import SETTINGS_FILE

CACHE, STATE = ".graphit/cache", ".graphit/state"


def find_root(path: str | os.PathLike[str] | None) -> str:
    """`path`, else GRAPHIT_KB, else the nearest folder upwards with a graphit.yaml."""
    if given := os.fspath(path) if path is not None else os.environ.get("GRAPHIT_KB"):
        return _given_root(
            os.path.expanduser(given), "" if path is not None else " (from GRAPHIT_KB)"
        )
    if found := enclosing_root(os.getcwd()):
        return found
    raise UnavailableError(
        f"There is no KB here: no {SETTINGS_FILE} in this folder or above it. Start one with "
        "`graphit init`, look around with `graphit demo`, or name one with --kb PATH."
    )


def enclosing_root(folder: str) -> str | None:
    folder = os.path.realpath(folder)
    while not os.path.isfile(os.path.join(folder, SETTINGS_FILE)):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def _given_root(path: str, origin: str) -> str:
    if "://" in path:
        raise UnavailableError(f"That is a URL{origin}, and this needs a KB's folder.")
    if os.path.isdir(path):
        return os.path.realpath(path)
    if not os.path.exists(path):
        raise UnavailableError(
            f"There is no folder {path}{origin}. Check the path, or start a KB with `graphit init`."
        )
    if found := enclosing_root(os.path.dirname(os.path.abspath(path))):
        return found
    raise UnavailableError(
        f"{path}{origin} is a file. A KB is a folder: name the one that holds it."
    )


def own_folder(root: str, name: str) -> str:
    """Make one of graphit's folders. Raises `OSError`."""
    folder = os.path.join(root, *name.split("/"))
    if os.path.realpath(folder) != folder:
        raise OSError(0, "it is a link to somewhere else", folder)
    os.makedirs(folder, exist_ok=True)
    ignore = os.path.join(os.path.dirname(folder), ".gitignore")
    if not os.path.lexists(ignore):
        with open(ignore, "w", encoding="utf-8") as stream:
            stream.write("*\n")
    return folder
