"""Numbers as they are written for people and for JSON."""

import math


def json_number(value: int | float) -> int | float | str | None:
    """Spell a number for strict JSON, which has neither NaN nor infinity."""
    if math.isnan(value):
        return None
    return str(value) if math.isinf(value) else value


def show_threshold(used: float, asked: float, strict: bool) -> str:
    """With rounded scores, the threshold that was used may not be the one asked for."""
    if strict and used == math.nextafter(asked, math.inf):
        return f"> {asked!r}"
    return repr(used)


def show_ratio(value: float) -> str:
    return "n/a" if math.isnan(value) else f"{value:.4f}"


def show_count(value: int | float) -> str:
    return str(value) if isinstance(value, int) else f"{value:.10g}"
