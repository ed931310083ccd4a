"""Each way of installing gives a package that works, in a clean environment."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def newest_python():
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    folders = [*pyenv.glob("versions/*/bin"), *map(Path, os.get_exec_path())]
    found = [path for folder in folders for path in folder.glob("python3.[0-9][0-9]")]
    return max(found, key=lambda path: path.name)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the files as they are now, with the sdist built."""
    clone = tmp_path_factory.mktemp("source") / "streamf1"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".git", ".tox", ".venv"))
    author = ["-c", "user.name=tests", "-c", "user.email=tests@localhost"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "All files"]):
        run("git", *command, cwd=clone)
    run(sys.executable, "-m", "build", "--sdist", cwd=clone)
    return clone


@pytest.mark.parametrize("python", [sys.executable, newest_python()], ids=["this", "newest"])
@pytest.mark.parametrize(
    ("source", "has_compiler", "build"),
    [
        ("wheel", False, "compiled"),
        ("sdist", True, "compiled"),
        ("git", True, "compiled"),
        ("sdist", False, "interpreted"),
    ],
)
def test_the_readme_works_with_no_extras(
    python, source, has_compiler, build, clone, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    run(python, "-m", "venv", "venv")
    pip, interpreter, command = (tmp_path / "venv/bin" / n for n in ("pip", "python", "streamf1"))
    (target,) = (clone / "dist").iterdir()
    # pip would hand one case the wheel that it built for another.
    target = shutil.copy(target, tmp_path)
    if source == "wheel":
        run(pip, "wheel", "--no-deps", target)
        (target,) = tmp_path.glob("*.whl")
    if not has_compiler:
        monkeypatch.setenv("CC", "no-such-compiler")
    run(pip, "install", f"git+{clone.as_uri()}" if source == "git" else target)

    assert run(command, "--version").endswith(f"({build})\n")
    assert run(interpreter, "-c", EXAMPLE).splitlines()[-1] == "0.4 0.8 0.5"
    payments = ROOT / "examples" / "payments.csv"
    assert "2000 rows" in run(command, "report", payments)
    assert '".[plot]"' in run(command, "report", payments, "--html=page.html", status=1)
    assert '".[live]"' in run(command, "demo", status=1)
    for extra in ("river", "spark"):
        assert f'".[{extra}]"' in run(interpreter, "-c", f"import streamf1.{extra}", status=1)


@pytest.mark.parametrize("platform", ["linux", "macos", "windows"])
def test_releases_have_wheels_from_the_oldest_python_on(platform):
    options = ["--print-build-identifiers", "--platform", platform]
    builds = run(sys.executable, "-m", "cibuildwheel", *options, cwd=ROOT).split()
    assert min(build for build in builds if build.startswith("cp")).startswith("cp311-")
    assert not any("musl" in build for build in builds)
