"""Spark in local mode on loopback, shared by the tests and the benchmarks."""

import os
import sys
from contextlib import chdir, contextmanager
from tempfile import TemporaryDirectory

from pyspark.sql import SparkSession

SETTINGS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.memory": "4g",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.shuffle.partitions": 2,
    "spark.ui.enabled": False,
    "spark.ui.showConsoleProgress": False,
}


@contextmanager
def local_spark(**settings):
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    with TemporaryDirectory() as folder:
        # Workers that start in the checkout would import the uncompiled source.
        with chdir(folder):
            builder = SparkSession.builder.master("local[2]")
            session = builder.config(map=SETTINGS | settings).getOrCreate()
        with session:
            session.sparkContext.setLogLevel("OFF")
            yield session
