"""Real models' scores give the figures that scikit-learn computes for them."""

import pytest

CLEAN_FILES = [
    "credit_oof.parquet",
    "fraud_risk_engine_scored.csv",
    "nab_machine_temperature.csv",
    "nannyml_california_reference.csv",
    "two_class_example.csv",
]


def arguments(path, entry):
    return [
        path,
        *("--label", entry["label_column"]),
        *("--score", entry["score_column"]),
        *("--pos-label", entry["positive_label"]),
    ]


@pytest.mark.parametrize("name", CLEAN_FILES)
def test_expected_figures(report, public_file, name):
    path, entry = public_file(name)
    result = report.json(*arguments(path, entry))
    assert result["rows"] == entry["expected"]["rows"]
    for key in ("threshold", "f1", "tp", "fp", "fn", "tn"):
        assert result["best"][key] == entry["expected"][key]
