"""One line of advice in place of a missing optional dependency."""

from importlib.util import find_spec


def require(*modules: str, extra: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise ModuleNotFoundError(
                f'{module} is not installed: run pip install ".[{extra}]" in the streamf1 clone',
                name=module,
            )
