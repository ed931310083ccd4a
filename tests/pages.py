"""Runs the examples in a page of the docs."""

import doctest
import re
import shlex

from streamf1.cli import main


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), flags=re.DOTALL)


def check_examples(page, capsys):
    """Python blocks run, and `pycon` and `console` blocks print what they show."""
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    session = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), names, "", "", 0
    )
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session).failed == 0
    capsys.readouterr()
    for block in blocks(page, "console"):
        for step in block.replace("\\\n", "").split("$ streamf1 ")[1:]:
            command, _, shown = step.partition("\n")
            assert main(shlex.split(command)) == 0
            printed = capsys.readouterr().out
            assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
