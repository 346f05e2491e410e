"""Search as one types."""

import asyncio

from textual import work

from graphit.core.wording import one_line
from graphit.queries.details import Names, home_of, plain
from graphit.queries.typeahead import Typeahead
from graphit.store.protocol import Store
from graphit.tui.dialogs import Choice, Picker
from graphit.tui.labels import node_text

_HINT = "A name, a synonym or table.column. Spelling need not be exact."


class SearchDialog(Picker):
    def __init__(self, store: Store) -> None:
        super().__init__("Search")
        self._store, self._names = store, Names(store)
        self._typeahead: Typeahead | None = None
        self._is_searching = self._picks_when_done = False

    def narrow(self, text: str) -> None:
        self._is_searching = True
        self._search(text)

    def pick(self) -> None:
        """Enter can come before the hits for what was typed."""
        self._picks_when_done = self._is_searching
        if not self._is_searching:
            super().pick()

    @work(exclusive=True)
    async def _search(self, text: str) -> None:
        choices = await asyncio.to_thread(self._choices_for, text)
        self.offer(choices, "Nothing is close." if text.strip() else _HINT)
        self._is_searching = False
        if self._picks_when_done:
            self.pick()

    def _choices_for(self, text: str) -> list[Choice]:
        self._typeahead = self._typeahead or Typeahead(self._store)
        names, matches = self._names, self._typeahead.matches(text)
        names.fetch(each for match in matches for each in (match.id, match.via))
        choices = []
        for match in matches:
            node = names[match.id]
            label = node_text(node, names.label(node.id))
            if match.via:
                label.append(f"  ≈ {one_line(names[match.via].name)}", "magenta")
            for item in home_of(names, node):
                label.append(f"  {one_line(plain(item.parts))}", "dim")
            about = (node.fields.get(key) for key in ("description", "text", "sql"))
            choices.append(Choice(node.id, label, one_line(next(filter(None, about), node.kind))))
        return choices
