"""`streamf1 report`: its options, and the calls that they lead to."""

from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path

from streamf1._rows.values import check_one_threshold_each, check_share, check_weight
from streamf1._saving.container import MAGIC
from streamf1._saving.files import write_atomically
from streamf1.cli import values
from streamf1.io.layout import Layout
from streamf1.report import as_json, as_text
from streamf1.report.findings import investigate
from streamf1.report.request import Request

_LIMITS = {
    "at_precision": ("--min-precision", "the most recall with at least this precision"),
    "at_recall": ("--min-recall", "the most precision with at least this recall"),
    "at_fpr": ("--max-fpr", "the most recall with at most this false positive rate"),
    "at_alert_rate": ("--max-alert-rate", "the most recall that flags at most this share"),
}
_MIN_RATE = 1e-9


def add_arguments(parser: ArgumentParser) -> None:
    formats = "CSV, TSV, JSON Lines or Parquet, also gzipped, or a saved state; - for stdin"
    parser.add_argument("files", nargs="+", metavar="FILE", help=formats)

    add = parser.add_argument_group("reading").add_argument
    add("--label", metavar="COL", help="the true labels, unless their name is obvious")
    add("--score", metavar="COL", action="append", help="the scores; repeat it for challengers")
    add("--pos-label", metavar="V", help="the positive label, unless it is 1, true or yes")
    add("--neg-label", metavar="V", help="the negative label (default: the first other one)")
    add("--weight", metavar="COL", help="the row weights")
    add("--negative-rate", metavar="R", type=float, default=1.0, help="the share of negatives kept")
    add("--skip-bad", action="store_true", help="count unusable rows instead of stopping")
    add("--max-bins", metavar="K", type=int, help="bound memory by holding at most K scores")

    add = parser.add_argument_group("late and missing labels").add_argument
    add("--labels", metavar="FILE", help="take the labels from this file")
    add("--id", metavar="COL", help="the column that joins the two files")
    add("--unlabelled", choices=["drop", "negative"], help="what a missing label means (drop)")
    add("--mature", metavar="SPAN", help="use only rows this old: 60d ...")
    add("--blocked", metavar="COL", help="marks the stopped rows, which can get no label")

    add = parser.add_argument_group("choosing").add_argument
    add("--threshold", metavar="T", type=float, action="append", help="each score's deployed one")
    add("--thresholds", metavar="LIST", help="also show these: 0.4,0.5,0.8 or 0.4:0.7:0.05")
    add("--strict", action="store_true", help="flag score > T at the thresholds that you give")
    for method, (option, meaning) in _LIMITS.items():
        add(option, dest=method, metavar="X", type=float, help=meaning)
    add("--fp-cost", metavar="X", type=float, help="the cost of a false alarm")
    add("--fn-cost", metavar="X|COL", type=values.number_or_column, help="the cost of a miss")
    add("--amount", metavar="COL", help="show the money caught, missed and wrongly blocked")

    add = parser.add_argument_group("comparing").add_argument
    add("--by", metavar="COL", help="add a line for each segment")
    add("--time", metavar="COL", help="the time of each score (default: time)")
    add("--every", metavar="SPAN", help="add a line for each 6h, 1d, 1w, 1mo ...")
    add("--reference", metavar="FILE", help="training or validation scores to compare with")
    add("--reference-negative-rate", metavar="R", type=float, default=1.0, help="as above, for it")

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print one JSON object")
    add("--html", metavar="OUT", type=Path, help="also write a page with plots and a slider")
    add("--save", metavar="STATE", type=Path, help="save the evaluator, to be merged or loaded")


def run(arguments: Namespace) -> None:
    request = _request(arguments)
    # All that can fail about the outputs fails now, and not after a long read.
    _check_target(arguments.save, MAGIC, "a saved state")
    _check_target(arguments.html, b"<!doctype html", "an HTML page")
    as_html = arguments.html and import_module("streamf1.report.as_html")

    report = investigate(request)
    if (problem := report.inputs.not_measurable) and (arguments.save or as_html):
        raise ValueError(f"the figures are not measurable, so nothing was written: {problem}")
    if arguments.save:
        report.scores[0].evaluator.save(arguments.save)
    if as_html:
        write_atomically(arguments.html, [as_html.render(report).encode(errors="replace")])
    print(as_json.render(report) if arguments.json else as_text.render(report), flush=True)


def _request(given: Namespace) -> Request:
    _check_combinations(given)
    limits = {name: getattr(given, name) for name in _LIMITS if getattr(given, name) is not None}
    for name, limit in limits.items():
        check_share(limit, _LIMITS[name][0])
    for cost in (given.fp_cost, given.fn_cost):
        if isinstance(cost, float):
            check_weight(cost, "a cost")
    for rate in (given.negative_rate, given.reference_negative_rate):
        if not _MIN_RATE <= rate <= 1:
            raise ValueError(
                f"a negative rate is the share kept, from {_MIN_RATE} to 1, not {rate}"
            )
    layout = Layout(
        label=given.label,
        scores=given.score or [],
        weight=given.weight,
        amounts=sorted({name for name in (given.amount, given.fn_cost) if isinstance(name, str)}),
        segment=given.by,
        time=given.time or ("time" if given.every or given.mature else None),
        pos_label=given.pos_label,
        neg_label=given.neg_label,
        is_unlabelled_negative=given.unlabelled == "negative",
        skips_bad=given.skip_bad,
        id=given.id,
        blocked=given.blocked,
        mature=None if given.mature is None else values.seconds(given.mature),
    )
    return Request(
        files=given.files,
        layout=layout,
        deployed=given.threshold or [],
        max_bins=given.max_bins,
        negative_rate=given.negative_rate,
        thresholds=[] if given.thresholds is None else values.thresholds(given.thresholds),
        strict=given.strict,
        limits=limits,
        fp_cost=given.fp_cost,
        fn_cost=given.fn_cost,
        amount=given.amount,
        period=None if given.every is None else values.period(given.every),
        labels_file=given.labels,
        reference=given.reference,
        reference_negative_rate=given.reference_negative_rate,
    )


def _check_combinations(given: Namespace) -> None:
    scores = len(given.score or [None])
    check_one_threshold_each(given.threshold or [], scores)
    if given.save and scores > 1:
        raise ValueError("--save holds one score, so give one --score")
    if given.time and not (given.every or given.mature):
        raise ValueError("--time and either --every or --mature go together")
    if (given.labels is None) != (given.id is None):
        raise ValueError("--labels and --id go together")
    if len(given.files) > 1 and (given.labels or given.mature):
        raise ValueError("--labels and --mature take one file of scores")
    if (given.fp_cost is None) != (given.fn_cost is None):
        raise ValueError("--fp-cost and --fn-cost go together")


def _check_target(path: Path | None, signature: bytes, kind: str) -> None:
    if path is not None and not path.parent.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {path.parent}")
    if path is not None and path.is_file():
        with path.open("rb") as file:
            if file.read(len(signature)).lower() not in (b"", signature.lower()):
                raise ValueError(f"that would overwrite {path}, which is not {kind}")
