"""Daily figures from payments and their chargebacks, joined by Spark.

`spark-submit --packages org.apache.spark:spark-sql-kafka-0-10_2.13:SPARK_VERSION late_labels.py
HOST:PORT PAYMENTS CHARGEBACKS FOLDER` reads what has come since its last run.
"""

import sys
from datetime import timedelta

from pyspark.sql import SparkSession
from pyspark.sql.functions import expr, from_json

from streamf1.spark import evaluate_stream

address, payments_topic, chargebacks_topic, folder = sys.argv[1:]
spark = SparkSession.builder.getOrCreate()


def events(topic, schema):
    options = {"kafka.bootstrap.servers": address, "kafka.isolation.level": "read_committed"}
    source = spark.readStream.format("kafka").options(**options, startingOffsets="earliest")
    messages = source.option("subscribe", topic).load()
    fields = messages.select(from_json(expr("string(value)"), schema).alias("event"))
    return fields.select("event.*").withWatermark("time", "1 hour")


payments = events(payments_topic, "id string, score double, time timestamp").alias("p")
chargebacks = events(chargebacks_topic, "id string, time timestamp").alias("c")
# A day closes only when its honest payments have waited out the 60 days too.
in_time = expr("p.id = c.id AND c.time >= p.time AND c.time < p.time + INTERVAL 60 DAYS")
joined = payments.join(chargebacks, in_time, "left")
labelled = joined.selectExpr("p.id", "p.score", "p.time", "c.id IS NOT NULL AS is_fraud")
once = labelled.dropDuplicatesWithinWatermark(["id"])
days = evaluate_stream(once, "is_fraud", "score", time="time", window=timedelta(days=1))

sink = days.writeStream.option("checkpointLocation", f"{folder}/checkpoint")
sink.trigger(availableNow=True).start(f"{folder}/days", "parquet").awaitTermination()
