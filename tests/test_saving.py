"""Saved states: old ones open, damaged ones are refused, and a failed save loses nothing."""

import enum
import io
import pickle
import signal
import struct
import subprocess
import sys
import tracemalloc
import zlib
from pathlib import Path

import pytest
from modes import MODES, Model

from streamf1 import Confusion, StreamF1

FIXTURES = Path(__file__).parent / "states"
COLUMNS = ["--label", "label", "--score", "score"]


def fixture_rows(start, stop):
    """The rows behind the fixtures, by arithmetic so that no library can change them."""
    for row in range(start, stop):
        score = row * 37 % 101 / 101
        label = "fraud" if (row * 53 % 17) / 17 < score else "ok"
        yield label, score, [1, 1, 0, 2.5, 0.1][row % 5], row - row % 7 * 4


def continued(m, mode, start, stop):
    for row in fixture_rows(start, stop):
        m.update(*(row if Model(**MODES[mode]).is_timed else row[:3]))
    return m


def fresh(mode, stop=60):
    return continued(StreamF1(threshold=0.4, pos_label="fraud", **MODES[mode]), mode, 0, stop)


def resealed(data, old, new):
    """Edit a state's header, and make its lengths and checksum fit again."""
    assert old in data
    body = data[24:-4].replace(old, new, 1)
    header_length = struct.unpack_from("<I", data, 12)[0] + len(new) - len(old)
    content = data[:12] + struct.pack("<IQ", header_length, len(body) + 28) + body
    return content + struct.pack("<I", zlib.crc32(content))


@pytest.mark.parametrize("mode", MODES)
def test_version_1_files_open_and_continue(mode):
    m = StreamF1.load(FIXTURES / f"v1-{mode}.sf1")
    for start, stop in [(60, 60), (60, 90)]:
        continued(m, mode, start, stop)
        expected = fresh(mode, stop)
        assert (m.n, m.n_late, m.neg_label) == (expected.n, expected.n_late, "ok")
        assert m.error_bound == pytest.approx(expected.error_bound, rel=1e-12)
        for ours, theirs in [(m.best(), expected.best()), (m.at(), expected.at())]:
            assert ours.to_dict() == pytest.approx(theirs.to_dict(), rel=1e-12)


@pytest.mark.parametrize("mode", ["plain", "window", "time-window", "bounded"])
def test_every_build_writes_the_same_bytes(mode):
    assert fresh(mode).to_bytes() == (FIXTURES / f"v1-{mode}.sf1").read_bytes()


def test_a_saved_window_keeps_its_order(tmp_path):
    m = StreamF1(window=2)
    m.update_many([1, 0], [0.9, 0.8])
    m.save(tmp_path / "state")
    m = StreamF1.load(tmp_path / "state")
    m.update(1, 0.4)
    assert m.best() == Confusion(0.4, 1, 1, 0, 0)


def test_any_truncation_or_flipped_bit_is_refused():
    data = fresh("window", 5).to_bytes()
    for end in range(len(data)):
        with pytest.raises(ValueError, match="truncated"):
            StreamF1.from_bytes(data[:end])
        with pytest.raises(ValueError, match=r"damaged|not a streamf1"):
            StreamF1.from_bytes(data[:end] + bytes([data[end] ^ 4]) + data[end + 1 :])


def test_a_newer_format_is_named():
    data = StreamF1().to_bytes()
    with pytest.raises(ValueError, match=r"version 2.*newer streamf1"):
        StreamF1.from_bytes(data[:8] + b"\x02" + data[9:])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"lines": 0', b'"lines": 1000000000000'),
        (b'"n": 0', b'"n": -1'),
        (b'"<f8"', b'"O"'),
        (b'"<f8", ', b""),
        (b'"histogram"', b'"other"'),
        (b'"window": null', b'"window": "x"'),
        (b'"StreamF1"', b"[" * 5000),
    ],
    ids=lambda text: text[:20],
)
def test_a_valid_checksum_is_not_enough(old, new):
    data = resealed(StreamF1().to_bytes(), old, new)
    tracemalloc.start()
    with pytest.raises(ValueError, match="damaged"):
        StreamF1.from_bytes(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6


def test_labels_that_the_format_cannot_hold():
    with pytest.raises(TypeError, match="can be saved"):
        StreamF1(pos_label=enum.Enum("Kind", "FRAUD").FRAUD).to_bytes()


@pytest.mark.parametrize("on_full", ["SIG_IGN", "SIG_DFL"], ids=["write fails", "killed"])
def test_a_save_that_stops_halfway_leaves_the_old_file(tmp_path, on_full):
    fresh("plain").save(tmp_path / "state")
    script = f"""
import resource, signal, streamf1
m = streamf1.StreamF1()
m.update_many([1] * 9000, [score / 7 for score in range(9000)])
signal.signal(signal.SIGXFSZ, signal.{on_full})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
m.save("state")
"""
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=False
    )
    if on_full == "SIG_IGN":
        assert b"File too large" in run.stderr
        assert [path.name for path in tmp_path.iterdir()] == ["state"]
    else:
        assert run.returncode == -signal.SIGXFSZ
    assert (tmp_path / "state").read_bytes() == fresh("plain").to_bytes()


def test_save_keeps_links_and_permissions(tmp_path):
    (tmp_path / "state").touch(mode=0o600)
    (tmp_path / "link").symlink_to("state")
    fresh("plain").save(tmp_path / "link")
    assert StreamF1.load(tmp_path / "state").n == 60
    assert (tmp_path / "state").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("options", [[], ["--max-bins=16", "--threshold=0.3"]], ids=str)
def test_the_command_saves_and_merges(report, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    for name, start, stop in [("a", 0, 40), ("b", 40, 90), ("all", 0, 90)]:
        lines = [f"{label},{score}\n" for label, score, _, _ in fixture_rows(start, stop)]
        Path(name).write_text("label,score\n" + "".join(lines))
        whole = report.json(name, *COLUMNS, "--pos-label=fraud", *options, f"--save={name}.sf1")
    assert report.json("a.sf1", "b.sf1") == whole | {"score": None}
    assert report.json("b", "a.sf1", *COLUMNS, "--pos-label=fraud") == whole
    assert report.json("a", "b", *COLUMNS, "--pos-label=fraud", *options) == whole
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path("all.sf1").read_bytes())))
    assert report.json("-") == whole | {"score": None}
    assert ("rounded" in report.text("all.sf1")) == bool(options)
    assert StreamF1.load("all.sf1").neg_label == "ok"


def test_the_command_refuses_what_would_lose_or_mix_data(report, tmp_path):
    scores = tmp_path / "scores.csv"
    scores.write_text("label,score\n1,0.5\n")
    assert "would overwrite" in report.error(scores, *COLUMNS, "--save", scores)
    plain, bounded = FIXTURES / "v1-plain.sf1", FIXTURES / "v1-bounded.sf1"
    assert "v1-bounded.sf1: cannot merge: max_bins differs" in report.error(plain, bounded)
    assert "cannot change" in report.error(plain, "--max-bins=99")
    (tmp_path / "cut").write_bytes(plain.read_bytes()[:-9])
    assert "truncated" in report.error(tmp_path / "cut")


class Named(StreamF1):
    def update(self, y_true, y_score):
        super().update(y_true, y_score, weight=2)


def test_a_subclass_keeps_its_methods_and_attributes_through_a_pickle():
    m = Named(threshold=0.3)
    m.name = "east"
    m.update(1, 0.4)
    twin = pickle.loads(pickle.dumps(m))
    twin.update(0, 0.9)
    assert (twin.name, twin.at().matrix, m.n) == ("east", [[0, 2], [0, 2]], 1)
