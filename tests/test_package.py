"""The installed package: its build, its imports, its help and its examples."""

import doctest
import importlib
import inspect
import os
import pkgutil
import pydoc
import re
import subprocess
import sys
from pathlib import Path

import pytest
from pages import check_examples

import streamf1
from streamf1 import _per_row
from streamf1.cli import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [
    module.name
    for module in pkgutil.walk_packages(streamf1.__path__, "streamf1.")
    if "._" not in module.name and ".spark" not in module.name  # that has its own environment
]


def test_version_names_the_build_that_was_asked_for(capsys):
    build = "compiled" if streamf1.COMPILED else "interpreted"
    assert build == os.environ.get("STREAMF1_EXPECTED_BUILD", build)
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"streamf1 {streamf1.__version__} ({build})\n"


def test_import_is_light(tmp_path):
    code = "import sys; old = set(sys.modules); import streamf1; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=tmp_path).split()
    packages = {name.split(".")[0] for name in loaded} - set(sys.stdlib_module_names)
    packages.discard("_missing_stdlib_info")  # part of Python 3.15, though not in that list
    assert packages <= {"streamf1", "numpy", "librt", "mypy_extensions", "sortedcontainers"}


@pytest.mark.parametrize("name", sorted(set(streamf1.__all__) - {"COMPILED"}))
def test_help_explains_every_public_name(name):
    public = getattr(streamf1, name)
    assert public.__doc__.splitlines()[0] in pydoc.render_doc(streamf1)
    owners = [public, *getattr(public, "__bases__", ())]
    for member, value in (item for owner in owners for item in vars(owner).items()):
        assert member.startswith("_") or value.__doc__ or member in public.__doc__, member


def test_compiled_methods_keep_their_signatures_and_examples():
    assert list(inspect.signature(streamf1.StreamF1().at).parameters) == ["threshold", "strict"]
    results = doctest.testmod(_per_row, extraglobs=vars(streamf1))
    assert (results.failed, results.attempted) == (0, 6)


@pytest.mark.parametrize("name", MODULES)
@pytest.mark.usefixtures("beside_examples")
def test_docstring_examples(name):
    assert doctest.testmod(importlib.import_module(name)).failed == 0


@pytest.mark.parametrize("page", [p for p in PAGES if p.stem != "spark"], ids=lambda p: p.name)
@pytest.mark.usefixtures("beside_examples")
def test_page_examples(page, capsys):
    check_examples(page, capsys)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), flags=re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.name)
def test_example_scripts(script, tmp_path):
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path)
