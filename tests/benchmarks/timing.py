"""Whole processes, run in turn, compared by their medians."""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

GRAPHIT = Path(sysconfig.get_path("scripts"), "graphit")
ENVIRONMENT = {**os.environ, "GRAPHIT_MODEL": "off", "DO_NOT_TRACK": "1"}
ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)


class Job(NamedTuple):
    command: list
    prepare: Callable = lambda: None
    """Before each run, and not timed."""
    folder: Path | None = None

    def start(self):
        self.prepare()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return time.perf_counter(), subprocess.Popen(
            self.command, cwd=self.folder, env=ENVIRONMENT, **quiet
        )

    def seconds(self):
        began, process = self.start()
        assert process.wait() == 0, self.command
        return time.perf_counter() - began

    def mebibytes(self):
        """The peak of a process and its children together, each page counted once. Linux only."""
        peak, (_, process) = 0, self.start()
        while process.poll() is None:
            peak = max(peak, _kibibytes(process.pid))
            time.sleep(0.02)
        return peak / 1024


def _kibibytes(pid):
    with suppress(OSError, IndexError):
        own = Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return int(own) + sum(map(_kibibytes, children))
    return 0


BASELINE = Job([sys.executable, "-c", "import click, sqlite3"])


def graphit(kb, *arguments, prepare=lambda: None):
    return Job([GRAPHIT, *arguments, "--kb", kb], prepare)


def cold(kb):
    return graphit(
        kb, "validate", prepare=lambda: shutil.rmtree(kb / ".graphit", ignore_errors=True)
    )


def settled(kb):
    """Files saved in the last two seconds are read again at each command."""
    time.sleep(2.1)
    graphit(kb, "validate").seconds()
    return kb


def medians(runs, *jobs):
    """After one round that does not count."""
    rounds = [[job.seconds() for job in jobs] for _ in range(runs + 1)]
    return [median(column) for column in zip(*rounds[1:], strict=True)]


def report(work, value, against, target, unit="s"):
    ratio = value / against
    verdict = "met" if ratio <= target else "MISSED"
    print(
        f"| {work} | {ratio:.3g} | {target} | {verdict} | {value:.4g} / {against:.4g} {unit} |",
        flush=True,
    )
