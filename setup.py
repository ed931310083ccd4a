"""Compiles the hot modules with mypyc. Where that fails, the same files run as Python."""

from pathlib import Path

from mypyc.build import mypycify
from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

HOT_MODULES = [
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


sources = sorted(str(path) for pattern in HOT_MODULES for path in Path("streamf1").glob(pattern))
# Other packages count as untyped here, so that no release of theirs can break the build.
mypy_options = ["--config-file=", "--no-site-packages", "--ignore-missing-imports"]

setup(
    ext_modules=mypycify(
        [*mypy_options, "--follow-imports=silent", *sources], group_name="streamf1._native"
    ),
    cmdclass={"build_ext": AllOrNothing},
)
