"""Doing one job for many nodes on several cores. Workers are forked, so they share what is read."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from graphlib import TopologicalSorter
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

Key = TypeVar("Key")
Task = TypeVar("Task")
Result = TypeVar("Result")

# With less SQL than this for each, a process costs more than it saves.
SHARE_CHARACTERS = 75_000
_MAX_PROCESSES = 4
_jobs: list[Callable[[Any], Any]] = []


class Workers(Generic[Task, Result]):
    """With no pool, or one that has broken, the work is done in this process."""

    def __init__(
        self, job: Callable[[Task], Result], pool: ProcessPoolExecutor | None, count: int
    ) -> None:
        self._job = job
        self._pool = pool
        self._count = count

    def map(self, tasks: Sequence[Task]) -> Iterator[Result]:
        done = 0
        with suppress(BrokenProcessPool, OSError):
            if self._pool:
                chunk = len(tasks) // (8 * self._count) + 1
                for result in self._pool.map(_work, tasks, chunksize=chunk):
                    done += 1
                    yield result
        yield from map(self._job, tasks[done:])

    def each_after(
        self, earlier: Mapping[Key, Iterable[Key]], task_of: Callable[[Key], Task]
    ) -> Iterator[tuple[Key, Result]]:
        """In any order. A key's task is made once the results of its earlier keys were taken."""
        order = TopologicalSorter(earlier)
        order.prepare()
        finished: SimpleQueue[tuple[Key, Task, Future[Result] | None]] = SimpleQueue()

        def begin(key: Key, task: Task) -> None:
            with suppress(BrokenProcessPool, OSError):
                if self._pool:
                    future = self._pool.submit(_work, task)
                    future.add_done_callback(lambda _: finished.put((key, task, future)))
                    return
            finished.put((key, task, None))

        while order.is_active():
            for key in order.get_ready():
                begin(key, task_of(key))
            key, task, future = finished.get()
            if future is None or isinstance(future.exception(), BrokenProcessPool):
                yield key, self._job(task)
            else:
                yield key, future.result()
            order.done(key)


@contextmanager
def workers(job: Callable[[Task], Result], characters: int) -> Iterator[Workers[Task, Result]]:
    """`characters` is how much SQL there is to work on."""
    count = _process_count(characters)
    if count < 2:
        yield Workers(job, None, 1)
        return
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (job,))
    try:
        yield Workers(job, pool, count)
    finally:
        pool.shutdown(cancel_futures=True)


def _process_count(characters: int) -> int:
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    if multiprocessing.current_process().daemon:
        return 1
    return min(len(os.sched_getaffinity(0)), _MAX_PROCESSES, characters // SHARE_CHARACTERS)


def _start(job: Callable[[Any], Any]) -> None:
    _jobs.append(job)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A collection would write to, and so copy, each page that is shared with the parent.
    gc.freeze()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _work(task: Any) -> Any:
    return _jobs[0](task)
