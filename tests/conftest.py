import json
import os
from pathlib import Path

import pytest
from broker import any_broker
from hypothesis import settings

import streamf1
from streamf1.cli import main

pytest.register_assert_rewrite("pages")
os.environ["MPLBACKEND"] = "Agg"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

PUBLIC_DATA = Path(
    os.environ.get("STREAMF1_DATA", Path(__file__).resolve().parents[2] / "shared" / "data")
)


def pytest_report_header():
    return f"streamf1: {streamf1.__file__}, compiled: {streamf1.COMPILED}"


@pytest.fixture
def public_file():
    """Look up a public score file: its path, and its entry in the manifest."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the public score files are absent")
    manifest = json.loads((PUBLIC_DATA / "manifest.json").read_text())
    return lambda name: (PUBLIC_DATA / name, next(e for e in manifest if e["file"] == name))


@pytest.fixture(scope="session")
def cluster():
    with any_broker() as cluster:
        yield cluster


@pytest.fixture
def _in_empty_folder(tmp_path, monkeypatch):
    """Python started in the checkout would import the source, and not what is installed."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def beside_examples(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(Path(__file__).resolve().parents[1] / "examples")
    monkeypatch.chdir(tmp_path)


class Command:
    """Runs `streamf1 report` in this process."""

    def __init__(self, capsys):
        self._capsys = capsys

    def text(self, *arguments):
        status = main(["report", *map(str, arguments)])
        output = self._capsys.readouterr()
        assert (status, output.err) == (0, "")
        return output.out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"), parse_constant=pytest.fail)

    def error(self, *arguments):
        status = main(["report", *map(str, arguments)])
        output = self._capsys.readouterr()
        assert (status, output.out, output.err.count("\n")) == (1, "", 1)
        return output.err


@pytest.fixture
def report(capsys):
    return Command(capsys)
