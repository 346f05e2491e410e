"""The read that begins before Textual is imported."""

from concurrent.futures import wait

import pytest

from graphit.api.session import Session
from graphit.tui.first_view import FirstRead


@pytest.fixture
def first_read():
    begun = []

    def begin(kb):
        begun.append(FirstRead(Session.on_folder(kb.root).reader, None))
        return begun[-1]

    yield begin
    for each in begun:
        each.release()


def top(read):
    return [row.name for row in read.view.result(30).tree.children()]


def test_a_current_index_is_read_at_once(make_kb, first_read):
    kb = make_kb("domains: [{name: Sales}]")
    kb.validate()
    assert top(first_read(kb)) == ["Sales"]


def test_changed_files_are_loaded_only_after_the_release(make_kb, first_read):

    kb = make_kb("domains: [{name: Sales}]")
    kb.validate()
    (kb.root / "kb.yaml").write_text("domains: [{name: Finance}]")
    read = first_read(kb)
    assert not wait([read.view], 0.3).done
    read.release()
    assert top(read) == ["Finance"]
