"""`streamf1 monitor` and `streamf1 demo`: their options, and the calls that they lead to."""

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import fields
from importlib import import_module

from streamf1._rows.values import MAX_INTEGER, check_count
from streamf1.cli import values
from streamf1.io.message_layout import MICROSECONDS_PER_UNIT

_KAFKA_OPTIONS = ("labels_topic", "properties", "group", "start", "until_end", "skip_lost")


def add_arguments(parser: ArgumentParser) -> None:
    parser.argument_default = SUPPRESS  # so that the library's defaults apply
    add = parser.add_argument_group("source (default: JSON Lines on standard input)").add_argument
    add("--kafka", metavar="HOST:PORT", help="read from these brokers")
    add("--topic", metavar="T", help="the topic of scores, with or without labels")
    add("--labels-topic", metavar="L", help="take the labels from this topic")
    add("--properties", metavar="FILE", help="librdkafka client settings, such as SASL and TLS")
    add("--group", metavar="G", help="the group to commit offsets to (default: streamf1)")
    add("--start", choices=["earliest", "latest"], help="where a new state begins (earliest)")
    add("--until-end", action="store_true", help="stop at the topics' present ends")
    add("--skip-lost", action="store_true", help="go on if retention deleted unread messages")

    add = parser.add_argument_group("fields (a.b is nested)").add_argument
    add("--score", metavar="FIELD", action="append", help="repeat it for challengers (score)")
    add("--label", metavar="FIELD", help="the true label (label)")
    add("--pos-label", metavar="V", help="the positive label, unless it is 1, true or yes")
    add("--neg-label", metavar="V", help="the negative label, which --pos-label needs")
    add("--weight", metavar="FIELD", help="the row's weight")
    add("--time", metavar="FIELD", help="ISO text or an epoch number (time, else Kafka's own)")
    add("--time-unit", choices=list(MICROSECONDS_PER_UNIT), help="of epoch numbers (s)")
    add("--by", metavar="FIELD", help="add figures for each segment")
    add("--max-segments", metavar="K", type=int, help="count any more as one segment (100)")

    add = parser.add_argument_group("counting").add_argument
    add("--threshold", metavar="T", type=float, action="append", help="each score's deployed one")
    add("--window", metavar="N|SPAN", help="count only the last 20000 rows, or 1h ...")
    add("--half-life", metavar="N|SPAN", help="halve each row's weight this often")
    add("--max-bins", metavar="K", type=int, help="hold at most K scores (65536 without a window)")

    add = parser.add_argument_group("late and missing labels").add_argument
    add("--timeout", "--mature", metavar="SPAN", help="join by id, and wait this long: 60d ...")
    add("--unlabelled", choices=["drop", "negative"], help="what a missing label means")
    add("--id", metavar="FIELD", help="what joins a score and its label (id)")
    add("--labels-id", metavar="FIELD", help="the id on the labels topic, if it differs")
    add("--labels-time", metavar="FIELD", help="the time on the labels topic, if it differs")
    add("--blocked", metavar="FIELD", help="marks the stopped rows, which can get no label")
    add("--max-pending", metavar="N", type=int, help="stop rather than hold more ids (20000000)")
    add("--sample", metavar="R", type=float, help="join only this share of the ids")

    add = parser.add_argument_group("restarts").add_argument
    add("--state", metavar="PATH", help="go on from this file, and keep checkpoints in it")
    add("--checkpoint-interval", metavar="S", type=values.interval, help="in seconds (10)")
    _add_output(parser)


def add_demo_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--payments", metavar="N", type=int, default=200_000, help="how many (%(default)s)")
    add("--rate", metavar="N", type=int, default=4000, help="how many a second (%(default)s)")
    add("--seed", metavar="N", type=int, default=0, help="for other random numbers")
    _add_output(parser)


def run(arguments: Namespace) -> None:
    live, given = import_module("streamf1.live"), vars(arguments)
    for name in {"window", "half_life"} & given.keys():
        given[name] = values.rows_or_duration(given[name])
    if "timeout" in given:
        given["timeout"] = values.duration(given["timeout"])
    settings = live.Settings(**_pick(given, *(field.name for field in fields(live.Settings))))
    if "kafka" in given and "topic" in given:
        source = live.Kafka(given["kafka"], given["topic"], **_pick(given, *_KAFKA_OPTIONS))
    elif _pick(given, "kafka", "topic", *_KAFKA_OPTIONS):
        raise ValueError("reading from Kafka needs both --kafka and --topic")
    elif sys.stdin.isatty():
        raise ValueError("pipe JSON Lines in, or give --kafka and --topic, or try streamf1 demo")
    else:
        source = live.Lines(sys.stdin)
    _show(arguments, source, settings, **_pick(given, "state", "checkpoint_interval"))


def run_demo(arguments: Namespace) -> None:
    demo = import_module("streamf1.live.demo")
    count = check_count(arguments.payments, "--payments", 1, MAX_INTEGER)
    rate = check_count(arguments.rate, "--rate", 1, MAX_INTEGER)
    _show(arguments, demo.Payments(count, rate, arguments.seed), demo.SETTINGS)


def _add_output(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", default=False, help="print JSON Lines on a terminal too")
    meaning = "seconds between outputs (1 for the table, 10 for JSON)"
    add("--interval", metavar="S", type=values.interval, default=None, help=meaning)
    meaning = "serve a page, /metrics, /health and /state.json (on 127.0.0.1)"
    add("--serve", metavar="[HOST:]PORT", type=values.address, default=None, help=meaning)


def _pick(given: dict[str, object], *names: str) -> dict[str, object]:
    return {name: given[name] for name in names if name in given}


def _show(arguments: Namespace, *watched: object, **options: object) -> None:
    import_module("streamf1.live")  # first, so that a missing extra is named
    import_module("streamf1.cli.showing").show(arguments, *watched, **options)
