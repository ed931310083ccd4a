"""Spark, in local mode, beside its own group-by and window functions."""

from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from harness import Figure, check, race, reference_f1, rows, show_size, speedup
from local_spark import local_spark
from pyspark.sql import Window
from pyspark.sql import functions as sql
from streams import STREAMS
from traffic import START

from streamf1.spark import evaluate, evaluate_stream

ROWS_PER_FILE = 500_000
ROWS_PER_SECOND = 100_000
SEGMENTS = 10


def write(folder, labels, scores):
    folder.mkdir()
    numbers = np.arange(len(scores))
    times = pa.array(START + numbers // ROWS_PER_SECOND, pa.timestamp("s", "UTC"))
    columns = {"label": labels.astype("int32"), "score": scores, "shop": numbers % SEGMENTS}
    table = pa.table(columns | {"time": times})
    for start in range(0, len(table), ROWS_PER_FILE):
        pq.write_table(table.slice(start, ROWS_PER_FILE), folder / f"{start:012}.parquet")
    return str(folder)


def with_spark_alone(df):
    bins = df.groupBy("score").agg(sql.sum("label").alias("hits"), sql.count("*").alias("rows"))
    above = Window.orderBy(sql.desc("score")).rowsBetween(Window.unboundedPreceding, 0)
    positives = df.agg(sql.sum("label")).first()[0]
    f1 = 2 * sql.sum("hits").over(above) / (sql.sum("rows").over(above) + positives)
    return bins.select(f1.alias("f1"), "score").orderBy(sql.desc("f1"), "score").first().f1


def tables(spark, folder, n, streams, target=0):
    bounded, exact = {}, {}
    for stream in streams:
        labels, scores = rows(stream, n)
        df = spark.read.parquet(write(folder / f"{stream}-{n}", labels, scores))
        times, (rounded, whole, theirs) = race(
            partial(evaluate, df, "label", "score"),
            partial(evaluate, df, "label", "score", max_bins=None),
            partial(with_spark_alone, df),
            repeat=2,
        )
        check(theirs, reference_f1(labels, scores))
        check(whole.best().f1, theirs)
        assert -1e-9 <= theirs - rounded.best().f1 <= rounded.error_bound + 1e-9
        bounded[stream], exact[stream] = (times[0], times[2]), (times[1], times[2])
    work, peer = f"`evaluate`, {show_size(n)} rows", "group-by and window"
    yield speedup(work, peer, bounded, target)
    yield speedup(f"{work}, exact", peer, exact, target)


def streaming(spark, folder, n):
    source = write(folder / f"stream-{n}", *rows("fraud", n))
    schema = spark.read.parquet(source).schema
    events = spark.readStream.schema(schema).option("maxFilesPerTrigger", 4).parquet(source)
    events = events.withWatermark("time", "1 day")
    minutes = evaluate_stream(
        events, "label", "score", by="shop", time="time", window=timedelta(minutes=1), updates=True
    )
    sink = minutes.writeStream.format("memory").queryName("minutes").trigger(availableNow=True)
    (taken,), _ = race(lambda: sink.start().awaitTermination(), repeat=1)
    latest = spark.table("minutes").groupBy("shop", "window_start").max("rows")
    assert sum(line[-1] for line in latest.collect()) == n
    work = f"`evaluate_stream`, {show_size(n)} rows in {SEGMENTS} segments, from Parquet"
    return Figure(work, f"**{n / taken:,.0f}** rows a second")


def figures():
    with local_spark() as spark, TemporaryDirectory() as name:
        folder = Path(name)
        yield from tables(spark, folder, 10_000, ["fraud", "ties"])
        yield from tables(spark, folder, 1_000_000, ["fraud", "ties"])
        yield from tables(spark, folder, 10_000_000, STREAMS, target=2)
        yield streaming(spark, folder, 1_000_000)
        yield streaming(spark, folder, 10_000_000)
