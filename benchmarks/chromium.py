"""The chromium on PATH, shared by the tests and the pictures."""

import shutil

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def open_chromium(playwright):
    path = shutil.which("chromium")
    assert path, "this needs chromium on PATH"
    return playwright.chromium.launch(executable_path=path, args=QUIET)
