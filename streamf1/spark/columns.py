"""The columns that are sent to Python: only those needed, under fixed names, with types checked."""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, types
from pyspark.sql.functions import col

Name = str | Column
Names = str | Sequence[str] | None

_NUMBERS = (types.NumericType, types.BooleanType)
_KEYS = (
    types.IntegralType,
    types.BooleanType,
    types.StringType,
    types.DateType,
    types.TimestampType,
    types.TimestampNTZType,
)
_VECTOR_ADVICE = ". Of a vector of probabilities, give vector_to_array(column)[1]"


def row_columns(df: DataFrame, label: Name, score: Name, weight: Name | None) -> list[Column]:
    labels = _checked(df, label, "label", (*_NUMBERS, types.StringType), "a number, bool or text")
    numbers = {"score": score} if weight is None else {"score": score, "weight": weight}
    return [labels, *(_checked(df, c, name, _NUMBERS, "a number") for name, c in numbers.items())]


def segment_names(by: Names) -> list[str]:
    return [by] if isinstance(by, str) else list(by or ())


def segment_columns(df: DataFrame, by: Names) -> dict[str, Column]:
    wanted = "text, a whole number, a bool, a date or a time"
    names = {f"by{at}": name for at, name in enumerate(segment_names(by))}
    return {alias: _checked(df, name, alias, _KEYS, wanted) for alias, name in names.items()}


def _checked(df: DataFrame, name: Name, alias: str, kinds: tuple[type, ...], wanted: str) -> Column:
    column = col(name) if isinstance(name, str) else name
    (field,) = df.select(column).schema
    if not isinstance(field.dataType, kinds):
        advice = _VECTOR_ADVICE * isinstance(field.dataType, types.UserDefinedType)
        raise TypeError(f"{field.name} is {field.dataType.simpleString()}, not {wanted}{advice}")
    is_decimal = isinstance(field.dataType, types.DecimalType)
    # Without its metadata, so that no column but the window's can carry a watermark.
    return (column.cast("double") if is_decimal else column).alias(alias, metadata={})
