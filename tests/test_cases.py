"""Small cases that evaluation libraries have got wrong, through every interface."""

import math

import pytest

from streamf1 import Confusion, StreamF1, best_f1

WORKED = (
    [0, 0, 0, 0, 0, 1, 1, 0] + [1] * 12,
    [0.1, 0.2, 0.3, 0.4, 0.5, 0.5, 0.6, 0.6, 0.7, 0.7] + [0.8] * 6 + [0.9] * 4,
)
HARD = [0] * 900 + [1] * 300

# labels, scores, weights, best threshold, best F1
CASES = {
    "worked example": (*WORKED, None, 0.5, 14 / 15),
    "hard labels as scores": (HARD, HARD, None, 1, 1),
    "0/0 must not win": ([0, 1, 1, 0], [0.95, 0.7, 0.6, 0.2], None, 0.6, 4 / 5),
    "equal scores stay together": ([1, 1, 0, 0, 0], [0.9, 0.4, 0.4, 0.4, 0.4], None, 0.9, 2 / 3),
    "two peaks tie": ([1, 1, 0, 0, 1, 0, 0, 0, 1], [*range(9, 0, -1)], None, 5, 2 / 3),
    "scores beyond 1": ([0, 1], [40, 50], None, 50, 1),
    "tiny scores": ([0, 1, 0], [1e-12, 3e-12, 2e-12], None, 3e-12, 1),
    "close scores": ([0, 1], [0.12341, 0.12349], None, 0.12349, 1),
    "weights": ([1, 0, 1], [0.9, 0.6, 0.3], [1, 5, 1], 0.9, 2 / 3),
    "weight 0": ([1, 1, 0], [0.4, 0.6, 0.3], [0, 1, 1], 0.6, 1),
    "signed zeros": ([1, 0, 0], [0.0, -0.0, -1.0], None, 0, 2 / 3),
}


@pytest.fixture(params=["update", "update_many", "trace", "best_f1", "report"])
def find_best(request, report, tmp_path):
    def find(labels, scores, weights=None, pos_label=None):
        rows = list(zip(labels, scores, weights or [1] * len(labels), strict=True))
        if request.param == "best_f1":
            return best_f1(labels, scores, sample_weight=weights, pos_label=pos_label)
        if request.param == "report":
            path = tmp_path / "case.csv"
            path.write_text("y,s,w\n" + "".join(f"{y},{s},{w}\n" for y, s, w in rows))
            named = ["--pos-label", pos_label] if pos_label else []
            best = report.json(path, "--label=y", "--score=s", "--weight=w", *named)["best"]
            return Confusion(*(float(best[key]) for key in ("threshold", "tp", "fp", "fn", "tn")))
        m = StreamF1(pos_label=pos_label)
        if request.param == "update":
            for row in rows:
                m.update(*row)
                m.best()
        else:
            getattr(m, request.param)(labels, scores, weights)
        return m.best()

    return find


def filled(labels, scores, weights=None):
    m = StreamF1()
    m.update_many(labels, scores, weights)
    return m


@pytest.mark.parametrize("case", CASES)
def test_best(find_best, case):
    labels, scores, weights, threshold, f1 = CASES[case]
    best = find_best(labels, scores, weights)
    assert (best.threshold, best.f1) == (threshold, f1)
    assert f"threshold={float(threshold)!r}," in repr(best)


def test_no_positives_flags_nothing(find_best):
    best = find_best([0, 0, 0], [0.2, 0.5, 0.7])
    assert best == Confusion(math.inf, 0, 0, 0, 3)
    assert math.isnan(best.f1)


def test_text_labels(find_best):
    assert find_best(["fraud", "ok"], [0.9, 0.2], pos_label="fraud") == Confusion(0.9, 1, 0, 0, 1)


def test_strict_threshold_reproduces_its_counts():
    m = filled(*WORKED)
    strict = m.at(0.5, strict=True)
    assert (m.at().f1, strict.f1) == (14 / 15, 13 / 14)
    assert strict == m.at(strict=True) == m.at(strict.threshold)


@pytest.mark.parametrize("threshold", [0.4, 0.45, 0.5, 0.55, 0.6, 0.65])
def test_hard_labels_at_any_cut(threshold):
    at = filled(HARD, HARD).at(threshold)
    assert (at.matrix, at.f1) == ([[900, 0], [0, 300]], 1)


def test_weight_zero_adds_no_threshold():
    m = filled([0, 1, 0], [0.99, 0.6, 0.3], [0, 1, 1])
    assert (m.curve().threshold.tolist(), m.n) == ([0.3, 0.6], 3)


def test_undefined_is_not_zero():
    at = filled([1, 0], [0.4, 0.2]).at(0.9)
    assert math.isnan(at.precision)
    assert (at.recall, at.f1, at.to_dict()["precision"]) == (0, 0, None)
    assert "precision=n/a" in repr(at)


def test_reverted_rows_leave_no_residue():
    m = filled([1, 1, 0, 0], [0.9, 0.9, 0.1, 0.1], [0.1, 0.2, 1, 1])
    m.best()
    m.revert(1, 0.9, 0.1)
    m.revert(1, 0.9, 0.2)
    assert m.best() == Confusion(math.inf, 0, 0, 0, 2)
    assert m.at().tp == 0
