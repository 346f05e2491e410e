"""Which compiled models must be rendered too, since their SQL may not show all that they read."""

import re
from collections import defaultdict
from collections.abc import Mapping

from graphit.core.ids import fold
from graphit.importers.dbt_project.dag import Dag
from graphit.importers.dbt_project.jinja.branches import RUN_SETTINGS
from graphit.importers.dbt_project.nodes import DbtNode
from graphit.importers.dbt_project.statements import words_in
from graphit.importers.dbt_project.traces import NodeColumns, SqlTrace

_SETTINGS = frozenset(("var", "env_var", "target", *RUN_SETTINGS))
_RUNS = frozenset(("is_incremental", "should_full_refresh", "run_query", "statement",
                   "get_column_values", "get_single_value"))  # fmt: skip
# Macros ask these about other tables, and a model may ask them about itself.
_OWN_RUNS = _RUNS | {"get_relation", "load_relation", "load_cached_relation"}
_CALL = re.compile(r"\b(\w+)\s*\(")


class VaryingCode:
    """Looks at the words of a model and of the macros that it calls, which is far quicker."""

    def __init__(self, dag: Dag) -> None:
        self._macros: dict[str, list[str]] = defaultdict(list)
        self._scanned: dict[str, tuple[set[str], set[str]]] = {}
        """The words of a text, and the macros that it calls."""
        for package in dag.packages.values():
            for name, text in package.macros.items():
                self._macros[_called(name)].append(text)

    def may_read_more(
        self, node: DbtNode, compiled: SqlTrace, columns: Mapping[int, NodeColumns]
    ) -> bool:
        names = {(table, fold(name)) for table, name in compiled.reads}
        unread = {
            fold(each.name)
            for parent in node.parents
            for each in columns.get(parent.position, NodeColumns((), True)).columns
            if (parent.position, fold(each.name)) not in names
        }
        if not _OWN_RUNS.isdisjoint(words_in(node.code)):
            return True
        known = (columns.get(parent.position) for parent in node.parents)
        is_open = any(each is None or each.may_have_more for each in known)
        if not (unread or is_open):
            return False
        words = self._words(node.code)
        is_varying = not _RUNS.isdisjoint(words) or ("if" in words and bool(_SETTINGS & words))
        return is_varying and (is_open or any(words_in(name) <= words for name in unread))

    def _words(self, code: str) -> set[str]:
        texts = [code]
        seen: set[str] = set()
        words: set[str] = set()
        for text in texts:
            if text not in self._scanned:
                self._scanned[text] = words_in(text), set(map(_called, _CALL.findall(text)))
            own, called = self._scanned[text]
            words |= own
            texts += [each for name in called - seen for each in self._macros.get(name, ())]
            seen |= called
        return words


def _called(name: str) -> str:
    """`default__x` is called as `x`."""
    return name.rpartition("__")[2]
