"""What `streamf1 report` finds, beside the same figures from pandas and the library."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from streamf1 import StreamF1, best_f1

PAYMENTS = Path(__file__).parents[1] / "examples" / "payments.csv"


@pytest.fixture
def frame():
    return pd.read_csv(PAYMENTS, parse_dates=["time"])


@pytest.fixture
def save(tmp_path):
    def save(frame, name="scores.csv"):
        (frame.to_parquet if name.endswith("parquet") else frame.to_csv)(tmp_path / name)
        return tmp_path / name

    return save


def best_of(frame, **options):
    return best_f1(frame["label"], frame["score"], **options).to_dict()


def test_decimal_steps_and_strict(report, save):
    path = save(pd.DataFrame({"label": [0, 1, 1], "score": [0.4, 0.65, 0.9]}))
    lines = report.json(path, "--thresholds=0.4:0.7:0.05")["thresholds"]
    assert [line["threshold"] for line in lines] == [0.4, 0.45, 0.5, 0.55, 0.6, 0.65]
    assert (lines[0]["fp"], lines[-1]["tp"]) == (1, 2)
    strict = report.json(path, "--thresholds=0.65,0.4", "--strict")["thresholds"]
    assert [(line["asked"], line["tp"], line["fp"]) for line in strict] == [
        (0.65, 1, 0),
        (0.4, 2, 0),
    ]
    assert "\n> 0.65 " in report.text(path, "--thresholds=0.65", "--strict")


def test_floors_budgets_and_costs(report, frame):
    m = StreamF1()
    m.update_many(frame["label"], frame["score"])
    limits = ["--min-precision=0.8", "--min-recall=0.8", "--max-fpr=0.8", "--max-alert-rate=0.8"]
    result = report.json(PAYMENTS, *limits, "--fp-cost=1", "--fn-cost=10")
    for name in ("at_precision", "at_recall", "at_fpr", "at_alert_rate"):
        assert result[name] == getattr(m.curve(), name)(0.8).to_dict()
    cheapest = m.curve().cheapest(1, 10)
    assert result["cheapest"] == cheapest.to_dict()
    assert result["money"]["cheapest"] == {"cost": cheapest.fp + 10 * cheapest.fn}


@pytest.mark.parametrize("options", [[], ["--max-bins=64"]], ids=str)
def test_a_miss_costs_its_amount(report, save, frame, options):
    frame.loc[::3, "amount"] = 0
    result = report.json(
        save(frame), "--fp-cost=4", "--fn-cost=amount", "--amount=amount", *options
    )
    labels, scores, amounts = (
        frame["label"].to_numpy() == 1,
        frame["score"].to_numpy(),
        frame["amount"].to_numpy(),
    )

    def money(threshold):
        flagged = scores >= threshold
        missed = amounts[labels & ~flagged].sum()
        return {
            "caught": amounts[labels & flagged].sum(),
            "missed": missed,
            "wrongly_blocked": amounts[~labels & flagged].sum(),
            "cost": missed + 4 * (~labels & flagged).sum(),
        }

    for name in ("best", "deployed", "cheapest"):
        assert result["money"][name] == pytest.approx(money(result[name]["threshold"]))
    if not options:
        assert result["cheapest"]["threshold"] == min(
            sorted(scores), key=lambda t: money(t)["cost"]
        )


def test_challengers_have_their_own_thresholds(report, save, frame):
    frame = frame.assign(points=(frame["score"] * 1000).round(), blocked=frame["score"] >= 0.3)
    scores = ["--score=score", "--score=points", "--score=blocked"]
    options = [save(frame), *scores, "--threshold=0.3", "--threshold=400", "--threshold=1"]
    result = report.json(*options)
    points, blocked = result["challengers"]
    assert (points["score"], points["deployed"]["threshold"]) == ("points", 400)
    assert points["best"] == best_f1(frame["label"], frame["points"]).to_dict()
    assert blocked["deployed"]["f1"] == result["deployed"]["f1"]
    assert "Choices: points" in report.text(*options)


def test_down_sampled_negatives_count_for_more(report, frame):
    result = report.json(PAYMENTS, "--negative-rate=0.125", "--weight=amount")
    weights = frame["amount"] * np.where(frame["label"], 1, 8)
    assert result["best"] == best_of(frame, sample_weight=weights)
    area = metrics.average_precision_score(frame["label"], frame["score"], sample_weight=weights)
    assert result["average_precision"] == pytest.approx(area)


def test_segments(report, save, frame):
    frame.loc[:5, "channel"] = [None, "Web ", "\x1b[2J", "app", "app", "app"]
    path = save(frame)
    groups = dict(list(frame.groupby(frame["channel"].fillna("").str.strip().str.lower())))
    segments = report.json(path, "--by=channel")["segments"]
    assert {s["segment"].lower(): s["best"] for s in segments} == {
        k: best_of(g) for k, g in groups.items()
    }
    assert [s["few_positives"] for s in segments] == [False, False, True, True, True]
    assert "\x1b" not in report.text(path, "--by=channel")


@pytest.mark.parametrize(
    ("spell", "name"),
    [
        (lambda times: times, "scores.csv"),
        (lambda times: times, "scores.parquet"),
        (lambda times: times.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"), "scores.csv"),
        (lambda times: times.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"), "scores.parquet"),
        (lambda times: times.dt.strftime("%Y%m%d"), "scores.csv"),
        (lambda times: (times - pd.Timestamp(0)).dt.total_seconds(), "scores.parquet"),
    ],
)
def test_periods_in_any_spelling(report, save, frame, spell, name):
    path = save(frame.assign(time=spell(frame["time"]))[::-1], name)
    periods = report.json(path, "--time=time", "--every=1d")["periods"]
    expected = [(str(day), best_of(rows)) for day, rows in frame.groupby(frame["time"].dt.date)]
    assert [(period["period"], period["best"]) for period in periods] == expected


@pytest.mark.parametrize(
    ("every", "first"),
    [("1w", "2026-03-02"), ("6h", "2026-03-02T00:00:00Z"), ("1mo", "2026-03"), ("3mo", "2026-01")],
)
def test_periods_start_where_people_expect(report, every, first):
    assert report.json(PAYMENTS, "--every", every)["periods"][0]["period"] == first


@pytest.mark.parametrize(
    ("time", "message"),
    [
        ("01/02/24", "ISO time"),
        ("", "ISO time"),
        (46083.5, "after 1973"),
        (1_772_452_800_000, "milliseconds"),
    ],
)
def test_unclear_times_stop_the_run(report, save, frame, time, message):
    assert message in report.error(save(frame.assign(time=time)), "--time=time", "--every=1d")


def test_a_reference_threshold_is_tried_here(report, save, frame):
    training, later = frame[:1000], frame[1000:]
    result = report.json(save(later), "--reference", save(training, "training.csv"))
    assert (result["reference"]["best"], result["best"]) == (best_of(training), best_of(later))
    flagged = later["score"] >= best_of(training)["threshold"]
    assert result["at_reference_threshold"]["f1"] == metrics.f1_score(later["label"], flagged)


def test_no_positives_is_not_a_score_of_zero(report, save, tmp_path):
    path = save(pd.DataFrame({"label": [0, 0], "score": [0.2, 0.7]}))
    result = report.json(path, "--min-recall=0.5", "--html", tmp_path / "page.html")
    assert (result["at_recall"]["threshold"], result["roc_auc"], result["ks"]) == (
        "inf",
        None,
        None,
    )
    assert "ROC AUC n/a" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--thresholds=0.7:0.4:0.1", "between 1 and"),
        ("--thresholds=0:1:1e-9", "between 1 and"),
        ("--thresholds=0:1:0", "takes 0.4,0.5"),
        ("--thresholds=a", "takes 0.4,0.5"),
        ("--min-precision=90", "--min-precision must be between 0 and 1"),
        ("--fp-cost=1", "go together"),
        ("--fp-cost=-1 --fn-cost=1", "a cost must be"),
        ("--time=time", "go together"),
        ("--time=time --every=day", "looks like"),
        ("--negative-rate=0", "share kept"),
        ("--score=score --score=amount --threshold=1", "one --threshold for each"),
        ("--amount=channel", "row 1, column 'channel'"),
        ("--html=absent/page.html", "no folder"),
    ],
)
def test_bad_options(report, options, message):
    assert message in report.error(PAYMENTS, *options.split())


def test_the_page_overwrites_only_a_page(report, save, frame, tmp_path):
    path = save(frame)
    assert "would overwrite" in report.error(path, "--html", path)
    pages = []
    for _ in range(2):
        report.text(path, "--html", tmp_path / "page.html")
        pages.append((tmp_path / "page.html").read_text())
    assert pages[0] == pages[1]


def test_a_missing_extra_is_one_line(report, monkeypatch, tmp_path):
    for name in ("streamf1.plot", "streamf1.report.page", "streamf1.report.as_html"):
        monkeypatch.delitem(sys.modules, name, raising=False)
        monkeypatch.delattr(name, raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert 'pip install ".[plot]"' in report.error(PAYMENTS, "--html", tmp_path / "page.html")
