import subprocess
import sys
import time

COMMAND = (sys.executable, "-m", "graphit")


def start(*arguments, command=COMMAND, **settings):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([*command, *map(str, arguments)], **(pipes | settings))


def wait_until(condition):
    """The deadline only ends a test that would hang."""
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value
