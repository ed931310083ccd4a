"""The classifier that tunes its own threshold."""

import pickle

import numpy as np
import pytest
from river import (
    anomaly,
    base,
    checks,
    datasets,
    evaluate,
    linear_model,
    metrics,
    naive_bayes,
    preprocessing,
)
from streams import generate

from streamf1.river import BestF1, ThresholdF1, TunedThresholdClassifier


class Timid(base.Classifier):
    """Ranks well, but its probabilities are all too low."""

    def __init__(self, labels=(False, True)):
        self.labels = labels

    def learn_one(self, x, y):
        pass

    def predict_proba_one(self, x):
        return dict(zip(self.labels, (1 - x["p"] / 2, x["p"] / 2), strict=True))


class Unbounded(base.AnomalyDetector):
    def learn_one(self, x):
        pass

    def score_one(self, x):
        return 1e6 * x["p"]


class Parrot(base.Classifier):
    """Right about the rows that it has trained on, and no better than chance on others."""

    def __init__(self):
        self.seen = {}

    def learn_one(self, x, y):
        self.seen[x["p"]] = y

    def predict_proba_one(self, x):
        score = 0.3 + 0.1 * self.seen[x["p"]] if x["p"] in self.seen else 0.9
        return {False: 1 - score, True: score}


def rows(names=(False, True), n=600):
    labels, scores = generate("balanced", n)
    return [({"p": s}, names[y]) for y, s in zip(labels.tolist(), scores.tolist(), strict=True)]


@pytest.mark.parametrize(
    "model",
    [linear_model.LogisticRegression(), naive_bayes.GaussianNB(), anomaly.OneClassSVM()],
    ids=str,
)
def test_rivers_own_checks(model):
    checks.check_estimator(TunedThresholdClassifier(model, window_size=200))


@pytest.mark.parametrize("delay", [None, 25])
@pytest.mark.parametrize("model", [Timid(), Unbounded()], ids=str)
def test_every_metric_shows_the_decisions_that_were_made(model, delay):
    def score(metric):
        tuned = TunedThresholdClassifier(model)
        return evaluate.progressive_val_score(rows(), tuned, metric, delay=delay).get()

    alone = score(metrics.F1())
    assert alone > 0.69
    assert score(metrics.F1() + metrics.ROCAUC())[0] == pytest.approx(alone)
    assert score(ThresholdF1(0.5) + BestF1())[0] == pytest.approx(alone)


def test_shifted_scores_keep_their_order_and_split_at_the_threshold():
    model = TunedThresholdClassifier(Timid())
    evaluate.progressive_val_score(rows(), model, metrics.F1())
    edge = 2 * model.threshold
    inputs = [{"p": p} for p in (0, edge / 2, np.nextafter(edge, 0), edge, 1, 2)]
    shifted = [model.predict_proba_one(x) for x in inputs]
    assert [p[True] for p in shifted] == sorted({p[True] for p in shifted})
    decisions = [False] * 3 + [True] * 3
    assert [max(p, key=p.get) for p in shifted] == [*map(model.predict_one, inputs)] == decisions


def test_until_tuning_pays_the_model_decides_alone():
    alone = naive_bayes.GaussianNB()
    model = TunedThresholdClassifier(alone.clone())
    for x, y in datasets.Phishing().take(40):
        assert model.predict_one(x) == alone.predict_one(x)
        assert model.predict_proba_one(x) == alone.predict_proba_one(x)
        model.learn_one(x, y)
        alone.learn_one(x, y)


def test_only_scores_from_before_training_are_used():
    model = TunedThresholdClassifier(Parrot())
    evaluate.progressive_val_score(rows(), model, metrics.F1())
    assert model._tuner.evaluator.curve().threshold.tolist() == [0.9]


def test_text_labels_need_pos_val():
    names = ("ham", "spam")
    model = TunedThresholdClassifier(Timid(names), pos_val="spam")
    assert evaluate.progressive_val_score(rows(names), model, metrics.Accuracy()).get() > 0.7
    with pytest.raises(ValueError, match="third label"):
        model.learn_one({"p": 0.5}, "eggs")
    with pytest.raises(ValueError, match="can never equal pos_val"):
        TunedThresholdClassifier(Timid(names)).learn_one({"p": 0.5}, "spam")


def test_weights_reach_only_the_models_that_take_them():
    for inner in (naive_bayes.GaussianNB(), linear_model.LogisticRegression()):
        model = TunedThresholdClassifier(inner)
        weighted = [(x, y, {"w": 0.0}) for x, y in rows(n=50)]
        evaluate.progressive_val_score(weighted, model, metrics.F1())
        assert np.sum(model._tuner.evaluator.at().matrix) == 0
    assert inner.weights == {"p": 0}


def test_the_scale_of_weights_does_not_matter():
    models = {weight: TunedThresholdClassifier(Timid()) for weight in (1, 2**-20)}
    for x, y in rows():
        for weight, model in models.items():
            model.learn_one(x, y, w=weight)
        assert len({model.threshold for model in models.values()}) == 1


def test_in_a_pipeline_and_through_pickle():
    model = preprocessing.MinMaxScaler() | TunedThresholdClassifier(Timid())
    evaluate.progressive_val_score(rows()[:300], model, metrics.F1())
    twins = model, pickle.loads(pickle.dumps(model))
    first, second = (evaluate.progressive_val_score(rows(), m, metrics.F1()).get() for m in twins)
    assert first == second > 0.7


def test_a_regressor_is_refused():
    with pytest.raises(TypeError, match="neither a classifier"):
        TunedThresholdClassifier(linear_model.LinearRegression())
