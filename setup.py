"""Compiles the hot modules with mypyc. Where that fails, the same files run as Python."""

import ast
import json
import re
from pathlib import Path

from mypyc.build import mypycify
from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

HOT_MODULES = [
    "_per_row.py",
    "_spelling.py",
    "confusion.py",
    "io/message_fields.py",
    "io/messages.py",
    *(
        f"live/{name}.py"
        for name in ("arrivals", "board", "buffered", "intake", "lane", "ordering")
    ),
    "river/rows.py",
    "river/tuner.py",
    "_counting/[!_]*.py",
    "_joining/[!_]*.py",
    "_rows/[!_]*.py",
    *(f"_modes/{name}.py" for name in ("clock", "decay", "mode", "plain", "queue", "windows")),
]
GCC_FLAGS = [
    "-ffp-contract=off",  # fused multiply-add would round differently from the interpreter
    "-fvisibility=hidden",  # lets the compiler inline our functions into each other
]


class AllOrNothing(build_ext):
    """Compiled modules call each other directly, so half a set cannot be imported."""

    def run(self):
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            self.warn(f"streamf1 will run uncompiled, and much more slowly: {error}")
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions.clear()

    def build_extension(self, extension):
        if self.compiler.compiler_type != "msvc":
            extension.extra_compile_args = [*extension.extra_compile_args, *GCC_FLAGS]
        super().build_extension(extension)


def restore_docstrings(extensions):
    """mypyc gives a method its signature alone, and `help` must explain the public ones."""
    nodes = ast.walk(ast.parse(Path("streamf1/_per_row.py").read_text()))
    docs = {n.name: ast.get_docstring(n) for n in nodes if isinstance(n, ast.FunctionDef)}
    signature = re.compile(r'___PerRow___(\w+),\s+METH_[^"]+"[^"]+"')
    for path in {Path(source) for extension in extensions for source in extension.sources}:
        code = path.read_text("utf-8")
        code = signature.sub(lambda found: found[0] + json.dumps(docs.get(found[1], "")), code)
        path.write_text(code, "utf-8")


sources = sorted(str(path) for pattern in HOT_MODULES for path in Path("streamf1").glob(pattern))
# Other packages count as untyped here, so that no release of theirs can break the build.
mypy_options = ["--config-file=", "--no-site-packages", "--ignore-missing-imports"]
extensions = mypycify(
    [*mypy_options, "--follow-imports=silent", *sources],
    group_name="streamf1._native",
    opt_level="2",  # 3 makes more code, which runs no faster
)
restore_docstrings(extensions)
setup(ext_modules=extensions, cmdclass={"build_ext": AllOrNothing})
