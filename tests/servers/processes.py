"""A monitor in a process of its own."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

COMMAND = [sys.executable, "-m", "streamf1", "monitor"]


class Running:
    def __init__(self, process):
        self.process = process

    def until(self, condition):
        """Return the first line of output that meets the condition."""
        for line in map(json.loads, self.process.stdout):
            if condition(line):
                return line
        raise AssertionError(f"the monitor ended first: {self.log}")

    def stop(self):
        self.process.terminate()
        rest = self.process.stdout.readlines()
        assert self.process.wait() == 0, self.log
        return json.loads(rest[-1])

    @property
    def log(self):
        return Path("monitor.log").read_text()

    @property
    def url(self):
        return self.log.split("serving ")[1].split()[0]


@contextmanager
def started(command, **options):
    """Kill the process at the end, or after two minutes, so that no test hangs."""
    with subprocess.Popen(command, **options) as process:
        deadline = Timer(120, process.kill)
        deadline.start()
        try:
            yield process
        finally:
            deadline.cancel()
            process.kill()


@contextmanager
def running(*options):
    command = [*COMMAND, "--interval=0.02", *options]
    with (
        Path("monitor.log").open("w") as log,
        started(command, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        yield Running(process)
