"""Real models' scores give scikit-learn's figures, and those that their authors published."""

import numpy as np
import pytest

COUNTS = ("tp", "fp", "fn", "tn")
FILES = [
    "credit_oof.parquet",
    "fraud_risk_engine_scored.csv",
    "mlnet_perceptron.tsv",
    "nab_machine_temperature.csv",
    "nannyml_california_reference.csv",
    "two_class_example.csv",
]


@pytest.fixture
def run(report, public_file):
    """Report on a public file; return the result, and the figures published for the file."""

    def run(name, *options, path=None, score=None):
        own_path, entry = public_file(name)
        columns = ["--label", entry["label_column"], "--score", score or entry["score_column"]]
        skip = ["--skip-bad"] * bool(entry["expected"]["unusable_rows"])
        labels = ["--pos-label", entry["positive_label"]]
        return report.json(path or own_path, *columns, *labels, *skip, *options), entry

    return run


def assert_published(figures, published):
    for key, value in published["figures"].items():
        assert figures[key] == pytest.approx(value, abs=published["tolerance"], rel=0)


@pytest.mark.parametrize("name", FILES)
def test_expected_figures(run, name):
    result, entry = run(name)
    expected = entry["expected"]
    assert (result["rows"], result["left_out"]["unusable"]) == (
        expected["rows"],
        expected["unusable_rows"],
    )
    for key in ("threshold", "f1", *COUNTS):
        assert result["best"][key] == expected[key]
    for key in ("roc_auc", "average_precision", "ks"):
        assert result[key] == pytest.approx(expected[key], rel=1e-12)


def test_two_class_example(run):
    result, entry = run("two_class_example.csv")
    assert_published(result | result["deployed"], entry["published"][0])


@pytest.mark.parametrize("index", range(4))
def test_credit(run, public_file, index):
    published = public_file("credit_oof.parquet")[1]["published"][index]
    assert_published(run("credit_oof.parquet", score=published["how"].split()[1])[0], published)


def test_fraud_risk_engine(run):
    result, entry = run("fraud_risk_engine_scored.csv", "--thresholds=0.05:1:0.05")
    assert_published(result, entry["published"][0])
    for line, published in zip(result["thresholds"], entry["published"][1:], strict=True):
        assert published["how"] == f"threshold {line['threshold']}"
        assert_published(line, published)


def test_mlnet(run, report, public_file):
    result, entry = run("mlnet_perceptron.tsv", "--threshold=0")
    for published in entry["published"]:
        assert_published(result | result["deployed"], published)
    assert "'?' is not a number" in report.error(public_file(entry["file"])[0], "--score=Score")


def test_nab_after_its_probation(run, public_file, tmp_path):
    header, *lines = public_file("nab_machine_temperature.csv")[0].read_text().splitlines(True)
    (tmp_path / "nab").write_text("".join([header, *lines[750:]]))
    options = ["--threshold=0.542187690735", "--time=timestamp", "--every=1w"]
    result, entry = run("nab_machine_temperature.csv", *options, path=tmp_path / "nab")
    assert_published(result["deployed"], entry["published"][0])
    assert sum(period["rows"] for period in result["periods"]) == result["rows"]


def test_nannyml_by_month(run):
    result, entry = run("nannyml_california_reference.csv", "--time=timestamp", "--every=1mo")
    areas = [period["roc_auc"] for period in result["periods"]]
    alert = {"lower_alert_threshold": np.mean(areas) - 3 * np.std(areas)}
    assert_published(alert, entry["published"][0])
