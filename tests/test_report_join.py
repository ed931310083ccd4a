"""`streamf1 report` with labels from a second file, beside the online join."""

import json
import random
from datetime import timedelta

import pandas as pd
import pytest

from streamf1 import DelayedLabels, StreamF1

DAY = 86_400
START = 1_772_409_600


@pytest.fixture
def files(tmp_path):
    def files(scores, labels):
        for name, rows in [("scores.csv", scores), ("labels.csv", labels)]:
            pd.DataFrame(rows).to_csv(tmp_path / name, index=False)
        return [tmp_path / "scores.csv", "--labels", tmp_path / "labels.csv", "--id=id"]

    return files


@pytest.mark.parametrize("seed", range(5))
def test_files_follow_the_online_rules(report, files, seed):
    rng = random.Random(seed)
    scores, labels = [], []
    for payment in range(300):
        time = START + rng.randrange(200) * DAY
        score = {"id": payment, "time": time, "score": rng.random(), "stopped": rng.random() < 0.1}
        scores += [score] * rng.choice([0, 1, 1, 1, 2])
        for delay in rng.sample(range(0, 80, 5), rng.choice([0, 0, 1, 1, 3])):
            labels.append({"id": payment, "time": time + delay * DAY, "label": rng.random() < 0.7})
    rng.shuffle(labels)

    join = DelayedLabels(StreamF1(), timeout=timedelta(days=60), unlabelled="negative")
    for event in sorted(scores + labels, key=lambda event: event["time"]):
        if "score" in event:
            join.score(event["id"], event["score"], event["time"], blocked=event["stopped"])
        else:
            join.label(event["id"], event["label"], event["time"])
    options = ["--unlabelled=negative", "--mature=60d", "--time=time", "--blocked=stopped"]
    result = report.json(*files(scores, labels), *options)
    assert (result["rows"], result["best"]) == (join.evaluator.n, join.result().best.to_dict())
    assert result["up_to"] == f"{join.result().up_to:%Y-%m-%dT%H:%M:%SZ}"
    assert result["rows"] + sum(result["left_out"].values()) == len(scores)
    assert sum(result["labels"].values()) == len(labels)
    assert result["left_out"]["blocked"] == join.counts.blocked


def test_without_times_the_last_label_counts(report, files):
    scores = {"id": [1.0, 2.0, 3.0, 1.0], "score": [0.9, 0.2, 0.95, 0.1]}
    arguments = files(scores, {"id": [2, 1, 1, 1, 9], "label": [0, 0, 0, 1, 1]})
    result = report.json(*arguments)
    assert (result["rows"], result["best"]["f1"], result["best"]["threshold"]) == (2, 1, 0.9)
    text = report.text(*arguments)
    assert "Rows left out: 1 with no label, 1 with a repeated id." in text
    assert "Labels: 2 joined, 1 duplicate, 1 corrected, 1 orphaned." in text


def test_labels_after_the_deadline_are_orphaned(report, files):
    scores = {"id": ["a", "b", "c"], "score": [0.9, 0.2, 0.5], "time": [START] * 3}
    days = {"a": [1, 2, 3, 70, 71], "b": [1, 70], "c": [70, 71]}
    labels = [
        {"id": key, "time": START + day * DAY, "label": int(day != 3)}
        for key in days
        for day in days[key]
    ]
    text = report.text(*files(scores, labels), "--mature=60d", "--time=time", "--unlabelled=drop")
    assert "Labels: 2 joined, 1 duplicate, 1 corrected, 5 orphaned." in text


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ({"id": ["x"], "label": [1]}, ["--unlabelled=negative"], "are the ids the same?"),
        ({"id": ["a"], "label": [1]}, [], "--unlabelled negative"),
        ({"id": ["a", "b"], "label": [1, "?"]}, [], "labels.csv, row 2, column 'label'"),
        ({"id": ["a", None], "label": [1, 0]}, [], "row 2, column 'id': the id is empty"),
        ({"key": ["a"], "label": [1]}, [], "labels.csv has no column 'id'"),
        ({"id": ["a"], "label": [1]}, ["--mature=60d"], "scores.csv has no column 'time'"),
    ],
)
def test_joins_that_would_mislead(report, files, labels, options, message):
    assert message in report.error(
        *files({"id": ["a", "b"], "score": [0.9, 0.2]}, labels), *options
    )


def test_blocking_is_not_reported_as_an_f1_of_zero(report, public_file, tmp_path):
    frame = pd.read_csv(public_file("fraud_risk_engine_scored.csv")[0])
    frame["stopped"] = frame["fraud_probability"] >= 0.5
    frame["is_fraud"] = frame["is_fraud"].mask(frame["stopped"])
    frame.to_csv(tmp_path / "scored.csv")
    arguments = [tmp_path / "scored.csv", "--score=fraud_probability"]
    for options in ([], ["--unlabelled=negative", "--blocked=stopped"]):
        result = report.json(*arguments, *options)
        assert (result["best"], result["deployed"]) == (None, None)
        assert f"not measurable: {result['not_measurable']}" in report.text(*arguments, *options)
    assert "not measurable" in report.error(*arguments, "--save", tmp_path / "state")

    frame["is_fraud"] = frame["is_fraud"].where(frame["is_fraud"] == 1)
    frame.to_csv(tmp_path / "scored.csv")
    assert (
        "0.0% of the flagged" in report.json(*arguments, "--unlabelled=negative")["not_measurable"]
    )


def test_pan20_shuffled(report, public_file, tmp_path):
    events = []
    for name in ("pan20_answers.jsonl", "pan20_truth.jsonl"):
        lines = public_file(name)[0].read_text().splitlines()
        random.Random(name).shuffle(lines)
        (tmp_path / name).write_text("\n".join(lines))
        events += map(json.loads, lines)
    random.Random(0).shuffle(events)
    join = DelayedLabels(StreamF1(), timeout=timedelta(days=1), unlabelled="drop")
    for event in events:
        if "value" in event:
            join.score(event["id"], event["value"])
        else:
            join.label(event["id"], event["same"])

    result = report.json(
        *(tmp_path / "pan20_answers.jsonl", "--labels", tmp_path / "pan20_truth.jsonl"),
        *("--id=id", "--score=value", "--label=same"),
    )
    assert result["best"] == join.result().best.to_dict()
    figures = result["best"] | result | {"unusable_rows": result["left_out"]["unusable"]}
    expected = public_file("pan20_answers.jsonl")[1]["expected"]
    assert {key: figures[key] for key in expected} == pytest.approx(expected, rel=1e-12)
