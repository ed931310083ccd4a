"""Evaluation on Spark: `evaluate` for a table, and `evaluate_stream` for Structured Streaming."""

from streamf1._extras import require

require("pandas", "pyarrow", "pyspark", extra="spark")

from streamf1.spark.streams import evaluate_stream
from streamf1.spark.tables import evaluate

__all__ = ["evaluate", "evaluate_stream"]
