"""The online join beside an offline one, and the traps that it guards against."""

import copy
import math
import pickle
import random
import uuid
from dataclasses import astuple
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from modes import MODES
from streams import generate

from streamf1 import DelayedLabels, PendingLimitError, StreamF1, best_f1

TIMEOUT = 100
MODELS = ("champion", "challenger")


def joiner(evaluator=None, unlabelled="drop", **options):
    timeout = timedelta(seconds=TIMEOUT)
    return DelayedLabels(evaluator or StreamF1(), timeout=timeout, unlabelled=unlabelled, **options)


def simulate(rng, payments=40):
    """Return events in their order of delivery, and the rows that an offline join finds."""
    events, truth = [], []
    for payment in range(payments):
        start, label = 12 * payment, None
        # Delivery is up to 20 s late, so labels within 70 s of a score always find it.
        for delay in sorted(rng.sample(range(-10, 70), rng.choice([0, 1, 1, 2, 3]))):
            label = rng.random() < 0.5
            events += [("label", payment, label, start + delay)] * rng.choice([1, 1, 2])
        blocked = rng.random() < 0.15
        for model in rng.sample(MODELS, rng.choice([0, 1, 2, 2])):
            row = rng.randrange(8) / 8, start + rng.randrange(3), rng.choice([1, 1, 0, 3]), blocked
            events += [("score", str(payment), *row, model)] * rng.choice([1, 1, 2])
            truth.append((model, label, *row))
    times = {event: event[3] for event in events}
    return sorted(events, key=lambda event: times[event] + rng.uniform(0, 20)), truth


def send(join, event):
    if event[0] == "label":
        join.label(*event[1:])
    else:
        join.score(*event[1:-1], model=event[-1])


@given(st.randoms(use_true_random=True), st.sampled_from(["drop", "negative"]))
def test_it_equals_an_offline_join(rng, unlabelled):
    events, truth = simulate(rng)
    join = joiner({model: StreamF1() for model in MODELS}, unlabelled)
    for count, event in enumerate(events, 1):
        if rng.random() < 0.05:
            join = DelayedLabels.from_bytes(join.to_bytes())
        send(join, event)
        assert sum(astuple(join.counts)) == count
        assert min(astuple(join.counts)) >= 0

    now = max(event[3] for event in events)
    for clock in (now, now + TIMEOUT):
        join.advance(clock)
        for model in MODELS:
            rows = [
                (bool(label), score, weight)
                for name, label, score, time, weight, blocked in truth
                if name == model
                and (label is not None or (unlabelled == "negative" and not blocked))
                and (unlabelled == "drop" or time <= clock - TIMEOUT)
            ]
            assert join.evaluators[model].n == len(rows)
            oracle.assert_best(join.evaluators[model].best(), rows)
    counts, unlabelled_rows = join.counts, [row for row in truth if row[1] is None]
    assert (counts.pending, counts.waiting, len(join._join.expiry.entries())) == (0, 0, 0)
    assert counts.matched == len(truth) - len(unlabelled_rows)
    assert counts.blocked == sum(row[-1] for row in unlabelled_rows)


@pytest.mark.parametrize("unlabelled", ["drop", "negative"])
@pytest.mark.parametrize("mode", MODES)
def test_a_restored_join_continues_exactly(mode, unlabelled):
    rng = random.Random(mode)
    first = joiner({model: StreamF1(**MODES[mode]) for model in MODELS}, unlabelled, sample=0.8)
    second = copy.deepcopy(first)
    for event in simulate(rng)[0]:
        if rng.random() < 0.2:
            second = pickle.loads(pickle.dumps(second))
        for join in (first, second):
            send(join, event)
        assert (first.counts, first.result("champion")) == (
            second.counts,
            second.result("champion"),
        )


def test_the_version_1_file_opens_and_continues():
    join = DelayedLabels.load(Path(__file__).parent / "states" / "v1-delayed.sf1")
    assert (join.n_pending, join.counts.waiting, join.evaluator.at().matrix) == (
        1,
        1,
        [[0, 0], [0, 1]],
    )
    join.label("a", "ok", time=5)
    join.label("b", "fraud", time=5)
    join.score("c", 0.7, time=5)
    assert join.evaluator.at().matrix == [[0, 1], [2, 1]]
    with pytest.raises(ValueError, match="holds a DelayedLabels, not a StreamF1"):
        StreamF1.from_bytes(join.to_bytes())


def test_a_missing_label_is_not_a_negative():
    join = joiner()
    for payment, score in zip("abc", (0.9, 0.2, 0.95), strict=True):
        join.score(payment, score)
    join.label("b", 0)
    join.label("a", 1)
    best = join.result().best
    assert (best.f1, best.threshold, join.n_pending) == (1, 0.9, 1)


def test_frauds_wait_for_maturity_too():
    join = joiner(unlabelled="negative")
    join.score("fraud", 0.9, time=0)
    join.score("fine", 0.8, time=0)
    join.label("fraud", 1, time=1)
    join.advance(TIMEOUT - 1)
    assert join.evaluator.n == 0
    join.label("fine", 1, time=TIMEOUT)
    join.score("stale", 0.1, time=0)
    result, counts = join.result(), join.counts
    assert (result.deployed.precision, result.up_to) == (0.5, datetime(1970, 1, 1, tzinfo=UTC))
    assert (counts.expired, counts.waiting, counts.late) == (1, 1, 1)


@pytest.mark.parametrize(("unlabelled", "visible_at"), [("drop", 60), ("negative", TIMEOUT)])
def test_a_window_shorter_than_the_delay(unlabelled, visible_at):
    join = joiner(StreamF1(window=timedelta(seconds=10)), unlabelled)
    join.score(1, 0.9, time=0)
    join.label(1, 0, time=60)
    join.label(1, 1, time=61)
    join.advance(visible_at + 9)
    assert join.evaluator.at().matrix == [[0, 0], [0, 1]]
    join.score(2, 0.5, time=visible_at + 10)
    join.label(1, 0, time=visible_at + 10)
    assert (join.evaluator.n, join.evaluator.n_late) == (0, 0)


@pytest.mark.parametrize("weights", [[1.0], [0.0, 0.25, 3.0]])
def test_corrections_reach_rounded_scores(weights):
    labels, scores = generate("balanced", 600)
    weights = np.resize(np.repeat(weights, 2), 600)
    join, expected = joiner(StreamF1(max_bins=32)), StreamF1(max_bins=32)
    for row, score in enumerate(scores):
        join.score(row, score, weight=weights[row])
        join.label(row, labels[row] ^ (row % 3 == 0))
    for row in range(0, 600, 3):
        join.label(row, labels[row])
    expected.update_many(labels, scores, weights)
    assert (join.counts.corrected, join.evaluator.n) == (200, 600)
    assert join.evaluator.curve().to_dict() == expected.curve().to_dict()
    assert (join.evaluator.best(), join.evaluator.at()) == (expected.best(), expected.at())


def test_a_correction_that_cannot_be_made_is_counted():
    join = joiner(StreamF1(window=5))
    join.score(1, 0.9)
    join.label(1, 0)
    join.label(1, 1)
    assert (join.evaluator.at().fp, join.counts.corrected, join.counts.uncorrected) == (1, 0, 1)


def test_at_the_limit_events_are_refused_aloud():
    join = joiner(unlabelled="negative", max_pending=2)
    for payment in (1, 2):
        join.score(payment, 0.9, time=payment)
    for call in (lambda: join.score(3, 0.5, time=3), lambda: join.label(3, 1, time=3)):
        with pytest.raises(PendingLimitError, match="max_pending=2"):
            call()
    join.label(1, 1, time=4)
    assert (join.evaluator.n, join.counts.refused) == (0, 2)
    join.score(3, 0.5, time=TIMEOUT + 1)
    assert (join.evaluator.n, join.n_pending) == (1, 2)


@pytest.mark.parametrize(
    "event",
    [
        lambda join: join.score(None, 0.5, 50),
        lambda join: join.score(1.5, 0.5, 50),
        lambda join: join.score("", 0.5, 50),
        lambda join: join.score(2, math.nan, 50),
        lambda join: join.score(2, 0.5, 50, -1),
        lambda join: join.score(2, 0.5, 50, blocked="no"),
        lambda join: join.score(2, 0.5, 50, model="other"),
        lambda join: join.score(2, 0.5),
        lambda join: join.label(1, "fraud", 50),
        lambda join: join.label(1, 0, 1.7e12),
    ],
)
def test_a_bad_event_changes_only_the_count(event):
    join = joiner()
    join.score(1, 0.9, time=0)
    before = join.to_bytes()
    with pytest.raises((TypeError, ValueError)):
        event(join)
    assert join.counts.refused == 1
    join._join.tallies.refused = 0
    assert join.to_bytes() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"timeout": 60}, "must be a timedelta"),
        ({"unlabelled": "zero"}, '"drop" or "negative"'),
        ({"sample": 0}, "at least"),
        ({"max_pending": 0}, "between 1"),
        ({"evaluator": {}}, "at least one"),
        ({"evaluator": {"a": StreamF1(), "b": StreamF1(pos_label=0)}}, "labels differ"),
    ],
)
def test_bad_settings(options, message):
    settings = {"evaluator": StreamF1(), "timeout": timedelta(1), "unlabelled": "drop"}
    with pytest.raises((TypeError, ValueError), match=message):
        DelayedLabels(**settings | options)


@pytest.mark.parametrize("spell", [int, "payment-{:08}".format, lambda n: uuid.UUID(int=n << 64)])
def test_a_sample_stands_for_the_whole(spell):
    labels, scores = generate("balanced", 8000)
    join = joiner(sample=0.25)
    for number in range(8000):
        join.score(spell(number), scores[number], time=0)
        join.label(str(spell(number)), labels[number], time=1)
    best = join.result().best
    assert (join.n_pending, join.counts.waiting) == (0, 0)
    assert np.sum(best.matrix) == 4 * join.counts.matched == pytest.approx(8000, rel=0.06)
    assert best.f1 == pytest.approx(best_f1(labels, scores).f1, abs=0.03)


def run_with_blocking(join, let_through, start=0, n=6000):
    """Block from 0.5 but for a random share. Return the F1 that the model truly has."""
    labels, scores = generate("balanced", n)
    draws = np.random.default_rng(1).random(n)
    for row in range(n):
        is_flagged = scores[row] >= 0.5
        blocked = is_flagged and draws[row] >= let_through
        weight = 1 / let_through if is_flagged and not blocked else 1
        join.score(start + row, scores[row], (start + row) / 10, weight, blocked)
        if not blocked:
            join.label(start + row, labels[row], (start + row) / 10)
    return 2 * (labels & (scores >= 0.5)).sum() / (labels.sum() + (scores >= 0.5).sum())


@pytest.mark.parametrize("unlabelled", ["drop", "negative"])
def test_blocking_hides_the_truth_and_a_weighted_share_restores_it(unlabelled):
    blind, cured = joiner(unlabelled=unlabelled), joiner(unlabelled=unlabelled)
    run_with_blocking(blind, 0)
    assert (blind.result().best, blind.result().deployed, blind.evaluator.at().fp) == (
        None,
        None,
        0,
    )
    assert "labels cover 0% of the rows that were flagged" in blind.result().not_measurable
    true_f1 = run_with_blocking(cured, 0.1)
    assert cured.result().deployed.f1 == pytest.approx(true_f1, abs=0.04)


@pytest.mark.parametrize("window", [300, timedelta(seconds=30)], ids=str)
def test_a_window_follows_when_blocking_starts_and_stops(window):
    join = joiner(StreamF1(window=window))
    for start, n, let_through in [(0, 6000, 1), (6000, 2000, 0), (8000, 1500, 1)]:
        run_with_blocking(join, let_through, start, n)
        assert (join.result().not_measurable is None) == bool(let_through)


def test_labels_that_miss_evenly_are_measurable():
    join = joiner()
    for row, (label, score) in enumerate(zip(*generate("balanced", 2000), strict=True)):
        join.score(row, score, time=0)
        if row % 10 == 0:
            join.label(row, label, time=0)
    assert join.result().not_measurable is None


@pytest.mark.parametrize("is_blocking", [False, True])
def test_blocking_that_nobody_marked_shows_in_the_chargebacks(is_blocking):
    join = joiner(unlabelled="negative")
    for row, (label, score) in enumerate(zip(*generate("fraud", 20_000), strict=True)):
        join.score(row, score, time=0)
        if label and not (is_blocking and score >= 0.5):
            join.label(row, 1, time=1)
    join.advance(TIMEOUT)
    assert ("Mark those as blocked" in (join.result().not_measurable or "")) == is_blocking
