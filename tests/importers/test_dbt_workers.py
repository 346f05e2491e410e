"""Workers keep the order that models need, and one that dies loses nothing."""

import os
import sys

import pytest

from graphit.importers.dbt_project import workers

EARLIER = {"mart": ["left", "right"], "left": ["raw"], "right": ["raw"], "raw": [], "lone": []}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Workers are forked on Linux only.")


@pytest.mark.parametrize("dies_at", [None, 1, 3])
@pytest.mark.parametrize("processes", [1, 2])
def test_each_task_is_made_from_the_results_before_it(monkeypatch, processes, dies_at):
    monkeypatch.setattr(workers, "_process_count", lambda characters: processes)
    parent = os.getpid()

    def job(inputs):
        if os.getpid() != parent and 1 + sum(inputs) == dies_at:
            os._exit(1)
        return 1 + sum(inputs)

    results = {}
    with workers.workers(job, 0) as pool:
        for key, result in pool.each_after(EARLIER, lambda key: [results[k] for k in EARLIER[key]]):
            results[key] = result
        assert list(pool.map([[1], [2], [3]])) == [2, 3, 4]
    assert results == {"raw": 1, "lone": 1, "left": 2, "right": 2, "mart": 5}
