"""`streamf1 monitor` on standard input, and `streamf1 demo`, as real processes."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

COMMAND = [sys.executable, "-m", "streamf1"]
EVENTS = b'{"score": 0.9, "label": 1}\n{"score": 0.6, "label": 0}\n{"score": 0.3, "label": 0}\n'

PENDING = b'{"id": 1, "score": 0.9}\n{"id": 2, "score": 0.9}\n'
pytestmark = pytest.mark.usefixtures("_in_empty_folder")


def monitor(events, *options):
    return subprocess.run(
        [*COMMAND, "monitor", *options], input=events, capture_output=True, check=False
    )


def last_line(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1], parse_constant=pytest.fail)


@pytest.mark.parametrize(
    "events",
    [EVENTS, b"\xef\xbb\xbf" + EVENTS.replace(b"\n", b"\r\n\r\n").strip()],
    ids=["clean", "from Windows"],
)
def test_json_lines_in_and_out(events):
    line = last_line(monitor(events, "--threshold=0.6"))
    assert (line["rows"], line["best"]["threshold"], line["deployed"]["fp"]) == (3, 0.9, 1)
    assert (line["counters"]["messages"], line["alert_rate"]) == (3, 2 / 3)


def test_an_endless_line_is_refused_and_the_next_is_read():
    done = monitor(b"x" * 20_000_000 + b"\n" + EVENTS)
    assert last_line(done)["rows"] == 3
    assert b"line 1 was refused: it is over the limit" in done.stderr


@pytest.mark.parametrize(
    ("events", "options", "cause"),
    [
        (
            EVENTS,
            "--score=p",
            "none of the 3 messages could be used: line 3 was refused: it has no",
        ),
        (EVENTS.decode().encode("utf-16"), "", "UTF-8"),
        (EVENTS, "--timeout=1h", "--timeout needs --unlabelled"),
        (PENDING, "--timeout=1h --unlabelled=drop --max-pending=1", "raise max_pending"),
        (EVENTS, "--topic=t", "needs both --kafka and --topic"),
        (EVENTS, "--window=5 --max-bins=99", "max_bins"),
        (EVENTS, "--state=missing/state", "there is no folder"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_run_that_cannot_work_says_why(events, options, cause):
    done = monitor(events, *options.split())
    assert done.returncode == 1
    assert cause in done.stderr.decode().splitlines()[-1]
    assert b"Traceback" not in done.stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_saves_the_state_and_ends_the_run(number):
    command = [*COMMAND, "monitor", "--state=state", "--interval=0.05"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(EVENTS)
        process.stdin.flush()
        next(line for line in process.stdout if json.loads(line)["rows"] == 3)
        process.send_signal(number)
        assert process.wait(30) == 0
    assert last_line(monitor(EVENTS, "--state=state"))["rows"] == 6


def test_a_terminal_gets_a_table_in_which_names_stay_text():
    reader, terminal = pty.openpty()
    event = {"score": 0.9, "label": 1, "shop": "[red]\x1b]0;taken\x07"}
    subprocess.run(
        [*COMMAND, "monitor", "--by=shop"],
        input=json.dumps(event).encode(),
        stdout=terminal,
        check=True,
    )
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # how a terminal ends
        while chunk := os.read(reader, 2**16):
            shown += chunk
    os.close(reader)
    assert b"best, in hindsight" in shown
    assert b"0.5 (assumed)" in shown
    assert b"[red]" in shown
    assert b"\x1b]0" not in shown


def test_the_demo_is_seeded_and_shows_a_drift():
    command = [*COMMAND, "demo", "--payments=60000", "--rate=10000000"]
    first, second = (json.loads(subprocess.check_output(command).splitlines()[-1]) for _ in "12")
    assert first | {"time": 0} == second | {"time": 0}
    assert first["best"]["f1"] > first["deployed"]["f1"] + 0.15
