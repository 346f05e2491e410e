"""The app's speed, in a pseudo-terminal: from a start or a key to what it draws."""

import fcntl
import os
import select
import struct
import subprocess
import sys
import termios
import time
from contextlib import contextmanager
from statistics import median

from tests.benchmarks.commands import METRIC, large_kb
from tests.benchmarks.timing import ENVIRONMENT, GRAPHIT, report, settled
from tests.support.files import SHOP, copy_kb

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("painted")
Empty().run()
"""


@contextmanager
def running(*command):
    ours, theirs = os.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", 40, 140, 0, 0))
    ends = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(
        command, env=ENVIRONMENT | {"TERM": "xterm-256color"}, start_new_session=True, **ends
    ) as process:
        try:
            yield ours
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def first_paint(text, *command):
    began = time.perf_counter()
    drawn = b""
    with running(*command) as terminal:
        while text.encode() not in drawn:
            drawn += os.read(terminal, 65536)
        return time.perf_counter() - began


def until_still(terminal, keys="", pause=0.12):
    """Seconds to the last output before a pause."""
    last = began = time.perf_counter()
    os.write(terminal, keys.encode())
    while select.select([terminal], [], [], pause if last > began else 5)[0]:
        os.read(terminal, 65536)
        last = time.perf_counter()
    return last - began


def keys(kb, name):
    with running(GRAPHIT, "browse", name, "--kb", kb) as terminal:
        until_still(terminal, pause=2)
        moves = [until_still(terminal, key) for key in "jk" * 15]
        # The cursor blinks every half second, so a longer pause would never come.
        until_still(terminal, "/", pause=0.4)
        typing = [until_still(terminal, key) for key in ("revenue" + "\x7f" * 7) * 2]
    return median(moves), median(typing)


def app(work):
    large = large_kb(work)
    shop = work / "shop"
    if not shop.exists():
        copy_kb(SHOP, shop)
    settled(shop)
    starts = [("campaign", GRAPHIT, "--kb", large), ("painted", sys.executable, "-c", EMPTY_APP)]
    rounds = [[first_paint(*each) for each in starts] for _ in range(42)]
    report(
        "the app's first paint of its tree, large / an empty Textual app",
        *map(median, zip(*rounds[1:], strict=True)),
        1.3,
    )
    timings = zip(
        ("a key press", "a search keystroke"),
        keys(large, METRIC),
        keys(shop, "net_revenue"),
        strict=True,
    )
    for what, on_large, on_shop in timings:
        report(f"{what}, large / shop", on_large, on_shop, 2)
