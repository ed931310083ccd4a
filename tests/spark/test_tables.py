"""`evaluate` gives what one process would, however the rows are spread."""

from datetime import date
from decimal import Decimal

import numpy as np
import oracle
import pyarrow as pa
import pytest
from pyspark.ml.functions import array_to_vector, vector_to_array
from pyspark.sql import functions as sql
from streams import generate

from streamf1 import StreamF1
from streamf1.spark import evaluate, partitions


@pytest.mark.parametrize("parts", [1, 7, 40])
@pytest.mark.parametrize("max_bins", [None, 64])
def test_any_partitioning_gives_the_state_of_one_process(spark, parts, max_bins):
    labels, scores = generate("fraud", 20_000, seed=parts)
    df = spark.createDataFrame(pa.table({"y": labels, "p": scores})).repartitionByRange(parts, "p")
    expected = StreamF1(max_bins=max_bins, threshold=0.3)
    expected.update_many(labels, scores)
    found = evaluate(df, "y", "p", max_bins=max_bins, threshold=0.3)
    assert found.to_bytes() == expected.to_bytes()
    assert (found.error_bound > 0) == (max_bins is not None)


def test_the_driver_gets_one_bounded_result_from_many_large_partitions(spark):
    df = spark.range(1_000_000, numPartitions=20)
    found = evaluate(df, sql.col("id") % 2, sql.rand(seed=1))
    assert found.n == 1_000_000
    assert len(found.curve()) <= found.max_bins == 65_536


def test_segments_weights_and_text_labels_match_the_oracle(spark):
    rng = np.random.default_rng(0)
    shops, days = ["a", "b", None], [date(2026, 1, 1), None]
    rows = [
        (rng.choice(["fraud", "ok"]).item(), Decimal(n % 11), n % 4, shops[n % 3], days[n % 2])
        for n in range(300)
    ]
    df = spark.createDataFrame(rows, "y string, `p.x` decimal, w int, shop string, day date")
    found = evaluate(df.repartition(5), "y", "`p.x`", "w", ["shop", "day"], pos_label="fraud")
    assert set(found) == {(shop, day) for shop in shops for day in days}
    for key, evaluator in found.items():
        own = [(y == "fraud", float(p), w) for y, p, w, *rest in rows if tuple(rest) == key]
        oracle.assert_best(evaluator.best(), own)
        assert evaluator.n == len(own)
    assert set(evaluate(df, "y", "`p.x`", by="shop", pos_label="fraud")) == set(shops)


def test_no_rows_give_an_empty_evaluator(spark):
    df = spark.createDataFrame([], "y int, p double, shop string")
    assert evaluate(df, "y", "p").n == 0
    assert evaluate(df, "y", "p", by="shop") == {}


@pytest.mark.parametrize(
    ("rows", "by", "cause"),
    [
        ([(1, None)], None, "^p: a score must be finite"),
        ([(1, 0.5), (None, 0.5)], None, "^y: a label is missing"),
        ([(2, 0.5)], None, "^y: the label 2 .* pos_label"),
        ([(0, 0.5), (-1, 0.5)], None, "labels differ"),
        ([(0, 0.5), (-1, 0.5)], "y", "labels differ"),
    ],
)
def test_a_bad_row_is_named(spark, rows, by, cause):
    df = spark.createDataFrame(rows, "y int, p double")
    with pytest.raises(ValueError, match=cause):
        evaluate(df, "y", "p", by=by)


def test_an_id_as_the_segment_is_refused(spark):
    with pytest.raises(ValueError, match="more than 10000 segments"):
        evaluate(spark.range(100_000), sql.lit(1), "id", by="id")


def test_wrong_types_and_settings_are_refused_before_any_work(spark):
    df = spark.range(3).select("id", array_to_vector(sql.array("id", "id")).alias("p"))
    with pytest.raises(TypeError, match=r"p is vector, not a number.*vector_to_array"):
        evaluate(df, "id", "p")
    with pytest.raises(TypeError, match="not window"):
        evaluate(df, "id", "id", window=5)
    assert evaluate(df, sql.col("id") > 1, vector_to_array("p")[1]).best().threshold == 2


def test_a_partition_of_several_chunks(monkeypatch):
    monkeypatch.setattr(partitions, "_EXACT_CHUNK_ROWS", 700)
    labels, scores = generate("ties", 3000)
    batches = pa.table({"label": labels, "score": scores}).to_batches(max_chunksize=100)
    (line,) = partitions.count(StreamF1(), [], batches)
    expected = StreamF1()
    expected.update_many(labels, scores)
    assert line["state"][0].as_py() == expected.to_bytes()
